import shutil
import sqlite3
from contextlib import closing

from helpers import run_semmap
from release import RELEASED_OUTPUT

from semmap_spark import Results


def test_broader_noun_has_traceable_evidence(results, corpus):
    (broader,) = results.noun("りんご").broader
    assert (broader.word, broader.count) == ("果物", 2)
    assert set(broader.patterns) == {"XなどのY", "XはYの一種"}
    example, lines = broader.example, (corpus / "sample.txt").read_text("utf-8").splitlines()
    assert lines[int(example.source.removeprefix("sample.txt:")) - 1] == example.text
    assert [example.text[start:end] for start, end in example.marks] == ["りんご", "果物"]


def test_entries_and_tables_list_the_same_pairs(results):
    narrower = [noun.word for noun in results.noun("果物").narrower]
    assert sorted(narrower) == ["林檎", "蜜柑"]
    assert sorted(results.table("taxonomy")["narrower"].to_pylist()) == sorted(narrower)
    rows = [row for row in results.table("neighbours").to_pylist() if row["relation"] != "near"]
    assert {(row["noun"], row["relation"], row["rank"], row["other"]) for row in rows} == {
        *((word, "broader", 1, "果物") for word in narrower),
        *(("果物", "narrower", rank, word) for rank, word in enumerate(narrower, 1)),
    }


def test_noun_command_prints_the_evidence(out):
    printed = run_semmap("noun", "りんご", "--results", out)
    assert "Broader nouns" in printed and "XなどのY" in printed


def test_released_results_keep_their_broader_nouns(tmp_path):
    (store,) = shutil.copytree(RELEASED_OUTPUT, tmp_path / "out").glob("runs/*/results.sqlite")
    with closing(sqlite3.connect(store)) as database, database:
        database.execute(
            "INSERT INTO neighbours VALUES ('気分', 'broader', 1, '感情', 0.5, '重い')"
        )
    with Results(store.parent) as results:
        (broader,) = results.noun("気分").broader
    assert (broader.word, broader.score, broader.shared) == ("感情", 0.5, ["重い"])
