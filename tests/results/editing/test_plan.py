"""Corrections follow a sense into a later run, and are reported where they have no clear match."""

import sqlite3
from contextlib import closing

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semmap_spark import Results
from semmap_spark.results.database import FORMAT
from semmap_spark.results.migration import SCHEMA_PATH
from semmap_spark.review.corrections import Action, Correction, Corrections, SenseKey
from semmap_spark.senses.alignment import encode_keys

VERB, FIRST, SECOND = "打ち込む", "s0000000001", "s0000000002"
HAMMERING = "s00000000aa 釘 杭 叩き込む"
SENSES = {1: (["仕事", "研究"], "励む", range(100)), 2: (["釘", "杭"], "叩き込む", range(100, 200))}
RECORD = """{"run": "r", "headword_rules": [
    ["撃ち込む", "", "", "打ち込む"], ["勵む", "", "", "励む"],
    ["為事", "", "", "仕事"]
]}"""


@pytest.fixture
def open_corrected(tmp_path):
    """Returns a function that opens a run of one verb with corrections and their anchors."""
    with closing(sqlite3.connect(tmp_path / "results.sqlite")) as database, database:

        def insert_row(table, **row):
            names, marks = ", ".join(f'"{name}"' for name in row), ", ".join("?" * len(row))
            database.execute(f"INSERT INTO {table} ({names}) VALUES ({marks})", [*row.values()])

        database.executescript(f"PRAGMA user_version={FORMAT}; PRAGMA synchronous=OFF")
        database.executescript(SCHEMA_PATH.read_text("utf-8"))
        insert_row("record", json=RECORD)
        insert_row("verbs", verb=VERB)
        for index, word in enumerate([VERB, "仕事", "研究"]):
            kind = "noun" if index else "verb"
            insert_row("words", id=index, word=word, spelling=word, kind=kind, count=9, looked_up=1)
        insert_row("pairs", head=1, relation=3, dependent=2, count=1, dice=1.0)
        insert_row("candidates", verb=VERB, sense=1, expression="耽る", spelling="耽る", rank=3)
        for sense, (nouns, synonym, keys) in SENSES.items():
            key, gloss = {"verb": VERB, "sense": sense}, f"{synonym}（{nouns[0]}に〜）"
            insert_row("senses", **key, id=f"s{sense:010}", gloss=gloss, share=0.5, count=100)
            insert_row("sense_occurrences", **key, keys=encode_keys(np.array(keys)))
            names = {"expression": synonym, "spelling": synonym}
            insert_row("synonyms", **key, **names, rank=sense, relation="synonym")
            for rank, noun in enumerate(nouns):
                insert_row("arguments", **key, noun=noun, rank=rank)

    def open_results(rows, anchors=None):
        encoded = {key: encode_keys(np.array(keys)) for key, keys in (anchors or {}).items()}
        corrections = Corrections([Correction(*row) for row in rows], (), encoded)
        (tmp_path / "corrections.json").write_bytes(corrections.encode())
        return Results(tmp_path)

    return open_results


def list_topics(results):
    return results.table("notices")["topic"].to_pylist()


def name_senses(open_corrected, names, anchors):
    """Return the senses' names and the notices' topics."""
    rows = [(Action.NAME_SENSE, VERB, *item) for item in names.items()]
    results = open_corrected(rows, {SenseKey(VERB, text): keys for text, keys in anchors.items()})
    return [sense.name for sense in results.verb(VERB).senses], list_topics(results)


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        (range(10, 60), (["打つ", None], [])),  # although the words are those of sense 2
        (range(95, 145), ([None, "打つ"], [])),
        (range(75, 125), ([None, None], ["correction not applied"])),
        (range(500, 550), ([None, None], ["correction not applied"])),
    ],
)
def test_anchored_name_follows_its_occurrences(open_corrected, keys, expected):
    assert name_senses(open_corrected, {HAMMERING: "打つ"}, {HAMMERING: keys}) == expected


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("s0000000001 釘", (["打つ", None], [])),
        ("釘 杭 楔 叩き込む", ([None, "打つ"], ["sense matched by words"])),
        (HAMMERING, ([None, "打つ"], ["sense matched by words"])),
        ("釘 杭 叩き込む 仕事 研究", ([None, None], ["correction not applied"])),
    ],
)
def test_unanchored_name_is_matched_by_id_or_reported(open_corrected, description, expected):
    assert name_senses(open_corrected, {description: "打つ"}, {}) == expected


@pytest.mark.parametrize(
    ("later", "topics"), [("s00000000bb 楔", ["correction not applied"]), ("s00000000aa 楔", [])]
)
def test_names_of_joined_senses_conflict_but_a_renaming_does_not(open_corrected, later, topics):
    anchors, names = {HAMMERING: range(100, 150), later: range(150, 200)}, {HAMMERING: "旧"}
    assert name_senses(open_corrected, names | {later: "新"}, anchors) == ([None, "新"], topics)


@given(st.lists(st.tuples(*[st.sampled_from([FIRST, SECOND, "s00000000cc"])] * 2), max_size=4))
def test_any_merges_keep_every_synonym_and_number_senses_from_one(open_corrected, merges):
    rows = [(Action.MERGE, VERB, *pair) for pair in merges]
    with open_corrected([(Action.ADD_SENSE, VERB, "s00000000cc", "新"), *rows]) as results:
        senses = results.verb(VERB).senses
    assert [sense.number for sense in senses] == list(range(1, len(senses) + 1))
    assert sorted(s.word for sense in senses for s in sense.synonyms) == ["励む", "叩き込む"]
    assert sum(sense.share for sense in senses) == 1
    assert (len(senses) < 3) == any(source != destination for source, destination in merges)


def test_ranks_and_glosses_follow_labels_and_moves(open_corrected):
    rows = [
        (Action.LABEL, VERB, "叩き込む", "antonym"),
        (Action.MOVE, VERB, "励む", SECOND),
        (Action.LABEL, "眠る", "寝る", "known sense"),
    ]
    first, second = (results := open_corrected(rows)).verb(VERB).senses
    assert [first.gloss, second.gloss] == ["打ち込む（仕事に〜）", "励む（釘に〜）"]
    assert [synonym.rank for synonym in second.synonyms + second.antonyms] == [1, 2]
    assert "no target" in results.list_notices("眠る")[0].detail


def test_weak_candidate_is_listed_only_once_it_is_labelled(open_corrected):
    for rows, expected in (([], []), ([(Action.LABEL, VERB, "耽る", "new sense")], ["耽る"])):
        synonyms = open_corrected(rows).verb(VERB).senses[0].synonyms
        assert [synonym.word for synonym in synonyms] == ["励む", *expected]


def test_corrections_follow_changed_headwords(open_corrected):
    rows = [
        (Action.LABEL, "撃ち込む", "勵む", "antonym"),
        (Action.NAME_SENSE, "撃ち込む", HAMMERING, "打つ"),
        (Action.STRIKE_OUT, "為事", "の 研究", "yes"),
    ]
    results = open_corrected(rows, {SenseKey("撃ち込む", HAMMERING): range(500, 550)})
    first, second = results.verb(VERB).senses
    assert (first.antonyms[0].word, second.name) == ("励む", "打つ")
    assert results.noun("仕事").collocations["modifiers with の"][0].note == "struck out"
    assert set(list_topics(results)) == {"correction carried over", "sense matched by words"}


def test_released_names_of_joined_senses_conflict(open_corrected):
    names, topics = name_senses(open_corrected, {"釘 叩き込む": "旧", "杭 叩き込む": "新"}, {})
    assert names == [None, "新"] and "correction not applied" in topics
