from blocks import parse_lines
from pandas import Index

from semmap_spark.corpus.citations import SourceIndex
from semmap_spark.corpus.patterns import match_block

NOUNS = Index(["犬", "猫", "動物"], dtype=object)


def match_lines(parser, lines):
    block = parse_lines(parser, lines, blocked_terms=["秘密"])
    batches = match_block(block, NOUNS, SourceIndex.from_names({0: "a.txt"}))
    return [match for batch in batches for match in batch.to_pylist()]


def test_match_block_cites_its_line_and_omits_blocked_text(parser):
    lines = ["犬などの動物を飼う。", "", "猫などの動物には秘密がある。"]
    matches = match_lines(parser, lines)
    assert [(m["narrower"], m["count"], m["source"], m["text"]) for m in matches] == [
        ("犬", 1, "a.txt:1", lines[0]),
        ("猫", 1, "a.txt:3", None),
    ]


def test_match_block_replaces_an_unknown_compound_by_its_base(parser):
    (match,) = match_lines(parser, ["犬や狐などの実験用動物を飼う。"])
    assert (match["narrower"], match["broader"]) == ("犬", "動物")


def test_match_block_yields_nothing_without_known_nouns(parser):
    assert match_lines(parser, ["鉄などの金属を使う。"]) == []
