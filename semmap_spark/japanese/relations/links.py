"""The record of a mention's relation to its head."""

import numpy as np

from semmap_spark.numeric.arrays import Array, Record
from semmap_spark.numeric.jit import inline_kernel
from semmap_spark.schemas.kinds import Kind
from semmap_spark.schemas.relations import Usage

LINK = np.dtype(
    [
        ("relation", "i4"),
        ("target", "i4"),  # mention index, or -1
        ("conjunct", "i4"),  # mention index, or -1
        ("use", "i4"),
        ("features", "i4"),
        ("last", "i4"),  # index of the last token that is not punctuation
        ("case", "i4"),  # for a noun, the Relation that its particles mark
        ("dependent_cases", "i4"),  # bit set of the dependents' `case`
        ("has_subject", "i4"),
    ]
)


@inline_kernel
def set_link(link: Record, relation: int, target: int) -> None:
    link["relation"], link["target"] = relation, target


@inline_kernel
def is_main_verb(mentions: Array, links: Array, index: int) -> bool:
    return bool(mentions[index]["kind"] == Kind.VERB and links[index]["use"] != Usage.GRAMMATICAL)
