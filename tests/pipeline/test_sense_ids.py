import shutil
import sqlite3
from contextlib import closing

from semmap_spark.pipeline.sense_ids import align_with_history
from semmap_spark.pipeline.stages.noun_senses import NOUN_SENSES
from semmap_spark.pipeline.stages.verbs import SENSES
from semmap_spark.pipeline.workspace import open_workspace
from semmap_spark.results.history import STORE


def test_ids_come_from_latest_readable_run_that_has_them(output_copy):
    (first,) = (output_copy / "runs").iterdir()
    without_ids, damaged = (
        shutil.copytree(first, first.with_name(f"20990101-000000-000{n}")) for n in range(2)
    )
    (damaged / STORE).write_bytes(b"damaged")
    for run, statement in (
        (first, "UPDATE senses SET id = verb || sense"),
        (without_ids, "DELETE FROM sense_occurrences"),
    ):
        with closing(sqlite3.connect(run / STORE)) as database, database:
            database.execute(statement)
    with open_workspace(str(output_copy)) as workspace:
        workspace.history.mark_current(without_ids.name)
        workspace.history.mark_current(damaged.name)
        for spec in (SENSES, NOUN_SENSES):
            stage = workspace.store.list_stages(spec)[0]
            tables = (stage.tables[name].read() for name in ("senses", "sense_occurrences"))
            senses = align_with_history(*tables, workspace).to_pylist()
            assert senses
            assert [row["id"] for row in senses] == [f"{r['verb']}{r['sense']}" for r in senses]
