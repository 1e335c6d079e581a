"""Sense induction: two occurrences share a sense if the same words could replace the target."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from semmap_spark.numeric.arrays import Array, normalize_l2
from semmap_spark.senses.kmeans import average_clusters, cluster_spherical, refine_clusters

_PROJECTION_POWER = 0.25  # of the substitutes' scatter matrix; 0.5 would give centred logits
_REFINEMENT_STEPS = 10  # of k-means after each merge
_SHARED_SUBSTITUTE_COUNT, _PROFILE_SUBSTITUTE_COUNT = 5, 30


class Substitutes(NamedTuple):
    """The candidates that might replace one target word, best first."""

    vectors: Array  # (candidates, dimensions) output vectors of the substitute model
    priors: Array  # (candidates,) context-independent logits
    target: Array  # (dimensions,) the target's own output vector


class MergeFeatures[Value](NamedTuple):
    """Terms of the similarity of clusters a and b. c(a, e) is cos(a's mean h, e's vector)."""

    overlap: Value  # Bhattacharyya coefficient of their distributions over substitutes
    shared_fit: Value  # mean of the five largest min(c(a, e), c(b, e))
    profile_gap: Value  # mean |c(a, e) - c(b, e)| over the first 30 candidates
    cosine: Value  # of their centroids
    noise: Value  # sqrt(1 / |a| + 1 / |b|), since small clusters differ by chance
    target_fit: Value  # min(c(a, target), c(b, target)), which is low for a fixed phrase


VERB_MERGE_WEIGHTS = MergeFeatures(
    overlap=1.0, shared_fit=1.5, profile_gap=-2.0, cosine=0.3, noise=1.0, target_fit=0.0
)


@dataclass(frozen=True, kw_only=True)
class _InductionParameters:
    max_senses: int = 6
    merge_weights: MergeFeatures[float] = VERB_MERGE_WEIGHTS
    merge_threshold: float = 1.22
    min_share: float = 0.03
    min_count: int = 5
    restarts: int = 3
    random_state: int = 0


class SenseInducer(_InductionParameters):
    """Clusters one word's occurrences by spherical k-means, then merges similar clusters.

    Senses count from 0, most frequent first. An occurrence's sense is argmax(`weights_` @ h).

    Attributes:
        labels_: Each occurrence's sense.
        means_: Each sense's mean h, with shape (senses, dimensions).
        shares_: Each sense's share of the occurrences.
        typicality_: Each occurrence's cosine to its sense's mean.
    """

    def fit(self, vectors: Array, substitutes: Substitutes) -> Self:
        """Cluster `vectors`, the (occurrences, dimensions) h from a `ContextEncoder`."""
        self._directions = normalize_l2(substitutes.vectors)
        projection = _compute_projection(self._directions)
        points = vectors @ projection
        has_context = points.any(axis=1)
        labels = self._cluster_points(points[has_context], vectors[has_context], substitutes)
        order = np.argsort(-np.bincount(labels, minlength=1), kind="stable")
        centroids = normalize_l2(average_clusters(points[has_context], labels, len(order)))
        weights = centroids[order] @ projection.T
        # Assignment by `weights` is final, so that tagging a corpus sentence repeats it.
        counts = np.bincount(predict_senses(weights, vectors), minlength=1)
        self.weights_ = weights[np.argsort(-counts, kind="stable")[: max(1, np.sum(counts > 0))]]
        self.labels_ = predict_senses(self.weights_, vectors)
        self.means_ = average_clusters(vectors, self.labels_, len(self.weights_))
        self.shares_ = np.bincount(self.labels_) / len(vectors) if len(vectors) else np.ones(1)
        self.typicality_ = np.vecdot(normalize_l2(vectors), normalize_l2(self.means_)[self.labels_])
        return self

    def _cluster_points(self, points: Array, vectors: Array, substitutes: Substitutes) -> Array:
        cluster_count = min(self.max_senses, len(points) // self.min_count)
        if cluster_count < 2:  # also without substitutes, since all points are then zero
            return np.zeros(len(points), np.int64)
        random = np.random.default_rng(self.random_state)
        labels = cluster_spherical(points, cluster_count, self.restarts, random)
        while labels.max() > 0:
            features = compare_clusters(points, vectors, labels, substitutes, self._directions)
            similarity = sum(
                map(np.multiply, self.merge_weights, features, strict=True), np.zeros(())
            )
            np.fill_diagonal(similarity, -np.inf)
            counts = np.bincount(labels)
            if counts.min() < max(self.min_count, self.min_share * len(labels)):
                merged = counts.argmin()
            elif similarity.max() >= self.merge_threshold:
                merged = similarity.max(axis=1).argmax()
            else:
                break
            labels[labels == merged] = similarity[merged].argmax()
            labels = refine_clusters(points, labels, _REFINEMENT_STEPS)
        return labels


def predict_senses(weights: Array, vectors: Array) -> Array:
    """Return the sense of each of `vectors`. An occurrence without context gets sense 0."""
    senses: Array = (vectors @ weights.T).argmax(axis=1)
    return senses


def score_substitutes(means: Array, shares: Array, target: Array, candidates: Array) -> Array:
    """Return how well each candidate replaces the target in each sense, as (senses, candidates).

    The score of candidate e is cos(`target`, e) + c(sense, e) - the mean c(sense, e) by `shares`.
    `target` and `candidates` are output vectors, and `means` is `SenseInducer.means_`.
    """
    directions = normalize_l2(candidates).T
    fits = normalize_l2(means) @ directions
    scores: Array = normalize_l2(target) @ directions + fits - shares @ fits
    return scores


def compare_clusters(
    points: Array, vectors: Array, labels: Array, substitutes: Substitutes, candidates: Array
) -> MergeFeatures[Array]:
    """Return each term as a (clusters, clusters) array. `candidates` are the unit substitutes."""
    counts = np.bincount(labels)
    means = average_clusters(vectors, labels, len(counts))
    centroids = normalize_l2(average_clusters(points, labels, len(counts)))
    logits = means @ substitutes.vectors.T + substitutes.priors
    root_probabilities = normalize_l2(np.exp((logits - logits.max(axis=1, keepdims=True)) / 2))
    directions = normalize_l2(means)
    fits = directions @ candidates.T
    shared_fits = np.sort(np.minimum(fits[:, None], fits))[..., -_SHARED_SUBSTITUTE_COUNT:]
    profiles = fits[:, :_PROFILE_SUBSTITUTE_COUNT]
    target_fits = directions @ normalize_l2(substitutes.target)
    return MergeFeatures(
        overlap=root_probabilities @ root_probabilities.T,
        shared_fit=shared_fits.mean(axis=-1),
        profile_gap=abs(profiles[:, None] - profiles).mean(axis=-1),
        cosine=centroids @ centroids.T,
        noise=np.sqrt(1 / counts[:, None] + 1 / counts),
        target_fit=np.minimum(target_fits[:, None], target_fits),
    )


def _compute_projection(directions: Array) -> Array:
    """Return a square matrix that stresses the axes on which the unit `directions` differ."""
    centred = directions - directions.sum(axis=0) / max(1, len(directions))
    variances, axes = np.linalg.eigh(centred.T @ centred)
    projection: Array = axes * variances.clip(0) ** _PROJECTION_POWER
    return projection
