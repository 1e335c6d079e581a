"""Measures of a fitted SOM."""

import numpy as np
from scipy.spatial import KDTree

from semmap_spark.nouns.som import SelfOrganizingMap, find_best_matching_units
from semmap_spark.numeric.arrays import Array
from semmap_spark.numeric.sparse import Neighbours

_PRESERVED_NEIGHBOURS = 10
_MAX_ADJACENT_DISTANCE = 1.01
_EDGE_BATCH_SIZE = 10_000


def measure_quality(
    som: SelfOrganizingMap, samples: Array, nearest: Neighbours
) -> dict[str, float]:
    """Return three means over the `samples` that `som` was fitted to, by name.

    quantisation_error: the distance to the best matching unit's reference vector.
    topographic_error: whether the two best matching units are not adjacent.
    neighbour_preservation: whether each of the k `nearest` is among the k nearest on the grid.
    """
    centres, cells, vectors = som.grid_.centres, som.labels_, som.reference_vectors_
    points = centres[cells]
    second_points = centres[find_best_matching_units(samples, vectors, excluded=cells)]
    k = max(1, min(_PRESERVED_NEIGHBOURS, len(cells) // 4))
    kth_distances = KDTree(points).query(points, k + 1)[0][:, -1:]
    distances = np.linalg.norm(points[nearest.others[:, :k]] - points[:, None], axis=2)
    second_distances = np.linalg.norm(points - second_points, axis=1)
    measures = {
        "quantisation_error": np.linalg.norm(samples - vectors[cells], axis=1),
        "topographic_error": second_distances > _MAX_ADJACENT_DISTANCE,
        "neighbour_preservation": distances <= kth_distances + 1e-6,
    }
    return {name: round(float(values.mean()), 4) for name, values in measures.items()}


def compute_u_matrix(som: SelfOrganizingMap) -> Array:
    """Return each reference vector's mean distance to those of adjacent cells, shape (cells,)."""
    edges, vectors, cell_count = som.grid_.edges, som.reference_vectors_, som.grid_.size
    batches = np.array_split(edges, len(edges) // _EDGE_BATCH_SIZE + 1)
    distances = np.concatenate(
        [np.linalg.norm(vectors[batch[:, 0]] - vectors[batch[:, 1]], axis=1) for batch in batches]
    )
    degrees = np.bincount(edges.ravel(), minlength=cell_count).clip(1)
    means: Array = np.bincount(edges.ravel(), distances.repeat(2), cell_count) / degrees
    return means
