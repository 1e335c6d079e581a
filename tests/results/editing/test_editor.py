"""An edit shows at once in every answer, and the answers agree with each other."""

import json
import os
import shutil
import signal
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import CommandError, run_semmap
from release import copy_release

from semmap_spark import Editor, Results, SemmapError
from semmap_spark.errors import EditConflictError
from semmap_spark.review import edits
from semmap_spark.storage.filesystem import LocalFileSystem

VERB = "打ち込む"
# Makes edits, and sends itself SIGKILL at the first audit event argv[2] on a ledger file.
KILLED_EDITOR = f"""
import os, signal, sys
from semmap_spark import Editor, Results
from semmap_spark.review.edits import AddSense

def kill_process(event, arguments):
    if event == sys.argv[2] and "ledger-" in str(arguments[0]):
        os.kill(os.getpid(), signal.SIGKILL)

editor = Editor(Results(sys.argv[1]))
for index in range(20):
    editor.apply([AddSense("{VERB}", f"{{index}}a"), AddSense("{VERB}", f"{{index}}b")])
    print(index, flush=True)
    sys.addaudithook(kill_process)
"""


@pytest.fixture
def opened(output_copy):
    with Results(output_copy) as results:
        yield results


def apply_edits(results, *items, revision=None):
    return Editor(results).apply(items, revision)


def find_sense(results, noun):
    senses = results.verb(VERB).senses
    return next(s for s in senses if noun in [argument.word for argument in s.arguments])


def assert_answers_agree(results):
    senses, lines = results.verb(VERB).senses, results.concordance(VERB, limit=0).lines
    counts = Counter(line.sense for line in lines)
    assert [sense.number for sense in senses] == list(range(1, len(senses) + 1))
    for sense in senses:
        texts = {line.text for line in lines if line.sense == sense.number}
        examples = sense.examples + [argument.example for argument in sense.arguments]
        assert sense.count == counts[sense.number]
        assert sense.share == pytest.approx(sense.count / len(lines), abs=0.001)
        assert {example.text for example in examples if example} <= texts
    rows = [row for row in results.table("senses").to_pylist() if row["verb"] == VERB]
    assert [(row["id"], row["count"]) for row in rows] == [(s.id, s.count) for s in senses]
    tagged = results.tag_lines([line.text for line in lines])
    assert [items[0].sense for items in tagged] == [line.sense for line in lines]


def test_merge_joins_all_evidence_and_undo_restores_it(opened):
    before, source, destination = (
        opened.verb(VERB),
        find_sense(opened, "釘"),
        find_sense(opened, "仕事"),
    )
    apply_edits(opened, edits.NameSense(VERB, source.id, "打つ"))
    apply_edits(opened, edits.MergeSenses("うちこむ", source.id, destination.number))
    (merged,) = (sense for sense in opened.verb(VERB).senses if sense.id == destination.id)
    assert len(opened.verb(VERB).senses) == len(before.senses) - 1
    assert (merged.name, merged.count) == ("打つ", source.count + destination.count)
    assert {s.word for s in merged.synonyms} == {
        s.word for s in source.synonyms + destination.synonyms
    }
    assert {frame.cases for frame in merged.frames} >= {source.frames[0].cases}
    assert_answers_agree(opened)
    Editor(opened).undo()
    Editor(opened).undo()
    assert opened.verb(VERB) == before


def test_split_moves_arguments_and_sentences(opened, output_copy):
    source, untouched = find_sense(opened, "釘"), find_sense(opened, "仕事")
    nails = opened.concordance(VERB, collocate="釘", relation="を", limit=0).lines
    text = opened.concordance(VERB, collocate="杭").lines[0].text
    apply_edits(opened, edits.AddSense(VERB, "釘打ち", (("を", "釘"),), (text,)))
    added = opened.verb(VERB).senses[-1]
    assert find_sense(opened, "仕事") == untouched
    assert (added.name, added.count, added.arguments[0].word) == ("釘打ち", len(nails) + 1, "釘")
    assert find_sense(opened, "釘") == added and "釘" in added.frames[0].pattern
    apply_edits(opened, edits.MoveSentence(VERB, nails[0].text, source.id))
    assert opened.concordance(VERB, sense=added.number).count == len(nails)
    assert_answers_agree(opened)
    printed = json.loads(run_semmap("verb", VERB, "--results", output_copy, "--json"))
    assert printed["senses"][-1]["count"] == len(nails)


