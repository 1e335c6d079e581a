import numpy as np
import pytest
from helpers import create_table
from scipy.sparse import csr_array

from semmap_spark.corpus.overlaps import join_rows, read_neighbours
from semmap_spark.schemas.corpus import PRODUCT_BLOCKS


@pytest.mark.parametrize(("block_rows", "k"), [(1000, None), (7, None), (11, 5)])
def test_overlaps_equal_those_of_python_sets(spark, tmp_path, block_rows, k):
    incidence = np.random.default_rng(0).random((45, 300)) < np.geomspace(1, 0.01, 300)
    sets = [set(np.flatnonzero(row)) for row in incidence]
    expected = np.array([[len(one & other) for other in sets] for one in sets])
    table = create_table(tmp_path / "products", PRODUCT_BLOCKS)
    join_rows(spark, csr_array(incidence.astype(np.float32)), k, table, block_rows)
    others, values = read_neighbours(table, k)
    assert (np.take_along_axis(expected, others, 1) == values).all()
    assert (np.sort(values) == np.sort(expected)[:, -(k or 45) :]).all()
