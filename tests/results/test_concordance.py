"""The concordance and sub-corpora of a real run, against its counts."""

import csv
import json
import shutil
from collections import Counter
from io import StringIO
from math import log, log2
from unicodedata import east_asian_width

import pytest
from grouped import NEWS, NOVELS, PASSIVE, REJECTED, UNPRINTABLE, VERB
from helpers import SMALL, CommandError, read_csv, run_semmap
from release import RELEASED_OUTPUT

from semmap_spark import Results, SemmapError
from semmap_spark.results.words import WordRow
from semmap_spark.schemas.relations import LABELS


@pytest.fixture(scope="module")
def grouped(grouped_out):
    with Results(grouped_out) as results:
        yield results


def list_lines(results, word, **filters):
    return results.concordance(word, limit=0, **filters).lines


def list_words(results):
    return results.database.select(WordRow, "FROM words WHERE looked_up ORDER BY count DESC")


def test_line_count_equals_word_count(grouped):
    for row in list_words(grouped)[::12]:
        assert len(list_lines(grouped, row.word)) == row.count, row.word
    entry = grouped.verb(VERB)
    assert len(list_lines(grouped, VERB)) == entry.count == sum(f.count for f in entry.forms)


def test_line_count_equals_pair_count_from_either_word(grouped):
    pairs = grouped.database.fetch_rows(
        "SELECT h.word, relation, d.word, max(p.count) FROM pairs p JOIN words h ON h.id = head "
        "JOIN words d ON d.id = dependent WHERE h.looked_up AND d.looked_up AND head != dependent "
        "GROUP BY relation"
    )
    assert len(pairs) > 5
    for head, relation, dependent, count in pairs:
        for word, collocate in ((head, dependent), (dependent, head)):
            lines = list_lines(grouped, word, collocate=collocate, relation=LABELS[relation])
            assert len(lines) == count, (word, collocate)


def test_senses_equal_published_counts_and_tagger(grouped):
    for sense in grouped.verb(VERB).senses:
        lines = list_lines(grouped, VERB, sense=sense.number)
        assert len(lines) == sense.count
        assert (VERB, lines[0].start, lines[0].end, sense.number) in grouped.tag(lines[0].text)


@pytest.mark.parametrize("filters", [{"voice": "passive"}, {"spelling": "打込む"}])
def test_filter_selects_occurrence(grouped, filters):
    (line,) = list_lines(grouped, VERB, **filters)
    assert (line.text, line.source) == (PASSIVE, "novels/a.txt:2")
    assert line.text[line.start : line.end].startswith("打込")


def test_duplicate_belongs_to_first_path_with_its_citation(grouped):
    (line,) = list_lines(grouped, VERB, collocate="丸太")
    assert line.source == "記事0, 2020-05-01 (news/b.jsonl:1)"
    assert line.subcorpora == {"directory": "news", "date": "2020"}
    assert (line.metadata["date"], line.relation, line.marks[0]) == ("2020-05-01", "に", (7, 9))
    assert grouped.record["fields"] == {
        "kept": ["date", "timestamp", "title"],
        "not_kept": ["tags"],
    }


@pytest.mark.parametrize(
    ("sort", "get_key"),
    [
        ("left", lambda line: line.text[: line.start][::-1]),
        ("right", lambda line: line.text[line.end :]),
        (
            "source",
            lambda line: ("novels" in line.source, int(line.source.split(":")[1].strip(")"))),
        ),
        ("quality", lambda line: line.text in [*UNPRINTABLE, REJECTED]),
    ],
)
def test_pages_follow_sort_order(grouped, sort, get_key):
    lines = list_lines(grouped, VERB, sort=sort)
    assert lines == sorted(lines, key=get_key)
    page = grouped.concordance(VERB, sort=sort, limit=5, offset=7)
    assert (page.lines, page.count) == (lines[7:12], len(lines))


def test_every_collocation_has_example_unless_blocked(grouped):
    entry = grouped.verb(VERB, 1000)
    pairs = [pair for pairs in entry.collocations.values() for pair in pairs]
    assert {"鏨", "鑿", "朝"} <= {pair.word for pair in pairs if pair.example is None}
    examples = [pair.example for pair in pairs if pair.example]
    examples += [example for sense in entry.senses for example in sense.examples]
    assert {example.text for example in examples}.isdisjoint([*UNPRINTABLE, REJECTED])
    for pairs in grouped.noun("研究", 1000).collocations.values():
        assert all(pair.example for pair in pairs)


def test_subcorpora_add_up_to_whole(grouped, grouped_out, tmp_path):
    run_semmap("export", grouped_out, "--to", tmp_path)
    counts, rates = Counter(), Counter()
    for row in read_csv(tmp_path / "subcorpus-counts.csv"):
        counts[row["field"], row["word"]] += int(row["count"])
        rates[row["field"], row["value"]] += float(row["per_million"])
    assert counts == {
        (f, w.word): w.count for f in ("directory", "date") for w in list_words(grouped)
    }
    assert list(rates.values()) == pytest.approx([1e6] * 5, abs=10)


