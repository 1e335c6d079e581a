import numpy as np
import pytest

from semmap_spark.schemas.verbs import Expression
from semmap_spark.verbs.entries import assign_synonyms, compute_confidences, list_synonyms
from semmap_spark.verbs.ranking import Candidates

WORDS = ["引き下げる", "高める", "増やす", "強める", "帰る", "ひきあげる", "眠る"]
RECORDS = [Expression(word, reading=word) for word in WORDS]


def list_words(scores, max_count):
    """引き下げる is an antonym, and 帰る alone fits the second sense."""
    antonym_logits = np.array([0, *[-np.inf] * 6])
    candidates = Candidates(np.arange(7), np.array(scores, float), antonym_logits)
    fit = np.array([[0, 0, 0, 0, -1, 0, 0], [-1, -1, -1, -1, 0, -1, -1]])
    verb = Expression("引き上げる", reading="ひきあげる")
    listing = list_synonyms(verb, candidates, fit, np.array([0.5, 0.5]), RECORDS, max_count)
    return [
        (WORDS[item.row], item.sense, item.relation == "antonym")
        for item in listing
        if item.relation != "candidate"
    ]


def test_assign_synonyms_adds_fit_and_share_of_best_sense():
    fit, shares = np.array([[0.4, 0], [0.1, 0.2]]), np.array([0.8, 0.2])
    senses, scores = assign_synonyms(np.array([1.0, 3]), fit, shares)
    assert senses.tolist() == [0, 1]
    assert scores == pytest.approx([2.8 + 0.3 * np.log(0.8), 3.9 + 0.3 * np.log(0.2)])


def test_confidence_rises_with_the_score_and_falls_with_stronger_rivals():
    alone, rivalled = (compute_confidences(np.array([4.0, rival])) for rival in (0, 9))
    assert alone[0] > alone[1] and alone[0] > rivalled[0]
    assert len(compute_confidences(np.zeros(0))) == 0


def test_maximum_keeps_an_entry_for_each_sense_and_antonyms_come_last():
    assert list_words([9, 8, 7, 6.5, 6, 10, 0], max_count=3) == [
        *[("高める", 0, False), ("増やす", 0, False), ("帰る", 1, False)],
        ("引き下げる", 0, True),
    ]


def test_list_is_not_padded_with_weak_candidates():
    assert list_words([0, 8, 1, 1, 1, 0, 0], max_count=36) == [
        ("高める", 0, False),
        ("引き下げる", 0, True),
    ]
