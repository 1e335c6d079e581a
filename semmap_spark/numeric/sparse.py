"""Row-by-row products of sparse matrices, computed in blocks, with top-k selection."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from semmap_spark.numeric.arrays import Array, select_top_k

BLOCK_ROWS = 1000
_MIN_DENSE_FILL = 0.005  # share of row pairs that a column must touch to be multiplied densely


class Neighbours(NamedTuple):
    """For each row, the indices of other rows and its products with them, both (rows, k).

    A row is among its neighbours. If all products are kept, `others` has shape (1, k).
    """

    others: Array
    values: Array


def normalize_rows(matrix: csr_array) -> csr_array:
    """Scale each row to unit L2 norm, as float32."""
    scaled = csr_array(matrix, dtype=np.float32, copy=True)
    squares = csr_array((np.square(scaled.data), scaled.indices, scaled.indptr), scaled.shape)
    scaled.data /= np.maximum(np.sqrt(squares.sum(axis=1)), 1e-12).repeat(np.diff(scaled.indptr))
    scaled.eliminate_zeros()
    return scaled


def split_row_blocks(matrix: csr_array, row_count: int = BLOCK_ROWS) -> list[tuple[int, csr_array]]:
    """Return (first row index, block) for consecutive blocks of `row_count` rows."""
    starts = range(0, matrix.shape[0], row_count)
    return [(start, matrix[start : start + row_count]) for start in starts]


def select_top_products(products: Array, column_offset: int, k: int | None) -> Neighbours:
    """Return each row's `k` largest products, or all of them in column order if `k` is None."""
    if k is None:
        return Neighbours(np.arange(products.shape[1])[None] + column_offset, products)
    indices = select_top_k(products, k)
    return Neighbours(indices + column_offset, np.take_along_axis(products, indices, 1))


def keep_top_entries(matrix: csr_array, k: int) -> csr_array:
    """Return each row's `k` largest entries, stored in descending order."""
    sizes = np.diff(matrix.indptr)
    rows = np.arange(len(sizes)).repeat(sizes)
    kept = np.lexsort((-matrix.data, rows))[np.arange(len(rows)) - matrix.indptr[rows] < k]
    starts = np.append(0, np.minimum(sizes, k).cumsum()).astype(matrix.indices.dtype)
    return csr_array((matrix.data[kept], matrix.indices[kept], starts), matrix.shape)


def merge_neighbours(parts: Iterable[Neighbours], k: int | None) -> Neighbours:
    """Merge the same rows' neighbours from each column block, given in block order."""
    others, values = map(np.hstack, zip(*parts, strict=True))
    if k is None:
        return Neighbours(others, values)
    indices, values = select_top_products(values, 0, k)
    return Neighbours(np.take_along_axis(others, indices, 1), values)


def stack_neighbours(blocks: Iterable[Neighbours]) -> Neighbours:
    """Concatenate row blocks."""
    others, values = zip(*blocks, strict=True)
    is_broadcast = all(len(block) == 1 for block in others)
    return Neighbours(others[0] if is_broadcast else np.vstack(others), np.vstack(values))


def multiply_rows(left: csr_array, right: csr_array) -> Array:
    """Return `left @ right.T` as a dense array, using BLAS for the densest columns."""
    left_fill, right_fill = (
        np.bincount(matrix.indices, minlength=matrix.shape[1]) / matrix.shape[0]
        for matrix in (left, right)
    )
    fill = left_fill * right_fill
    dense = np.flatnonzero(fill > _MIN_DENSE_FILL)
    sparse = np.flatnonzero((fill > 0) & (fill <= _MIN_DENSE_FILL))
    products: Array = (left[:, sparse] @ right[:, sparse].T).toarray()
    for columns in np.array_split(dense, len(dense) // BLOCK_ROWS + 1):
        block = left[:, columns].toarray()  # NumPy halves the work for a matrix and its transpose
        products += block @ (block if right is left else right[:, columns].toarray()).T
    return products


def find_neighbours(matrix: csr_array, k: int | None) -> Neighbours:
    """Return each row's `k` largest products with the rows of `matrix`, in this process."""
    blocks = split_row_blocks(matrix)
    return stack_neighbours(
        merge_neighbours(
            (select_top_products(multiply_rows(left, right), start, k) for start, right in blocks),
            k,
        )
        for _, left in blocks
    )