def test_synonyms_are_accepted_moved_added_and_rejected(opened):
    hammering, devoting = find_sense(opened, "釘"), find_sense(opened, "仕事")
    best, other = (synonym.word for synonym in devoting.synonyms[:2])
    apply_edits(
        opened,
        edits.RejectSynonym(VERB, best),
        edits.AcceptSynonym(VERB, other, hammering.id, "antonym"),
        edits.AcceptSynonym(VERB, "心血を注ぐ", devoting.id),
    )
    hammering, devoting = find_sense(opened, "釘"), find_sense(opened, "仕事")
    assert other in [antonym.word for antonym in hammering.antonyms]
    assert not {best, other} & {synonym.word for synonym in devoting.synonyms}
    added = devoting.synonyms[-1]
    assert (added.word, added.label, added.score) == ("心血を注ぐ", "known sense", None)
    assert devoting.gloss.startswith(devoting.synonyms[0].spelling)
    assert VERB not in [reference.word for reference in opened.verb(best).synonym_of]


def test_examples_are_accepted_moved_added_and_rejected(opened):
    hammering, devoting = find_sense(opened, "釘"), find_sense(opened, "仕事")
    rejected, moved = hammering.examples[:2]
    apply_edits(
        opened,
        edits.RejectExample(VERB, rejected.text),
        edits.AcceptExample(VERB, moved.text, devoting.id),
    )
    assert rejected.text not in repr(opened.verb(VERB))
    assert_answers_agree(opened)
    apply_edits(opened, edits.AcceptExample(VERB, "俳句に打ち込む。", devoting.id, "作例"))
    first, second = opened.verb(VERB).senses[devoting.number - 1].examples[:2]
    assert (first.text, first.source, first.marks) == (moved.text, moved.source, moved.marks)
    assert (second.source, second.marks, second.accepted) == ("作例", [(3, 7)], True)
    assert opened.list_notices(VERB) == []
    run_semmap("examples", "reject", opened.folder.parents[1], "俳句")
    assert "俳句" not in repr(opened.verb(VERB))


def test_strike_out_shows_until_it_is_reverted(opened):
    pair = opened.noun("気持ち").collocations["adjectives"][0]
    for is_struck_out, expected in ((True, "struck out"), (False, pair.note)):
        apply_edits(opened, edits.StrikeOut("気持ち", pair.relation, pair.word, is_struck_out))
        assert opened.noun("気持ち").collocations["adjectives"][0].note == expected
        assert expected in opened.table("modifier-counts")["reason"].to_pylist()


def test_strike_out_shows_in_a_subcorpus(grouped_out, tmp_path):
    with Results(shutil.copytree(grouped_out, tmp_path / "out")) as results:
        frequency = max(results.noun("気持ち").subcorpora, key=lambda item: item.count)
        name = f"{frequency.field}={frequency.value}"
        pair = results.noun("気持ち", subcorpus=name).collocations["adjectives"][0]
        apply_edits(results, edits.StrikeOut("気持ち", pair.relation, pair.word))
        first, *others = results.noun("気持ち", subcorpus=name).collocations["adjectives"]
        assert first.note == "struck out" and all(other.note != first.note for other in others)


def test_group_name_shows_until_it_is_undone(opened):
    place = opened.noun("気持ち").place
    apply_edits(opened, edits.NameGroup(place.group, "感情"))
    assert opened.noun("気持ち").place.group_name == "感情"
    assert opened.table("groups")["name"].to_pylist().count("感情") == 1
    Editor(opened).undo()
    assert opened.noun("気持ち").place == place


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"action": "name_sense", "sense": 99, "name": "a"}, "no sense 99"),
        ({"action": "name_sense", "sense": 1, "name": "a\nb"}, "name_sense.name"),
        ({"action": "name_sense", "sense": 1, "name": "a", "colour": 1}, "colour"),
        ({"action": "merge_senses", "sense": 1, "into": 1}, "itself"),
        ({"action": "add_sense"}, "needs a name"),
        ({"action": "add_sense", "arguments": [["を", "気持ち"]]}, "no occurrence"),
        ({"action": "move_sentence", "text": "猫を打ち込む。", "sense": 1}, "no occurrence"),
        ({"action": "reject_synonym", "expression": "猫を被る"}, "no longer proposed"),
        ({"action": "strike_out", "relation": "を", "modifier": "釘"}, "い, な or の"),
        ({"action": "delete"}, "expected tags"),
    ],
)
def test_invalid_edit_stores_nothing(output_copy, edit, message):
    valid = {"action": "name_sense", "word": VERB, "sense": 2, "name": "a"}
    with pytest.raises(CommandError, match=message):
        run_semmap("corrections", "apply", output_copy, json.dumps([valid, {"word": VERB} | edit]))
    assert json.loads(run_semmap("corrections", "list", output_copy, "--json")) == []


