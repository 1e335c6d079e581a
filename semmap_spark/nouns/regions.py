"""Partitioning the cells of a grid into one connected region for each label of its samples."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from semmap_spark.numeric.arrays import Array
from semmap_spark.numeric.grid import HexGrid


def assign_regions(grid: HexGrid, cells: Array, labels: Array, parents: Array) -> Array:
    """Return each cell's region, numbered from 0 in row-major order, shape (grid.size,).

    A cell takes the majority label of the nearest of the samples' `cells`. Each label then keeps
    only its connected component with the most samples, and adjacent regions absorb the others.
    No region crosses a border of `parents`, the cells' connected regions of the level above.
    """
    graph = _connect_cells(grid, parents)
    votes = csr_array((np.ones(len(cells)), (cells, labels)), (grid.size, labels.max() + 1))
    regions = _spread_labels(graph, votes.argmax(axis=1), np.unique(cells))
    components = connected_components(_connect_cells(grid, regions), directed=False)[1]
    sizes = csr_array((np.ones(len(cells)), (regions[cells], components[cells])))
    is_in_largest = components == sizes.argmax(axis=1)[regions]
    regions = _spread_labels(graph, regions, np.flatnonzero(is_in_largest))
    _, first_cells, indices = np.unique(regions, return_index=True, return_inverse=True)
    numbers: Array = first_cells.argsort().argsort()[indices]
    return numbers


def _connect_cells(grid: HexGrid, cell_labels: Array) -> csr_array:
    """Return the adjacency matrix of the cells, without edges between different labels."""
    edges = grid.edges[np.equal(*cell_labels[grid.edges].T)].astype(np.int32)
    return csr_array((np.ones(len(edges)), tuple(edges.T)), (grid.size, grid.size))


def _spread_labels(graph: csr_array, cell_labels: Array, sources: Array) -> Array:
    """Return, for each cell, the label of the nearest of the cells `sources`."""
    *_, nearest = dijkstra(
        graph, directed=False, indices=sources, min_only=True, return_predecessors=True
    )
    spread: Array = cell_labels[np.where(nearest < 0, np.arange(len(nearest)), nearest)]
    return spread
