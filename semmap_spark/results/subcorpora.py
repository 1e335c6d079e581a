"""Frequencies, collocations, senses and keywords in sub-corpora, from the concordance.

A sub-corpus's size is the number of its occurrences of the words that can be looked up.
"""

import json
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from semmap_spark.results.collocations import (
    FAMILIES,
    NO_LIMIT,
    CollocationFilter,
    PairRow,
    compare_words,
    encode_relation,
)
from semmap_spark.results.concordance import LinkKey, Query
from semmap_spark.results.database import Database
from semmap_spark.results.engine import ConcordanceEngine, Subcorpus
from semmap_spark.results.entries import (
    Collocation,
    Frequency,
    Keyword,
    Noun,
    Sense,
    SenseContrast,
    SubcorpusComparison,
    Verb,
    Word,
)
from semmap_spark.results.words import WordRow

_SENSE_EXAMPLE_COUNT = 3
_ZERO_COUNT = 0.5  # stands for 0 in a log ratio
_SIZES = "(SELECT field, value, sum(count) AS size FROM {counts} GROUP BY ALL)"


class _CountRow(NamedTuple):
    field: int
    value: int
    word: int
    occurrence_count: int
    per_million: float


class _LinkRow(NamedTuple):
    relation: int
    is_head: bool
    partner: int
    pair_count: int
    partner_count: int


class _PartnerRow(NamedTuple):
    id: int
    word: str
    spelling: str


class _ReasonRow(NamedTuple):
    relation: int
    dependent: int
    reason: str
    struck_out: bool


class _SenseRow(NamedTuple):
    sense: int
    occurrence_count: int


class _KeywordRow(NamedTuple):
    word: int
    focus_count: int
    reference_count: int
    log_likelihood: float
    log_ratio: float


def format_counts(condition: str) -> str:
    """Return a statement for the rows of COUNTS that meet `condition`, with their `per_million`."""
    return f"""SELECT field, value, word, count, round(1e6 * count / size, 2) FROM {{counts}}
        JOIN {_SIZES} USING (field, value) WHERE {condition} ORDER BY ALL"""


def read_frequencies(engine: ConcordanceEngine, word: WordRow) -> list[Frequency]:
    """Return the word's frequency in each sub-corpus that has it."""
    fields = list(engine.groupings.items())
    rows = engine.select(_CountRow, format_counts(f"word = {word.id}")) if fields else ()
    return [Frequency(fields[r.field][0], fields[r.field][1][r.value], *r[3:]) for r in rows]


def _read_collocations(
    database: Database, query: Query, count: int, limits: CollocationFilter
) -> dict[str, list[Collocation]]:
    """Return the strongest pairs in the one sub-corpus of `query`, where the word has `count`.

    Counts are those of the concordance's lines. For logDice, a sample's are scaled up.
    """
    import numpy as np

    from semmap_spark.numeric.association import compute_log_dice

    ((field, value),) = query.subcorpora
    pairs = replace(query, links="partner NOT IN (-1, word)")
    statement = f"""SELECT relation, is_head, partner, pair_count, coalesce(count, pair_count)
        FROM (
            SELECT relation, is_head, partner, count AS pair_count FROM (
                SELECT relation, is_head, partner, count(*) AS count
                FROM ({pairs.format_rows()}) GROUP BY ALL
            ) WHERE {limits.format_condition()}
        ) LEFT JOIN (SELECT * FROM {{counts}} WHERE field = {field} AND value = {value})
        ON word = partner ORDER BY partner, relation"""
    if not (links := list(query.engine.select(_LinkRow, statement))):
        return {}
    pair_counts, partner_counts = np.array([link[3:] for link in links]).T
    scaled = np.minimum(pair_counts * count / query.count_rows(), partner_counts)
    scores = compute_log_dice(scaled, np.array(count), partner_counts).tolist()
    clause = "FROM words WHERE id IN (SELECT value FROM json_each(?))"
    ids = json.dumps([link.partner for link in links])
    partners = {row.id: row for row in database.select(_PartnerRow, clause, ids)}
    ranked = sorted(zip(scores, links, strict=True), key=lambda item: -item[0])
    clause = "FROM pairs WHERE head = ? AND (reason != '' OR struck_out)"
    judged = database.select(_ReasonRow, clause, query.word.id)
    reasons = {(row.relation, row.dependent): row.reason for row in judged}
    struck_out = {(row.relation, row.dependent) for row in judged if row.struck_out}
    collocations = defaultdict[str, list[Collocation]](list)
    for name, (side, family) in FAMILIES.items():
        members = [
            PairRow(
                *partners[link.partner][1:],
                reasons.get((link.relation, link.partner), ""),
                link.relation,
                link.pair_count,
                score,
                (link.relation, link.partner) in struck_out,
            )
            for score, link in ranked
            if family.first <= link.relation <= family.last
            and link.is_head == (side == "head")
            and link.partner in partners
        ]
        for pair in members[: limits.limit if limits.limit >= 0 else None]:
            collocations[name].append(pair.to_collocation(side))
    return dict(collocations)


