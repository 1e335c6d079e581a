"""Placing rows of context counts on a finished map, which they do not change."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from semmap_spark.nouns.embedding import NEIGHBOUR_COUNT, join_blocks, weight_counts
from semmap_spark.nouns.features import Contexts, Features, count_contexts
from semmap_spark.nouns.search import search_index
from semmap_spark.numeric.arrays import Array
from semmap_spark.numeric.grid import HexGrid, compute_centres
from semmap_spark.numeric.sparse import Neighbours
from semmap_spark.schemas.nouns import NounTables

_VOTER_COUNT, _VOTE_EXPONENT = 10, 3
_KERNEL_RADIUS_FACTOR = 1.5  # times the mean distance between adjacent nouns on the map


class Placement(NamedTuple):
    """Arrays of shape (rows,). A row that shares no context with a mapped noun has group 0."""

    rows: Array  # of the grid
    columns: Array
    groups: Array
    subgroups: Array
    nearest: Neighbours  # indices of the mapped nouns, and cosines; padded with cosine 0


class MapProjector:
    """Places a row where its most similar mapped nouns, by cosine of PPMI, lie most densely.

    Their mean position could lie between two senses, among unrelated nouns.
    """

    def __init__(self, features: Features, tables: NounTables[pa.Table]) -> None:
        self._blocks, self._cells = features.blocks, tables.cells
        self._grid = HexGrid(round(len(tables.cells) ** 0.5))
        self._points = compute_centres(*(tables.nouns[n].to_numpy() for n in ("row", "column")))
        self._index = csr_array(self._build_matrix([block.counts for block in self._blocks]).T)

    def predict(self, contexts: Contexts, excluded: Array | None = None) -> Placement:
        """`excluded` has, for each row, the index of a mapped noun to ignore, or -1."""
        counts = [count_contexts(contexts, b.context_type, b.keys).counts for b in self._blocks]
        excluded = np.full(contexts.row_count, -1) if excluded is None else excluded
        nearest = search_index(self._build_matrix(counts), self._index, excluded, NEIGHBOUR_COUNT)
        cells = self._cells.take(KDTree(self._grid.centres).query(self._find_modes(nearest))[1])
        rows, columns, groups, subgroups = (
            cells[name].to_numpy() for name in ("row", "column", "group", "subgroup")
        )
        is_placed = nearest.values[:, 0] > 0
        return Placement(rows, columns, groups * is_placed, subgroups * is_placed, nearest)

    def _build_matrix(self, counts: Sequence[csr_array]) -> csr_array:
        pairs = zip(counts, self._blocks, strict=True)
        weighted = [weight_counts(rows, reference=block.counts) for rows, block in pairs]
        return join_blocks(weighted, [block.context_type.weight for block in self._blocks])

    def _find_modes(self, nearest: Neighbours) -> Array:
        """Return the (rows, 2) points one mean-shift step from each row's densest neighbour."""
        points = self._points[nearest.others[:, :_VOTER_COUNT]]
        votes = nearest.values[:, :_VOTER_COUNT].astype(float) ** _VOTE_EXPONENT + 1e-30
        radius = _KERNEL_RADIUS_FACTOR * self._grid.side / len(self._points) ** 0.5
        squared_distances = ((points[:, :, None] - points[:, None]) ** 2).sum(axis=3)
        kernels = np.exp(-squared_distances / (2 * radius**2)) * votes[:, None]
        weights = kernels[np.arange(len(points)), kernels.sum(axis=2).argmax(axis=1), :, None]
        modes: Array = (weights * points).sum(axis=1) / weights.sum(axis=1)
        return modes
