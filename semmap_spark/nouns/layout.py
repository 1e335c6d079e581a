"""Laying vectors out on a SOM, whose cells form one region for each group and subgroup."""

from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np
from scipy.linalg import orthogonal_procrustes
from scipy.sparse import csr_array
from scipy.spatial import KDTree
from scipy.stats import rankdata
from sklearn.manifold import TSNE
from threadpoolctl import threadpool_limits

from semmap_spark.nouns.clustering import UNLABELLED, MapClustering
from semmap_spark.nouns.embedding import Embedding
from semmap_spark.nouns.regions import assign_regions
from semmap_spark.nouns.som import SelfOrganizingMap, find_best_matching_units
from semmap_spark.numeric.arrays import Array
from semmap_spark.numeric.sparse import Neighbours
from semmap_spark.schemas.progress import ProgressCallback, ignore_progress

_PERPLEXITY, _TSNE_ITERATIONS, _TSNE_ANGLE = 10, 400, 0.8
_GRAPH_DEGREE = 8
_MIN_TSNE_SAMPLES = 100  # fewer are ordered as well by the SOM's own initialization


class InitialLayout(NamedTuple):
    """The samples on an earlier map. A new sample has NaN and `UNLABELLED`."""

    points: Array  # in the unit square, shape (samples, 2)
    groups: Array
    subgroups: Array
    is_outdated: bool = True  # if so, `points` give only the orientation


@dataclass
class MapLayout:
    """Trains a SOM, and divides its cells into two levels of connected regions.

    Parameters:
        initializes_som: Whether the SOM starts from an earlier map or else from t-SNE, rather
            than from its own initialization.

    Attributes:
        cell_groups_, cell_subgroups_: Each cell's region, from 0, shape (cells,).
    """

    som: SelfOrganizingMap = field(default_factory=SelfOrganizingMap)
    clustering: MapClustering = field(default_factory=MapClustering)
    initializes_som: bool = True

    def fit(
        self,
        embedding: Embedding,
        training_mask: Array,
        initial: InitialLayout | None = None,
        on_progress: ProgressCallback = ignore_progress,
    ) -> Self:
        """Samples outside the boolean `training_mask` get a cell, but shape no map or region."""
        vectors = embedding.vectors_
        if initial is None or not self.initializes_som:
            unlabelled = np.full(len(vectors), UNLABELLED)
            initial = InitialLayout(np.full((len(vectors), 2), np.nan), unlabelled, unlabelled)
        points, group_seeds, subgroup_seeds = (array[training_mask] for array in initial[:3])
        samples, grid = vectors[training_mask], self.som.build_grid(len(vectors))
        # With one OpenMP thread, t-SNE and k-means give the same result on any number of cores.
        with threadpool_limits(1, "openmp"):
            cells = None
            if (
                self.initializes_som
                and (start := self._choose_points(samples, points, initial.is_outdated)).size
            ):
                cells = KDTree(grid.unit_centres).query(start)[1]
            self.som.fit(
                vectors, training_mask=training_mask, initial_cells=cells, on_progress=on_progress
            )
            cells = self.som.labels_[training_mask]
            points = grid.unit_centres[cells]
            labels = self.clustering.find_groups(
                embedding.coarse_vectors_[training_mask],
                points,
                group_seeds,
                _build_graph(embedding.nearest_)[training_mask][:, training_mask],
            )
            groups = assign_regions(grid, cells, labels, np.zeros(grid.size))
            labels = self.clustering.split_groups(samples, points, groups[cells], subgroup_seeds)
        self.cell_groups_ = groups
        self.cell_subgroups_ = assign_regions(grid, cells, labels, groups)
        return self

    def _choose_points(self, samples: Array, points: Array, is_outdated: bool) -> Array:
        """Return a point for every sample, or none. A new one starts at the nearest old sample."""
        is_old, is_small = ~np.isnan(points[:, 0]), len(samples) < _MIN_TSNE_SAMPLES
        if is_old.any() and (is_small or not is_outdated):
            nearest = find_best_matching_units(samples, samples[is_old])
            return np.where(is_old[:, None], points, points[is_old][nearest])
        if is_small:
            return points[:0]
        embedded = TSNE(
            perplexity=_PERPLEXITY,
            max_iter=_TSNE_ITERATIONS,
            angle=_TSNE_ANGLE,
            random_state=self.som.random_state,
        ).fit_transform(samples)
        if is_old.any():
            embedded = embedded @ orthogonal_procrustes(embedded[is_old], points[is_old] - 0.5)[0]
        spread: Array = (rankdata(embedded, axis=0) - 0.5) / len(samples)
        return spread


def _build_graph(nearest: Neighbours) -> csr_array:
    others, similarities = (array[:, :_GRAPH_DEGREE] for array in nearest)
    rows = np.arange(len(others)).repeat(others.shape[1])
    return csr_array((similarities.ravel(), (rows, others.ravel())), (len(others), len(others)))
