import numpy as np
import pyarrow as pa
import pytest
from occurrences import MemorySource
from pandas import DataFrame

from semmap_spark.schemas.keys import encode_context
from semmap_spark.schemas.kinds import Kind
from semmap_spark.schemas.occurrences import CITED_SCHEMA
from semmap_spark.schemas.records import BLOCKED_PENALTY
from semmap_spark.schemas.relations import LABELS
from semmap_spark.schemas.verbs import Expression, Frame
from semmap_spark.senses.alignment import decode_keys
from semmap_spark.senses.evidence import EvidenceCollector
from semmap_spark.senses.tables import format_gloss

WORDS = ["賃金", "価格", "水準", "政府", "宿", "事", "他"]
VOCABULARY = DataFrame({"spelling": WORDS, "count": [10] * 6 + [10_000], "kind": Kind.NOUN}, WORDS)
RAISE = ["賃金を 水準に"] * 2 + ["政府が 価格を 水準に", "賃金を", "事を", "事を", "政府は"]
WITHDRAW = ["宿へ"] * 2


def describe_senses(sentences, labels, texts=None):
    contexts = [
        [encode_context(WORDS.index(word[:-1]), LABELS.index(word[-1])) for word in text.split()]
        for text in sentences
    ]
    cited = MemorySource.from_contexts([0] * len(labels), contexts, texts).cited
    typicality = -np.arange(len(labels)) / 100
    return EvidenceCollector(VOCABULARY).describe_senses(
        Expression("引き上げる", "引上げる"), cited, np.array(labels, int), typicality
    )


def test_frames_group_occurrences_by_cases_with_typical_fillers():
    raising, withdrawing = describe_senses(RAISE + WITHDRAW, [0] * 7 + [1] * 2)
    assert raising.frames == [
        Frame("を", "〈賃金〉を引上げる", 0.429),
        Frame("を に", "〈賃金・価格〉を〈水準〉に引上げる", 0.429),
    ]
    assert withdrawing.frames == [Frame("へ", "〈宿〉へ引上げる", 1)]


def test_arguments_keys_and_gloss_come_from_own_occurrences():
    raising, withdrawing = describe_senses(RAISE + WITHDRAW, [0] * 7 + [1] * 2)
    listed = [(item.noun + item.case, item.occurrence_count) for item in raising.arguments]
    assert listed == [("賃金を", 3), ("水準に", 3), ("価格を", 1), ("政府が", 1), ("政府は", 1)]
    assert (raising.arguments[2].example.text, raising.arguments[2].span) == ("2", (1, 2))
    assert withdrawing.arguments[0].dice == round(14 + np.log2(2 * 2 / (2 + 10)), 2)
    assert decode_keys(withdrawing.keys).tolist() == [7, 8]
    assert format_gloss(Expression("高める", "高める"), raising) == "高める（賃金を〜）"


def test_sentence_with_two_senses_is_example_of_neither():
    senses = describe_senses(["賃金を", "価格を", "宿へ"], [0, 0, 1], ["both", "one", "both"])
    assert [[example.text for example in sense.examples] for sense in senses] == [["one"], []]
    assert senses[1].arguments[0].example is None


def test_verb_without_sampled_occurrences_has_one_empty_sense():
    assert describe_senses([], []) == [(0, b"", [], [], [])]


@pytest.mark.parametrize(
    ("penalties", "top_argument", "expected_texts"),
    [([BLOCKED_PENALTY, 30, 14, 0, 5], "賃金", "2431"), ([90, 80, 70, 0, 5], "価格", "34210")],
)
def test_examples_start_with_top_argument_and_vary_sources(penalties, top_argument, expected_texts):
    nouns = [0, 0, 0, 1, 1]
    contexts = [[encode_context(noun, LABELS.index("を"))] for noun in nouns]
    columns = MemorySource.from_contexts([0] * 5, contexts).cited.to_pydict()
    columns |= {"penalty": penalties, "source": [*["a:1"] * 4, "b:1"]}
    (sense,) = EvidenceCollector(VOCABULARY).describe_senses(
        Expression("上げる"), pa.record_batch(columns, CITED_SCHEMA), np.zeros(5, int), np.ones(5)
    )
    assert sense.arguments[0].noun == top_argument
    assert "".join(example.text for example in sense.examples) == expected_texts


def test_first_example_has_commonest_spelling_of_verb():
    texts = ["ひきあげた", "引上げた", "引き上げた"]
    contexts = [[encode_context(0, LABELS.index("を"))]] * 3
    columns = MemorySource.from_contexts([0] * 3, contexts, texts).cited.to_pydict()
    cited = pa.record_batch(columns | {"head_start": [0] * 3}, CITED_SCHEMA)
    (sense,) = EvidenceCollector(VOCABULARY).describe_senses(
        Expression("引き上げる", "引上げる"), cited, np.zeros(3, int), np.ones(3)
    )
    assert sense.examples[0].text == "引上げた"
