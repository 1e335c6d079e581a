import numpy as np
import pytest
from scipy.sparse import csr_array

from semmap_spark.numeric.arrays import normalize_l2
from semmap_spark.schemas.keys import encode_context
from semmap_spark.schemas.occurrences import ContextCounts
from semmap_spark.schemas.relations import Relation
from semmap_spark.verbs.space import compute_context_vectors, weight_counts


@pytest.mark.parametrize("word_count", [330, 400])
def test_context_vectors_are_the_whitened_svd_of_the_anchors(word_count):
    counts = csr_array(np.random.default_rng(0).poisson(0.2, (400, 500)).astype(np.float32))
    contexts = ContextCounts(counts, encode_context(np.arange(500), Relation.WO.value))
    is_word = np.arange(400) < word_count
    vectors = compute_context_vectors(contexts, np.ones(400), is_word)
    rows, dimensions = weight_counts(counts).toarray(), word_count // 3
    _, values, axes = np.linalg.svd(rows[is_word].astype(float), full_matrices=False)
    expected = normalize_l2(rows @ axes[:dimensions].T / values[:dimensions])
    assert np.allclose(vectors @ vectors.T, expected @ expected.T, atol=2e-3)


@pytest.mark.parametrize("empty_row", [0, 17, 59])
def test_anchor_without_contexts_gets_a_zero_vector(empty_row):
    counts = np.random.default_rng(0).poisson(0.5, (60, 80)).astype(np.float32)
    counts[empty_row] = 0
    contexts = ContextCounts(csr_array(counts), encode_context(np.arange(80), Relation.WO.value))
    vectors = compute_context_vectors(contexts, np.arange(60) + 1, np.ones(60, bool))
    assert np.flatnonzero(~vectors.any(axis=1)).tolist() == [empty_row]
