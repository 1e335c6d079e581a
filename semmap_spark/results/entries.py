"""Look-up results. `word` is a normalised spelling, and `spelling` the commonest one."""

from dataclasses import dataclass, field


@dataclass
class Example:
    text: str
    source: str
    marks: list[tuple[int, int]]  # where the marked words start and end, in code points
    accepted: bool = False  # by a reviewer


@dataclass
class Collocation:
    word: str  # the partner
    relation: str
    phrase: str  # as it is read beside the headword: 静かな, 釘を, を打つ
    count: int
    log_dice: float
    note: str  # of a modifier: content, why it is none, or struck out
    example: Example | None


@dataclass
class Form:
    spelling: str
    reading: str
    count: int


@dataclass
class Frequency:
    """A word's occurrences in one sub-corpus."""

    field: str
    value: str
    count: int
    per_million: float  # of the occurrences of all words that can be looked up


@dataclass
class Word:
    word: str
    spelling: str
    kind: str
    count: int
    collocations: dict[str, list[Collocation]]  # by family, strongest first
    forms: list[Form]  # the commonest first
    other_matches: list[str]  # other words that the query can mean, the commonest first
    subcorpora: list[Frequency] = field(default_factory=list, kw_only=True)


@dataclass
class Place:
    row: int
    column: int
    group: int | None
    other_groups: list[int]
    sparse: bool
    subgroup: int | None = None
    group_name: str | None = None
    subgroup_name: str | None = None


@dataclass
class Neighbour:
    word: str
    spelling: str
    score: float  # similarity
    shared: list[str]


@dataclass
class RelatedNoun(Neighbour):
    """A broader or narrower noun. `score` is the estimated probability that it is one.

    In results of release 0.1.0, `score` is the share of modifiers included, and `count` is 0.
    """

    count: int = 0  # matches of patterns, plus the occurrences of a compound
    patterns: list[str] = field(default_factory=list)  # XなどのY, compound
    example: Example | None = None


@dataclass
class Noun(Word):
    senses: list[NounSense] = field(default_factory=list, kw_only=True)  # of a mapped noun
    place: Place | None  # None if it is not on the map
    neighbours: list[Neighbour]
    broader: list[RelatedNoun]
    narrower: list[RelatedNoun]
    estimated_place: Place | None = field(default=None, kw_only=True)  # if it is not on the map


@dataclass
class Synonym:
    word: str
    spelling: str
    rank: int
    score: float | None  # None, like `x` and `y`, if a reviewer added it
    kind: str  # word or phrase
    label: str | None  # a reviewer's
    x: float | None  # on the first two principal components
    y: float | None
    confidence: float | None  # 0 to 1; the paper's method has none
    evidence: list[str]  # arguments that both verbs take: 手紙を


@dataclass
class Frame:
    cases: str  # space-separated: を に
    pattern: str  # 〈賃金・価格〉を〈水準〉に引き上げる
    share: float  # of the sense's occurrences


@dataclass
class Sense:
    number: int
    name: str | None  # a reviewer's
    share: float | None  # of the uses; the paper's method has none
    arguments: list[Collocation]
    synonyms: list[Synonym]
    antonyms: list[Synonym]
    id: str | None  # persists across runs, unlike `number`
    gloss: str | None  # the automatic label
    label: str | None  # a reviewer's
    count: int | None  # sampled occurrences
    frames: list[Frame]
    examples: list[Example]


@dataclass
class NounSense(Sense):
    """Its `arguments` are its typical collocations. It has no synonyms, antonyms or frames."""

    place: Place | None
    neighbours: list[Neighbour]  # empty if the run left the noun whole


@dataclass
class SenseReference:
    """A sense of the verb `word`, with the rank and scores at which it lists another verb."""

    word: str
    spelling: str
    sense: int
    name: str | None
    gloss: str | None
    rank: int
    score: float | None
    confidence: float | None


@dataclass
class Verb(Word):
    reading: str
    v1: str
    v2: str
    senses: list[Sense]  # empty if the verb was no target
    synonym_of: list[SenseReference]  # the most confident first
    profile: dict[str, int]  # occurrences by feature; see `profiles` in schemas/verbs.py


@dataclass
class Contrast:
    phrase: str
    family: str
    counts: tuple[int, int]  # 0 where the pair is absent or too weak to be kept
    log_dice: tuple[float | None, float | None]
    word: str  # the partner
    relation: str


@dataclass
class Comparison:
    first: str
    second: str
    shared: list[Contrast]
    first_only: list[Contrast]
    second_only: list[Contrast]


@dataclass
class SenseContrast:
    sense: int
    gloss: str | None
    shares: tuple[float | None, float | None]


@dataclass
class SubcorpusComparison(Comparison):
    """One word in the sub-corpora `first` and `second`."""

    counts: tuple[int, int]
    per_million: tuple[float, float]
    senses: list[SenseContrast]


@dataclass
class Keyword:
    word: str
    spelling: str
    kind: str
    count: int
    reference_count: int
    log_likelihood: float
    log_ratio: float


@dataclass
class ConcordanceLine:
    text: str
    start: int  # of the word, in code points
    end: int
    source: str
    sense: int | None
    metadata: dict[str, str]  # of the document
    subcorpora: dict[str, str]  # the value of each grouping
    relation: str | None  # to the collocate, if one was given
    marks: list[tuple[int, int]]  # of the word and that collocate


@dataclass
class Concordance:
    word: str
    spelling: str
    lines: list[ConcordanceLine]  # the requested page
    count: int  # of the matching lines on all pages
    sample_size: int  # occurrences of the word that the concordance holds
    word_count: int  # those in the corpus
