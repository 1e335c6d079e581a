import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semmap_spark.japanese.text.scripts import encode_text
from semmap_spark.japanese.text.sentences import MAX_SENTENCE_LENGTH, FilterResult, split_sentences

CASE_FILE = Path(__file__).parents[1] / "cases/sentences.jsonl"
CASES = list(map(json.loads, CASE_FILE.read_text("utf-8").splitlines()))


def split_text(text):
    return [text[start:end] for start, end in split_sentences(encode_text(text + "\n"))]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["why"])
def test_split_matches_shared_case(case):
    assert split_text(case["text"]) == case["sentences"]


@pytest.mark.parametrize(
    "sentences",
    [
        ["値は3.14である．", "次に進む．"],
        ["やった！と思った。", "帰る。"],
        ["「閉じない括弧。", "次の文だ。"],
        ["本当か！？", "嘘だ。"],
    ],
)
def test_split_finds_boundary(sentences):
    assert split_text("".join(sentences)) == sentences


@given(st.text("あ猫とっ。．.！？「」（） \n　a1…", max_size=60))
def test_split_removes_only_whitespace(text):
    sentences = split_text(text)
    assert "".join("".join(sentences).split()) == "".join(text.split())
    assert all(sentence and "\n" not in sentence for sentence in sentences)


def test_dropped_sentence_has_reason(parser):
    analysis = parser.analyze_text(
        f"猫が鳴く。\nThis is English.\n这是中文。\n{'あ' * (MAX_SENTENCE_LENGTH + 1)}"
    )
    assert len(analysis.sentences) == 1
    reasons = [
        FilterResult(result).reason for result in analysis.dropped["filter_result"].to_pylist()
    ]
    assert reasons == ["not Japanese", "no kana", "sentence too long"]
