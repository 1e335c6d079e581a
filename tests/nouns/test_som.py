import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from semmap_spark import SelfOrganizingMap
from semmap_spark.nouns.online_som import OnlineSelfOrganizingMap, Phase, train_online
from semmap_spark.nouns.quality import compute_u_matrix
from semmap_spark.nouns.som import find_best_matching_units, train_batch
from semmap_spark.numeric.grid import HexGrid


def train_reference_som(samples, side, schedule, seed):
    """Apply the paper's equations 1 to 5 to one reference vector at a time."""
    generator = np.random.default_rng(seed)
    vectors = generator.random((side * side, samples.shape[1]), np.float32).astype(float)
    centres = [(c + r % 2 / 2, r * 3**0.5 / 2) for r in range(side) for c in range(side)]
    for steps, initial_rate, initial_radius in schedule:
        for step, sample in enumerate(samples[generator.integers(len(samples), size=steps)]):
            best_unit = np.linalg.norm(sample - vectors, axis=1).argmin()
            rate = initial_rate * (steps - step) / steps
            radius = 1 + (initial_radius - 1) * (steps - step) / steps
            for vector, centre in zip(vectors, centres, strict=True):
                offset = np.subtract(centre, centres[best_unit])
                vector += rate * np.exp(-(offset @ offset) / (2 * radius**2)) * (sample - vector)
    return vectors


def test_train_online_matches_paper_equations():
    samples = np.random.default_rng(1).random((12, 6))
    schedule = [Phase(150, 0.3, 5), Phase(250, 0.05, 2)]
    vectors = train_online(samples, HexGrid(5), schedule, random_state=3)
    assert np.allclose(vectors, train_reference_som(samples, 5, schedule, seed=3), atol=1e-4)


def test_train_batch_epoch_returns_gaussian_weighted_means():
    # Cells 0 and 3 of a 2 × 2 grid are sqrt(3) apart, and 1 from cells 1 and 2.
    samples, weight = np.float32([[0, 4], [10, 4]]), np.exp(-3 / 2)
    vectors = train_batch(samples, HexGrid(2), np.array([0, 3]), radii=np.array([1.0]))
    expected = [[10 * weight / (1 + weight), 4], [5, 4], [5, 4], [10 / (1 + weight), 4]]
    assert np.allclose(vectors, expected, atol=1e-5)


@pytest.mark.parametrize("som_class", [SelfOrganizingMap, OnlineSelfOrganizingMap])
def test_fit_maps_clusters_to_separate_regions(som_class):
    classes = np.arange(4).repeat(10)
    samples = np.eye(4)[classes] + np.random.default_rng(0).normal(0, 0.02, (40, 4))
    som = som_class(grid_side=8).fit(samples)
    points = som.transform(samples)
    distances = np.linalg.norm(points[:, None] - points, axis=2) + 99 * np.eye(40)
    assert (classes[distances.argmin(axis=1)] == classes).all()
    assert (som.predict(samples) == som.labels_).all()
    assert (clone(som).fit_transform(samples) == points).all()


def test_fit_ignores_samples_outside_training_mask():
    samples, reports = np.float32([[0, 0], [0, 1], [1, 0], [1, 1], [90, 90]]), []
    som = SelfOrganizingMap().fit(
        samples, training_mask=np.arange(5) < 4, on_progress=lambda *report: reports.append(report)
    )
    assert som.reference_vectors_.max() <= 1 and len(som.labels_) == 5
    assert reports[-1] == (150, 150)


def test_invalid_input_raises_scikit_learn_errors():
    with pytest.raises(NotFittedError):
        SelfOrganizingMap().transform([[0, 1]])
    with pytest.raises(ValueError, match="NaN"):
        SelfOrganizingMap().fit([[0, 1], [np.nan, 1]])
    with pytest.raises(ValueError, match="grid_side"):
        SelfOrganizingMap(grid_side=-1).fit([[0, 1], [1, 1]])


def test_u_matrix_of_single_cell_is_zero():
    assert compute_u_matrix(SelfOrganizingMap(grid_side=1).fit(np.eye(3))).tolist() == [0]


def test_importing_package_loads_no_numpy():
    code = "import sys, semmap_spark; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@given(st.integers(2, 9), st.floats(0.5, 6))
def test_convolve_gaussian_matches_dense_kernel(side, radius):
    grid = HexGrid(side)
    values = np.random.default_rng(side).random((grid.size, 3), np.float32)
    distances = np.linalg.norm(grid.centres[:, None] - grid.centres, axis=2)
    expected = np.exp(-(distances**2) / 2 / radius**2) @ values
    assert np.allclose(grid.convolve_gaussian(values, radius), expected, 1e-3)
    assert sorted(grid.edges.tolist()) == np.argwhere(np.triu(np.isclose(distances, 1))).tolist()


def test_find_best_matching_units_returns_nearest_vectors():
    samples, vectors = np.split(np.random.default_rng(0).random((80, 4)), [30])
    first, second, *_ = np.linalg.norm(samples[:, None] - vectors, axis=2).argsort(axis=1).T
    assert (find_best_matching_units(samples, vectors) == first).all()
    assert (find_best_matching_units(samples, vectors, excluded=first) == second).all()
