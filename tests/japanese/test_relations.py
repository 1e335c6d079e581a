import json
from fnmatch import fnmatchcase
from pathlib import Path

import pytest

CASE_FILE = Path(__file__).parent / "cases/relations.jsonl"
CASES = list(map(json.loads, CASE_FILE.read_text("utf-8").splitlines()))
CONSTRUCTIONS = CASE_FILE.with_name("constructions.txt").read_text("utf-8").splitlines()[1:]


def assert_relations(parser, text, expected, forbidden, include_all=False):
    actual = [" ".join(row) for row in parser.extract_relations(text, include_all)]
    assert set(expected) <= set(actual)
    assert not [row for row in actual for pattern in forbidden if fnmatchcase(row, pattern)]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["why"])
def test_relations_match_shared_case(parser, case):
    assert_relations(
        parser, case["text"], *(list(map(" ".join, case[key])) for key in ("has", "lacks"))
    )


@pytest.mark.parametrize(
    ("text", "expected", "forbidden"),
    [
        ("環境問題について話し合った。", ["話し合う について 環境問題"], ["つく * *", "付く * *"]),
        ("代表として会議に出た。", ["出る として 代表", "出る に 会議"], ["為る * *"]),
        ("手紙を書いてしまった。", ["書く を 手紙"], ["仕舞う * *"]),
        ("手紙を書き続けた。", ["書く を 手紙"], ["書き続ける * *"]),
        ("酒を飲みすぎた。", ["飲む を 酒"], ["飲み過ぎる * *"]),
        ("子供に野菜を食べさせた。", [], ["食べる * *"]),
        ("面白くない映画を見た。", ["見る を 映画"], ["映画 い *"]),
        ("背の高い人が来た。", ["来る が 人"], ["人 い 高い"]),
        ("犬や猫を飼う。", ["飼う を 犬", "飼う を 猫"], []),
        ("静かで穏やかな海を見た。", ["海 な 静か", "海 な 穏やか"], []),
        ("京都（きょうと）の寺を訪ねた。", ["寺 の 京都", "訪ねる を 寺"], []),
        ("荷物を持\u200bち込んだ。", ["持ち込む を 荷物"], []),
        ("ﾊﾟｿｺﾝを持込む。", ["持ち込む を パソコン"], []),
        ("それでも旅を続けた。", ["続ける を 旅"], ["続ける で *"]),
        ("姉が「寒いね。窓を閉めよう」と言った。", ["言う が 姉", "閉める を 窓"], ["閉める が *"]),
        ("労働条件を改善する。", ["改善する を 労働条件", "改善する を 条件"], []),
    ],
)
def test_relations_match_expected(parser, text, expected, forbidden):
    assert_relations(parser, text, expected, forbidden)


@pytest.mark.parametrize("line", CONSTRUCTIONS, ids=lambda line: line.partition("|")[0])
def test_construction_yields_expected_relations(parser, line):
    text, *pairs = line.split("|")
    expected = [pair for pair in pairs if not pair.startswith("!")]
    forbidden = [pair[1:] for pair in pairs if pair.startswith("!")]
    assert_relations(parser, text, expected, forbidden, include_all=True)
