"""Results of release 0.1.0 open whole, and the examples of its manual still work."""

import json
import shlex
import shutil

import pytest
from gensim.models import KeyedVectors
from helpers import read_csv, run_semmap
from release import RELEASE, RELEASED_OUTPUT, copy_release

from semmap_spark import Results, SemmapError, UnknownWord


def assert_contains(actual, expected):
    """Assert equality, except that dictionaries in `actual` may have more keys."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_contains(actual[key], value)
    elif isinstance(expected, list):
        for actual_item, expected_item in zip(actual, expected, strict=True):
            assert_contains(actual_item, expected_item)
    else:
        assert actual == expected


@pytest.fixture(params=["released", "current"])
def output(request, tmp_path):
    """An output directory of either format, in the working directory."""
    request.getfixturevalue("monkeypatch").chdir(tmp_path)
    is_released = request.param == "released"
    return (
        copy_release(tmp_path / "release")
        if is_released
        else request.getfixturevalue("output_copy")
    )


def test_export_of_released_results_has_every_released_value(tmp_path):
    run_semmap("export", copy_release(tmp_path), "--to", tmp_path / "new", "--distances")
    expected_paths = list(RELEASE.glob("expected/*.csv"))
    assert len(expected_paths) == 11
    for path in expected_paths:
        actual, expected = read_csv(tmp_path / "new" / path.name), read_csv(path)
        assert_contains(actual, expected)
        assert all(list(a)[: len(e)] == list(e) for a, e in zip(actual, expected, strict=True))


@pytest.mark.parametrize("command", ["noun 気持ち", "verb 打ち込む", "compare 気持ち 気分"])
def test_lookup_in_released_results_has_every_released_value(command):
    actual = json.loads(run_semmap(*command.split(), "--results", RELEASED_OUTPUT, "--json"))
    expected = json.loads((RELEASE / f"expected/{command.split()[0]}.json").read_bytes())
    assert_contains(actual, expected)


def test_copy_of_a_released_run_directory_keeps_its_corrections(tmp_path):
    directory = shutil.copytree(next(RELEASED_OUTPUT.glob("runs/*")), tmp_path / "copy")
    with Results(RELEASED_OUTPUT) as original, Results(directory) as copy:
        assert "struck out" in copy.table("modifier-counts")["reason"].to_pylist()
        assert copy.noun("気持ち") == original.noun("気持ち")


def test_documented_commands_work(output, tmp_path):
    def run(command):
        return run_semmap(*(output if word == "DIR" else word for word in shlex.split(command)))

    assert "Nearest nouns" in run("noun 気持ち --results DIR")
    assert "Sense 1" in run("verb 持ち込む --results DIR")
    assert json.loads(run("verb もちこむ --results DIR --json"))["word"] == "持ち込む"
    assert "Only with 領域" in run("compare 分野 領域 --results DIR")

    run("export DIR --to tables")
    run("export DIR --to tables/ --distances --picture 打ち込む")
    names = "noun-distances.csv review-modifiers.xlsx report.html map.svg map.png verb-打ち込む.png"
    assert set(names.split()) <= {path.name for path in (tmp_path / "tables").iterdir()}
    assert "打ち込む" in KeyedVectors.load_word2vec_format("tables/vectors.bin", binary=True)

    (tmp_path / "classes.csv").write_text("noun,class\n気持ち,a\n気分,a\n分野,b\n", "utf-8")
    assert json.loads(run("evaluate map classes.csv --results DIR"))["nouns_scored"] == 3
    (tmp_path / "gold.csv").write_text("verb,synonym,sense\n打ち込む,専念する,a\n", "utf-8")
    assert json.loads(run("evaluate synonyms gold.csv --results DIR"))["sense_recall"] == 1
    sheet = RELEASE / "tables/review-synonyms.xlsx"
    judged = json.loads(run_semmap("evaluate", "synonyms", "--judgements", sheet))["expressions"]
    assert (judged["judged"], judged["known sense"], judged["antonym"]) == (2, 50, 50)


def test_documented_python_calls_work(output):
    with Results(str(output)) as results:
        senses = results.verb("打ち込む").senses
        assert sum(sense.share for sense in senses) == pytest.approx(1, abs=0.01)
        assert "専念する" in [synonym.spelling for sense in senses for synonym in sense.synonyms]
        assert "打ち込む" in results.table("synonyms")["verb"].to_pylist()
        run = results.record["run"]
    results = Results(folder=output, run=run)
    noun, verb = results.noun(word="気持ち", limit=1), results.verb(word="打ち込む", limit=1)
    assert {len(pairs) for pairs in (noun.collocations | verb.collocations).values()} == {1}
    assert noun.place.group and noun.neighbours and isinstance(noun.broader + noun.narrower, list)
    assert (verb.v1, verb.v2) == ("打つ", "込む")
    assert all(sense.arguments and isinstance(sense.antonyms, list) for sense in verb.senses)
    comparison = results.compare(first="気持ち", second="気分", limit=1)
    assert [len(comparison.shared), len(comparison.first_only), len(comparison.second_only)] == [
        1
    ] * 3
    assert "log_dice" in results.table(name="case-counts").column_names
    assert Results(output / "runs" / run).record == results.record
    with pytest.raises(UnknownWord):
        results.noun("存在しない語")
    with pytest.raises(SemmapError, match="no table"):
        results.table("missing")