def test_stale_revision_conflicts_only_on_the_same_word(opened, output_copy):
    revision = opened.revision
    apply_edits(Results(output_copy), edits.NameSense(VERB, 1, "first"), revision=revision)
    assert opened.revision != revision and opened.verb(VERB).senses[0].name == "first"
    with pytest.raises(EditConflictError):
        apply_edits(opened, edits.NameSense(VERB, 1, "second"), revision=revision)
    apply_edits(opened, edits.NameSense("持ち込む", 1, "second"), revision=revision)


def test_concurrent_edits_during_a_run_are_all_kept(opened, output_copy):
    def add_sense(index):
        with Results(output_copy) as results:
            return apply_edits(results, edits.AddSense(VERB, str(index))).number

    with LocalFileSystem().lock(str(output_copy)), ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(add_sense, range(14)))) == 14
    assert {sense.name for sense in opened.verb(VERB).senses} == {None, *map(str, range(14))}
    assert len(list(output_copy.glob("corrections/ledger-*"))) < 14


@pytest.mark.parametrize(("event", "is_stored"), [("os.rename", False), ("os.remove", True)])
def test_kill_during_an_edit_keeps_earlier_edits_and_releases_the_lock(tmp_path, event, is_stored):
    """The kill comes before the new version is renamed, or before an old one is deleted."""
    output = copy_release(tmp_path)
    command = [sys.executable, "-c", KILLED_EDITOR, output, event]
    process = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    assert process.returncode == -signal.SIGKILL
    edit_count = len(process.stdout.split()) + is_stored
    expected = [f"{index}{suffix}" for index in range(edit_count) for suffix in "ab"]
    with Results(output) as results:
        apply_edits(results, edits.AddSense(VERB, "later"))
        names = [sense.name for sense in results.verb(VERB).senses]
    assert names[names.index("0a") :] == [*expected, "later"]


def test_undoing_an_undo_redoes(opened):
    editor = Editor(opened)
    for name in ("old", "new"):
        apply_edits(opened, edits.NameSense(VERB, 1, name))
    undo = editor.undo()
    assert opened.verb(VERB).senses[0].name == "old"
    editor.undo(undo.number)
    assert opened.verb(VERB).senses[0].name == "new"
    assert [version.is_undone for version in editor.list_versions(VERB)] == [
        False,
        False,
        True,
        False,
    ]
    assert editor.list_versions("持ち込む") == []


def test_read_only_results_show_edits_and_refuse_new_ones(opened, output_copy, monkeypatch):
    apply_edits(opened, edits.MergeSenses(VERB, 2, 1))
    monkeypatch.setattr(os, "access", lambda *_: False)  # permissions do not stop root
    with Results(output_copy) as results, pytest.raises(SemmapError, match="read-only"):
        assert results.verb(VERB) == opened.verb(VERB)
        apply_edits(results, edits.NameSense(VERB, 1, "a"))


def test_copy_of_a_run_directory_is_read_only(opened, tmp_path):
    with Results(shutil.copytree(opened.folder, tmp_path / "copy")) as results:
        assert results.is_current and not Editor(results).is_writable


def test_released_results_take_the_edits_that_need_no_concordance(tmp_path):
    with Results(copy_release(tmp_path)) as results:
        first, second = results.verb(VERB).senses[:2]
        apply_edits(results, edits.MergeSenses(VERB, 2, 1), edits.NameSense(VERB, 1, "全て"))
        merged = results.verb(VERB).senses[0]
        assert merged.name == "全て" and merged.share == pytest.approx(first.share + second.share)
        assert len(merged.synonyms) == len(first.synonyms + second.synonyms)
        with pytest.raises(SemmapError, match="no concordance"):
            apply_edits(results, edits.AddSense(VERB, arguments=(("を", "釘"),)))


def test_command_applies_an_edit_given_a_run_directory(tmp_path):
    (directory,) = (output := copy_release(tmp_path)).glob("runs/*")
    edit = {"action": "name_sense", "word": VERB, "sense": 1, "name": "全て"}
    assert "added" in run_semmap("corrections", "apply", directory, json.dumps(edit))
    assert Results(output).verb(VERB).senses[0].name == "全て"
