"""Selecting the nouns to map when the user lists none."""

from typing import Literal

import numpy as np
from pandas import DataFrame

from semmap_spark.schemas.kinds import FORMAL_NOUNS, Kind

_CLAUSE_PSEUDOCOUNT, _MODIFIER_PSEUDOCOUNT = 1, 20


def select_nouns(
    vocabulary: DataFrame,
    *,
    noun_count: int,
    min_modifier_count: int,
    criterion: Literal["attested", "abstract"] = "attested",
) -> list[str]:
    """Return the `noun_count` common nouns with the highest scores, sorted by word.

    "attested" scores distinct modifiers + distinct adjectives. "abstract" scores
    adjectives × sqrt((という clauses + 1) / (modifiers + 20)).
    """
    is_common = (vocabulary["kind"] == Kind.NOUN) & ~vocabulary.index.isin(FORMAL_NOUNS)
    nouns = vocabulary[is_common & (vocabulary["modifiers"] >= min_modifier_count)]
    if criterion == "abstract":
        clauses = nouns["clauses"] + _CLAUSE_PSEUDOCOUNT
        modifiers = nouns["modifiers"] + _MODIFIER_PSEUDOCOUNT
        scores = nouns["adjectives"] * np.sqrt(clauses / modifiers)
    else:
        scores = nouns["modifiers"] + nouns["adjectives"]
    return sorted(scores.sort_index().nlargest(noun_count).index)


def select_commonest_nouns(vocabulary: DataFrame, noun_count: int) -> list[str]:
    """Return the `noun_count` most frequent common nouns, sorted by word."""
    counts = vocabulary["count"][vocabulary["kind"] == Kind.NOUN]
    return sorted(counts.sort_index().nlargest(noun_count).index)
