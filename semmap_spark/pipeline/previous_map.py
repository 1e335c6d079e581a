"""Finding the published map from which the next one starts."""

import logging

import pyarrow as pa

from semmap_spark.errors import SemmapError
from semmap_spark.nouns.previous import PreviousMap
from semmap_spark.pipeline.workspace import Workspace
from semmap_spark.results.database import Database
from semmap_spark.results.history import RunRecord
from semmap_spark.schemas.nouns import NOUN_SCHEMAS, NounTables
from semmap_spark.settings import Nouns

_MIN_OVERLAP = 0.3

logger = logging.getLogger(__name__)


def find_previous_map(
    workspace: Workspace, nouns: list[str], settings: Nouns
) -> tuple[PreviousMap | None, RunRecord]:
    """Return the latest map by the same method that shares enough `nouns`, and its run's record."""
    for run in workspace.history.list_runs():
        record = workspace.history.read_record(run)
        earlier = record["settings"]["nouns"] if record else {}
        if not record or not earlier["enabled"] or earlier["method"] != settings.method:
            continue
        try:
            with workspace.open_database(run) as database:
                tables = _read_tables(database)
        except SemmapError, OSError, pa.ArrowException:
            logger.warning("The map cannot start from run %s, which is unreadable.", run)
            continue
        previous = PreviousMap(
            tables,
            keeps_layout=earlier["seed"] == settings.seed,
            keeps_groups=earlier["groups"] == settings.groups,
        )
        if previous.compute_overlap(nouns) >= _MIN_OVERLAP:
            return previous, record
    return None, {}


def _read_tables(database: Database) -> NounTables[pa.Table]:
    tables = []
    for name, schema in NOUN_SCHEMAS._asdict().items():
        columns, rows = database.stream_rows(f'SELECT * FROM "{name}"')
        values = zip(columns, zip(*rows, strict=True), strict=False)
        table = pa.table({column: list(cells) for column, cells in values})
        tables.append(table.select(schema.names).cast(schema) if table else schema.empty_table())
    return NounTables._make(tables)
