"""Synonym scores: a weighted sum of similarities in context and in form."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from pandas import DataFrame
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfTransformer

from semmap_spark.japanese.morphology.spelling import get_kanji
from semmap_spark.numeric.arrays import Array, normalize_l2, select_top_k
from semmap_spark.numeric.sparse import normalize_rows
from semmap_spark.schemas.keys import SLOT_COUNT, Slot, decode_slot, decode_word
from semmap_spark.schemas.occurrences import ContextCounts
from semmap_spark.schemas.relations import VERB_DEPENDENTS
from semmap_spark.schemas.verbs import WORD
from semmap_spark.verbs.antonyms import AntonymScorer
from semmap_spark.verbs.expressions import list_records

WEIGHTS = {
    "cosine": 1.2,
    "case_frame": 0.35,
    "frequency": 0.35,
    "hubness": -2.6,
    "cooccurrence": -0.2,
    "kanji": 1.4,
    "kanji_of_target_neighbours": 1.35,
    "kanji_of_candidate_neighbours": 1.1,
    "v1_cosine": 1.5,
    "v2_cosine": 0.8,
    "v2_target_cosine": 2.2,
    "v2_candidate_cosine": 1.6,
}
_CANDIDATE_COUNT, _ROWS_PER_BLOCK = 400, 250
_NEIGHBOUR_COUNT, _HUBNESS_NEIGHBOUR_COUNT = 30, 10
_NEIGHBOUR_BASELINE = 0.8  # share of the last neighbour's cosine that every edge loses
_MAX_FREQUENCY = 2000  # higher frequencies score the same
_MAX_PART_COSINE = 0.5  # higher cosines between parts of compounds score the same
_COOCCURRENCE_SCALE = 1e6  # product of two frequencies at which one co-occurrence is expected
_MIN_COSINE_Z_SCORE = 0.5  # form alone makes no synonym
# A phrase is a candidate only if its meaning differs from its verb's:
_MAX_HEAD_COSINE = 0.3  # its cosine to its verb
_MAX_HEAD_EDGE_RATIO = 0.5  # its edge to its verb, over its strongest edge
_MIN_PHRASE_GAIN = 0.1  # its cosine to the target, less its verb's


class Candidates(NamedTuple):
    """Expressions that may replace one verb, best first."""

    rows: Array  # of the expression table
    scores: Array
    antonym_logits: Array


class SynonymRanker:
    """Scores every expression as a synonym of target verbs."""

    def fit(self, expressions: DataFrame, vectors: Array, contexts: ContextCounts) -> SynonymRanker:
        """Index `expressions`, whose unit `vectors` are (expressions, dimensions)."""
        self._vectors, row_count = vectors, len(expressions)
        self._is_word = (expressions["kind"] == WORD).to_numpy()
        self._word_count = int(self._is_word.sum())
        self._frequency = expressions["frequency"].to_numpy(np.float32)
        self._is_compound = (expressions["v1"] != "").to_numpy()
        self._verbs = expressions["verb"].to_numpy()
        self._heads = self._verbs[: self._word_count].searchsorted(self._verbs)
        names = expressions.set_index("expression").index
        part_rows = (names[self._is_word].get_indexer(expressions[part]) for part in ("v1", "v2"))
        self._parts = [np.where(rows < 0, self._heads, rows) for rows in part_rows]
        self._kanji = compute_kanji_vectors(names[self._heads])
        graph, self._hubness = build_neighbour_graph(vectors, self._word_count)
        self._neighbour_kanji = normalize_rows(graph @ self._kanji)
        cases, keys = contexts.select(VERB_DEPENDENTS)
        slot_indicator = np.eye(SLOT_COUNT, dtype=np.float32)[decode_slot(keys)]
        self._frames = normalize_l2(np.sqrt(cases @ slot_indicator))
        nearby, keys = contexts.select(Slot.NEARBY)
        _, columns, rows = np.intersect1d(
            decode_word(keys), self._verbs[: self._word_count], return_indices=True
        )
        selection = csr_array(
            (np.ones(len(rows), np.float32), (columns, rows)), (len(keys), row_count)
        )
        self._cooccurrences = nearby @ selection  # of each expression with each one-word one
        head_cosines = np.einsum("ij,ij->i", vectors, vectors[self._heads])
        head_edges = graph[np.arange(row_count), self._heads]
        is_idiomatic = head_edges < _MAX_HEAD_EDGE_RATIO * graph.max(axis=1).toarray()
        is_idiomatic &= head_cosines < _MAX_HEAD_COSINE
        is_offered = expressions["offered"].to_numpy() & vectors.any(axis=1)
        self.is_candidate_ = (self._is_word | is_idiomatic) & is_offered
        self._antonym_scorer = AntonymScorer().fit(list_records(expressions))
        return self

    def predict(self, targets: Array) -> Iterator[Candidates]:
        """Yield the best candidates for each of the expression rows `targets`."""
        cosines = self._vectors[targets] @ self._vectors.T
        features = self._compute_features(targets, cosines)
        scores = sum(weight * features[name] for name, weight in WEIGHTS.items())
        adds_meaning = self._is_word | (cosines > cosines[:, self._heads] + _MIN_PHRASE_GAIN)
        is_similar = self._standardize(cosines) > _MIN_COSINE_Z_SCORE
        scores = np.where(self.is_candidate_ & adds_meaning & is_similar, scores, -np.inf)
        scores[np.arange(len(targets)), targets] = -np.inf
        for index, rows in enumerate(select_top_k(scores, _CANDIDATE_COUNT)):
            rows = rows[np.isfinite(scores[index, rows])]
            antonym_logits = self._antonym_scorer.predict(
                targets[index],
                rows,
                *(features[n][index, rows] for n in ("cosine", "cooccurrence")),
            )
            yield Candidates(rows, scores[index, rows], antonym_logits)

    def _compute_features(self, targets: Array, cosines: Array) -> dict[str, Array]:
        """Return each weighted feature, broadcastable to (targets, expressions)."""
        vectors, (v1, v2) = self._vectors, self._parts
        kanji, neighbour_kanji = self._kanji, self._neighbour_kanji
        z_scores = self._standardize(cosines)

        def compare_parts(rows: Array) -> Array:
            """Return the clipped cosines of the expressions `rows` to the one-word ones."""
            distinct, inverse = np.unique_inverse(rows)
            products: Array = vectors[distinct] @ vectors[: self._word_count].T
            return products.clip(0, _MAX_PART_COSINE)[inverse]

        def compare_kanji(of_targets: csr_array, of_candidates: csr_array) -> Array:
            products: Array = of_candidates @ of_targets[targets].T.toarray()
            return np.ascontiguousarray(products.T)

        observed, v2_cosines = self._cooccurrences[targets].toarray(), compare_parts(v2[targets])
        capped = np.minimum(self._frequency, _MAX_FREQUENCY)
        expected = capped[targets, None] * self._frequency / _COOCCURRENCE_SCALE
        return {
            "cosine": np.sign(z_scores) * np.log1p(abs(z_scores)),
            "case_frame": self._standardize(self._frames[targets] @ self._frames.T),
            "frequency": np.log(capped / _MAX_FREQUENCY),
            "hubness": self._hubness,
            "cooccurrence": np.log1p(observed / (expected + 1)),
            "kanji": compare_kanji(kanji, kanji),
            "kanji_of_target_neighbours": np.sqrt(compare_kanji(neighbour_kanji, kanji)),
            "kanji_of_candidate_neighbours": np.sqrt(compare_kanji(kanji, neighbour_kanji)),
            "v1_cosine": compare_parts(v1[targets]).take(v1, 1),
            "v2_cosine": v2_cosines.take(v2, 1),
            "v2_target_cosine": cosines.take(v2, 1).clip(0, _MAX_PART_COSINE) * self._is_compound,
            "v2_candidate_cosine": v2_cosines.take(self._heads, 1),
        }

    def _standardize(self, values: Array) -> Array:
        """Return z-scores by the mean and deviation of each row's one-word expressions."""
        words = values[:, : self._word_count]
        scaled: Array = (values - words.mean(axis=1)[:, None]) / (words.std(axis=1)[:, None] + 1e-6)
        return scaled


