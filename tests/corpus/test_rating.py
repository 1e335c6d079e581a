import pyarrow as pa
import pytest

from semmap_spark.corpus.rating import compute_penalties, match_terms
from semmap_spark.schemas.records import BLOCKED_PENALTY

GOOD = "父は毎朝、駅の近くの店で新聞を受け取っている。"


def rate_sentence(parser, text):
    sentences, _, words, mentions = parser.analyze_text(text)
    assert len(sentences) == 1
    return compute_penalties(pa.array([text]), words, mentions)[0]


@pytest.mark.parametrize(
    "text",
    [
        "新聞を受け取った。",
        "父は毎朝、駅の近くの店で新聞を受け取って",
        "父は毎朝、駅の近くの店でそれを受け取っている。",
        "しかし父は毎朝、駅の近くの店で新聞を受け取っている。",
        "と父は毎朝、駅の近くの店で新聞を受け取っている。",
        "父は毎朝、停車場の傍の店で新聞を請取つてゐる。",
        "父は毎朝、駅の近くの店で……新聞を受け取っている。",
        "父は毎朝、" + "駅の近くの店の前の" * 8 + "店で新聞を受け取っている。",
    ],
)
def test_defect_raises_penalty(parser, text):
    assert rate_sentence(parser, GOOD) + 5 <= rate_sentence(parser, text) < BLOCKED_PENALTY


@pytest.mark.parametrize(
    ("text", "is_blocked"),
    [
        ("返事は taro@example.org に送ってください。", True),
        ("詳しくはhttps://example.org/aを見てください。", True),
        ("予約は０３－１２３４－５６７８で受け付けている。", True),
        ("予約は09012345678で受け付けている。", True),
        ("二人は部屋でセックスをした。", True),
        ("あの男は本当に馬鹿だ。", True),
        ("審判がイエローカードを出した。", False),
        ("会議は2020-01-02に開かれ、10000000000円の予算が決まった。", False),
    ],
)
def test_contact_details_and_listed_terms_are_blocked(parser, text, is_blocked):
    assert (rate_sentence(parser, text) == BLOCKED_PENALTY) == is_blocked


def test_user_terms_match_literally():
    terms = [".*", "(", "\\", "新聞|雑誌", *(f"語{index}" for index in range(500))]
    texts = pa.array([GOOD, "語499を読む。", "新聞|雑誌"])
    assert match_terms(texts, terms).tolist() == [False, True, True]
