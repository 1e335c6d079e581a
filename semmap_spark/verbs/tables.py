"""Conversion of the target verbs' entries into the tables of `VERB_SCHEMAS`."""

from collections.abc import Iterable
from itertools import batched
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pandas import DataFrame

from semmap_spark.numeric.arrays import Array
from semmap_spark.schemas.progress import ProgressCallback
from semmap_spark.schemas.verbs import (
    CANDIDATE,
    SYNONYM,
    VERB_SCHEMAS,
    Expression,
    SenseEvidence,
    VerbTables,
)
from semmap_spark.senses.tables import iter_sense_rows
from semmap_spark.verbs.entries import ListedExpression
from semmap_spark.verbs.expressions import list_records

_ENTRIES_PER_BATCH = 100

type _Rows = VerbTables[list[dict[str, object]]]  # a missing column is null


class Entry(NamedTuple):
    target: int  # row of the expression table
    listing: list[ListedExpression]  # in rank order
    senses: list[SenseEvidence]  # empty if the senses are only clusters of synonyms


def build_tables(
    entries: Iterable[Entry], expressions: DataFrame, vectors: Array, on_progress: ProgressCallback
) -> VerbTables[pa.Table]:
    """Tabulate `entries`, one for each target among `expressions`, sorted by verb."""
    records, batches, completed = list_records(expressions), [], 0
    for group in batched(entries, _ENTRIES_PER_BATCH, strict=False):
        rows: _Rows = VerbTables._make([] for _ in VERB_SCHEMAS)
        for entry in group:
            _add_synonyms(rows, entry, records, vectors)
            add_senses(rows, entry, records)
        batches.append(list(map(pa.Table.from_pylist, rows, VERB_SCHEMAS, strict=True)))
        completed += len(group)
        on_progress(completed, int(expressions["target"].sum()))
    tables = map(pa.concat_tables, zip(*batches, strict=True))
    return VerbTables._make(table.sort_by("verb") for table in tables)


def _add_synonyms(rows: _Rows, entry: Entry, records: list[Expression], vectors: Array) -> None:
    verb = records[entry.target]
    rows.verbs.append(verb._asdict() | {"verb": verb.expression})
    listed_count = sum(item.relation != CANDIDATE for item in entry.listing)
    points = project_to_plane(vectors[[item.row for item in entry.listing]], listed_count).round(3)
    for rank, (item, (x, y)) in enumerate(zip(entry.listing, points.tolist(), strict=True), 1):
        row, score, sense, relation, confidence, evidence = item
        rows.synonyms.append(
            {
                "verb": verb.expression,
                "sense": sense + 1,
                "expression": records[row].expression,
                "spelling": records[row].spelling,
                "rank": rank,
                "score": round(score, 3),
                "kind": records[row].kind,
                "relation": relation,
                "x": x,
                "y": y,
                "confidence": confidence and round(confidence, 2),
                "evidence": evidence,
            }
        )


def add_senses(rows: _Rows, entry: Entry, records: list[Expression]) -> None:
    verb = records[entry.target]
    if not entry.senses:
        sense_count = max((item.sense for item in entry.listing), default=0) + 1
        rows.senses.extend({"verb": verb.expression, "sense": n + 1} for n in range(sense_count))
    best = {item.sense: item.row for item in reversed(entry.listing) if item.relation == SYNONYM}
    synonyms = [records[best.get(sense, entry.target)] for sense in range(len(entry.senses))]
    for name, row in iter_sense_rows(verb, entry.senses, synonyms):
        getattr(rows, name).append(row)


def project_to_plane(vectors: Array, fitted_count: int) -> Array:
    """Return the (rows, 2) coordinates on two principal components of the first `vectors`."""
    centred = vectors - vectors[:fitted_count].sum(axis=0) / max(1, fitted_count)
    products = centred @ centred[:fitted_count].T
    variances, axes = np.linalg.eigh(products[:fitted_count])
    points = np.zeros((len(vectors), 2))
    points[:, :fitted_count] = products @ (axes / np.sqrt(variances.clip(1e-6)))[:, :-3:-1]
    return points
