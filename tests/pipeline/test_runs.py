import json
import subprocess

import pytest
from helpers import BIN, ROOT, SMALL, CommandError, read_csv, read_record, run_semmap

from semmap_spark import Results


def test_run_record_has_settings_counts_and_metrics(out):
    record = read_record(out)
    assert record["settings"]["nouns"]["count"] == record["found"]["nouns"] == 60
    assert record["corpus"]["sentences"] > 5000 and record["corpus"]["repeats"] > 0
    assert record["stages"]["parse"]["seconds"] > 0 and "sudachipy" in record["versions"]


def test_paper_preset_analyses_listed_words(corpus, output_copy, tmp_path):
    nouns = ["気持", "気分", "思い", "リンゴ", "桃", "葡萄", "分野", "領域", "範囲", "麒麟"]
    (tmp_path / "nouns.txt").write_text("\n".join(nouns), "utf-8")
    (tmp_path / "verbs.csv").write_text("番号,複合動詞\n1,うちこむ\n2,飛び越す\n", "cp932")
    lists = "--nouns", tmp_path / "nouns.txt", "--verbs", tmp_path / "verbs.csv"
    options = "--preset", "paper", *SMALL, "--set", "nouns.modifiers=all"
    run_semmap("run", corpus, "--out", output_copy, *options, *lists)
    results = Results(output_copy)
    assert results.record["files_parsed"] == 0 and results.record["found"]["nouns"] == 9
    assert {noun.word for noun in results.noun("気持ち").neighbours[:2]} == {"気分", "思い"}
    assert len(results.verb("打ち込む").senses) == 5
    notices = {(row["topic"], row["word"]) for row in results.table("notices").to_pylist()}
    assert notices >= {
        ("noun not in the corpus", "麒麟"),
        ("verb not in the corpus", "飛び越す"),
        ("frequent compound not listed", "取り上げる"),
    }


def test_nouns_keep_their_senses_beside_verbs_of_the_papers_method(corpus, output_copy, results):
    options = "--set", "verbs.method=paper", "--set", "verbs.epochs=1"  # only driver stages change
    run_semmap("run", corpus, "--out", output_copy, *SMALL, *options)
    with Results(output_copy) as mixed:
        assert {line.sense for line in mixed.concordance("打ち込む").lines} == {None}
        for noun in ("気持ち", "領域"):
            assert mixed.concordance(noun).lines == results.concordance(noun).lines


def test_example_configuration_with_content_modifiers(corpus, output_copy, results):
    options = "--config", ROOT / "conf/example.toml", "--set", "nouns.modifiers=content"
    run_semmap("run", corpus, "--out", output_copy, "--preset", "small", *options)
    with Results(output_copy) as configured:
        assert configured.record["settings"]["run"]["keep"] == 12
        filtered, default = (
            run.table("nouns")["modifiers"].to_pylist() for run in (configured, results)
        )
        assert 0 < sum(filtered) < sum(default)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (None, "no file or directory"),
        (b"", "empty"),
        (b"Only English here.\n", "no Japanese sentence.*1 not Japanese"),
        ("白い猫が鳴く。".encode(), "No word occurs 10 times.*--preset small"),
    ],
)
def test_bad_input_is_refused_with_the_cause(tmp_path, data, message):
    if data is not None:
        (tmp_path / "in.txt").write_bytes(data)
    with pytest.raises(CommandError, match=message):
        run_semmap("run", tmp_path / "in.txt", "--out", tmp_path / "out")
    assert not list(tmp_path.glob("out/published/*"))


def test_small_corpus_gives_collocations_and_says_what_it_lacks(tmp_path):
    (tmp_path / "in.txt").write_text("白い猫が鳴く。白い猫が眠る。", "cp932")
    run_semmap("run", tmp_path / "in.txt", "--out", tmp_path / "out", "--preset", "small")
    with Results(tmp_path / "out") as results:
        assert results.noun("猫").count == results.concordance("猫").count == 2
        details = results.table("notices")["detail"].to_pylist()
    assert details[0].startswith("only 0 nouns have 3 distinct modifiers")
    assert details[1].startswith("no compound verb occurs 5 times")
    run_semmap("export", tmp_path / "out", "--to", tmp_path / "export")
    assert read_csv(tmp_path / "export/nouns.csv") == []


def test_nouns_without_usable_modifiers_are_published_without_a_map(corpus, output_copy):
    options = "--set", "nouns.min_count=100000", "--set", "nouns.method=paper"
    run_semmap("run", corpus, "--out", output_copy, *SMALL, *options)
    with Results(output_copy) as results:
        assert results.record["found"]["nouns"] == 0 < results.record["found"]["verbs"]
        assert results.record["first_notices"]["too little text"] == ["no noun map"]
        assert [item.word for item in results.tag("悲しい気持ちで釘を打ち込む。")] == ["打ち込む"]


def test_smaller_or_noisier_corpus_is_published_only_when_accepted(corpus, output_copy, tmp_path):
    before = read_record(output_copy)
    (junk := tmp_path / "junk.txt").write_text("Not found\n" * 1000)
    with pytest.raises(CommandError, match=r"dropped text rose.*--accept-changes"):
        run_semmap("run", corpus, junk, "--out", output_copy, *SMALL)
    with pytest.raises(CommandError, match=r"shrank.*--accept-changes"):
        run_semmap("run", corpus / "=*", "--out", output_copy, *SMALL)
    assert read_record(output_copy) == before
    run_semmap("run", corpus, junk, "--out", output_copy, *SMALL, "--accept-changes")
    dropped = read_record(output_copy)["corpus"]["dropped"]
    assert dropped["not Japanese"] == {"count": 1000, "samples": ["Not found"]}


def test_settings_that_cannot_fit_are_refused_before_any_work(corpus, tmp_path):
    options = "--preset", "paper", "--set", "nouns.count=20000"
    with pytest.raises(CommandError, match=r"needs about \d+\.\d GB"):
        run_semmap("run", corpus, "--out", tmp_path / "out", *options)
    assert not (tmp_path / "out").exists()


def test_without_java_one_sentence_says_what_to_install(corpus, tmp_path):
    command = [BIN / "semmap", "run", corpus, "--out", tmp_path]
    process = subprocess.run(command, env={"JAVA_HOME": "/none"}, capture_output=True, text=True)
    assert process.returncode and process.stderr.splitlines()[-1].startswith("Spark needs Java 17")
    assert "Traceback" not in process.stderr


def test_demo_refuses_to_replace_other_results(output_copy):
    with pytest.raises(CommandError, match="other results"):
        run_semmap("demo", "--out", output_copy)


def test_estimate_finds_the_corpus_size(corpus, out):
    summary = read_record(out)["corpus"]
    estimate = json.loads(run_semmap("estimate", corpus))
    assert estimate["sentences"] == pytest.approx(
        summary["sentences"] + summary["repeats"], rel=0.1
    )
    assert estimate["uses_kept_for_each_verb"] == 2000
    assert estimate["driver_python_gb_at_most"] <= 4
