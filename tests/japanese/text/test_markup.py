import pytest
from hypothesis import given
from hypothesis import strategies as st

from semmap_spark.japanese.text.markup import mask_markup

FRAGMENTS = (
    "<b> </p> &amp; &#10; &x; [1] ](a) https://a.b @a # ** ① ♪ w (笑) "
    "デ － 買 つ た を ですね 、 ： あ"
)


@given(st.lists(st.sampled_from([*FRAGMENTS.split(), " ", "\n"]) | st.characters()).map("".join))
def test_masking_preserves_length(text):
    assert len(mask_markup(text)) == len(text)


@pytest.mark.parametrize(
    "text",
    [
        "1 < 2 かつ 3 > 2 である。",
        "10:30に集まる。",
        "一つたりとも渡さない。",
        "かつて力を持つために学んだ。",
        "思いをつたえる。",
        "ロンドン――それは霧の都だ。",
        "タイプ-Aとスキー-場を選ぶ。",
        "いいことですね、と答えた。",
        "【重要】と書いてある。",
        "宛先はtaro@example.comです。",
    ],
)
def test_ordinary_text_is_unchanged(text):
    assert mask_markup(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("田中：<b>辞書</b>[3]を&quot;持ち込んだ&quot;♪", ["辞書", "持ち込ん"]),
        ("① 雑 誌 を 読 ん だ 。", ["雑 誌", "読 ん"]),
        ("@taro ⾞2台を受け取つた https://t.co/a", ["⾞", "受け取つ"]),
    ],
)
def test_offsets_refer_to_original_text(parser, text, expected):
    sentences, _, _, mentions = parser.analyze_text(text)
    (sentence,) = (text[row["start"] : row["end"]] for row in sentences.to_pylist())
    assert sentence == text
    rows = [row for row in mentions.to_pylist() if row["word"]]
    assert [sentence[row["start"] : row["end"]] for row in rows] == expected


def test_line_of_markup_is_counted_as_dropped(parser):
    assert len(parser.analyze_text("https://example.com/a").dropped) == 1
