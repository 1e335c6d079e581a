import sqlite3
from contextlib import closing

import pytest
from helpers import run_semmap
from release import RELEASED_OUTPUT

from semmap_spark import Editor, Results
from semmap_spark.review import edits

NOUN = "気持ち"


def list_rows(results, table):
    return [row for row in results.table(table).to_pylist() if row["noun"] == NOUN]


@pytest.fixture
def split(output_copy):
    """Results in which the noun has a second, commoner sense, at the position of 観点."""
    with closing(sqlite3.connect(next(output_copy.glob("runs/*/results.sqlite")))) as connection:
        connection.executescript(f"""
            UPDATE senses SET share = 0.4 WHERE verb = '{NOUN}';
            UPDATE nouns SET other_groups = '99' WHERE noun = '{NOUN}';
            INSERT INTO senses (verb, sense, share, id, gloss, count)
                VALUES ('{NOUN}', 2, 0.6, 's0000000002', '観点（歴史的な〜）', 60);
            INSERT INTO sense_positions
                SELECT '{NOUN}', iif(noun = '観点', 2, 1), "row", "column", "group", subgroup
                FROM nouns WHERE noun IN ('{NOUN}', '観点');
            INSERT INTO sense_neighbours VALUES ('{NOUN}', 2, 1, '見地', 0.5);""")
    with Results(output_copy) as results:
        yield results


def test_whole_noun_has_one_sense_in_entry_tables_concordance_and_tags(results):
    entry = results.noun(NOUN)
    (sense,) = entry.senses
    assert (sense.share, sense.place, sense.neighbours) == (1, entry.place, [])
    assert {"嬉しい", "〜を味わう"} & {item.phrase for item in sense.arguments}
    (row,) = list_rows(results, "noun-senses")
    expected = {"noun": NOUN, "sense": 1, "share": 1, "row": entry.place.row}
    expected |= {"column": entry.place.column, "group": entry.place.group}
    assert list(row.items())[:6] == list(expected.items())
    assert row["id"] == sense.id is not None
    assert results.concordance(NOUN, sense=1).count == sense.count == entry.count
    example = sense.examples[0]
    assert (NOUN, *example.marks[0], 1) in results.tag(example.text)
    for table in ("senses", "sense-arguments"):
        assert NOUN not in results.table(table)["verb"].to_pylist()


def test_split_noun_is_listed_at_its_commonest_sense(split, output_copy, results):
    entry, expected = split.noun(NOUN), split.noun("観点").place
    assert (entry.place.row, entry.place.column) == (expected.row, expected.column)
    assert entry.place == entry.senses[1].place != entry.senses[0].place
    (row,) = list_rows(split, "nouns")
    assert (row["row"], row["group"]) == (expected.row, expected.group)
    groups = [row["group"] for row in list_rows(split, "noun-senses")]
    assert groups == [results.noun(NOUN).place.group, expected.group]
    printed = run_semmap("noun", NOUN, "--results", output_copy)
    assert all(text in printed for text in ("Sense 2 (60%) 観点（歴史的な〜）", "見地"))


def test_sense_in_the_cell_of_its_noun_keeps_the_secondary_groups(split):
    assert [sense.place.other_groups for sense in split.noun(NOUN).senses] == [[99], []]


def test_merging_all_senses_leaves_one_point_on_the_map(split):
    assert [point.sense for point in split.map().points if point.noun == NOUN] == [1, 2]
    Editor(split).apply([edits.MergeSenses(NOUN, 2, 1)])
    assert [point.sense for point in split.map().points if point.noun == NOUN] == [None]
    (sense,) = split.noun(NOUN).senses
    assert sense.neighbours == [] and sense.gloss.startswith(NOUN)


def test_added_sense_takes_the_occurrences_of_a_predicate(output_copy):
    with Results(output_copy) as results:
        Editor(results).apply([edits.AddSense(NOUN, "秘密", arguments=[("を", "隠す")])])
        added = results.noun(NOUN).senses[1]
        lines = results.concordance(NOUN, sense=2, limit=0).lines
        assert "〜を隠す" in [item.phrase for item in added.arguments]
        assert added.count == len(lines) and all("を隠した" in line.text for line in lines)
        assert [item.sense for item in results.tag("嬉しい気持ちを隠した。")] == [2]


def test_released_nouns_have_no_senses():
    with Results(RELEASED_OUTPUT) as results:
        noun = results.table("nouns")["noun"][0].as_py()
        assert results.noun(noun).senses == [] and results.noun(noun).place
        assert len(results.table("noun-senses")) == 0
