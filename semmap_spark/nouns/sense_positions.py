"""Placing each sense of a split noun on the map, by the contexts of its sampled occurrences."""

import numpy as np
import pyarrow as pa
from pandas import Index

from semmap_spark.nouns.features import Contexts, Features
from semmap_spark.nouns.projection import MapProjector
from semmap_spark.schemas.noun_senses import SENSE_MAP_SCHEMAS, SenseMapTables
from semmap_spark.schemas.nouns import NounTables

_NEIGHBOUR_COUNT = 10


def place_senses(
    contexts: pa.Table, features: Features, tables: NounTables[pa.Table], words: Index
) -> SenseMapTables[pa.Table]:
    """Return the positions and neighbours of the senses in `contexts` (see `NounSenseTables`).

    `words` is the index of `Counts.words`. The whole noun's position rests on far more evidence, so
    sense 1 keeps it if one of its neighbours is in that group. So does a sense without neighbours.
    """
    nouns, pairs = Index(features.nouns), contexts.to_pandas()
    pairs = pairs[pairs["verb"].isin(nouns)]
    grouped = pairs.groupby(["verb", "sense"])
    senses = grouped.size().index.to_frame(index=False, name=["noun", "sense"])
    if senses.empty:
        return SenseMapTables._make(schema.empty_table() for schema in SENSE_MAP_SCHEMAS)
    noun_rows = nouns.get_indexer(senses["noun"])
    sense_contexts = Contexts(
        row_count=len(senses),
        rows=grouped.ngroup().to_numpy(),
        words=words.get_indexer(pairs["partner"]),
        relations=pairs["relation"].to_numpy(),
        is_head=pairs["is_head"].to_numpy(),
        counts=np.ones(len(pairs), np.float32),
    )
    *columns, nearest = MapProjector(features, tables).predict(sense_contexts, noun_rows)
    others, scores = (array[:, :_NEIGHBOUR_COUNT] for array in nearest)
    rows, ranks = np.nonzero(scores > 0)
    neighbours = senses.iloc[rows].assign(
        rank=ranks + 1,
        other=nouns[others[rows, ranks]],
        score=scores[rows, ranks].astype(float).round(3),
    )
    groups = tables.nouns["group"].to_numpy()
    is_supported = ((groups[others] == groups[noun_rows, None]) & (scores > 0)).any(axis=1)
    is_moved = (scores[:, 0] > 0) & ~(is_supported & (senses["sense"] == 1))
    for name, column in zip(("row", "column", "group", "subgroup"), columns, strict=True):
        senses[name] = np.where(is_moved, column, tables.nouns[name].to_numpy()[noun_rows])
    return SenseMapTables(
        pa.Table.from_pandas(senses, SENSE_MAP_SCHEMAS.sense_positions),
        pa.Table.from_pandas(neighbours, SENSE_MAP_SCHEMAS.sense_neighbours),
    )