def _add_examples(
    database: Database, query: Query, collocations: dict[str, list[Collocation]]
) -> None:
    """Give each of `collocations` that lacks an example its best one among the rows of `query`."""
    missing = {}
    for name, pairs in collocations.items():
        for pair in (pair for pair in pairs if pair.example is None):
            (word,) = database.select_column("SELECT id FROM words WHERE word = ?", int, pair.word)
            is_head = FAMILIES[name][0] == "head"
            missing[LinkKey(encode_relation(pair.relation), is_head, word)] = pair
    if missing:
        keys = ", ".join(str(tuple(key)) for key in missing)
        links = f"(relation, is_head, partner) IN (VALUES {keys})"
        for key, example in replace(query, links=links).find_link_examples().items():
            missing[key].example = example


def _restrict_senses[Item: Sense](query: Query, senses: list[Item]) -> list[Item]:
    """Return `senses` with the share, count and examples that they have in the rows of `query`."""
    statement = f"SELECT sense, count(*) FROM ({query.format_rows()}) WHERE sense > 0 GROUP BY ALL"
    counts = dict(query.engine.select(_SenseRow, statement))
    examples, total = list(query.find_sense_examples(_SENSE_EXAMPLE_COUNT)), sum(counts.values())
    return [
        replace(
            sense,
            count=counts.get(sense.number, 0) if total else None,
            share=round(counts.get(sense.number, 0) / total, 3) if total else None,
            examples=[example for number, example in examples if number == sense.number],
        )
        for sense in senses
    ]


def complete_entry(
    database: Database, query: Query, entry: Word, limits: CollocationFilter
) -> None:
    """Add the frequencies and missing examples to `entry`, and restrict it to any sub-corpus."""
    entry.subcorpora = read_frequencies(query.engine, query.word)
    for field, value in query.subcorpora:
        name = list(query.engine.groupings)[field]
        key = name, query.engine.groupings[name][value]
        entry.subcorpora = [item for item in entry.subcorpora if (item.field, item.value) == key]
        entry.count = sum(item.count for item in entry.subcorpora)
        entry.collocations = _read_collocations(database, query, entry.count, limits)
        entry.forms = []
        if isinstance(entry, Verb):
            entry.senses, entry.profile = _restrict_senses(query, entry.senses), {}
        elif isinstance(entry, Noun) and entry.senses:
            entry.senses = _restrict_senses(query, entry.senses)
    if limits.limit != NO_LIMIT and limits.fetches_examples:
        _add_examples(database, query, entry.collocations)


def compare_entries(
    names: tuple[str, str], first: Word, second: Word, limit: int
) -> SubcorpusComparison:
    """Compare one word's entries in the sub-corpora `names`."""
    senses = (entry.senses if isinstance(entry, Verb | Noun) else [] for entry in (first, second))
    rates = [sum(item.per_million for item in entry.subcorpora) for entry in (first, second)]
    return SubcorpusComparison(
        **vars(replace(compare_words(first, second, limit), first=names[0], second=names[1])),
        counts=(first.count, second.count),
        per_million=(rates[0], rates[1]),
        senses=[
            SenseContrast(a.number, a.name or a.gloss, (a.share, b.share))
            for a, b in zip(*senses, strict=True)
        ],
    )


def read_keywords(
    engine: ConcordanceEngine,
    database: Database,
    focus: Subcorpus,
    reference: Subcorpus | None,
    limit: int,
) -> list[Keyword]:
    """Rank the words that are commoner in `focus` than in `reference`, or than in the rest.

    With counts a and b in sizes c and d, and p = (a + b) / (c + d), the log-likelihood is
    2 (a ln(a / cp) + b ln(b / dp)), and the log ratio is log2((a / c) / (b / d)).
    """
    is_focus = f"(field, value) = {tuple(focus)}"
    is_reference = f"field = {focus.field} AND value != {focus.value}"
    if reference:
        is_reference = f"(field, value) = {tuple(reference)}"
    statement = f"""SELECT word, a, b,
            round(2 * (a * ln(a / c / p) + b * ln(greatest(b, {_ZERO_COUNT}) / d / p)), 1) AS score,
            round(log2(a / c / (greatest(b, {_ZERO_COUNT}) / d)), 2)
        FROM (
            SELECT *, sum(a) OVER () AS c, sum(b) OVER () AS d, (a + b) / (c + d) AS p FROM (
                SELECT word, sum(count * ({is_focus})::INT) AS a,
                    sum(count * ({is_reference})::INT) AS b
                FROM {{counts}} GROUP BY word
            )
        ) WHERE a * d > b * c ORDER BY score DESC, word LIMIT {limit:d}"""
    keywords = []
    for row in engine.select(_KeywordRow, statement):
        (word,) = database.select(WordRow, "FROM words WHERE id = ?", row.word)
        keywords.append(Keyword(word.word, word.spelling, word.kind, *row[1:]))
    return keywords
