"""Reading a noun's broader and narrower nouns."""

from typing import Literal, NamedTuple

from semmap_spark.results.database import Database
from semmap_spark.results.entries import Example, RelatedNoun

# Pairs with a sentence come first, since a compound's head is evident from its spelling.
TAXONOMY_ORDER = "text IS NULL, score DESC, taxonomy.count DESC, narrower, broader"


class _TaxonomyRow(NamedTuple):
    word: str
    spelling: str
    score: float
    evidence_count: int
    patterns: str
    text: str | None
    source: str
    dependent_start: int
    dependent_end: int
    head_start: int
    head_end: int

    def to_related_noun(self) -> RelatedNoun:
        spans = (self.dependent_start, self.dependent_end), (self.head_start, self.head_end)
        example = Example(self.text, self.source, sorted(spans)) if self.text else None
        evidence = self.evidence_count, self.patterns.split("、"), example
        return RelatedNoun(self.word, self.spelling, self.score, [], *evidence)


class _InclusionRow(NamedTuple):
    word: str
    spelling: str
    score: float
    shared: str


def read_related_nouns(
    database: Database, noun: str, relation: Literal["broader", "narrower"]
) -> list[RelatedNoun]:
    """Return the nouns that are in this `relation` to `noun`, the best attested first."""
    side = "narrower" if relation == "broader" else "broader"
    clause = f"""FROM (SELECT *, count AS evidence_count FROM taxonomy WHERE {side} = ?) taxonomy
        JOIN words ON word = {relation} ORDER BY {TAXONOMY_ORDER}"""
    related = [row.to_related_noun() for row in database.select(_TaxonomyRow, clause, noun)]
    # Format 1 has them among the neighbours.
    clause = "FROM neighbours JOIN words ON word = other WHERE noun = ? AND relation = ?"
    for row in database.select(_InclusionRow, f"{clause} ORDER BY rank", noun, relation):
        related.append(RelatedNoun(row.word, row.spelling, row.score, row.shared.split("、")))
    return related
