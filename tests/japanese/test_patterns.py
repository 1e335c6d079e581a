import pytest
from hypothesis import given
from hypothesis import strategies as st
from text_counts import list_matches

from semmap_spark.japanese.patterns import PatternMatcher


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("犬や猫などの動物を飼う。", ["犬 動物 XなどのY", "猫 動物 XなどのY"]),
        ("雀などの小さな鳥が来る。", ["雀 鳥 XなどのY"]),
        ("鉄、銅といった金属を使う。", ["鉄 金属 XなどのY", "銅 金属 XなどのY"]),
        ("鍋その他の食器を洗う。", ["鍋 食器 Xその他のY"]),
        ("米をはじめとする穀物を作る。", ["米 穀物 XをはじめとするY"]),
        ("浴衣は夏に着る和服の一種である。", ["浴衣 和服 XはYの一種"]),
        ("浴衣（ゆかた）とは、和服の一つだ。", ["浴衣 和服 XはYの一種"]),
        ("和服の一種である浴衣を着る。", ["浴衣 和服 YであるX"]),
        ("トリトンと呼ばれる衛星がある。", ["トリトン 衛星 Xと呼ばれるY"]),
        ("柔道という競技を知る。", ["柔道 競技 XというY"]),
        ("桜のような花が咲く。", ["桜 花 XのようなY"]),
        ("犬などを飼う。", []),
        ("犬など\n動物を飼う。", []),
        ("浴衣は涼しい。和服の一種だ。", []),
        ("", []),
    ],
)
def test_find_matches_returns_both_words_and_pattern(parser, text, expected):
    assert list(map(" ".join, list_matches(parser, text))) == expected


@given(
    st.lists(st.sampled_from([*"犬や動物、。\nは𠮷（）", "などの", "の一種", "である", "という"]))
)
def test_match_links_two_mentions_of_one_sentence(parser, parts):
    sentences, _, _, mentions = parser.analyze_text(text := "".join(parts))
    sentence = mentions["sentence"].to_pylist()
    for narrower, broader, _ in PatternMatcher(text, sentences, mentions).find_matches():
        assert narrower != broader and sentence[narrower] == sentence[broader]
