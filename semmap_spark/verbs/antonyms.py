"""Antonym scores: the log-odds that a verb with the target's contexts is its opposite."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from pandas import factorize

from semmap_spark.numeric.arrays import Array
from semmap_spark.schemas.verbs import WORD, Expression

_LINES = Path(__file__).with_name("oppositions.txt").read_text("utf-8").splitlines()[1:]
_AXES = [tuple(map(set, line.split())) for line in _LINES]
_OUTWARD_AXIS, _PUSHING_AXIS = (
    [kanji in pole for pole, _ in _AXES].index(True) for kanji in "出押"
)
_MIN_MOTION = 0.1  # below which a V2 with 出 is not spatial: 申し出る, unlike 運び出す
_MAX_INTRANSITIVE_SHARE, _MIN_TRANSITIVE_SHARE = 0.1, 0.3  # of occurrences with を
_FAILURE_VERBS = "損なう 損ねる 損じる 逃す 忘れる 失う 誤る 間違える 違える 漏らす 遅れる"
_FAILURE_V2 = set(_FAILURE_VERBS.split())
_COMMUNICATION_V1 = {"見る", "聞く", "読む", "書く", "言う"}
_OMISSION_V2 = {"落とす", "過ごす", "流す", "飛ばす"}


class AntonymFeatures[Value](NamedTuple):
    opposed: Value  # the two lie at opposite poles of an axis: 受け取る, 渡す
    opposed_v1: Value  # 貸し出す, 借り入れる
    opposed_v2: Value  # with the same V1: 引き上げる, 引き下げる
    failure: Value  # with the same V1, one V2 denotes failure: 聞き取る, 聞き逃す
    same_v2: Value
    transitivity_gap: Value
    similarity: Value
    cooccurrence: Value  # opposites are contrasted within a sentence


ANTONYM_WEIGHTS = AntonymFeatures(2.3, 1.4, 2.6, 2.4, -1.4, -2.0, 1.5, 1.3)
_INTERCEPT = -8.5


def compute_polarities(words: Iterable[str]) -> Array:
    """Return (words, axes) int8 values: 1 or -1 for a word with kanji of one pole only, else 0."""
    poles = [pole for axis in _AXES for pole in axis]
    codes, distinct = factorize(np.array(list(words), object))
    has_pole = np.array(
        [[not pole.isdisjoint(word) for pole in poles] for word in distinct], np.int8
    )
    polarities: Array = (has_pole[:, ::2] - has_pole[:, 1::2])[codes]
    return polarities


class AntonymScorer:
    def fit(self, records: list[Expression]) -> Self:
        """Index the expression table. Phrases have no polarity."""
        words = [record if record.kind == WORD else Expression("") for record in records]
        self._whole = compute_polarities(word.expression for word in words)
        self._first = compute_polarities(word.v1 or word.expression for word in words)
        self._second = compute_polarities(word.v2 or word.expression for word in words)
        is_bleached = [word.motion < _MIN_MOTION and "出" in word.v2 for word in words]
        self._whole[is_bleached, _OUTWARD_AXIS] = self._second[is_bleached, _OUTWARD_AXIS] = 0
        self._v1, self._v2 = np.array([(word.v1, word.v2) for word in words]).T
        self._denotes_failure = np.array(list(map(_denotes_failure, words)))
        shares = np.array([record.transitivity for record in records])
        self._transitivity = np.sqrt(shares)
        self._valency = 1 * (shares > _MIN_TRANSITIVE_SHARE) - (shares < _MAX_INTRANSITIVE_SHARE)
        return self

    def compute_features(
        self, target: int, rows: Array, similarity: Array, cooccurrence: Array
    ) -> AntonymFeatures[Array]:
        """Return each feature of the expressions `rows` against the expression `target`."""

        shares_v1, shares_v2 = (
            (parts[rows] == parts[target]) & (parts[rows] != "") for parts in (self._v1, self._v2)
        )

        def find_opposed(polarities: Array) -> Array:
            is_opposed = polarities[rows] * polarities[target] < 0
            is_opposed[shares_v2, _PUSHING_AXIS] = (
                False  # 引き上げる and 押し上げる differ in manner
            )
            return np.asarray(is_opposed.any(axis=1))

        return AntonymFeatures(
            opposed=find_opposed(self._whole),
            opposed_v1=find_opposed(self._first),
            opposed_v2=find_opposed(self._second) & shares_v1,
            failure=(self._denotes_failure[rows] != self._denotes_failure[target]) & shares_v1,
            same_v2=shares_v2,
            transitivity_gap=abs(self._transitivity[rows] - self._transitivity[target]),
            similarity=similarity,
            cooccurrence=cooccurrence,
        )

    def predict(self, target: int, rows: Array, similarity: Array, cooccurrence: Array) -> Array:
        """Return the log-odds for each of `rows`; -inf where the forms show no opposition."""
        features = self.compute_features(target, rows, similarity, cooccurrence)
        is_marked = features.opposed | features.opposed_v2 | features.failure
        # 引き上げる is not opposed to the intransitive 引き下がる, nor 出迎える to 迎え入れる.
        is_marked &= ~features.opposed_v2 | (self._valency[rows] * self._valency[target] >= 0)
        is_chained = (self._v1[rows] == self._v2[target]) | (self._v2[rows] == self._v1[target])
        is_marked &= ~is_chained | (self._v1[rows] == "")
        return np.where(is_marked, _INTERCEPT + np.dot(ANTONYM_WEIGHTS, features), -np.inf)


def _denotes_failure(verb: Expression) -> bool:
    """Test for a V2 of failure: 聞き落とす, unlike 振り落とす."""
    return verb.v2 in _FAILURE_V2 or (verb.v1 in _COMMUNICATION_V1 and verb.v2 in _OMISSION_V2)
