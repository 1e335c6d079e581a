"""Scores of the released results, whose rankings and positions are fixed."""

import json
from collections import Counter

import pytest
from helpers import CommandError, run_semmap
from release import RELEASED_OUTPUT

from semmap_spark.evaluation.senses import score_confusions


@pytest.fixture
def evaluate(tmp_path):
    def run(command, text, *options):
        (path := tmp_path / "gold.csv").write_text("\n".join(text.split()), "utf-8")
        return json.loads(
            run_semmap("evaluate", command, path, "--results", RELEASED_OUTPUT, *options)
        )

    return run


def test_synonym_scores_match_hand_computed_values(evaluate, tmp_path):
    """Sense 1 lists 励む, 専念する and 熱中する; sense 2 lists 叩き込む and 埋め込む."""
    (antonyms := tmp_path / "antonyms.csv").write_text(
        "verb,antonym\n打ち込む,引き上げる\n打ち込む,引き抜く\n", "utf-8"
    )
    gold = """verb,synonym,sense
        うちこむ,励む,a 打込む,専念する,a 打ち込む,熱中する,b 打ち込む,叩き込む,b
        打ち込む,埋め込む,b 打ち込む,眠る,c 存在しない,眠る,a"""
    assert evaluate("synonyms", gold, "--antonyms", antonyms) == {
        "verbs_scored": 1,
        "precision_at_10": 0.5,
        "unrelated_form_precision": 0.3,
        "sense_recall": 0.6667,
        "sense_agreement": 0.1667,  # (2 * 4 - 2 * 2) / sqrt(4 * 4 * 6 * 6)
        "antonyms_at_10": 1,  # a reviewer labelled 引き抜く as an antonym
    }


def test_map_precision_is_the_share_of_neighbours_in_the_same_class(evaluate):
    """Each of 6 nouns has the other 5 as neighbours: (4 * 3/5 + 2 * 1/5) / 6."""
    scores = evaluate("map", "noun,class 気持,a 気分,a 感情,a 心境,a 分野,b 領域,b 釘,b")
    assert (scores["neighbour_precision"], scores["chance"]) == (0.4667, 0.4667)
    assert (scores["nouns_scored"], scores["nouns_without_class"]) == (6, 54)


def test_gold_without_known_words_is_refused(evaluate):
    with pytest.raises(CommandError, match="none of the results' verbs"):
        evaluate("synonyms", "verb,synonym 眠る,寝る")
    with pytest.raises(CommandError, match="0 mapped nouns"):
        evaluate("map", "noun,class 釘,a")


def test_sense_scores_match_hand_computed_values():
    """The pairs are TP = 6 + 1 + 2, FP = 4, FN = 2 + 4 and TN = 8."""
    polysemous = Counter({(1, "a"): 4, (1, "b"): 1, (2, "b"): 2})
    monosemous = Counter({(1, "a"): 2, (2, "a"): 2})
    assert score_confusions([polysemous, monosemous]) == {
        "pair_mcc": round((9 * 8 - 4 * 6) / (13 * 15 * 12 * 14) ** 0.5, 4),
        "monosemous_accuracy": 0,
        "sense_recall": 1,
    }
