"""Spherical k-means in which a point's weight is its length."""

import numpy as np

from semmap_spark.numeric.arrays import Array
from semmap_spark.numeric.jit import kernel

_MAX_STEPS = 15


def cluster_spherical(
    points: Array, cluster_count: int, restarts: int, random: np.random.Generator
) -> Array:
    """Return the labels, from 0 without gaps, that maximize the sum of the clusters' lengths."""
    lengths = np.linalg.norm(points, axis=1).astype(np.float64)
    seeds = random.choice(len(points), (restarts, cluster_count), p=lengths / lengths.sum())
    solutions = (_run_lloyd(points, points[rows], _MAX_STEPS) for rows in seeds)
    return _renumber_labels(max(solutions, key=lambda solution: solution[1])[0])


def refine_clusters(points: Array, labels: Array, step_count: int) -> Array:
    """Continue k-means from `labels`, and return labels from 0 without gaps."""
    labels = _renumber_labels(labels)
    centroids = average_clusters(points, labels, labels.max() + 1)
    return _renumber_labels(_run_lloyd(points, centroids, step_count)[0])


def _renumber_labels(labels: Array) -> Array:
    numbers: Array = np.cumsum(np.bincount(labels) > 0)[labels] - 1
    return numbers


@kernel
def average_clusters(points: Array, labels: Array, cluster_count: int) -> Array:
    """Return the (clusters, dimensions) means. An empty cluster's is zero."""
    means = np.zeros((cluster_count, points.shape[1]), np.float32)
    counts = np.bincount(labels, minlength=cluster_count)
    for row, label in enumerate(labels):
        weight = np.float32(1 / counts[label])
        for column in range(points.shape[1]):
            means[label, column] += weight * points[row, column]
    return means


@kernel
def _run_lloyd(points: Array, centroids: Array, step_count: int) -> tuple[Array, float]:
    """Return the labels, and the sum of each point's projection on its centroid."""
    labels, objective = np.full(len(points), -1), 0.0
    for _ in range(step_count):
        for centroid in centroids:
            centroid /= np.sqrt(np.sum(centroid**2)) + np.float32(1e-12)
        products, change_count, objective = points @ centroids.T, 0, 0.0
        for row in range(len(points)):
            label = products[row].argmax()
            change_count += label != labels[row]
            labels[row] = label
            objective += products[row, label]
        if change_count == 0:
            break
        centroids = average_clusters(points, labels, len(centroids))
    return labels, objective
