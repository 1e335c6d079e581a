"""Grammatical relations, their labels and their families. Importing this loads no NumPy."""

from dataclasses import dataclass
from enum import IntEnum, IntFlag
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from semmap_spark.numeric.arrays import Array


class Relation(IntEnum):
    """Published results store these values, so add new ones at the end."""

    NONE = 0
    I = 1  # noqa: E741
    NA = 2
    NO = 3
    GA = 4
    WO = 5
    NI = 6
    DE = 7
    TO = 8
    HE = 9
    KARA = 10
    YORI = 11
    MADE = 12
    WA = 13
    MO = 14
    NITSUITE = 15
    NIYOTTE = 16
    NITAISHITE = 17
    NIOITE = 18
    NITOTTE = 19
    TOSHITE = 20
    ADVERB = 21  # 有利に → 運ぶ
    QUOTATION = 22  # 正しいと → 思う
    CONTENT = 23  # 行くという → 考え
    CONJUNCT = 24  # 犬や → 猫
    CLAUSE = 25  # 増える → 傾向, 読んだ → 本
    GA_OBJECT = 26  # 英語が → 話せる
    # Pair counts only. A mention has the plain case, and its verb has the VerbFeature.
    PASSIVE_GA = 27
    PASSIVE_WO = 28
    PASSIVE_NI = 29
    PASSIVE_DE = 30
    PASSIVE_TO = 31
    PASSIVE_HE = 32
    PASSIVE_KARA = 33
    PASSIVE_WA = 34
    PASSIVE_MO = 35
    PASSIVE_NIYOTTE = 36
    CAUSATIVE_GA = 37
    CAUSATIVE_WO = 38
    CAUSATIVE_NI = 39
    CAUSATIVE_DE = 40
    CAUSATIVE_TO = 41
    CAUSATIVE_HE = 42
    CAUSATIVE_KARA = 43
    CAUSATIVE_WA = 44
    CAUSATIVE_MO = 45
    CAUSATIVE_NIYOTTE = 46


VOICE_CASE_LABELS = "が", "を", "に", "で", "と", "へ", "から", "は", "も", "によって"
LABELS = (
    *("", "い", "な", "の", "が", "を", "に", "で", "と", "へ", "から", "より", "まで", "は", "も"),
    *("について", "によって", "に対して", "において", "にとって", "として"),
    *("副詞", "引用", "という", "並列", "連体", "が(対象)"),
    *(f"{case}({voice})" for voice in ("受身", "使役") for case in VOICE_CASE_LABELS),
)


VOICES = "active", "passive", "causative"


class Usage(IntEnum):
    """How an occurrence of a word is counted."""

    PLAIN = 0
    SHIFTED = 1  # a passive or causative verb, whose case frame differs from the active one
    GRAMMATICAL = 2  # a verb inside a compound particle, or an auxiliary


class VerbFeature(IntFlag):
    """Voice, aspect, polarity and mood of one occurrence of a verb. At most 16 bits."""

    PASSIVE = 1 << 0  # 読まれる; the honorific and potential られる have the same form
    CAUSATIVE = 1 << 1  # 読ませる
    NEGATED = 1 << 2  # 読まない
    PROGRESSIVE = 1 << 3  # 読んでいる
    POTENTIAL = 1 << 4  # 読める, 理解できる
    DESIDERATIVE = 1 << 5  # 読みたい
    RESULTATIVE = 1 << 6  # 書いてある
    TOUGH = 1 << 7  # 読みやすい, 読みにくい
    BENEFACTIVE = 1 << 8  # 読んでもらう, 読んでほしい
    COMPLETIVE = 1 << 9  # 読んでしまう
    PAST = 1 << 10  # 読んだ
    IMPERATIVE = 1 << 11  # 読め, 読んでください
    VOLITIONAL = 1 << 12  # 読もう


@dataclass(frozen=True)
class Family:
    """The relations from `first` to `last`, inclusive."""

    first: Relation
    last: Relation

    @property
    def labels(self) -> tuple[str, ...]:
        return LABELS[self.first : self.last + 1]

    def contains(self, relations: Array) -> Array:
        """Return a boolean mask of the `relations` that are in this family."""
        return (relations >= self.first) & (relations <= self.last)


ADJECTIVES = Family(Relation.I, Relation.NA)
GENITIVES = Family(Relation.NO, Relation.NO)
CASES = Family(Relation.GA, Relation.TOSHITE)
ADVERBS = Family(Relation.ADVERB, Relation.ADVERB)
QUOTATIONS = Family(Relation.QUOTATION, Relation.QUOTATION)
CONJUNCTS = Family(Relation.CONJUNCT, Relation.CONJUNCT)
CONTENT_CLAUSES = Family(Relation.CONTENT, Relation.CONTENT)
CLAUSES = Family(Relation.CLAUSE, Relation.CLAUSE)
GA_OBJECTS = Family(Relation.GA_OBJECT, Relation.GA_OBJECT)
PASSIVE_CASES = Family(Relation.PASSIVE_GA, Relation.PASSIVE_NIYOTTE)
CAUSATIVE_CASES = Family(Relation.CAUSATIVE_GA, Relation.CAUSATIVE_NIYOTTE)
# Unions of adjacent families.
MODIFIERS = Family(ADJECTIVES.first, GENITIVES.last)
CASES_AND_ADVERBS = Family(CASES.first, ADVERBS.last)
VOICE_CASES = Family(PASSIVE_CASES.first, CAUSATIVE_CASES.last)
VERB_DEPENDENTS = Family(CASES.first, QUOTATIONS.last)


def attach_particle(dependent: str, label: str) -> str:
    """Return `dependent` as written before its head: 嬉しい, 静かな, 母の, 釘を."""
    if label in _UNMARKED_LABELS or label == dependent[-1:] == "な":
        return dependent
    return dependent + ("と" if label in QUOTATIONS.labels else label.partition("(")[0])


_UNMARKED_LABELS = LABELS[Relation.I], *ADVERBS.labels, *CONJUNCTS.labels, *CLAUSES.labels
