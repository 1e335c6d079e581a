import json
import shutil

from helpers import SMALL, run_semmap
from release import RELEASE, copy_release, edit_row
from scipy.sparse import load_npz

from semmap_spark import Editor, Results
from semmap_spark.results.editing.anchoring import update_corrections
from semmap_spark.review import edits
from semmap_spark.storage.filesystem import LocalFileSystem

VERB = {"verb": "打ち込む"}


def index_senses_by_synonym(output):
    senses = Results(output).verb("打ち込む").senses
    return {synonym.word: sense for sense in senses for synonym in sense.synonyms}


def count_features(output, noun):
    with Results(output) as results:
        nouns = results.database.select_column("SELECT noun FROM nouns ORDER BY rowid", str)
        return load_npz(results.folder / "noun-features.npz")[[nouns.index(noun)]].count_nonzero()


def get_modifier_notes(output):
    return {c.word: c.note for c in Results(output).noun("気持ち").collocations["adjectives"]}


def test_corrections_survive_a_new_export_and_a_larger_corpus(corpus, output_copy, tmp_path):
    run_semmap("export", output_copy, "--to", sheets := tmp_path / "review")
    before, feature_count = (
        index_senses_by_synonym(output_copy),
        count_features(output_copy, "気持ち"),
    )
    hammering, devoting = before["叩き込む"], before["専念する"]
    moved = next(s.word for s in hammering.synonyms if s.word != "叩き込む")
    opposed, dropped = [word for word in before if word not in (moved, "叩き込む", "専念する")][:2]
    modifier = next(iter(get_modifier_notes(output_copy)))
    synonyms = sheets / "review-synonyms.xlsx"
    edit_row(synonyms, VERB | {"expression": moved}, move_to_sense=devoting.number, label=2)
    edit_row(synonyms, VERB | {"expression": opposed}, label="Antonym")
    edit_row(synonyms, VERB | {"expression": dropped}, label="unsuitable")
    edit_row(synonyms, VERB | {"expression": "叩き込む"}, label="known sense")
    edit_row(sheets / "review-senses.xlsx", VERB | {"sense": devoting.number}, name="熱中")
    modifier_row = {"noun": "気持ち", "modifier": modifier}
    edit_row(sheets / "review-modifiers.xlsx", modifier_row, strike_out="x")
    (sheets / "preview.csv").write_text("a,b\n1,2\n")

    tables = json.loads(run_semmap("evaluate", "synonyms", "--judgements", synonyms))
    assert tables["expressions"] == {"judged": 4} | dict.fromkeys(
        ["known sense", "new sense", "antonym", "unsuitable"], 25
    )

    run_semmap("run", corpus, "--out", output_copy, *SMALL)
    assert index_senses_by_synonym(output_copy)[moved].name == "熱中"
    assert count_features(output_copy, "気持ち") == feature_count - 1

    with Results(output_copy) as results:
        example = results.concordance("打ち込む", collocate="釘").lines[0].text
        Editor(results).apply([edits.AddSense("打ち込む", "杭打ち", (("を", "杭"),), (example,))])
    shutil.rmtree(sheets)
    run_semmap("export", output_copy, "--to", sheets)
    subjects = ["姉", "弟", "妹", "叔父", "叔母", "祖父", "祖母", "医者", "画家", "作家"]
    fields = ["研究", "仕事", "勉強", "稽古", "創作", "練習"]
    text = "\n".join(
        f"{a}は{b}に打ち込む。" for a in subjects for b in fields
    )  # reorders the senses
    (tmp_path / "more.txt").write_text(text, "utf-8")
    run_semmap("run", corpus, tmp_path / "more.txt", "--out", output_copy, *SMALL)

    after, results = index_senses_by_synonym(output_copy), Results(output_copy)
    assert after[moved] is after["専念する"] and after[moved].name == "熱中"
    assert opposed not in after and dropped not in after
    assert opposed in [a.word for sense in results.verb("打ち込む").senses for a in sense.antonyms]
    assert get_modifier_notes(output_copy)[modifier] == "struck out"
    assert not {"correction not applied", "sense matched by words"} & {*results.record["notices"]}
    added = results.verb("打ち込む").senses[-1]
    texts = [
        line.text for line in results.concordance("打ち込む", sense=added.number, limit=0).lines
    ]
    assert (added.name, added.count) == ("杭打ち", len(texts)) and example in texts
    assert len(texts) == 1 + results.concordance("打ち込む", collocate="杭", relation="を").count
    copied = Results(shutil.copytree(results.folder, tmp_path / "copied"))
    assert copied.verb("打ち込む") == results.verb("打ち込む")
    assert after["専念する"].id == devoting.id and after["専念する"].number != devoting.number


def test_released_sheet_is_not_anchored_before_a_run_reports_its_match(output_copy):
    corrections = update_corrections(LocalFileSystem(), str(output_copy), [RELEASE / "tables"])
    assert len(corrections.in_force) == 5 and not corrections.anchors


def test_run_on_released_output_keeps_corrections_and_reports_unusable_ones(
    corpus, output_copy, tmp_path
):
    output = copy_release(tmp_path)
    shutil.copytree(output_copy / "stages", output / "stages")  # avoids parsing the corpus again
    rows = "verb;expression;sense;sense_words;label;move_to_sense\r\n打ち込む;眠る;1;釘;3;\r\n"
    (sheet := tmp_path / "mine.csv").write_text(rows + "打ち込む;励む;1;釘;多分;\r\n", "cp932")
    run_semmap("run", corpus, "--out", output, *SMALL, "--corrections", sheet)

    assert len(json.loads(run_semmap("history", "list", output, "--json"))) == 2
    devoting = index_senses_by_synonym(output)["専念する"]
    assert devoting.name == "熱中"
    assert {s.word: s.label for s in devoting.synonyms}["専念する"] == "known sense"
    assert get_modifier_notes(output)["重い"] == "struck out"
    assert count_features(output, "気持ち") == count_features(output_copy, "気持ち") - 1
    notices = Results(output).table("notices").to_pylist()
    details = {
        (row["topic"], word)
        for row in notices
        for word in ("眠る", "多分")
        if word in row["detail"]
    }
    assert "sense matched by words" in {row["topic"] for row in notices}
    anchors = update_corrections(LocalFileSystem(), str(output)).anchors
    assert "仕事" in {key.words[0] for key in anchors}  # the named sense
    assert details == {("correction not applied", "眠る"), ("correction not understood", "多分")}


def test_strike_out_between_the_halves_does_not_stop_the_run(corpus, output_copy):
    run_semmap("run", corpus, "--out", output_copy, *SMALL, "--half", "spark")  # builds nothing
    modifier, results = next(iter(get_modifier_notes(output_copy))), Results(output_copy)
    relation = results.noun("気持ち").collocations["adjectives"][0].relation
    Editor(results).apply([edits.StrikeOut("気持ち", relation, modifier)])
    run_semmap("run", corpus, "--out", output_copy, *SMALL, "--half", "driver")
    assert not results.is_current and Results(output_copy).record["corrections"] == 1
    assert get_modifier_notes(output_copy)[modifier] == "struck out"
