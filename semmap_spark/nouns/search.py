"""Top-k search of sparse rows through an inverted index, without a dense matrix of products."""

import numpy as np
from scipy.sparse import csr_array

from semmap_spark.numeric.arrays import Array
from semmap_spark.numeric.jit import kernel
from semmap_spark.numeric.sparse import Neighbours


def search_index(queries: csr_array, index: csr_array, excluded: Array, k: int) -> Neighbours:
    """Return the `k` largest positive entries of each row of `queries @ index`, padded with 0.

    `index` has shape (contexts, candidates). `excluded` has a candidate or -1 for each query.
    """
    shape = queries.shape[0], k
    nearest = Neighbours(np.zeros(shape, np.int64), np.zeros(shape, np.float32))
    query_arrays, index_arrays = (
        (m.indptr.astype(np.int64), m.indices.astype(np.int32), m.data.astype(np.float32))
        for m in (queries, index)
    )
    scores = np.zeros(index.shape[1], np.float32)
    _search_rows(*query_arrays, *index_arrays, excluded.astype(np.int64), scores, *nearest)
    return nearest


@kernel
def _search_rows(
    query_starts: Array,
    contexts: Array,
    query_weights: Array,
    posting_starts: Array,
    candidates: Array,
    posting_weights: Array,
    excluded: Array,
    scores: Array,
    top_candidates: Array,
    top_scores: Array,
) -> None:
    last_rank = top_scores.shape[1] - 1
    for query in range(len(excluded)):
        scores[:] = 0
        for entry in range(query_starts[query], query_starts[query + 1]):
            context, weight = contexts[entry], query_weights[entry]
            for posting in range(posting_starts[context], posting_starts[context + 1]):
                scores[candidates[posting]] += weight * posting_weights[posting]
        for candidate, score in enumerate(scores):
            if score > top_scores[query, last_rank] and candidate != excluded[query]:
                rank = last_rank  # an insertion sort
                while rank and top_scores[query, rank - 1] < score:
                    top_scores[query, rank] = top_scores[query, rank - 1]
                    top_candidates[query, rank] = top_candidates[query, rank - 1]
                    rank -= 1
                top_scores[query, rank], top_candidates[query, rank] = score, candidate
