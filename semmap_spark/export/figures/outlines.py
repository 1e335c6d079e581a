"""Outlines and colours of regions of a hexagonal grid."""

from itertools import count

import numpy as np
from matplotlib.path import Path

from semmap_spark.numeric.arrays import Array
from semmap_spark.numeric.grid import ROW_HEIGHT, HexGrid

# Vertices are on an integer lattice, whose units are half a column and a third of a row.
_LATTICE_UNIT = np.array([1 / 2, ROW_HEIGHT / 3])
_HEXAGON = np.array([(0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1)])


def trace_outline(centres: Array, is_smooth: bool = False) -> list[Path]:
    """Return the closed loops around the cells at the (cells, 2) `centres`, and around holes.

    With `is_smooth`, a loop joins the midpoints of the hexagons' sides instead of their corners.
    """
    vertices = np.rint(centres / _LATTICE_UNIT).astype(int)[:, None] + _HEXAGON
    starts, ends = (
        map(tuple, array.reshape(-1, 2).tolist()) for array in (vertices, np.roll(vertices, -1, 1))
    )
    sides = dict.fromkeys(zip(starts, ends, strict=True))
    successors = {start: end for start, end in sides if (end, start) not in sides}
    loops = []
    while successors:
        loop = [next(iter(successors))]
        while loop[-1] in successors:
            loop.append(successors.pop(loop[-1]))
        corners = np.array([*loop, loop[1]]) * _LATTICE_UNIT
        points = (corners[:-1] + corners[1:]) / 2 if is_smooth else corners[:-1]
        loops.append(Path(points, closed=True))
    return loops


def colour_regions(grid: HexGrid, cell_regions: Array) -> dict[int, int]:
    """Return a small index for each region, which differs between adjacent regions."""
    pairs = cell_regions[grid.edges]
    colours: dict[int, int] = {}
    for region in np.unique(cell_regions).tolist():
        taken = set(map(colours.get, np.unique(pairs[(pairs == region).any(axis=1)]).tolist()))
        colours[region] = next(index for index in count() if index not in taken)
    return colours
