"""Reading a word's collocations, and comparing those of two words."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from semmap_spark.errors import SemmapError
from semmap_spark.results.database import Database
from semmap_spark.results.entries import Collocation, Comparison, Contrast, Example, Form, Word
from semmap_spark.results.words import WordRow
from semmap_spark.schemas.relations import (
    ADJECTIVES,
    ADVERBS,
    CASES,
    CASES_AND_ADVERBS,
    CAUSATIVE_CASES,
    CLAUSES,
    CONJUNCTS,
    CONTENT_CLAUSES,
    GA_OBJECTS,
    GENITIVES,
    LABELS,
    MODIFIERS,
    PASSIVE_CASES,
    Family,
    attach_particle,
)

type Side = Literal["head", "dependent"]  # of the headword in a pair

NO_LIMIT = -1
_MAX_LIMIT = 2**63 - 1  # SQLite's largest integer
_MODIFIER_LABELS = frozenset(MODIFIERS.labels)
FAMILIES: dict[str, tuple[Side, Family]] = {
    "adjectives": ("head", ADJECTIVES),
    "modifiers with の": ("head", GENITIVES),
    "arguments": ("head", CASES),
    "adverbs": ("head", ADVERBS),
    "verbs": ("dependent", CASES_AND_ADVERBS),
    "modifies": ("dependent", MODIFIERS),
    "objects with が": ("head", GA_OBJECTS),
    "passive arguments": ("head", PASSIVE_CASES),
    "causative arguments": ("head", CAUSATIVE_CASES),
    "clauses": ("head", CLAUSES),
    "clauses with という": ("head", CONTENT_CLAUSES),
    "nouns modified": ("dependent", CLAUSES),
    "coordinated": ("head", CONJUNCTS),
}


class PairRow(NamedTuple):
    """A row of `pairs`, joined to the partner's row of `words` and to `examples`."""

    word: str
    spelling: str
    reason: str
    relation: int
    pair_count: int
    dice: float
    struck_out: bool = False
    text: str | None = None
    source: str = ""
    dependent_start: int = 0
    dependent_end: int = 0
    head_start: int = 0
    head_end: int = 0

    def to_collocation(self, side: Side) -> Collocation:
        label, note, example = LABELS[self.relation], "", None
        if side == "dependent":
            phrase = attach_particle("〜", label) + self.spelling
        else:
            phrase = attach_particle(self.spelling, label)
            if label in _MODIFIER_LABELS:
                note = "struck out" if self.struck_out else self.reason
        if self.text:
            spans = (self.dependent_start, self.dependent_end), (self.head_start, self.head_end)
            example = Example(self.text, self.source, sorted(spans))
        dice = round(self.dice, 2)
        return Collocation(self.word, label, phrase, self.pair_count, dice, note, example)


class CollocationFilter(NamedTuple):
    limit: int  # for each family
    relation: str | None = None
    min_count: int = 1
    fetches_examples: bool = True  # from the concordance, for pairs that have no stored one

    def format_condition(self) -> str:
        """Return an SQL condition on the columns `relation` and `count`."""
        condition = (
            "TRUE" if self.min_count <= 1 else f"count >= {min(self.min_count, _MAX_LIMIT):d}"
        )
        if self.relation is not None:
            condition += f" AND relation = {encode_relation(self.relation)}"
        return condition


def encode_relation(label: str) -> int:
    if label not in LABELS[1:]:
        raise SemmapError(f"There is no relation {label!r}; choose from {' '.join(LABELS[1:])}.")
    return LABELS.index(label)


def read_word(
    database: Database, row: WordRow, limits: CollocationFilter, with_examples: bool = True
) -> Word:
    """Return the entry of `row`, with the strongest collocations of each family."""
    collocations = {}
    for name, (side, family) in FAMILIES.items() if limits.limit else ():
        partner = "dependent" if side == "head" else "head"
        pairs = database.select(
            PairRow,
            f"""FROM (
                SELECT {partner} AS id, relation, count AS pair_count, dice, struck_out, reason,
                    iif(?, example, NULL) AS example
                FROM (
                    SELECT head, relation, dependent FROM pairs
                    WHERE {side} = ? AND relation BETWEEN ? AND ? AND head != dependent
                        AND {limits.format_condition()}
                    ORDER BY dice DESC, {partner} LIMIT ?
                ) CROSS JOIN pairs USING (head, relation, dependent)
            ) CROSS JOIN words USING (id) LEFT JOIN examples USING (example)
            ORDER BY dice DESC, id""",
            *(with_examples, row.id, family.first, family.last, min(limits.limit, _MAX_LIMIT)),
        )
        if pairs:
            collocations[name] = [pair.to_collocation(side) for pair in pairs]
    forms = database.select(Form, "FROM forms WHERE word = ? ORDER BY count DESC, spelling", row.id)
    return Word(row.word, row.spelling, row.kind, row.count, collocations, forms, [])


class _PairKey(NamedTuple):
    family: str
    word: str
    relation: str


def compare_words(first: Word, second: Word, limit: int) -> Comparison:
    """Split the collocations into shared and exclusive ones, ranked by their lower logDice."""
    left, right = (
        {
            _PairKey(family, pair.word, pair.relation): pair
            for family, pairs in entry.collocations.items()
            for pair in pairs
        }
        for entry in (first, second)
    )

    def build_contrast(key: _PairKey) -> Contrast:
        a, b = left.get(key), right.get(key)
        counts = a.count if a else 0, b.count if b else 0
        dice = a.log_dice if a else None, b.log_dice if b else None
        return Contrast((a or right[key]).phrase, key.family, counts, dice, key.word, key.relation)

    def rank_contrasts(keys: Iterable[_PairKey]) -> list[Contrast]:
        return sorted(
            map(build_contrast, sorted(keys)),
            key=lambda c: (-min(dice for dice in c.log_dice if dice is not None), c.phrase),
        )[:limit]

    key_sets = left.keys() & right.keys(), left.keys() - right.keys(), right.keys() - left.keys()
    return Comparison(first.spelling, second.spelling, *map(rank_contrasts, key_sets))
