import pytest

from semmap_spark.schemas.kinds import Kind


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("釘を打ちこんだ。", ("打ち込む", "打ちこむ", "うちこむ")),
        ("釘をうちこんだ。", ("打ち込む", "うちこむ", "うちこむ")),
        ("牢にぶちこんだ。", ("ぶち込む", "ぶちこむ", "ぶちこむ")),
        ("牢にぶち込める。", ("ぶち込む", "ぶち込む", "ぶちこむ")),
        ("手を突込んだ。", ("突っ込む", "突込む", "つっこむ")),
        ("御免を蒙ります。", ("こうむる", "蒙る", "こうむる")),
        ("帽子をかぶった。", ("被る", "かぶる", "かぶる")),
        ("蠅を追いのけた。", ("追いのける", "追いのける", "おいのける")),
        ("鞄をひったくった。", ("引っ手繰る", "ひったくる", "ひったくる")),
        ("机にかじりついた。", ("かじり付く", "かじりつく", "かじりつく")),
        ("事を仕損ずる。", ("為損じる", "仕損ずる", "しそんずる")),
        ("傘をみつけた。", ("見付ける", "みつける", "みつける")),
        ("東へゆく。", ("行く", "ゆく", "ゆく")),
        ("書類を受領した。", ("受領する", "受領する", "じゅりょうする")),
    ],
)
def test_verb_has_headword_spelling_and_reading(parser, text, expected):
    words = parser.analyze_text(text).words.to_pylist()
    verbs = [
        (row["word"], row["spelling"], row["reading"]) for row in words if row["kind"] == Kind.VERB
    ]
    assert verbs == [expected]


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("打ち込んでいた", {"打ち込む"}),
        ("ぶちこまれた", {"ぶち込む"}),
        ("嬉しくない", {"嬉しい"}),
        ("受領しました", {"受領する"}),
        ("有利に運んだ", {"有利に運ぶ"}),
        ("行った", {"行く", "行う"}),
    ],
)
def test_inflected_word_yields_headwords(normalizer, word, expected):
    assert expected <= set(normalizer.list_forms(word))


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("突き込む", ["突っ込む"]),
        ("首を突き込む", ["首を突っ込む"]),
        ("言いかける", ["言い掛ける"]),
        ("かける", []),
    ],
)
def test_former_headword_has_successors(normalizer, word, expected):
    assert normalizer.list_successors(word) == expected
