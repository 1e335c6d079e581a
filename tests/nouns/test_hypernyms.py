import pytest
from text_counts import count_text

from semmap_spark.nouns.hypernyms import HypernymExtractor

CONTEXTS = "".join(f"{noun}を飼う。{noun}が走る。" for noun in ("犬", "猫", "動物", "女", "子供"))
EVIDENCE = "犬や猫などの動物を飼う。犬は動物の一種である。"


def extract_pairs(parser, text):
    counts, patterns = count_text(parser, text)
    taxonomy = HypernymExtractor().fit(counts, list(counts.words.index), patterns).taxonomy_
    return {(row["narrower"], row["broader"]): row for row in taxonomy.to_pylist()}


def test_pair_lists_its_patterns_and_count(parser):
    row = extract_pairs(parser, CONTEXTS + EVIDENCE)["犬", "動物"]
    assert (row["count"], set(row["patterns"].split("、"))) == (2, {"XなどのY", "XはYの一種"})


@pytest.mark.parametrize(
    "text",
    [
        "",
        "犬のような女を見た。" * 5,
        "犬という言葉を使う。犬などの言葉を使う。犬は言葉の一種だ。",
        "桜は山桜の一種だ。桜などの山桜を植える。桜を植える。",
    ],
    ids=["inclusion alone", "simile", "mention of the word", "compound above its head"],
)
def test_pair_without_evidence_of_a_class_is_not_listed(parser, text):
    assert extract_pairs(parser, CONTEXTS + text) == {}


def test_weaker_direction_of_a_pair_is_not_listed(parser):
    inverse = "動物などの犬を飼う。動物は犬の一種である。"
    pairs = extract_pairs(parser, CONTEXTS + 3 * EVIDENCE + inverse)
    assert ("犬", "動物") in pairs and ("動物", "犬") not in pairs


def test_compound_is_narrower_than_a_head_that_shares_its_contexts(parser):
    text = "気象を調べる。気象条件が悪化する。条件が悪化する。スターが歌う。スターリングに会う。"
    pairs = extract_pairs(parser, text + "リングを磨く。" * 200)
    assert [(*pair, row["patterns"], row["text"]) for pair, row in pairs.items()] == [
        ("気象条件", "条件", "compound", None)
    ]
