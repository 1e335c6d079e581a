import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from semmap_spark.nouns.regions import assign_regions
from semmap_spark.numeric.grid import HexGrid

GRID = HexGrid(6)


def count_components(regions):
    edges = GRID.edges[np.equal(*regions[GRID.edges].T)]
    graph = csr_array((np.ones(len(edges)), tuple(edges.T)), (GRID.size, GRID.size))
    return connected_components(graph, directed=False)[0]


@given(st.lists(st.tuples(st.integers(0, 35), st.integers(0, 3), st.integers(0, 2)), min_size=1))
def test_regions_are_connected_nested_and_occupied(samples):
    cells, labels, sublabels = np.array(samples).T
    groups = assign_regions(GRID, cells, labels, np.zeros(GRID.size))
    subgroups = assign_regions(GRID, cells, 3 * groups[cells] + sublabels, groups)
    for regions in (groups, subgroups):
        assert set(regions) == set(regions[cells]) == set(range(count_components(regions)))
    assert len(set(zip(groups, subgroups, strict=True))) == len(set(subgroups))


def test_smaller_component_of_a_label_joins_the_adjacent_region():
    cells, labels = np.array([0, 1, 14, 15, 12, 17, 35]), np.array([0, 0, 1, 1, 1, 1, 0])
    regions = assign_regions(GRID, cells, labels, np.zeros(GRID.size))
    assert regions[cells].tolist() == [0, 0, 1, 1, 1, 1, 1]
