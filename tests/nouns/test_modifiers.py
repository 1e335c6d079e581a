import pytest
from text_counts import count_text

from semmap_spark.nouns.modifiers import ModifierClassifier

FEELINGS = "感謝", "後悔", "安堵"
OWNERS, PARTS = ("相手", "母", "太郎", "彼", "三人"), ("家", "手", "顔", "靴", "服", "声")
ADJECTIVES = "嬉しい", "悲しい", "寂しい", "切ない", "悔しい", "懐かしい", "誇らしい", "苦しい"
SENTENCES = [
    *(f"{x}の{noun}を表す。{x}する。{x}を覚える。" for x in FEELINGS for noun in ("念", "気持ち")),
    *(f"{x}の{noun}を見る。{x}が来る。" for x in OWNERS for noun in ("気持ち", *PARTS)),
    *(f"{x}{noun}になる。" for x in ADJECTIVES for noun in ("気持ち", "思い")),
    *(f"{verb}という気持ちがある。" for verb in ("進む", "守る", "変える")),
    *(f"部屋の{noun}を見る。" for noun in ("窓", "壁", "床", "家", "様子")),
    "赤い林檎を買う。林檎の皮をむく。林檎の種を取る。",
    "一日千秋の思いで待つ。感謝の思いを伝える。",
]


def classify_text(parser, text):
    counts, patterns = count_text(parser, text)
    reasons = ModifierClassifier().fit(counts, patterns).reasons_
    modifiers, heads = (counts.words.index[counts.pairs[side]] for side in ("dependent", "head"))
    return dict(zip(zip(modifiers, heads, strict=True), reasons, strict=True))


@pytest.fixture(scope="module")
def reasons(parser):
    return classify_text(parser, "\n".join(SENTENCES * 5))


@pytest.mark.parametrize(
    ("modifier", "head", "expected"),
    [
        ("感謝", "気持ち", "content"),
        ("嬉しい", "思い", "content"),
        ("一日千秋", "思い", "content"),
        ("相手", "気持ち", "possessor"),
        ("部屋", "様子", "other"),
        ("赤い", "林檎", "attribute"),
        ("太郎", "気持ち", "name"),
        ("彼", "気持ち", "pronoun"),
        ("三人", "気持ち", "number"),
        ("相手", "来る", ""),
    ],
)
def test_pair_gets_its_reason(reasons, modifier, head, expected):
    assert reasons[modifier, head] == expected


def test_modifier_is_judged_for_each_head(parser):
    text = "\n".join(SENTENCES * 5) + "悲しい家を見る。"
    reasons = classify_text(parser, text)
    assert (reasons["悲しい", "思い"], reasons["悲しい", "家"]) == ("content", "attribute")


def test_text_without_modifiers_has_no_reasons(parser):
    assert set(classify_text(parser, "犬が走る。").values()) == {""}
