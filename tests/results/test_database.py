import random
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import CommandError, run_semmap
from release import RELEASED_OUTPUT

from semmap_spark import Results, SemmapError

(STORE,) = RELEASED_OUTPUT.glob("runs/*/results.sqlite")
PAGE_SIZE = 4096


def list_commands(directory):
    (directory / "gold.csv").write_text(
        "noun,class,verb,synonym\n気持ち,a,打ち込む,励む\n気分,a,打ち込む,眠る\n", "utf-8"
    )
    lookups = [("noun", "きもち"), ("verb", "打ち込む"), ("compare", "気持ち", "気分")]
    evaluations = [("evaluate", name, directory / "gold.csv") for name in ("map", "synonyms")]
    return [(*command, "--results", directory) for command in lookups + evaluations] + [
        ("export", directory, "--to", directory / "tables")
    ]


@pytest.mark.parametrize("size", [0, 50, 10 * PAGE_SIZE, -100])
def test_every_command_reports_a_truncated_store(tmp_path, size):
    (tmp_path / "results.sqlite").write_bytes(STORE.read_bytes()[:size])
    for command in list_commands(tmp_path):
        with pytest.raises(CommandError, match=r"^[^\n]*results\.sqlite is damaged[^\n]*$"):
            run_semmap(*command)


@pytest.mark.parametrize("table", ["words", "pairs", "examples", "nouns", "synonyms"])
def test_damage_that_only_a_later_query_reaches_is_reported(tmp_path, table):
    with Results(STORE.parent) as results:
        query = "SELECT rootpage FROM sqlite_schema WHERE name = ?"
        (page,) = results.database.select_column(query, int, table)
    content = bytearray(STORE.read_bytes())
    content[(page - 1) * PAGE_SIZE : page * PAGE_SIZE] = bytes(PAGE_SIZE)
    (tmp_path / "results.sqlite").write_bytes(content)
    results = Results(tmp_path)
    with pytest.raises(SemmapError, match="damaged"):
        results.noun("気持ち"), results.verb("打ち込む")
    if table != "examples":
        with pytest.raises(CommandError, match="damaged"):
            run_semmap("export", tmp_path, "--to", tmp_path / "tables")


def test_random_damage_raises_no_other_error(tmp_path):
    generator, original, messages = random.Random(0), STORE.read_bytes(), []
    for _ in range(40):
        content = bytearray(original)
        for start in generator.sample(range(len(content) - 64), 8):
            content[start : start + 64] = generator.randbytes(64)
        (tmp_path / "results.sqlite").write_bytes(content)
        for command in list_commands(tmp_path):
            try:
                run_semmap(*command)
            except CommandError as refusal:
                messages.append(str(refusal))
    assert len(messages) > 40 and not any("\n" in message for message in messages)


def test_newer_format_is_refused(tmp_path):
    (path := tmp_path / "results.sqlite").write_bytes(STORE.read_bytes())
    sqlite3.connect(path).execute("PRAGMA user_version = 999")
    with pytest.raises(SemmapError, match="newer"):
        Results(tmp_path)


def test_threads_can_share_results():
    def look_up(results):
        return results.verb("打込む"), results.noun("気持"), results.table("senses")

    with Results(RELEASED_OUTPUT) as results, ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(look_up, [results] * 200))
        assert answers == [look_up(results)] * 200