def test_subcorpus_entries_split_counts_and_senses(grouped):
    whole = grouped.verb(VERB, 1000)
    news, novels = (grouped.verb(VERB, 1000, subcorpus=name) for name in (NEWS, NOVELS))
    assert (
        news.count == len(list_lines(grouped, VERB, subcorpus=NEWS)) == whole.count - novels.count
    )
    for senses in zip(whole.senses, news.senses, novels.senses, strict=True):
        assert senses[0].count == senses[1].count + senses[2].count

    def count_arguments(entry):
        return Counter({pair.phrase: pair.count for pair in entry.collocations["arguments"]})

    assert count_arguments(whole) == count_arguments(news) + count_arguments(novels)
    assert all("news/" in pair.example.source for pair in news.collocations["arguments"])
    comparison = grouped.compare_subcorpora(VERB, NEWS, NOVELS, 1000)
    assert "研究に" in [contrast.phrase for contrast in comparison.first_only]
    assert comparison.senses[0].shares == (news.senses[0].share, novels.senses[0].share)


@pytest.mark.parametrize("subcorpus", [None, NEWS])
def test_entry_filters_collocations(grouped, subcorpus):
    entry = grouped.verb(VERB, subcorpus=subcorpus, relation="に", min_count=3)
    pairs = [pair for pairs in entry.collocations.values() for pair in pairs]
    assert {(pair.relation, pair.count >= 3) for pair in pairs} == {("に", True)}


def test_keywords_follow_formulas(grouped):
    keyword = grouped.keywords(NEWS)[0]
    assert (keyword.word[:2], keyword.reference_count) == ("研究", 0)
    assert grouped.keywords(NEWS, NOVELS)[0] == keyword
    sizes = Counter()
    for row in grouped.table("subcorpus-counts").to_pylist():
        sizes[row["value"]] += row["count"]
    news, novels = sizes["news"], sizes["novels"]
    expected = 2 * keyword.count * log(1 + novels / news)
    assert keyword.log_likelihood == pytest.approx(expected, abs=0.1)
    assert keyword.log_ratio == pytest.approx(log2(keyword.count / news * novels * 2), abs=0.01)


def test_commands_print_kwic_json_and_csv(grouped, grouped_out):
    command = ["concordance", VERB, "--results", grouped_out]
    heading, *lines = run_semmap(*command).splitlines()
    assert heading == f"{VERB}: 20 of {grouped.verb(VERB).count} lines"
    lefts = (line.partition("【")[0] for line in lines)
    assert len({sum(1 + (east_asian_width(c) in "WF") for c in left) for left in lefts}) == 1
    records = list(map(json.loads, run_semmap(*command, "--json", "--limit", 0).splitlines()))
    assert [*records[0]][:6] == ["text", "start", "end", "source", "sense", "metadata"]
    rows = csv.reader(StringIO(run_semmap(*command, "--csv", "--limit", 0)))
    assert ["".join(row[:3]) for row in rows][1:] == [record["text"] for record in records]
    subcorpora = ["--results", grouped_out, "--subcorpus", NEWS, "--subcorpus", NOVELS]
    assert "Per million" in run_semmap("compare", VERB, *subcorpora)
    assert "研究" in run_semmap("keywords", *subcorpora)
    assert NEWS in run_semmap("noun", "研究", *subcorpora[:4])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--subcorpus", "genre=a"], "run again with --group-by genre"),
        (["--subcorpus", "directory=a"], "directory has news, novels, other"),
        (["--subcorpus", "news"], "FIELD=VALUE"),
        (["--relation", "wo"], "no relation 'wo'"),
        (["--sense", "99"], "no sense 99"),
        (["--collocate", "ゑゐ"], "absent from the corpus"),
    ],
)
def test_wrong_filter_is_refused(grouped_out, options, message):
    with pytest.raises(CommandError, match=message):
        run_semmap("concordance", VERB, "--results", grouped_out, *options)


def test_spelling_stays_text_in_query(grouped):
    assert list_lines(grouped, VERB, spelling="' OR TRUE FROM {senses} --") == []


def test_released_results_say_to_run_again():
    with Results(RELEASED_OUTPUT) as results, pytest.raises(SemmapError, match="run again"):
        results.concordance(VERB)


def test_damaged_or_missing_file_gives_message(grouped, tmp_path):
    directory = shutil.copytree(grouped.folder, tmp_path / "run")
    (path := directory / "concordance-sentences-0000.parquet").write_bytes(b"PAR1")
    with Results(directory) as results, pytest.raises(SemmapError, match="is damaged"):
        results.concordance(VERB)
    path.unlink()
    with Results(directory) as results, pytest.raises(SemmapError, match=f"lacks {path.name}"):
        assert results.verb(VERB).senses
        results.concordance(VERB)


def test_new_grouping_parses_nothing_and_sample_keeps_rare_words(grouped, grouped_out, tmp_path):
    out = shutil.copytree(grouped_out, tmp_path / "out")
    command = ["run", grouped_out.parent / "corpus", "--out", out, *SMALL]
    with pytest.raises(CommandError, match="one of directory, date, timestamp, title"):
        run_semmap(*command, "--group-by", "genre")
    run_semmap(*command, "--group-by", "title", "--set", "concordance.max_occurrences=9000")
    with Results(out) as sampled:
        assert "parse" not in sampled.record["stages"]
        assert len(sampled.record["groupings"]["title"]) == 101
        common, *_, rare = list_words(sampled)
        assert len(list_lines(sampled, rare.word)) == rare.count
        page = sampled.concordance(common.word)
        size = sampled.record["concordance"]["max_occurrences_each"]
        assert page.count == page.sample_size == pytest.approx(size, rel=0.4)
        frequencies = sampled.table("subcorpus-counts").to_pandas().groupby("word")["count"].sum()
        assert frequencies[common.word] == common.count > page.count
    printed = run_semmap("concordance", common.word, "--results", out)
    assert f"sample of {page.count:,} of {common.count:,}" in printed
