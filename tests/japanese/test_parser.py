import doctest
import json
import subprocess
import sys
from itertools import pairwise

import pytest
from helpers import ROOT, CommandError, run_semmap
from hypothesis import example, given
from hypothesis import strategies as st

from semmap_spark.japanese.analysis import extract_pairs
from semmap_spark.japanese.morphology import tokens
from semmap_spark.japanese.morphology.spelling import MAX_WORD_LENGTH
from semmap_spark.japanese.parser import Parser
from semmap_spark.sample import generate_sentences

FRAGMENTS = (
    "猫 が の を と に ついて 持ち 込む 読み 始め た ない 静かな 歴史的 嬉しい ほど 、 。 "
    "「 」 （ ） … ｶ ﾞ ㍿ 1 a ー 〜 \u200b \u3099 😀 𠮷 お さん する られ て "
    "・ 行っ 逮捕 なる ください ご利用 引き続き おい もっ 2人 , <b> &amp; [1] ♪ つ ："
)
TEXTS = st.lists(st.sampled_from([*FRAGMENTS.split(), " ", "\0"]) | st.characters()).map("".join)


@given(st.lists(TEXTS, max_size=4))
@example(["㍿" * 6000, "あ" * 50_000, "猫が、" * 5000, "", "　", "（）"])
def test_trees_are_head_final_and_tile_the_text(parser, lines):
    for line, (text, spans) in zip(lines, parser.parse_trees(lines), strict=True):
        assert text == line == "".join(text[start:end] for start, end, _ in spans)
        assert all(span.start < span.end for span in spans)
        assert all(left.end == right.start for left, right in pairwise(spans))
        assert all(index < span.head < len(spans) for index, span in enumerate(spans[:-1]))
        assert not spans or spans[-1].head == -1


@given(TEXTS)
def test_relations_stay_inside_their_sentence(parser, text):
    mentions = parser.analyze_text(text).mentions
    pairs, sentence = extract_pairs(mentions), mentions["sentence"].to_numpy()
    assert (sentence[pairs.mention] == sentence[pairs.mention + pairs.span]).all()
    assert all(pair.head and pair.dependent for pair in parser.extract_relations(text))


@given(TEXTS, TEXTS)
def test_relations_are_independent_of_other_lines(parser, first, second):
    expected = parser.extract_relations(first) + parser.extract_relations(second)
    assert parser.extract_relations(f"{first}\n{second}") == expected


def test_trees_are_independent_of_sentence_order(parser):
    lines = list(generate_sentences())
    assert parser.parse_trees(lines) == parser.parse_trees(lines[::-1])[::-1]


def test_parse_returns_head_final_tree(parser):
    ((text, spans),) = parser.parse_text("太郎は花子が読んでいる本を次郎に渡した。\nEnglish")
    assert [(text[start:end], head) for start, end, head in spans] == [
        ("太郎は", 5),
        ("花子が", 2),
        ("読んでいる", 3),
        ("本を", 5),
        ("次郎に", 5),
        ("渡した。", -1),
    ]


def test_parse_trees_rejects_single_string(parser):
    with pytest.raises(TypeError, match="parse_text"):
        parser.parse_trees("猫が鳴く。")


def test_sentences_differing_only_in_aside_have_equal_hash(parser):
    text = "苦情（3件）が届いた。苦情（4件）が届いた。苦情が届いた。手紙（3件）が届いた。"
    table = parser.analyze_text(text).sentences
    first, second, plain, other = table["hash"].to_pylist()
    assert first == second == plain != other
    assert table["asides"].to_pylist() == [1, 1, 0, 1]


def test_overlong_word_is_dropped_and_counted(parser):
    longest, overlong = "q" * MAX_WORD_LENGTH, "q" * (MAX_WORD_LENGTH + 1)
    text = "".join(f"{'猫と犬が庭で遊ぶ間に、' * 4}{word}を見た。" for word in (longest, overlong))
    assert parser.analyze_text(text).sentences["long_words"].to_pylist() == [0, 1]
    objects = [pair.dependent for pair in parser.extract_relations(text) if pair.relation == "を"]
    assert objects == [longest]


def test_lexicon_reset_preserves_results(monkeypatch):
    monkeypatch.setattr(tokens, "MAX_ADDED_ROWS", 50)
    parser = Parser()
    initial_size = parser._tokenizer.lexicon.size
    for batch in range(5):
        unknown = "".join(f"x{batch}q{'z' * length}を見た。" for length in range(60))
        assert ("鳴く", "が", "猫") in parser.extract_relations(f"{unknown}猫が鳴く。")
        assert parser._tokenizer.lexicon.size < initial_size + 100


def test_documented_example_runs():
    failed, attempted = doctest.testfile(str(ROOT / "docs/parser.md"), False, encoding="utf-8")
    assert attempted and not failed


def test_package_import_does_not_load_numpy():
    script = "import sys, semmap_spark; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_parse_command_keeps_each_line_unchanged(tmp_path):
    (file := tmp_path / "in.txt").write_bytes("\ufeff雨だ。 帰る。\r\n\r\nEnglish\r\n".encode())
    by_line, by_sentence = (
        [json.loads(line)["text"] for line in run_semmap("parse", *flags, file).splitlines()]
        for flags in (["--lines"], [])
    )
    assert (by_line, by_sentence) == (["雨だ。 帰る。", "", "English"], ["雨だ。", "帰る。"])


def test_wrong_encoding_is_reported(tmp_path):
    (file := tmp_path / "in.txt").write_text("猫が鳴く。", "cp932")
    with pytest.raises(CommandError, match="--encoding"):
        run_semmap("parse", "--lines", file)
    assert run_semmap("relations", file, "--encoding", "sjis") == "鳴く\tが\t猫\n"
