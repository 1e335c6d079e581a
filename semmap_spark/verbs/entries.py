"""The choice of a verb's listed synonyms and antonyms, and their assignment to senses."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from semmap_spark.japanese.morphology.spelling import get_kanji
from semmap_spark.numeric.arrays import Array, select_top_k
from semmap_spark.schemas.verbs import ANTONYM, CANDIDATE, SYNONYM, WORD, Expression
from semmap_spark.verbs.ranking import Candidates
from semmap_spark.verbs.variants import is_same_word

_FIT_WEIGHT = 4.5
# The ranker was fitted to thesauri. Judges accept more verbs such as 解釈する, which those mostly
# lack, and more that share no kanji with the target.
_SURU_BONUS, _UNRELATED_FORM_BONUS = 0.5, 0.25
_SHARE_WEIGHT = 0.3  # of ln(share), so that a frequent sense's synonyms rank first
# A logistic fit to model-labelled pairs, of a candidate's score and the log-sum-exp of all scores.
_SCORE_SLOPE, _COMPETITION_SLOPE, _INTERCEPT = 0.9, -0.54, 0.44
_MIN_CONFIDENCE = 0.46
_RESERVED_CONFIDENCES = 0.15, 0.2, 0.2, 0.2, 0.2  # that each sense's first synonyms need
_MIN_ANTONYM_LOGIT = -1.6
_SIMILAR_CONFIDENCE, _MIN_SIMILAR_ANTONYM_LOGIT = 0.3, -3.5  # a close neighbour needs less
_DOUBTFUL_ANTONYM_LOGIT = -4.5  # at which a synonym's confidence is halved
_MAX_ANTONYMS, _MAX_PHRASES, _MAX_CANDIDATES = 5, 5, 80


class ListedExpression(NamedTuple):
    row: int  # of the expression table
    score: float
    sense: int  # from 0
    relation: str = SYNONYM
    confidence: float | None = None
    evidence: str | None = None


def assign_synonyms(scores: Array, fit: Array, shares: Array) -> tuple[Array, Array]:
    """Return each candidate's sense and its score under that sense.

    `scores` (candidates,) come from the ranker, and `fit` (senses, candidates) from
    `score_substitutes`. A candidate belongs to the sense that it fits best.
    """
    senses = fit.argmax(axis=0)
    return senses, scores + _FIT_WEIGHT * fit.max(axis=0) + _SHARE_WEIGHT * np.log(shares)[senses]


def compute_confidences(scores: Array) -> Array:
    """Return the probability that a judge accepts each of one verb's candidates as a synonym."""
    competition = np.logaddexp.reduce(scores) if len(scores) else 0
    confidences: Array = expit(
        _SCORE_SLOPE * scores + _COMPETITION_SLOPE * competition + _INTERCEPT
    )
    return confidences


def list_synonyms(
    verb: Expression,
    candidates: Candidates,
    fit: Array,
    shares: Array,
    records: list[Expression],
    max_count: int,
) -> list[ListedExpression]:
    """List up to `max_count` confident synonyms, best first, the antonyms, and further candidates.

    Each sense's first synonyms need less confidence, and are the last to be cut by `max_count`.
    """
    kanji, words = get_kanji(verb.expression), (records[row].expression for row in candidates.rows)
    bonuses = [
        _SURU_BONUS * word.endswith("する") + _UNRELATED_FORM_BONUS * kanji.isdisjoint(word)
        for word in words
    ]
    senses, scores = assign_synonyms(candidates.scores + bonuses, fit, shares)
    confidences, logits = compute_confidences(scores), candidates.antonym_logits
    is_similar = confidences >= _SIMILAR_CONFIDENCE
    is_antonym = logits >= np.where(is_similar, _MIN_SIMILAR_ANTONYM_LOGIT, _MIN_ANTONYM_LOGIT)
    confidences *= expit(_DOUBTFUL_ANTONYM_LOGIT - logits)
    is_listable = is_antonym | (confidences >= min(_RESERVED_CONFIDENCES))
    order = np.argsort(-confidences, kind="stable")
    reserved: list[ListedExpression] = []
    others: list[ListedExpression] = []
    antonyms: list[tuple[float, ListedExpression]] = []
    quota, sense_counts = min(len(_RESERVED_CONFIDENCES), max_count // len(shares)), Counter[int]()
    phrase_count = 0
    for index in order[is_listable[order]].tolist():
        row, sense = int(candidates.rows[index]), int(senses[index])
        item = ListedExpression(
            row, float(scores[index]), sense, SYNONYM, float(confidences[index])
        )
        if is_same_word(verb, records[row]):
            continue
        if is_antonym[index]:
            antonyms.append((-logits[index], item._replace(relation=ANTONYM, confidence=None)))
        elif records[row].kind != WORD and (phrase_count := phrase_count + 1) > _MAX_PHRASES:
            continue
        elif (rank := sense_counts[sense]) < quota and confidences[index] >= _RESERVED_CONFIDENCES[
            rank
        ]:
            sense_counts[sense] += 1
            reserved.append(item)
        elif confidences[index] >= _MIN_CONFIDENCE:
            others.append(item)
    synonyms = sorted((reserved + others)[:max_count], key=lambda item: -(item.confidence or 0))
    listing = synonyms + [item for _, item in sorted(antonyms)[:_MAX_ANTONYMS]]
    listed_rows, best = {item.row for item in listing}, select_top_k(scores, _MAX_CANDIDATES)
    columns = (column[best].tolist() for column in (candidates.rows, scores, senses, confidences))
    return listing + [
        ListedExpression(row, score, sense, CANDIDATE, confidence)
        for row, score, sense, confidence in zip(*columns, strict=True)
        if row not in listed_rows
    ]
