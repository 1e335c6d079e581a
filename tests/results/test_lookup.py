import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from helpers import CommandError, run_semmap

from semmap_spark import Results, UnknownWord


@pytest.mark.parametrize(
    "spelling",
    ["打ち込む", "打込む", "うちこむ", "ウチコム", " 打ち込む　", "打ち込んだ", "うちこんでいます"],
)
def test_verb_accepts_any_spelling(results, spelling):
    entry = results.verb(spelling)
    assert (entry.word, entry.v1, entry.v2) == ("打ち込む", "打つ", "込む")


def test_noun_returns_neighbours_and_traceable_examples(results, corpus):
    entry, lines = results.noun("気持"), (corpus / "sample.txt").read_text("utf-8").splitlines()
    assert entry.place and entry.neighbours[0].shared
    assert entry.neighbours[0].word in [
        "気分",
        "思い",
        "感情",
        "心境",
        "心地",
        "感覚",
        "心持ち",
        "胸中",
        "感慨",
    ]
    dice = [pair.log_dice for pair in entry.collocations["adjectives"]]
    assert dice == sorted(dice, reverse=True)
    example = entry.collocations["adjectives"][0].example
    assert lines[int(example.source.removeprefix("sample.txt:")) - 1] == example.text
    assert example.text[slice(*example.marks[1])] == "気持ち"


def test_unmapped_noun_has_collocations(results):
    entry = results.noun("釘")
    assert entry.place is None and "打ち込む" in [pair.word for pair in entry.collocations["verbs"]]


def test_compare_separates_shared_and_exclusive_collocations(results):
    comparison = results.compare("気持ち", "気分")
    assert comparison.shared and all(min(pair.counts) > 0 for pair in comparison.shared)
    assert comparison.first_only and all(pair.counts[1] == 0 for pair in comparison.first_only)


def test_comparison_finds_a_shared_pair_that_is_not_stored(output_copy, results):
    expected = results.compare("気持ち", "気分", limit=1000)
    with closing(sqlite3.connect(Results(output_copy).folder / "results.sqlite")) as store, store:
        store.execute("DELETE FROM pairs WHERE head = (SELECT id FROM words WHERE word = '気分')")
    actual = Results(output_copy).compare("気持ち", "気分", limit=1000)
    assert actual.shared == expected.shared and actual.first_only == expected.first_only


def test_unknown_word_error_has_reason_and_near_matches(results):
    with pytest.raises(UnknownWord, match=r"absent.*打ち込む"):
        results.verb("打ち沈む")
    with pytest.raises(UnknownWord, match="semmap verb"):
        results.noun("打ち込む")
    with pytest.raises(UnknownWord):
        results.noun("'; DROP TABLE words; --")


def test_commands_print_the_api_results(results, out):
    printed = json.loads(run_semmap("verb", "うちこむ", "--results", out, "--json"))
    assert [s["share"] for s in printed["senses"]] == [
        s.share for s in results.verb("打ち込む").senses
    ]
    assert "Nearest nouns" in run_semmap("noun", "気持ち", "--results", out)
    assert "専念する" in run_semmap("verb", "打ち込む", "--results", out)
    assert "Only with 気分" in run_semmap("compare", "気持ち", "気分", "--results", out)
    with pytest.raises(CommandError, match="no results"):
        run_semmap("noun", "気持ち", "--results", out / "stages")


def test_copied_run_opens_without_spark_java_or_numpy(results, tmp_path):
    copy = shutil.copytree(results.folder, tmp_path / "copy")
    script = (
        "import sys; sys.modules.update(pyspark=None, numpy=None); "
        "from semmap_spark.cli import main; main()"
    )
    command = [sys.executable, "-c", script, "verb", "打込む", "--results", copy]
    assert "Sense 2" in subprocess.check_output(command, env={"PATH": ""}, encoding="utf-8")


@pytest.mark.parametrize(("stray_count", "expected"), [(1, "気持ち"), (10**6, "きもち")])
def test_spelling_of_far_commoner_word_opens_that_word(results, tmp_path, stray_count, expected):
    directory = shutil.copytree(results.folder, tmp_path / "run")
    with closing(sqlite3.connect(directory / "results.sqlite")) as connection, connection:
        connection.execute("UPDATE words SET spelling = 'きもち' WHERE word = '気持ち'")
        connection.execute(
            "INSERT INTO words (word, spelling, kind, count, looked_up) "
            "VALUES ('きもち', 'きもち', 'noun', ?, TRUE)",
            [stray_count],
        )
    with Results(directory) as edited:
        assert edited.noun("きもち").word == expected
