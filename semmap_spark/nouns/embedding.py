"""Embeddings: from context counts to a feature matrix, and from its row products to vectors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import isqrt
from typing import Protocol, Self

import numpy as np
from scipy.sparse import csr_array, eye_array, hstack
from sklearn.utils.extmath import randomized_svd

from semmap_spark.numeric.arrays import Array, normalize_l2, select_top_k
from semmap_spark.numeric.association import compute_ppmi
from semmap_spark.numeric.sparse import Neighbours, multiply_rows, normalize_rows, split_row_blocks

NEIGHBOUR_COUNT = 30
_PPMI_EXPONENT = 0.7
_HUBNESS_NEIGHBOURS = 10
_MIN_DEGREE, _MAX_DEGREE = 2, 14
_MAX_THRESHOLD_RATIO = 0.98  # of the best similarity, so that tied neighbours keep their edges
_EDGE_EXPONENT = 1.5
_COARSE_WEIGHT, _MIN_VECTOR_NORM = 0.6, 0.01
_SMALL_MAP_DIMENSIONS = 20
_DISTANCE_BLOCK_ROWS = 200


class Embedding(Protocol):
    """Turns the row products of its own feature matrix into the SOM's input.

    Attributes:
        vectors_: float32, shape (nouns, dimensions).
        coarse_vectors_: The same, for finding groups.
        nearest_: Each noun's most similar other nouns, in order, with similarities in [0, 1].
    """

    vectors_: Array
    coarse_vectors_: Array
    nearest_: Neighbours

    @property
    def product_count(self) -> int | None:
        """The number of largest products that `fit` needs for each row. None means all."""

    def count_dimensions(self, noun_count: int) -> int:
        """Return the upper bound of the width of `vectors_`."""

    def estimate_memory_gb(self, noun_count: int) -> float:
        """Return the peak memory of a process that fits `noun_count` nouns."""

    def build_matrix(self, counts: Sequence[csr_array], weights: Sequence[float]) -> csr_array:
        """Concatenate the (nouns, contexts) `counts` of each context type into a feature matrix."""

    def fit(self, products: Neighbours) -> Self:
        """Set the attributes from the products of the feature matrix's rows."""


class JaccardEmbedding:
    """Embed a noun as its row of the Jaccard distance matrix of context sets (Ma et al.)."""

    product_count = None

    def count_dimensions(self, noun_count: int) -> int:
        return noun_count

    def estimate_memory_gb(self, noun_count: int) -> float:
        return 0.8 + 4 * 7 * noun_count**2 / 1e9  # seven float32 matrices

    def build_matrix(self, counts: Sequence[csr_array], weights: Sequence[float]) -> csr_array:
        """Return a binary matrix, whose row products are the sizes of intersections."""
        return hstack(counts, format="csr").sign()

    def fit(self, products: Neighbours) -> Self:
        sizes = products.values.diagonal()
        self.vectors_ = compute_jaccard_distances(products.values, sizes, sizes).astype(np.float32)
        self.coarse_vectors_ = self.vectors_
        similarities = 1 - self.vectors_ - 2 * np.eye(len(sizes), dtype=np.float32)
        indices = select_top_k(similarities, min(NEIGHBOUR_COUNT, len(sizes) - 1))
        self.nearest_ = Neighbours(indices, np.take_along_axis(similarities, indices, 1))
        return self


