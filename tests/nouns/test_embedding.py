import numpy as np
from scipy.sparse import csr_array

from semmap_spark.nouns.embedding import (
    GraphEmbedding,
    JaccardEmbedding,
    build_adjacency,
    iterate_distance_rows,
)
from semmap_spark.numeric.sparse import Neighbours, find_neighbours


def fit_embedding(embedding, counts):
    matrix = embedding.build_matrix([csr_array(np.float32(counts))], [1.0])
    return embedding.fit(find_neighbours(matrix, embedding.product_count)), matrix


def test_jaccard_embedding_returns_distance_matrix_rows():
    # The sets {a, b}, {a, b, c} and {c, d}.
    counts = [[5, 1, 0, 0], [1, 2, 3, 0], [0, 0, 1, 9]]
    embedding, matrix = fit_embedding(JaccardEmbedding(), counts)
    expected = [[0, 1 / 3, 1], [1 / 3, 0, 3 / 4], [1, 3 / 4, 0]]
    assert np.allclose(embedding.vectors_, expected)
    assert np.allclose(list(iterate_distance_rows(matrix)), expected)
    assert embedding.nearest_.others.tolist() == [[1, 2], [0, 2], [1, 0]]
    assert np.allclose(embedding.nearest_.values[1], [2 / 3, 1 / 4])


def test_graph_matrix_weights_context_types_by_squared_norm():
    identity = csr_array(np.eye(2, dtype=np.float32))
    matrix = GraphEmbedding().build_matrix([identity, identity], [1.0, 3.0])
    assert np.allclose(matrix.toarray() ** 2, [[0.25, 0, 0.75, 0], [0, 0.25, 0, 0.75]])


def test_graph_embedding_separates_disconnected_components():
    counts = [[3, 0], [5, 0], [0, 2], [0, 6]]
    embedding, matrix = fit_embedding(GraphEmbedding(), counts)
    expected_cosines = np.kron(np.eye(2), np.ones((2, 2)))
    assert np.allclose(embedding.vectors_ @ embedding.vectors_.T, expected_cosines, atol=1e-5)
    assert np.allclose(list(iterate_distance_rows(matrix)), 1 - expected_cosines, atol=1e-5)
    assert embedding.nearest_.others[:, 0].tolist() == [1, 0, 3, 2]


def test_build_adjacency_symmetrizes_thresholded_similarities():
    # With k = 2, a second neighbour has the weight ((0.3 − 0.1) / (0.9 − 0.1))^1.5 = 1 / 8.
    indices = np.array([[1, 2, 3], [0, 2, 3], [3, 1, 0], [2, 1, 0]])
    adjacency = build_adjacency(Neighbours(indices, np.tile([0.9, 0.3, 0.1], (4, 1)))).toarray()
    expected = np.array([[16, 16, 1, 0], [16, 16, 2, 1], [1, 2, 16, 16], [0, 1, 16, 16]])
    assert np.allclose(adjacency, expected / np.linalg.norm(expected, axis=1, keepdims=True))