def compute_kanji_vectors(words: Iterable[str]) -> csr_array:
    """Return a unit TF-IDF vector of each word's kanji."""
    kanji_sets = list(map(get_kanji, words))
    cells = [(row, ord(kanji)) for row, members in enumerate(kanji_sets) for kanji in members]
    rows, codes = np.array(cells, np.int32).reshape(-1, 2).T
    distinct, columns = np.unique(codes, return_inverse=True)
    counts = csr_array((np.ones(len(rows)), (rows, columns)), (len(kanji_sets), len(distinct) + 1))
    return csr_array(TfidfTransformer().fit_transform(counts), dtype=np.float32)


def build_neighbour_graph(vectors: Array, word_count: int) -> tuple[csr_array, Array]:
    """Return the weighted k-NN graph into the first `word_count` rows, and each row's hubness.

    Hubness is the mean cosine to the first `_HUBNESS_NEIGHBOUR_COUNT` neighbours.
    """

    def search_block(rows: Array) -> tuple[Array, Array]:
        products = vectors[rows] @ vectors[:word_count].T
        word_rows = rows[rows < word_count]
        products[word_rows - rows[0], word_rows] = 0
        indices = select_top_k(products, _NEIGHBOUR_COUNT)
        return indices, np.take_along_axis(products, indices, 1).clip(0)

    blocks = np.array_split(np.arange(len(vectors)), len(vectors) // _ROWS_PER_BLOCK + 1)
    with ThreadPoolExecutor(2) as pool:
        neighbours, cosines = map(np.vstack, zip(*pool.map(search_block, blocks), strict=True))
    rows = np.arange(len(vectors)).repeat(neighbours.shape[1])
    cells = (cosines - _NEIGHBOUR_BASELINE * cosines[:, -1:]).ravel(), (rows, neighbours.ravel())
    hubness = cosines[:, :_HUBNESS_NEIGHBOUR_COUNT].mean(axis=1)
    return csr_array(cells, (len(vectors), len(vectors))), hubness
