import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semmap_spark.senses.induction import (
    SenseInducer,
    Substitutes,
    compare_clusters,
    predict_senses,
    score_substitutes,
)

# Axes 0 and 1 decide which substitutes fit. Axes 2 and 3 are topics, which no substitute reflects.
AXES = np.eye(4, dtype=np.float32)
SUBSTITUTES = Substitutes(AXES[[0, 1] * 10], np.zeros(20), AXES[0] + AXES[1])


def draw_vectors(*groups):
    """Each group is (count, axes)."""
    centres = np.vstack([np.tile(5 * AXES[axes].sum(axis=0), (count, 1)) for count, axes in groups])
    return centres + np.random.default_rng(0).normal(0, 0.2, centres.shape).astype(np.float32)


def induce_labels(*groups):
    return SenseInducer().fit(draw_vectors(*groups), SUBSTITUTES).labels_.tolist()


def test_different_substitutes_split_senses_but_topics_do_not():
    assert induce_labels((30, [1]), (40, [0, 2]), (40, [0, 3])) == [1] * 30 + [0] * 80


@pytest.mark.parametrize(("major_count", "minor_count"), [(30, 4), (300, 9)])
def test_cluster_below_min_count_or_min_share_is_absorbed(major_count, minor_count):
    assert set(induce_labels((major_count, [0]), (minor_count, [1]))) == {0}


def test_occurrence_without_context_gets_most_frequent_sense():
    vectors = np.vstack([draw_vectors((20, [0]), (30, [1])), np.zeros((25, 4), np.float32)])
    assert SenseInducer().fit(vectors, SUBSTITUTES).labels_.tolist() == [1] * 20 + [0] * 55


def test_compare_clusters_of_disjoint_substitutes():
    vectors = np.log(np.float32(9)) * AXES[[0, 0, 1, 1]]
    features = compare_clusters(
        vectors, vectors, np.array([0, 0, 1, 1]), SUBSTITUTES, SUBSTITUTES.vectors
    )
    # The two distributions give 0.9 and 0.1 to the two groups of substitutes.
    assert [term[0, 1] for term in features] == pytest.approx([0.6, 0, 1, 0, 1, 0.5**0.5])


def test_score_substitutes_adds_deviation_of_sense_to_similarity_of_target():
    scores = score_substitutes(AXES[:2], np.array([0.75, 0.25]), np.array([3, 4, 0, 0]), AXES[:2])
    assert np.allclose(scores, [[0.6 + 0.25, 0.8 - 0.25], [0.6 - 0.75, 0.8 + 0.75]])


@given(st.integers(0, 60), st.integers(0, 6), st.integers(0, 100))
def test_senses_are_ordered_nonempty_and_reproduced_by_weights(count, substitute_count, seed):
    random = np.random.default_rng(seed)
    vectors = random.normal(0, 3, (count, 4)).astype(np.float32)
    vectors[random.random(count) < 0.2] = 0
    outputs = random.normal(0, 1, (substitute_count, 4)).astype(np.float32)
    inducer = SenseInducer().fit(vectors, Substitutes(outputs, np.zeros(substitute_count), AXES[0]))
    counts = np.bincount(inducer.labels_, minlength=len(inducer.weights_)).tolist()
    assert counts == sorted(counts, reverse=True) and counts[-1] >= min(count, 1)
    assert np.array_equal(predict_senses(inducer.weights_, vectors), inducer.labels_)
