from io import BytesIO

import numpy as np
import pytest
from occurrences import MemorySource
from scipy.special import softmax
from threadpoolctl import threadpool_limits

from semmap_spark.schemas.keys import Slot, encode_context
from semmap_spark.schemas.kinds import Kind
from semmap_spark.schemas.relations import Relation
from semmap_spark.senses.model import SenseClassifier, SenseModel
from semmap_spark.senses.softmax import Weights, train_batches
from semmap_spark.senses.substitutes import ContextEncoder, SubstituteModel, SubstituteVectors

NAIL, WATER, UNKNOWN = (encode_context(word, Relation.WO.value) for word in range(3))
ENCODER = ContextEncoder(np.array([0, NAIL, WATER]), np.eye(3, dtype=np.float16))


def build_occurrences(*contexts):
    return next(MemorySource.from_contexts([0] * len(contexts), contexts).read_shuffled())


def fit_model(**parameters):
    """Expressions 0 and 1 take 釘を; 2 and 3 take 水を."""
    source = MemorySource.from_contexts(
        [0, 1, 2, 3] * 100, [[NAIL], [NAIL], [WATER], [WATER]] * 100
    )
    return SubstituteModel(dimensions=8, **parameters).fit(source, 4, 3).vectors_


def test_encoder_sums_context_and_bare_word_and_skips_endings():
    subject, ending = encode_context(0, Relation.GA.value), encode_context(0, Slot.ENDING.value)
    occurrences = build_occurrences([NAIL, WATER], [subject], [ending, UNKNOWN], [])
    assert ENCODER.transform(occurrences).tolist() == [[1, 1, 1], [1, 0, 0], [0] * 3, [0] * 3]


def test_encoder_converts_every_finite_half_exactly():
    halves = np.arange(1 << 16).astype(np.uint16).view(np.float16)
    encoder = ContextEncoder(np.array([NAIL]), halves[None, np.isfinite(halves)])
    assert np.array_equal(encoder.transform(build_occurrences([NAIL])), encoder.embeddings)


def test_training_step_follows_softmax_gradient():
    hidden, targets = np.random.default_rng(0).normal(0, 0.3, (2, 3, 4)).astype(np.float32)
    inputs, outputs = (Weights(v.copy(), np.ones(3, np.float32), 0.1) for v in (hidden, targets))
    rows = np.arange(3, dtype=np.int32)
    train_batches(inputs, outputs, np.arange(4), rows, rows)
    errors = softmax(hidden @ targets.T, axis=1) - np.eye(3)
    for before, after, gradient in (
        (hidden, inputs.vectors, errors @ targets),
        (targets, outputs.vectors, errors.T @ hidden),
    ):
        step = 0.1 / np.sqrt(1 + (gradient**2).mean(axis=1, keepdims=True))
        assert after == pytest.approx(before - step * gradient, abs=1e-4)


def test_logits_prefer_expressions_seen_with_context():
    model = SubstituteVectors.deserialize(fit_model().serialize())
    logits = model.encoder.transform(build_occurrences([NAIL])) @ model.outputs.T
    assert logits[0, :2].min() > logits[0, 2:].max() + 3


def test_fit_depends_on_seed_but_not_on_thread_count():
    with threadpool_limits(1):
        expected = fit_model().outputs
    with threadpool_limits(4):
        assert np.array_equal(fit_model().outputs, expected)
    assert not np.array_equal(fit_model(random_state=1).outputs, expected)


def test_max_features_bounds_encoder():
    assert fit_model(max_features=3).encoder.embeddings.shape == (3, 8)


def test_loaded_model_predicts_with_each_words_own_weights(tmp_path):
    weights = np.eye(3, dtype=np.float32)[[0, 1, 2]]
    verbs = SenseClassifier(ENCODER, np.array([2, 3, 3]), weights)
    model = SenseModel(["釘", "水", "打つ", "飲む"], {Kind.VERB: verbs})
    (path := tmp_path / "senses.npz").write_bytes(model.serialize())
    loaded, occurrences = SenseModel.load(path), build_occurrences([WATER], [WATER], [NAIL], [])
    assert loaded.words == model.words
    assert loaded.predict(np.array([2, 3, 3, 3]), occurrences).tolist() == [0, 1, 0, 0]


def test_united_models_predict_each_word_with_its_own_encoder():
    weights, swapped = np.eye(3, dtype=np.float32)[1:], ENCODER.embeddings[:, [0, 2, 1]]
    classifiers = {
        Kind.VERB: SenseClassifier.from_weights(ENCODER, {3: weights}),
        Kind.NOUN: SenseClassifier.from_weights(ENCODER._replace(embeddings=swapped), {0: weights}),
    }
    archives = (SenseModel(list("abcd"), dict([item])).serialize() for item in classifiers.items())
    model = SenseModel.load(*map(BytesIO, archives))
    assert (model.list_targets().tolist(), model.list_targets(Kind.NOUN).tolist()) == ([0, 3], [0])
    occurrences = build_occurrences([WATER], [WATER], [NAIL])
    assert model.predict(np.array([3, 0, 3]), occurrences).tolist() == [1, 0, 0]
