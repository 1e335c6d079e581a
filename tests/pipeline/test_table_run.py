import pytest
from helpers import CommandError, run_semmap
from pandas import Categorical, DataFrame
from release import RELEASED_OUTPUT

from semmap_spark import Results
from semmap_spark.pipeline.table_run import infer_reasons
from semmap_spark.schemas.counts import Counts

FAMILIES = [["気持", "気分", "思い"], ["リンゴ", "桃", "葡萄"], ["分野", "領域", "範囲"]]


@pytest.fixture
def noun_list(tmp_path):
    words = [noun for family in FAMILIES for noun in family]
    (tmp_path / "nouns.txt").write_text("\n".join([*words, "麒麟", "きもち"]), "utf-8")
    return tmp_path / "nouns.txt"


def read_modifiers(results, noun):
    return [row for row in results.table("modifier-counts").to_pylist() if row["noun"] == noun]


@pytest.mark.parametrize("is_released", [False, True])
def test_map_of_results_groups_listed_nouns(out, noun_list, tmp_path, is_released):
    source = RELEASED_OUTPUT if is_released else out
    run_semmap("map", "--results", source, "--nouns", noun_list, "--out", tmp_path / "x")
    with Results(tmp_path / "x") as mapped, Results(source) as original:
        groups = [{mapped.noun(noun).place.group for noun in family} for family in FAMILIES]
        assert sorted(map(sorted, groups)) == [[1], [2], [3]]
        assert mapped.record["first_notices"] == {
            "noun listed twice": ["きもち"],
            "noun not in the corpus": ["麒麟"],
        }
        adjectives = [run.noun("気分").collocations["adjectives"] for run in (mapped, original)]
        assert adjectives[0] == adjectives[1] and adjectives[0][0].example


def test_content_only_map_counts_content_modifiers_alone(out, results, noun_list, tmp_path):
    options = "--nouns", noun_list, "--out", tmp_path / "x", "--content-only"
    run_semmap("map", "--results", out, *options)
    reasons = [row["reason"] for row in read_modifiers(results, "気分")]
    with Results(tmp_path / "x") as mapped:
        nouns = {row["noun"]: row for row in mapped.table("nouns").to_pylist()}
    assert nouns["気分"]["modifiers"] == reasons.count("content") < len(reasons)


def test_unjudged_pair_is_content_if_its_modifier_mostly_is():
    expected = ["content", "content of other nouns", "possessor", "not judged", "not judged"]
    reasons = Categorical(["content", "not judged", "possessor", "not judged", "not judged"])
    pairs = DataFrame({"dependent": [1, 1, 2, 2, 3], "relation": 3})
    assert list(infer_reasons(Counts(DataFrame(), pairs), reasons)) == expected


def test_map_of_results_refuses_invalid_arguments(out, noun_list, tmp_path):
    with pytest.raises(CommandError, match="holds the --results"):
        run_semmap("map", "--results", out, "--nouns", noun_list, "--out", out)
    for arguments in (["--results", out], [noun_list, "--content-only"], []):
        with pytest.raises(CommandError, match="either a TABLE"):
            run_semmap("map", *arguments, "--out", tmp_path / "x")
    noun_list.write_text("気分\n麒麟", "utf-8")
    with pytest.raises(CommandError, match="have 1 of the listed nouns"):
        run_semmap("map", "--results", out, "--nouns", noun_list, "--out", tmp_path / "x")
