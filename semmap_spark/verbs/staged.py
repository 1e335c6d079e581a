"""The paper's method: the 2,000 nearest expressions, reduced by clustering into 64, 10 and 5."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from pandas import DataFrame
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.cluster import KMeans

from semmap_spark.numeric.arrays import Array, normalize_l2, select_top_k
from semmap_spark.schemas.occurrences import OccurrenceSource
from semmap_spark.schemas.progress import ProgressCallback, ignore_progress
from semmap_spark.senses.substitutes import SubstituteVectors
from semmap_spark.verbs.entries import ListedExpression
from semmap_spark.verbs.tables import Entry, build_tables

NEIGHBOUR_COUNT, REDUCTION_CLUSTER_COUNTS, KEPT_PER_CLUSTER, SENSE_COUNT = 2000, (64, 10), 10, 5


@dataclass(frozen=True, kw_only=True)
class _StagedParameters:
    clustering: Literal["ward", "kmeans"] = "ward"
    restarts: int = 5  # of k-means++
    random_state: int = 0


class StagedThesaurusBuilder(_StagedParameters):
    """Senses are clusters of synonyms, so they have no share, no arguments and no model."""

    model_ = None

    def fit(
        self,
        expressions: DataFrame,
        vectors: Array,
        occurrences: OccurrenceSource,
        vocabulary: DataFrame,
        substitutes: SubstituteVectors | None,
        on_progress: ProgressCallback = ignore_progress,
    ) -> Self:
        """Set `tables_` to the entries of the targets among `expressions`."""
        vectors = normalize_l2(vectors)
        entries = self._build_entries(expressions, vectors)
        self.tables_ = build_tables(entries, expressions, vectors, on_progress)
        return self

    def select_synonyms(self, vectors: Array, cosines: Array) -> tuple[Array, Array]:
        """Return up to 100 rows with finite `cosines`, nearest first, and their cluster labels."""
        rows = select_top_k(cosines, min(NEIGHBOUR_COUNT, np.isfinite(cosines).sum()))
        for cluster_count in REDUCTION_CLUSTER_COUNTS:
            labels = self._cluster_vectors(vectors[rows], cluster_count)
            members = (np.flatnonzero(labels == label) for label in range(cluster_count))
            rows = rows[np.sort(np.concatenate([kept[:KEPT_PER_CLUSTER] for kept in members]))]
        return rows, self._cluster_vectors(vectors[rows], SENSE_COUNT)

    def _cluster_vectors(self, vectors: Array, cluster_count: int) -> Array:
        if self.clustering == "ward" or len(vectors) <= cluster_count:
            return cluster_ward(vectors, cluster_count)
        model = KMeans(cluster_count, n_init=self.restarts, random_state=self.random_state)
        labels: Array = model.fit_predict(vectors)
        return labels

    def _build_entries(self, expressions: DataFrame, vectors: Array) -> Iterator[Entry]:
        heads = expressions["verb"].to_numpy()
        is_trained = np.count_nonzero(vectors, axis=1) > 0
        for target in np.flatnonzero(expressions["target"]).tolist():
            is_candidate = is_trained & is_trained[target] & (heads != heads[target])
            cosines = np.where(is_candidate, vectors @ vectors[target], -np.inf)
            rows, clusters = self.select_synonyms(vectors, cosines)
            _, first_ranks, labels = np.unique(clusters, return_index=True, return_inverse=True)
            senses = np.argsort(np.argsort(first_ranks))[labels]
            columns = rows.tolist(), cosines[rows].tolist(), senses.tolist()
            yield Entry(target, list(map(ListedExpression, *columns, strict=True)), [])


def cluster_ward(vectors: Array, cluster_count: int) -> Array:
    """Return Ward's labels from 0. Distances come from one matrix product, for speed."""
    if len(vectors) <= cluster_count:
        return np.arange(len(vectors))
    products = vectors @ vectors.T
    squared_norms = products.diagonal()
    squares = squareform(squared_norms[:, None] + squared_norms - 2 * products, checks=False)
    tree = linkage(np.sqrt(squares.clip(0)), "ward")
    labels: Array = fcluster(tree, cluster_count, "maxclust") - 1
    return labels
