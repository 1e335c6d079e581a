"""Reading a verb's entry."""

from typing import NamedTuple

from semmap_spark.results.collocations import CollocationFilter, PairRow, Side, read_word
from semmap_spark.results.database import Database, Value
from semmap_spark.results.entries import Example, Frame, Sense, SenseReference, Synonym, Verb
from semmap_spark.results.words import WordRow


class _VerbRow(NamedTuple):
    reading: str = ""
    v1: str = ""
    v2: str = ""


class _SenseRow(NamedTuple):
    sense: int
    share: float | None
    name: str | None
    label: str | None
    id: str | None
    gloss: str | None
    occurrence_count: int | None


class _SynonymRow(NamedTuple):
    expression: str
    spelling: str
    rank: int
    score: float | None
    kind: str
    label: str | None
    x: float | None
    y: float | None
    confidence: float | None
    evidence: str | None

    def to_synonym(self) -> Synonym:
        evidence = self.evidence.split("、") if self.evidence else []
        return Synonym(*self[:-1], evidence)


class _ExampleRow(NamedTuple):
    text: str
    source: str
    head_start: int
    head_end: int
    accepted: bool

    def to_example(self) -> Example:
        marks = [(self.head_start, self.head_end)] * (self.head_start < self.head_end)
        return Example(self.text, self.source, marks, bool(self.accepted))


class _ProfileRow(NamedTuple):
    feature: str
    occurrence_count: int


class _SideRow(NamedTuple):
    side: Side


_ARGUMENTS = """(
    SELECT a.*, a.count AS pair_count, encode_relation("case") AS relation, word, spelling,
        '' AS reason, FALSE AS struck_out, iif(is_head, 'head', 'dependent') AS side
    FROM arguments a CROSS JOIN words ON word = noun WHERE a.count
)"""
_SYNONYM_OF = """FROM (
    SELECT verb AS word, w.spelling, sense, name, gloss, rank, score, confidence
    FROM synonyms CROSS JOIN senses USING (verb, sense) CROSS JOIN words w ON w.word = verb
    WHERE expression = ? AND relation = 'synonym'
) ORDER BY confidence DESC, score DESC, word, sense"""


def read_verb(database: Database, row: WordRow, limits: CollocationFilter) -> Verb:
    parts = database.select(_VerbRow, "FROM verbs WHERE verb = ?", row.word)
    profile = database.select(
        _ProfileRow,
        "FROM (SELECT *, count AS occurrence_count FROM profiles) "
        "WHERE verb = ? ORDER BY count DESC, feature",
        row.word,
    )
    word = read_word(database, row, limits)
    return Verb(
        **vars(word),
        **(parts[0] if parts else _VerbRow(word.forms[0].reading if word.forms else ""))._asdict(),
        senses=read_senses(database, row.word) if parts else [],
        synonym_of=database.select(SenseReference, _SYNONYM_OF, row.word),
        profile=dict(profile),
    )


def read_senses(database: Database, verb: str) -> list[Sense]:
    """Return the senses of `verb`, which may be a noun too."""

    def select[Row](row_type: type[Row], source: str) -> dict[Value, list[Row]]:
        clause = f"FROM {source} WHERE verb = ? ORDER BY rank"
        return database.select_grouped(row_type, "sense", clause, verb)

    arguments, sides = select(PairRow, _ARGUMENTS), select(_SideRow, _ARGUMENTS)
    synonyms, antonyms = (
        select(_SynonymRow, f"(SELECT * FROM synonyms WHERE relation = '{relation}')")
        for relation in ("synonym", "antonym")
    )
    frames, examples = select(Frame, "frames"), select(_ExampleRow, "sense_examples")
    clause = "FROM (SELECT *, count AS occurrence_count FROM senses) WHERE verb = ? ORDER BY sense"
    return [
        Sense(
            number=row.sense,
            name=row.name,
            share=row.share,
            arguments=[
                pair.to_collocation(side)
                for pair, (side,) in zip(arguments[row.sense], sides[row.sense], strict=True)
            ],
            synonyms=[synonym.to_synonym() for synonym in synonyms[row.sense]],
            antonyms=[antonym.to_synonym() for antonym in antonyms[row.sense]],
            id=row.id,
            gloss=row.gloss,
            label=row.label,
            count=row.occurrence_count,
            frames=frames[row.sense],
            examples=[example.to_example() for example in examples[row.sense]],
        )
        for row in database.select(_SenseRow, clause, verb)
    ]
