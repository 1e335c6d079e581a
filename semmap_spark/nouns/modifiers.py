"""Judging whether a modifier states its head's content: 感謝の気持ち, but not 相手の気持ち."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
from pandas import Categorical
from scipy.special import expit

from semmap_spark.nouns.modifier_features import compute_features
from semmap_spark.schemas.counts import Counts
from semmap_spark.schemas.kinds import FORMAL_NOUNS, Kind
from semmap_spark.schemas.relations import ADJECTIVES, MODIFIERS

CONTENT = "content"
_MAX_SUBJECT_SHARE = 0.12  # of a noun's occurrences
_MIN_IDIOM_SHARE = 0.5  # of a numeral's occurrences that one pair has: 一日千秋の思い
# Logistic regressions on model-labelled pairs, by the features of `compute_features`.
_GENITIVE_WEIGHTS = {
    "intercept": 8.23,
    "paraphrased": 2.01,
    "head_content_clauses": 0.35,
    "head_as_genitive": -0.4,
    "heads_predicate_share": 3.06,
    "heads_adjectives": 0.41,
    "felt": 0.5,
    "coordinated": 0.59,
    "relativized": -0.19,
}
_ADJECTIVE_WEIGHTS = {
    "intercept": -6.72,
    "paraphrased": 1.66,
    "head_adjectives": 0.54,
    "head_adjective_share": 1.62,
    "head_as_genitive": -0.54,
    "heads_adjectives": 1.02,
    "felt": 0.19,
}


@dataclass(kw_only=True)
class ModifierClassifier:
    """Scores each pair of a noun and its modifier by a logistic model.

    Parameters:
        min_genitive_score: The estimated probability that a noun with の needs to be content.
        min_adjective_score: The same for an adjective.

    Attributes:
        reasons_: For each row of `Counts.pairs`, `CONTENT`, the reason why it is none, or "" if
            its relation is no modifier's.
    """

    min_genitive_score: float = 0.28
    min_adjective_score: float = 0.4

    def fit(self, counts: Counts, patterns: pa.Table) -> Self:
        """Fit to a corpus's `counts` and its table of PATTERN_COUNTS."""
        is_modifier = MODIFIERS.contains(counts.pairs["relation"].to_numpy())
        features, words = compute_features(counts, patterns), counts.words
        modifier = counts.pairs["dependent"].to_numpy()[is_modifier]
        is_adjective = ADJECTIVES.contains(counts.pairs["relation"].to_numpy()[is_modifier])
        genitive_scores, adjective_scores = (
            expit(sum(weight * features[name] for name, weight in weights.items()))
            for weights in (_GENITIVE_WEIGHTS, _ADJECTIVE_WEIGHTS)
        )
        is_accepted = np.where(
            is_adjective,
            adjective_scores >= self.min_adjective_score,
            genitive_scores >= self.min_genitive_score,
        )
        kind, is_formal = words["kind"].to_numpy()[modifier], words.index.isin(FORMAL_NOUNS)
        is_subject = (words["as_subject"] > _MAX_SUBJECT_SHARE * words["count"]).to_numpy()
        conditions = {
            "name": kind == Kind.NAME,
            "pronoun": kind == Kind.PRONOUN,
            "number": (kind == Kind.NUMBER) & (features["pair_share"] < _MIN_IDIOM_SHARE),
            CONTENT: is_accepted & ~is_formal[modifier],
            "attribute": is_adjective | (kind == Kind.NA_ADJECTIVE),
            "too rare to judge": words["as_subject"].isna().to_numpy()[modifier],
            "possessor": is_subject[modifier],
            "other": np.ones(len(modifier), bool),
        }
        codes = np.full(len(is_modifier), len(conditions), np.int8)
        codes[is_modifier] = np.argmax(list(conditions.values()), axis=0)
        self.reasons_ = Categorical.from_codes(codes, [*conditions, ""])
        return self
