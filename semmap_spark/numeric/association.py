"""Association measures of co-occurrence counts."""

import numpy as np
from scipy.sparse import csr_array

from semmap_spark.numeric.arrays import Array

MAX_LOG_DICE = 14


def compute_log_dice(pair_counts: Array, first_counts: Array, second_counts: Array) -> Array:
    """Return 14 + log2(2 f(a, b) / (f(a) + f(b))) for each pair (Rychlý 2008)."""
    scores: Array = MAX_LOG_DICE + np.log2(2 * pair_counts / (first_counts + second_counts))
    return scores


def compute_ppmi(
    counts: csr_array, smoothing: float = 0.75, reference: csr_array | None = None
) -> csr_array:
    """Return max(0, ln(f(w, c) / (f(w) P(c)))) as float32, with the sparsity of `counts`.

    Rows are words and columns contexts. P(c) is proportional to f(c) ** `smoothing`, which lowers
    the scores of rare contexts. f(c) is taken from `reference`, if given.
    """
    row_sums = counts.sum(axis=1)
    column_sums = (counts if reference is None else reference).sum(axis=0) ** smoothing
    cell_row_sums = np.repeat(row_sums, np.diff(counts.indptr))
    expected = cell_row_sums * column_sums[counts.indices] / column_sums.sum()
    scores = counts.astype(np.float32)
    scores.data = np.log(np.maximum(counts.data / expected, 1)).astype(np.float32)
    return scores
