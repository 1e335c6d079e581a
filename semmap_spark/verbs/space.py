"""Count-based vectors of verbs and phrases, and their concatenation with word2vec's."""

import numpy as np
from scipy.linalg import eigh
from scipy.sparse import csr_array, hstack

from semmap_spark.numeric.arrays import Array, normalize_l2, select_top_k
from semmap_spark.numeric.association import compute_ppmi
from semmap_spark.numeric.jit import kernel
from semmap_spark.numeric.sparse import multiply_rows, normalize_rows
from semmap_spark.numeric.vectors import add_vector
from semmap_spark.schemas.keys import Slot
from semmap_spark.schemas.occurrences import ContextCounts
from semmap_spark.schemas.relations import ADVERBS, CASES, QUOTATIONS, Family

type _Columns = tuple[Array, Array, Array]  # indptr, indices and data of a CSC matrix

_MAX_DIMENSIONS = 400
_MAX_ANCHORS = 4000  # the most frequent verbs define the axes; rare ones would add noise
_MIN_ANCHORS_PER_DIMENSION = 3
_MIN_CONTEXT_EXPRESSIONS = 3  # expressions that must share a context
_AXES_PER_PRODUCT = 100  # narrow products stay in the processor's cache
_WORD2VEC_WEIGHT = 0.4
_SLOT_WEIGHTS: dict[Family | Slot, float] = {
    CASES: 1.0,
    Family(ADVERBS.first, QUOTATIONS.last): 0.5,
    Slot.ENDING: 0.5,
    Slot.BEFORE: 0.8,
    Slot.AFTER: 0.5,
    Slot.NEARBY: 1.2,
}


def weight_counts(counts: csr_array) -> csr_array:
    """Return PPMI * ln(1 + count) ** 0.25, with unit rows."""
    weighted = compute_ppmi(counts)
    weighted.data *= np.log1p(counts.data) ** 0.25
    return normalize_rows(weighted)


def compute_context_vectors(contexts: ContextCounts, frequency: Array, is_word: Array) -> Array:
    """Return unit (expressions, dimensions) vectors: a whitened SVD of the weighted counts."""
    parts = []
    for slots, weight in _SLOT_WEIGHTS.items():
        counts = contexts.select(slots).matrix
        expression_counts = np.bincount(counts.indices, minlength=counts.shape[1])
        shared = np.flatnonzero(expression_counts >= _MIN_CONTEXT_EXPRESSIONS)
        parts.append(weight_counts(counts[:, shared]) * weight)
    matrix = hstack(parts, format="csr")
    del parts, contexts
    matrix = normalize_rows(matrix)
    anchor_rows = select_top_k(frequency * is_word, min(_MAX_ANCHORS, is_word.sum()))
    other_rows = np.setdiff1d(np.arange(len(frequency)), anchor_rows)
    anchors, others = matrix[anchor_rows], matrix[other_rows].tocsc()
    del matrix
    dimensions = min(_MAX_DIMENSIONS, max(1, len(anchor_rows) // _MIN_ANCHORS_PER_DIMENSION))
    eigenvalues, axes = eigh(
        multiply_rows(anchors, anchors),
        subset_by_index=(len(anchor_rows) - dimensions, len(anchor_rows) - 1),
    )
    anchors, axes = anchors.tocsc(), (axes / np.maximum(eigenvalues, 1e-6)).astype(np.float32)
    # A row's vector is its products with the anchors, times `axes`: for an anchor, an eigenvector.
    vectors = np.zeros((len(frequency), dimensions), np.float32)
    has_contexts = np.bincount(anchors.indices, minlength=len(anchor_rows)) > 0
    vectors[anchor_rows] = axes * eigenvalues * has_contexts[:, None]  # else only rounding error
    left, right = ((matrix.indptr, matrix.indices, matrix.data) for matrix in (others, anchors))
    for start in range(0, dimensions, _AXES_PER_PRODUCT):
        columns = slice(start, start + _AXES_PER_PRODUCT)
        part = _project_rows(left, right, axes[:, columns].copy(), len(other_rows))
        vectors[other_rows, columns] = part
    return normalize_l2(vectors)


@kernel
def _project_rows(left: _Columns, right: _Columns, axes: Array, row_count: int) -> Array:
    """Return `left @ right.T @ axes`, a column of the two sparse matrices at a time."""
    (left_starts, left_rows, left_values), (right_starts, right_rows, right_values) = left, right
    products, direction = np.zeros((row_count, axes.shape[1]), np.float32), np.empty_like(axes[0])
    for column in np.flatnonzero(np.diff(left_starts)):
        direction[:] = 0
        for entry in range(right_starts[column], right_starts[column + 1]):
            add_vector(direction, axes[right_rows[entry]], right_values[entry])
        for entry in range(left_starts[column], left_starts[column + 1]):
            add_vector(products[left_rows[entry]], direction, left_values[entry])
    return products


def join_spaces(contexts: Array, word2vec: Array) -> Array:
    """Concatenate `contexts` with the centred, half-whitened `word2vec`, as unit vectors."""
    is_trained = np.count_nonzero(word2vec, axis=1) > 0
    centred = normalize_l2(word2vec) - normalize_l2(word2vec).mean(axis=0)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    whitened = normalize_l2(centred @ axes / np.maximum(variances, 1e-6) ** 0.25)
    whitened = whitened * is_trained[:, None]
    return normalize_l2(np.hstack([contexts, _WORD2VEC_WEIGHT * whitened])).astype(np.float32)