@dataclass
class GraphEmbedding:
    """Embed nouns by truncated SVD of the squared k-NN adjacency matrix of PPMI cosines.

    `vectors_` joins a fine embedding to a coarse one, of a denser graph in sqrt(nouns) dimensions.
    The latter keeps a small, tight cluster (施設, 設備) beside the larger one that it belongs to.
    """

    dimensions: int = 200
    random_state: int = 0
    product_count = 2 * NEIGHBOUR_COUNT

    def count_dimensions(self, noun_count: int) -> int:
        return self.dimensions + _count_coarse_dimensions(noun_count)

    def estimate_memory_gb(self, noun_count: int) -> float:
        return 1.5 + 4 * 8 * noun_count * self.dimensions / 1e9  # eight float32 matrices

    def build_matrix(self, counts: Sequence[csr_array], weights: Sequence[float]) -> csr_array:
        """Return unit rows, in which each context type has a squared norm as its weight."""
        return join_blocks(list(map(weight_counts, counts)), weights)

    def fit(self, products: Neighbours) -> Self:
        indices, noun_count = products.others, len(products.others)
        is_self = indices == np.arange(noun_count)[:, None]
        cosines = np.where(is_self, 0, products.values)
        # Local scaling keeps a hub, which is similar to every noun, from being every neighbour.
        hubness = np.sqrt(np.sort(cosines, axis=1)[:, -_HUBNESS_NEIGHBOURS:].mean(axis=1)) + 1e-6
        scaled = cosines / hubness[:, None] / hubness[indices]
        order = select_top_k(scaled - is_self, min(NEIGHBOUR_COUNT, noun_count - 1))
        indices, cosines, scaled = (
            np.take_along_axis(array, order, 1) for array in (indices, cosines, scaled)
        )
        graph = Neighbours(indices, scaled)
        fine = self._embed_graph(build_adjacency(graph), min(self.dimensions, noun_count))
        self.coarse_vectors_ = self._embed_graph(
            build_adjacency(graph, NEIGHBOUR_COUNT - 1, exponent=1),
            _count_coarse_dimensions(noun_count),
        )
        self.vectors_ = normalize_l2(np.hstack([fine, _COARSE_WEIGHT * self.coarse_vectors_]))
        self.nearest_ = Neighbours(indices, cosines)
        return self

    def _embed_graph(self, adjacency: csr_array, dimensions: int) -> Array:
        left_vectors, singular_values, _ = randomized_svd(
            adjacency @ adjacency, dimensions, random_state=self.random_state
        )
        vectors = left_vectors * singular_values
        # A component of the graph beyond the last dimension has only rounding errors.
        norms = np.linalg.norm(vectors, axis=1, keepdims=True).clip(_MIN_VECTOR_NORM)
        return np.asarray(vectors / norms, np.float32)


def _count_coarse_dimensions(noun_count: int) -> int:
    """Return about sqrt(nouns), but enough for the most groups that a small map can have."""
    return max(isqrt(noun_count), min(isqrt(2 * noun_count), _SMALL_MAP_DIMENSIONS))


def join_blocks(blocks: Sequence[csr_array], weights: Sequence[float]) -> csr_array:
    """Return the unit rows of `blocks` side by side, each scaled by the root of its weight."""
    scaled = [block * weight**0.5 for block, weight in zip(blocks, weights, strict=True)]
    return normalize_rows(hstack(scaled, format="csr"))


def weight_counts(counts: csr_array, reference: csr_array | None = None) -> csr_array:
    """Return unit rows of PPMI^0.7 × sqrt(ln(1 + count)), which discounts rare pairs."""
    weighted = compute_ppmi(counts, reference=reference)
    weighted.data = weighted.data**_PPMI_EXPONENT * np.sqrt(np.log1p(counts.data))
    return normalize_rows(weighted)


def build_adjacency(
    nearest: Neighbours, max_degree: int = _MAX_DEGREE, exponent: float = _EDGE_EXPONENT
) -> csr_array:
    """Return the unit rows of (W + Wᵀ) / 2 + I for neighbours in descending similarity s.

    Row i of W holds ((s_j − s_k) / (s_0 − s_k))^`exponent` for its first k neighbours j, where
    k = min(sqrt(nouns), `max_degree`).
    """
    indices, similarities = nearest
    noun_count = len(indices)
    k = min(int(np.clip(noun_count**0.5, _MIN_DEGREE, max_degree)), noun_count - 2)
    threshold = np.minimum(similarities[:, k, None], _MAX_THRESHOLD_RATIO * similarities[:, :1])
    weights = (similarities[:, :k] - threshold).clip(0) ** exponent
    weights /= np.maximum(weights[:, :1], 1e-12)
    coordinates = np.arange(noun_count).repeat(k), indices[:, :k].ravel()
    graph = csr_array((weights.ravel(), coordinates), shape=(noun_count, noun_count))
    return normalize_rows((graph + graph.T) / 2 + eye_array(noun_count))


def compute_jaccard_distances(overlaps: Array, row_sizes: Array, column_sizes: Array) -> Array:
    """Return (a + b − 2c) / (a + b − c) for set sizes a and b and overlaps c (equation 8)."""
    size_sums = row_sizes[:, None] + column_sizes
    distances: Array = (size_sums - 2 * overlaps) / (size_sums - overlaps)
    return distances


def iterate_distance_rows(matrix: csr_array) -> Iterator[Array]:
    """Yield the rows of a feature matrix's distances: Jaccard if it holds sets, else cosine."""
    sizes = matrix.sum(axis=1)
    holds_sets = (matrix.data == 1).all() and sizes.all()
    for start, block in split_row_blocks(matrix, _DISTANCE_BLOCK_ROWS):
        products = multiply_rows(block, matrix)
        if holds_sets:
            distances = compute_jaccard_distances(products, block.sum(axis=1), sizes)
        else:
            distances = np.clip(1 - products, 0, 1)
        np.fill_diagonal(distances[:, start:], 0)
        yield from distances
