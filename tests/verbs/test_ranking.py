import numpy as np
import pytest

from semmap_spark.verbs.ranking import SynonymRanker, build_neighbour_graph, compute_kanji_vectors


def score_first_verb(corpus):
    contexts = corpus.occurrences.read_context_counts()
    ranker = SynonymRanker().fit(corpus.expressions, corpus.vectors, contexts)
    rows, scores, _ = next(ranker.predict(np.array([0])))
    return dict(zip(rows.tolist(), scores, strict=True))


def test_score_equals_weighted_sum_of_features(toy_corpus):
    # Cosines are 1 for 4 of 12 verbs, so their z-score is sqrt(2). All case frames are equal.
    # A simple verb is its own V1 and V2, whose cosines are clipped to 0.5.
    context = 1.2 * np.log1p(2**0.5) + 0.35 * np.log(100 / 2000) - 2.6 * 3 / 10
    parts = (1.5 + 0.8 + 1.6) * 0.5
    toy_corpus.expressions["expression"] = list("あいうえおかきくけこさし")  # no kanji
    assert score_first_verb(toy_corpus)[1] == pytest.approx(context + parts, abs=1e-4)


def test_shared_kanji_raises_the_score(toy_corpus):
    scores = score_first_verb(toy_corpus)
    assert scores[2] > scores[1]


def test_target_and_dissimilar_or_unoffered_verbs_are_not_candidates(toy_corpus):
    toy_corpus.expressions.loc[3, "offered"] = False
    assert sorted(score_first_verb(toy_corpus)) == [1, 2]


def test_compute_kanji_vectors_returns_tfidf_cosines():
    vectors = compute_kanji_vectors(["打ち込む", "打つ", "する"]).toarray()
    shared, unique = 1 + np.log(4 / 3), 1 + np.log(4 / 2)
    assert vectors @ vectors[0] == pytest.approx([1, shared / np.hypot(shared, unique), 0])


def test_build_neighbour_graph_links_only_to_other_words():
    graph, hubness = build_neighbour_graph(np.array([[1, 0], [0.6, 0.8], [0.8, 0.6]]), 2)
    assert np.allclose(graph.toarray(), [[0, 0.6, 0], [0.6, 0, 0], [0.16, 0.32, 0]])
    assert hubness == pytest.approx([0.3, 0.3, 0.88])
