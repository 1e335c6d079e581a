import pytest

from semmap_spark.schemas.relations import Relation, VerbFeature


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("本を読む。", ""),
        ("本が読まれた。", "PASSIVE PAST"),
        ("本を読ませない。", "CAUSATIVE NEGATED"),
        ("本を読んでいません。", "PROGRESSIVE NEGATED"),
        ("本を読んでる。", "PROGRESSIVE"),
        ("本が読める。", "POTENTIAL"),
        ("本が理解できる。", "POTENTIAL"),
        ("本ができる。", ""),
        ("枝が折れる。", ""),
        ("本を読みたくない。", "DESIDERATIVE NEGATED"),
        ("本が置いてある。", "RESULTATIVE"),
        ("本が読みにくい。", "TOUGH"),
        ("本を読んでほしい。", "BENEFACTIVE"),
        ("本を読んでしまう。", "COMPLETIVE"),
        ("本を読め。", "IMPERATIVE"),
        ("本を読もう。", "VOLITIONAL"),
        ("本を読むのではない。", ""),
        ("本を読まなければならない。", ""),
        ("本を読むかもしれない。", ""),
        ("本を読んではいけない。", "NEGATED"),
        ("本を読ませていただく。", ""),
    ],
)
def test_verb_has_expected_features(parser, text, expected):
    noun, verb, *_ = parser.analyze_text(text).mentions["features"].to_pylist()
    assert {feature.name for feature in VerbFeature(verb)} == set(expected.split())
    assert noun == 0


def test_passive_verb_keeps_its_arguments(parser):
    mentions = parser.analyze_text("荷物が部屋に持ち込まれた。").mentions
    assert mentions["relation"].to_pylist() == [Relation.GA, Relation.NI, Relation.NONE]
    assert mentions["target"].to_pylist() == [2, 1, 0]
