import numpy as np
import pytest
from sklearn.cluster import AgglomerativeClustering
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score

from semmap_spark.verbs.staged import StagedThesaurusBuilder, cluster_ward
from semmap_spark.verbs.tables import project_to_plane

POINTS = np.random.default_rng(0).normal(size=(2500, 12))


def test_cluster_ward_agrees_with_scikit_learn():
    expected = AgglomerativeClustering(10).fit_predict(POINTS[:200])
    assert adjusted_rand_score(cluster_ward(POINTS[:200], 10), expected) == 1


def test_project_to_plane_agrees_with_scikit_learn():
    expected = PCA(2).fit_transform(POINTS[:200])
    assert np.allclose(abs(project_to_plane(POINTS, 200)[:200]), abs(expected))


@pytest.mark.parametrize("clustering", ["ward", "kmeans"])
def test_select_synonyms_keeps_rows_nearest_to_target(clustering):
    cosines = POINTS[:, 0]
    rows, clusters = StagedThesaurusBuilder(clustering=clustering).select_synonyms(POINTS, cosines)
    assert len(rows) == 100 and set(clusters) == set(range(5))
    assert rows[:10].tolist() == np.argsort(-cosines)[:10].tolist()
    assert cosines[rows].min() >= np.sort(cosines)[-2000]
