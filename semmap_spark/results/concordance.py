"""Reading the occurrences of a word from the concordance."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from semmap_spark.errors import SemmapError
from semmap_spark.results.collocations import FAMILIES, encode_relation
from semmap_spark.results.database import Database
from semmap_spark.results.editing.reassignment import get_active_label
from semmap_spark.results.engine import ConcordanceEngine, Subcorpus, quote_text
from semmap_spark.results.entries import ConcordanceLine, Example
from semmap_spark.results.words import WordRow
from semmap_spark.schemas.records import BLOCKED_PENALTY
from semmap_spark.schemas.relations import LABELS, VOICES

type SortOrder = Literal["source", "left", "right", "quality"]

_MAX_ROW_COUNT = 2**48
_PARTNER_GAP = 'greatest(start - partner_end, partner_start - "end", 0)'
_QUALITY = f"penalty::INT + {_PARTNER_GAP}"
_NO_LINK = (
    "NULL::STRUCT(relation INT, is_head BOOL, partner INT, partner_start INT, partner_end INT)"
)
_POSITION = "sentence, start, partner_start, relation, is_head"
_SORT_KEYS = {
    "source": _POSITION,
    "quality": f"{_QUALITY}, {_POSITION}",
    "left": f"reverse(text[:start]), {_POSITION}",
    "right": f'text["end" + 1:], {_POSITION}',
}


class LinkKey(NamedTuple):
    """A collocation of a word."""

    relation: int
    is_head: bool
    partner: int


class _LineRow(NamedTuple):
    text: str
    start: int
    end: int
    source: str
    sense: int | None
    metadata: str
    relation: int | None
    is_head: bool | None
    partner: int | None
    partner_start: int | None
    partner_end: int
    value_indices: list[int]

    def to_example(self) -> Example:
        partner = [] if self.partner_start is None else [(self.partner_start, self.partner_end)]
        return Example(self.text, self.source, sorted([(self.start, self.end), *partner]))


class _Count(NamedTuple):
    row_count: int


@dataclass(frozen=True)
class Query:
    """The occurrences of `word` that meet every condition. With `links`, a row for each pair."""

    engine: ConcordanceEngine
    word: WordRow
    subcorpora: Sequence[Subcorpus] = ()
    conditions: Sequence[str] = ()  # on an occurrence
    links: str | None = None  # a condition on one of its pairs

    def format_rows(self) -> str:
        """Return a statement with the columns of OCCURRENCES and of LINK, and `sense`."""
        values = (f"subcorpus_{field} = {value}" for field, value in self.subcorpora)
        link = "unnest(links)" if self.links else _NO_LINK
        return f"""SELECT * FROM (SELECT * EXCLUDE (link), link.* FROM (
            SELECT * EXCLUDE (links), {link} AS link
            FROM (SELECT * FROM {{occurrences}} WHERE word = {self.word.id})
            LEFT JOIN ({self.engine.format_senses(self.word)})
            USING (word, sentence, start)
            WHERE {" AND ".join(["TRUE", *values, *self.conditions])}
        )) WHERE {self.links or "TRUE"}"""

    def count_rows(self) -> int:
        (count,) = self.engine.select(_Count, f"SELECT count(*) FROM ({self.format_rows()})")
        return count.row_count

    def count_sample(self) -> int:
        """Return how many of the word's occurrences the concordance holds."""
        if self.word.count <= self.engine.max_occurrences_each:
            return self.word.count
        return Query(self.engine, self.word).count_rows()

    def iter_lines(self, sort: SortOrder, limit: int, offset: int) -> Iterator[ConcordanceLine]:
        """A `limit` of 0 yields all."""
        if sort not in _SORT_KEYS:
            choices = ", ".join(get_args(SortOrder.__value__))
            raise SemmapError(f"There is no sort order {sort!r}; choose from {choices}.")
        if min(limit, offset) < 0:
            raise SemmapError(f"limit and offset must be at least 0, not {limit} and {offset}.")
        rows, order = self.format_rows(), f"ORDER BY {_SORT_KEYS[sort]}"
        page = f"LIMIT {min(limit, _MAX_ROW_COUNT):d}" * bool(limit)
        page += f" OFFSET {min(offset, _MAX_ROW_COUNT):d}" * bool(offset)
        if page and sort in ("source", "quality"):  # so that only the page's sentences are read
            rows, page = f"{rows} {order} {page}", ""
        for row in self._join_sentences(rows, f"{order} {page}"):
            groupings = zip(self.engine.groupings.items(), row.value_indices, strict=True)
            yield ConcordanceLine(
                *row[:5],
                metadata=json.loads(row.metadata),
                subcorpora={field: values[index] for (field, values), index in groupings},
                relation=LABELS[row.relation] if row.relation else None,
                marks=row.to_example().marks,
            )

    def find_link_examples(self) -> Mapping[LinkKey, Example]:
        """Return the best example of each collocation that meets `links`."""
        rows = f"""SELECT DISTINCT ON (relation, is_head, partner) * FROM ({self.format_rows()})
            WHERE penalty < {BLOCKED_PENALTY} ORDER BY {_SORT_KEYS["quality"]}"""
        return {LinkKey._make(row[6:9]): row.to_example() for row in self._join_sentences(rows)}

    def find_sense_examples(self, limit: int) -> Iterator[tuple[int | None, Example]]:
        """Yield the best `limit` examples of each sense, in order."""
        order = f"ORDER BY {_SORT_KEYS['quality']}"
        rows = f"""SELECT * FROM ({self.format_rows()}) WHERE penalty < {BLOCKED_PENALTY}
            QUALIFY row_number() OVER (PARTITION BY sense {order}) <= {limit}"""
        return ((row.sense, row.to_example()) for row in self._join_sentences(rows, order))

    def _join_sentences(self, rows: str, suffix: str = "") -> Iterator[_LineRow]:
        columns = ", ".join(f'"{name}"' for name in _LineRow._fields[:-1])
        values = ", ".join(f"subcorpus_{index}" for index in range(len(self.engine.groupings)))
        return self.engine.select(
            _LineRow,
            f"""SET disabled_optimizers = 'join_order,build_side_probe_side';
            SELECT {columns}, [{values}] FROM {{sentences}} JOIN ({rows}) USING (sentence)
            {suffix}""",
        )


