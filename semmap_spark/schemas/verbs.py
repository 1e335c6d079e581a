"""The tables of the verb thesaurus."""

from typing import NamedTuple

import pyarrow as pa

WORD, PHRASE, NOUN = "word", "phrase", "noun"  # values of `Expression.kind`
# Values of `synonyms.relation`. A candidate is listed only if a reviewer has corrected it.
SYNONYM, ANTONYM, CANDIDATE = "synonym", "antonym", "candidate"


class Expression(NamedTuple):
    """A verb, a phrase of a verb and one dependent (有利に運ぶ), or a noun with senses."""

    expression: str
    spelling: str = ""
    frequency: int = 0
    reading: str = ""
    v1: str = ""  # empty unless the verb is a compound
    v2: str = ""
    offered: bool = True  # may be listed as a synonym
    kind: str = WORD
    verb: int = 0  # vocabulary index
    relation: int = 0  # of a phrase's dependent
    partner: int = 0  # vocabulary index of a phrase's dependent
    transitivity: float = 0.0  # share of occurrences with を
    motion: float = 0.0  # share of occurrences with から or へ
    rate: float = 1.0  # probability that an occurrence is sampled
    target: bool = False


_ARROW_TYPES = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}
EXPRESSION_SCHEMA = pa.schema(
    {name: _ARROW_TYPES[kind] for name, kind in Expression.__annotations__.items()}
)


class VerbTables[Table](NamedTuple):
    verbs: Table
    senses: Table
    arguments: Table
    synonyms: Table
    frames: Table
    sense_examples: Table
    sense_occurrences: Table
    profiles: Table


_SENSE = {"verb": pa.string(), "sense": pa.int64()}  # `verb` holds the nouns that have senses too
_EXAMPLE = {  # one occurrence; offsets count code points
    "source": pa.string(),
    "text": pa.string(),
    "head_start": pa.int64(),
    "head_end": pa.int64(),
}
VERB_SCHEMAS = VerbTables(
    verbs=pa.schema(dict.fromkeys(["verb", "reading", "v1", "v2"], pa.string())),
    senses=pa.schema(  # the paper's method leaves all but `verb` and `sense` null
        {
            **_SENSE,
            "share": pa.float64(),
            "id": pa.string(),  # persists across runs
            "gloss": pa.string(),  # the automatic label
            "count": pa.int64(),  # sampled occurrences
        }
    ),
    arguments=pa.schema(
        {
            **_SENSE,
            "rank": pa.int64(),
            "case": pa.string(),  # in the active voice
            "noun": pa.string(),
            "count": pa.int64(),  # among the sense's sampled occurrences
            "dice": pa.float64(),
            **_EXAMPLE,
            "dependent_start": pa.int64(),
            "dependent_end": pa.int64(),
            "is_head": pa.bool_(),  # false where a noun depends on its collocate: 面を強調する
        }
    ),
    synonyms=pa.schema(
        {
            **_SENSE,
            "expression": pa.string(),
            "spelling": pa.string(),
            "rank": pa.int64(),
            "score": pa.float64(),
            "kind": pa.string(),  # word or phrase
            "relation": pa.string(),
            "x": pa.float64(),  # on the first two principal components
            "y": pa.float64(),
            "confidence": pa.float64(),  # 0 to 1; null with the paper's method
            "evidence": pa.string(),  # 、-separated arguments of both verbs: 手紙を、金を
        }
    ),
    frames=pa.schema(
        {
            **_SENSE,
            "rank": pa.int64(),
            "cases": pa.string(),  # space-separated: を に
            "pattern": pa.string(),  # 〈賃金・価格〉を〈水準〉に引き上げる
            "share": pa.float64(),  # of the sense's occurrences
        }
    ),
    sense_examples=pa.schema({**_SENSE, "rank": pa.int64(), **_EXAMPLE}),
    sense_occurrences=pa.schema({**_SENSE, "keys": pa.binary()}),  # see senses/alignment.py
    # A feature is a case label, or total, active, passive, causative, negated or progressive.
    # Publishing adds compound; see results/store.py.
    profiles=pa.schema({"verb": pa.string(), "feature": pa.string(), "count": pa.int64()}),
)


class Example(NamedTuple):
    source: str
    text: str
    head_start: int
    head_end: int


class Argument(NamedTuple):
    case: str
    noun: str
    spelling: str
    occurrence_count: int
    dice: float
    example: Example | None  # None if each of its sentences also has another sense
    span: tuple[int, int]  # of the noun in `example`
    is_head: bool = True


class Frame(NamedTuple):
    cases: str
    pattern: str
    share: float


class SenseEvidence(NamedTuple):
    """What the sampled occurrences of one sense show. Each list is ranked."""

    occurrence_count: int
    keys: bytes
    arguments: list[Argument]
    frames: list[Frame]
    examples: list[Example]


class TaggedOccurrence(NamedTuple):
    """A word with senses in one line of text. Offsets count code points."""

    word: str
    start: int
    end: int
    sense: int
