"""Clustering the samples on a map, from scratch or from earlier labels."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.extmath import randomized_svd

from semmap_spark.numeric.arrays import Array, normalize_l2

UNLABELLED = -1
_SMALL_MAP_SIZE = 200
# Numbers of groups, times sqrt(samples). A short list can have few families, or many.
_LARGE_MAP_FACTOR, _SMALL_MAP_FACTORS = 1.1, [tenths / 10 for tenths in range(4, 14)]
_RESOLUTION = 1.5  # of the modularity; 1 would give a short list only two or three groups
_SUBGROUP_SIZE = 10
_POINT_WEIGHT = 0.45  # of a distance of one cluster's width on the map
_RESTART_BUDGET, _MAX_RESTARTS = 10_000, 10  # the budget is samples times restarts


@dataclass
class MapClustering:
    """k-means on vectors joined to their `points` on the map, so that clusters are compact.

    `points` has shape (samples, 2), in the unit square. `seeds` are earlier labels or
    `UNLABELLED`: their means are the first centroids. Returned labels are consecutive from 0.

    Parameters:
        group_count: None gives about sqrt(samples); on a small map, the modularity chooses it.
    """

    group_count: int | None = None
    random_state: int = 0

    def find_groups(self, vectors: Array, points: Array, seeds: Array, graph: csr_array) -> Array:
        """Cluster into k groups by the first k principal components, scaled to unit length.

        `graph` has the similarities of near samples, shape (samples, samples).
        """
        if seed_count := len(set(seeds) - {UNLABELLED}):
            counts = [seed_count]
        elif self.group_count:
            counts = [self.group_count]
        else:
            factors = _SMALL_MAP_FACTORS if len(vectors) < _SMALL_MAP_SIZE else [_LARGE_MAP_FACTOR]
            counts = sorted({max(2, round(factor * len(vectors) ** 0.5)) for factor in factors})
        left, singular_values, _ = randomized_svd(
            vectors - vectors.mean(axis=0), counts[-1], random_state=self.random_state
        )
        candidates = (
            self._run_kmeans(
                _join_points(normalize_l2((left * singular_values)[:, :count]), points, count),
                count,
                seeds,
            )
            for count in counts
        )
        return max(candidates, key=lambda labels: compute_modularity(graph, labels))

    def split_groups(self, vectors: Array, points: Array, groups: Array, seeds: Array) -> Array:
        """Cluster each of the `groups` into subgroups of about ten samples."""
        samples = _join_points(vectors, points, len(vectors) / _SUBGROUP_SIZE)
        subgroups = np.full(len(groups), UNLABELLED)
        for group in np.unique(groups):
            members = np.flatnonzero(groups == group)
            # A subgroup seeds only the group that has most of its samples.
            labels, sizes = np.unique(seeds[members], return_counts=True)
            total_sizes = np.bincount(seeds - UNLABELLED)[labels - UNLABELLED]
            is_seed = np.isin(seeds[members], labels[2 * sizes > total_sizes])
            subgroups[members] = (
                subgroups.max()
                + 1
                + self._run_kmeans(
                    samples[members],
                    max(1, round(len(members) / _SUBGROUP_SIZE)),
                    np.where(is_seed, seeds[members], UNLABELLED),
                )
            )
        return subgroups

    def _run_kmeans(self, samples: Array, cluster_count: int, seeds: Array) -> Array:
        restarts = int(np.clip(_RESTART_BUDGET // len(samples), 1, _MAX_RESTARTS))
        model = KMeans(
            min(cluster_count, len(samples)), n_init=restarts, random_state=self.random_state
        )
        if labels := sorted(set(seeds) - {UNLABELLED}):
            centroids = np.array([samples[seeds == label].mean(axis=0) for label in labels])
            model.set_params(n_clusters=len(labels), init=centroids, n_init=1)
        # Identical samples can leave a cluster empty.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            return np.unique(model.fit_predict(samples), return_inverse=True)[1]


def _join_points(vectors: Array, points: Array, cluster_count: float) -> Array:
    return np.hstack([vectors, _POINT_WEIGHT * cluster_count**0.5 * points], dtype=np.float32)


def compute_modularity(graph: csr_array, labels: Array) -> float:
    """Return the share of edge weight inside clusters, less 1.5 times its expectation."""
    edges = graph.tocoo()
    weights = edges.data / max(edges.data.sum(), 1e-12)
    sources, targets = labels[edges.row], labels[edges.col]
    outgoing, incoming = (np.bincount(end, weights, len(labels)) for end in (sources, targets))
    return float(weights[sources == targets].sum() - _RESOLUTION * outgoing @ incoming)