def build_query(
    engine: ConcordanceEngine,
    database: Database,
    word: WordRow,
    *,
    collocate: int | None,
    relation: str | None,
    family: str | None,
    as_active: bool,
    sense: int | None,
    voice: str | None,
    spelling: str | None,
    subcorpora: Sequence[str],
) -> Query:
    """Translate the filters of `Results.concordance`. `collocate` is a word id."""
    conditions, links = [], None
    if voice is not None:
        if voice not in VOICES:
            raise SemmapError(f"There is no voice {voice!r}; choose from {', '.join(VOICES)}.")
        conditions.append(f"voice = {VOICES.index(voice)}")
    if sense is not None:
        numbers = database.select_column(
            "SELECT sense FROM senses WHERE verb = ? AND count", int, word.word
        )
        if sense not in numbers:
            raise SemmapError(
                f"{word.word} has no sense {sense} with occurrences; it has {numbers or 'none'}."
            )
        conditions.append(f"sense = {sense:d}")
    if spelling is not None:
        conditions.append(f"coalesce(spelling, {quote_text(word.word)}) = {quote_text(spelling)}")
    codes = [] if relation is None else [encode_relation(relation)]
    if codes and as_active:
        codes += [code for code in range(len(LABELS)) if get_active_label(code) == relation]
    if collocate is not None:
        links = f"partner = {collocate}"
        links += f" AND relation IN {codes}" * bool(codes)
        if family is not None:
            if family not in FAMILIES:
                raise SemmapError(f"There is no family {family!r}; choose from {list(FAMILIES)}.")
            links += f" AND is_head = {FAMILIES[family][0] == 'head'}"
    elif codes:
        conditions.append(f"list_has_any([item.relation FOR item IN links], {codes})")
    return Query(engine, word, list(map(engine.find_subcorpus, subcorpora)), conditions, links)
