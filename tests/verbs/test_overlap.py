import numpy as np
from occurrences import MemorySource
from pandas import DataFrame

from semmap_spark.schemas.keys import encode_context
from semmap_spark.schemas.kinds import Kind
from semmap_spark.schemas.occurrences import Occurrences
from semmap_spark.schemas.relations import Relation
from semmap_spark.verbs.entries import ListedExpression
from semmap_spark.verbs.overlap import ArgumentOverlap

NOUNS = ["手紙", "言葉", "事", "水"]


def test_evidence_has_specific_arguments_of_both_verbs_in_the_listed_sense():
    pairs = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), *[(2, 3)] * 20]
    keys = [[int(encode_context(noun, Relation.WO))] for _, noun in pairs]
    source = MemorySource.from_contexts([verb for verb, _ in pairs], keys)
    vocabulary = DataFrame({"kind": Kind.NOUN, "spelling": NOUNS}, NOUNS)
    overlap = ArgumentOverlap(source.read_context_counts(), vocabulary)
    listing = [ListedExpression(1, 0, 0), ListedExpression(1, 0, 1), ListedExpression(2, 0, 0)]
    sample, senses = Occurrences.from_batch(source.cited[:3]), np.array([0, 1, 0])
    evidence = [item.evidence for item in overlap.add_evidence(0, listing, sample, senses)]
    assert evidence == ["手紙を", "言葉を", ""]
