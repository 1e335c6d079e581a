from dataclasses import FrozenInstanceError, asdict

import numpy as np
import pyarrow as pa
import pytest
from gensim.models import Word2Vec
from occurrences import MemorySource

from semmap_spark.schemas.keys import SLOT_COUNT, Slot, encode_context
from semmap_spark.schemas.occurrences import Occurrences
from semmap_spark.schemas.relations import Relation
from semmap_spark.verbs.word2vec import Word2VecEmbedder, build_training_lines


def test_build_training_lines_keeps_only_case_arguments():
    slots = np.array([Relation.WO, Slot.NEARBY, Relation.ADVERB])
    contexts = encode_context(np.array([7, 8, 9]), slots)
    occurrences = Occurrences(
        np.array([1, 0]), np.arange(2), np.zeros(2), np.array([2, 1]), contexts
    )
    expected = [[2 + SLOT_COUNT + 7, 2 + Relation.WO, 1]]
    assert build_training_lines(occurrences, 2).to_pylist() == expected


@pytest.mark.parametrize("workers", [1, 4])
def test_each_worker_completes_learning_rate_schedule(toy_corpus, monkeypatch, workers):
    """gensim's schedule ends when one thread has read `total_examples` lines."""
    progress, train_epoch = [], Word2Vec._do_train_epoch

    def record_progress(model, *arguments, total_examples, **options):
        counts = train_epoch(model, *arguments, total_examples=total_examples, **options)
        progress.append(counts[0] / total_examples)
        return counts

    monkeypatch.setattr(Word2Vec, "_do_train_epoch", record_progress)
    occurrences = MemorySource(pa.concat_batches([toy_corpus.occurrences.cited] * 200))
    Word2VecEmbedder(dimensions=2, epochs=1, subsample=0, workers=workers).fit(
        occurrences, toy_corpus.expressions
    )
    assert progress == pytest.approx([1] * workers, abs=0.1)


def test_fit_leaves_parameters_frozen(toy_corpus):
    embedder = Word2VecEmbedder(dimensions=4).fit(toy_corpus.occurrences, toy_corpus.expressions)
    assert embedder.vectors_.shape == (12, 4)
    assert asdict(embedder) == asdict(Word2VecEmbedder(dimensions=4))
    with pytest.raises(FrozenInstanceError):
        embedder.dimensions = 5
