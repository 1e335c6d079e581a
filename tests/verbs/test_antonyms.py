import numpy as np
import pytest

from semmap_spark.schemas.verbs import Expression
from semmap_spark.verbs.antonyms import AntonymScorer, compute_polarities
from semmap_spark.verbs.entries import list_synonyms
from semmap_spark.verbs.ranking import Candidates
from semmap_spark.verbs.variants import is_same_word

CLOSE_NEIGHBOUR = np.array([2.2]), np.array([0.3])  # similarity and co-occurrence


def describe_verb(normalizer, word):
    split = next(normalizer.split_compound(word), None)
    return Expression(
        expression=word,
        reading=normalizer.get_reading(word),
        v1=split.first if split else "",
        v2=split.second if split else "",
        transitivity=0
        if word.endswith("がる")
        else {"引き上げる": 0.37, "引き下げる": 1}.get(word, 0.7),
        motion=0 if word in ("申し出る", "差し出す") else 0.3,
    )


@pytest.mark.parametrize(
    ("verb", "other", "expected"),
    [
        ("引き上げる", "引き下げる", "antonym"),
        ("持ち込む", "持ち出す", "antonym"),
        ("聞き取る", "聞き逃す", "antonym"),
        ("受け取る", "手渡す", "antonym"),
        ("食い違う", "一致する", "antonym"),
        ("貸し出す", "借りる", "antonym"),
        ("受け取る", "差し出す", "antonym"),
        ("引き上げる", "引き下がる", "synonym"),
        ("出迎える", "迎え入れる", "synonym"),
        ("申し込む", "申し出る", "synonym"),
        ("聞き落とす", "聞き逃す", "synonym"),
        ("生き残る", "生き延びる", "synonym"),
        ("引き上げる", "持ち上げる", "synonym"),
        ("引き上げる", "押し上げる", "synonym"),
        ("引き上げる", "引き上がる", "variant"),
        ("打ち込む", "うちこむ", "variant"),
    ],
)
def test_close_neighbour_is_a_synonym_an_antonym_or_a_variant(normalizer, verb, other, expected):
    records, rows = [describe_verb(normalizer, word) for word in (verb, other)], np.array([1])
    logits = AntonymScorer().fit(records).predict(0, rows, *CLOSE_NEIGHBOUR)
    candidates = Candidates(rows, np.array([20.0]), logits)
    listing = list_synonyms(records[0], candidates, np.zeros((1, 1)), np.ones(1), records, 5)
    assert is_same_word(*records) == (expected == "variant")
    assert [item.relation for item in listing] == [expected.replace("variant", "candidate")]


def test_word_with_both_poles_of_an_axis_has_no_polarity_on_it():
    assert compute_polarities(["上る", "下る", "上下する", "眺める"])[:, 0].tolist() == [
        1,
        -1,
        0,
        0,
    ]
