import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from helpers import CommandError, read_csv, run_semmap
from release import RELEASED_OUTPUT

from semmap_spark import Results, SemmapError
from semmap_spark.results.changes import compare_runs

HAMMERING, DEVOTING = "職人が柱に釘を打ち込んだ。", "学生は熱心に研究に打ち込む。"


def find_sense(results, synonym):
    senses = results.verb("打ち込む").senses
    return next(sense for sense in senses if synonym in [s.word for s in sense.synonyms])


def edit_copy(results, directory, script):
    """Return a copy of the run, after running the SQL `script` on its store."""
    shutil.copytree(results.folder, directory)
    with closing(sqlite3.connect(directory / "results.sqlite")) as connection:
        connection.executescript(script)
    return Results(directory)


def test_sense_has_id_gloss_frames_and_its_own_examples(results, out):
    hammering, devoting = find_sense(results, "叩き込む"), find_sense(results, "専念する")
    assert hammering.id != devoting.id and hammering.gloss and hammering.count
    assert "を" in hammering.frames[0].cases.split() and "打ち込む" in hammering.frames[0].pattern
    example = hammering.examples[0]
    assert example.text[slice(*example.marks[0])].startswith("打ち込")
    assert {e.text for e in hammering.examples}.isdisjoint(e.text for e in devoting.examples)
    printed = run_semmap("verb", "打ち込む", "--results", out)
    assert all(text in printed for text in (hammering.gloss, hammering.frames[0].pattern))


def test_export_has_examples_and_frames(results, output_copy, tmp_path):
    run_semmap("export", output_copy, "--to", tmp_path)
    sense = find_sense(results, "叩き込む")
    example, number = sense.examples[0], str(sense.number)
    expected = {"word": "打ち込む", "sense": number, "text": example.text, "source": example.source}
    assert expected in read_csv(tmp_path / "examples.csv")
    assert sense.frames[0].pattern in [r["pattern"] for r in read_csv(tmp_path / "case-frames.csv")]
    assert sense.id in [row["id"] for row in read_csv(tmp_path / "senses.csv")]


def test_tag_prints_each_line_unchanged_with_its_senses(results, out, tmp_path):
    lines = [f"𠮷田の話。　{HAMMERING}", "", "no verbs", DEVOTING]
    (path := tmp_path / "input.txt").write_text("\r\n".join(lines), "utf-8-sig")
    printed = list(map(json.loads, run_semmap("tag", path, "--results", out).splitlines()))
    assert [line["text"] for line in printed] == lines
    assert [[(o["word"], o["sense"]) for o in line["occurrences"]] for line in printed] == [
        [("打ち込む", find_sense(results, "叩き込む").number)],
        [],
        [],
        [("打ち込む", find_sense(results, "専念する").number)],
    ]
    assert printed[0]["occurrences"][0]["start"] == lines[0].index("打ち込")
    assert [item._asdict() for item in results.tag(lines[0])] == printed[0]["occurrences"]


@pytest.mark.parametrize("content", [None, b"", b"PK\x03\x04 truncated"])
def test_tag_reports_a_missing_or_damaged_model(results, tmp_path, content):
    model = shutil.copytree(results.folder, tmp_path / "run") / "senses.npz"
    model.unlink() if content is None else model.write_bytes(content)
    with pytest.raises(SemmapError, match=r"senses\.npz"):
        Results(model.parent).tag(HAMMERING)


def test_tag_on_released_results_asks_for_a_new_run():
    with pytest.raises(CommandError, match=r"0\.1\.0; run again"):
        run_semmap("tag", "--results", RELEASED_OUTPUT)


def test_released_senses_have_examples_but_no_id():
    sense = find_sense(Results(RELEASED_OUTPUT), "叩き込む")
    assert sense.examples[0].text == "やがて、彼女は壁に楔を打ち込むようだ。"
    assert (sense.id, sense.gloss, sense.frames) == (None, None, [])


def test_evaluate_senses_reads_a_table_or_json_lines(out, tmp_path):
    examples = [{"text": HAMMERING, "sense": 1}, {"text": DEVOTING, "sense": 2}] * 3
    rows = [f"うちこむ,{example['sense']},{example['text']}" for example in examples]
    (tmp_path / "gold.csv").write_text("\n".join(["verb,sense,text", *rows]), "utf-8")
    (tmp_path / "gold.jsonl").write_text(json.dumps({"word": "打ち込む", "examples": examples}))
    for name in ("gold.csv", "gold.jsonl"):
        scores = json.loads(run_semmap("evaluate", "senses", tmp_path / name, "--results", out))
        assert (scores["pair_mcc"], scores["sense_recall"], scores["sentences_scored"]) == (1, 1, 6)
    (tmp_path / "gold.jsonl").write_text('{"word": "打ち込む"}', "utf-8")
    with pytest.raises(CommandError, match=r"gold\.jsonl:1"):
        run_semmap("evaluate", "senses", tmp_path / "gold.jsonl", "--results", out)


def test_compare_runs_matches_senses_by_id(results, tmp_path):
    old_id = find_sense(results, "叩き込む").id
    script = f"UPDATE senses SET id = 's0123456789' WHERE id = '{old_id}'"
    senses = compare_runs(
        results.database, edit_copy(results, tmp_path / "a", script).database
    ).senses
    assert ([s.id for s in senses.removed], [s.id for s in senses.added]) == (
        [old_id],
        ["s0123456789"],
    )


def test_compare_runs_matches_released_senses_by_words():
    database = Results(RELEASED_OUTPUT).database
    senses = compare_runs(database, database).senses
    assert senses.added == senses.removed == []


@pytest.mark.parametrize("is_released", [False, True])
def test_any_verb_lists_the_senses_of_which_it_is_a_synonym(request, is_released):
    output = RELEASED_OUTPUT if is_released else request.getfixturevalue("out")
    results = Results(output)
    entry = results.verb("専念する")
    references = {(reference.word, reference.sense) for reference in entry.synonym_of}
    assert not entry.senses and ("打ち込む", find_sense(results, "専念する").number) in references
    assert (
        "打ち込む" in run_semmap("verb", "専念する", "--results", output).partition("Synonym of")[2]
    )


def test_confidence_evidence_and_profile_are_shown(results, tmp_path):
    script = """
        UPDATE synonyms SET confidence = 0.87, evidence = '釘を、柱に'
            WHERE expression = '叩き込む';
        DELETE FROM profiles;
        INSERT INTO profiles VALUES ('打ち込む', 'total', 200), ('打ち込む', 'を', 50);"""
    edited = edit_copy(results, tmp_path / "run", script)
    synonym = next(s for s in find_sense(edited, "叩き込む").synonyms if s.word == "叩き込む")
    assert (synonym.confidence, synonym.evidence) == (0.87, ["釘を", "柱に"])
    assert edited.verb("打ち込む").profile == {"total": 200, "を": 50}
    printed = run_semmap("verb", "打ち込む", "--results", edited.folder)
    assert "87%  釘を、柱に" in printed and "を 50 (25%)" in printed
    assert "釘を、柱に" in edited.table("synonyms")["evidence"].to_pylist()
    assert edited.table("verb-profiles")["count"].to_pylist() == [200, 50]
