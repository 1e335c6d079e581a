import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array, random_array

from semmap_spark.nouns.search import search_index
from semmap_spark.numeric.sparse import keep_top_entries


@settings(max_examples=20)
@given(st.integers(0, 1000), st.integers(1, 15))
def test_search_index_returns_largest_products_of_other_rows(seed, k):
    matrix = random_array((12, 9), density=0.25, format="csr", rng=seed)
    products = (matrix @ matrix.T).toarray() * (1 - np.eye(12))
    others, values = search_index(matrix, csr_array(matrix.T), np.arange(12), k)
    assert np.allclose(values, -np.sort(-np.pad(products, ((0, 0), (0, k))))[:, :k], atol=1e-6)
    assert np.allclose(np.take_along_axis(products, others, 1)[values > 0], values[values > 0])


def test_keep_top_entries_stores_each_row_in_descending_order():
    top = keep_top_entries(csr_array(np.array([[1, 3, 2], [0, 0, 0], [0, 5, 0]])), 2)
    assert top.toarray().tolist() == [[0, 3, 2], [0, 0, 0], [0, 5, 0]]
    assert top.data.tolist() == [3, 2, 5]
