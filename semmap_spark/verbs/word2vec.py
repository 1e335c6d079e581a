"""Embedders built on gensim's word2vec. A line is a verb and its arguments: 荷物 を 持ち込む."""

import os
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from gensim.models import KeyedVectors, Word2Vec
from gensim.models.callbacks import CallbackAny2Vec
from pandas import DataFrame
from threadpoolctl import threadpool_limits

from semmap_spark.numeric.arrays import Array
from semmap_spark.schemas.keys import SLOT_COUNT, decode_slot, decode_word
from semmap_spark.schemas.occurrences import Occurrences, OccurrenceSource
from semmap_spark.schemas.progress import ProgressCallback, ignore_progress
from semmap_spark.schemas.relations import CASES
from semmap_spark.schemas.verbs import WORD
from semmap_spark.verbs.space import compute_context_vectors, join_spaces


@dataclass
class _Corpus:
    """A file of training lines, with its counts."""

    path: Path
    token_counts: Counter[int] = field(default_factory=Counter)
    line_count: int = 0
    occurrence_count: int = 0  # read, including those that gave no line


@dataclass(frozen=True, kw_only=True)
class _Word2VecParameters:
    dimensions: int = 100
    epochs: int = 2
    learning_rate: float = 0.15
    subsample: float = 1e-4
    window: int = 5
    workers: int = 1  # 0 takes every core; only 1 is deterministic
    random_state: int = 0


class Word2VecEmbedder(_Word2VecParameters):
    """CBOW vectors. `vectors_` is (expressions, dimensions), and zero for an untrained row."""

    def fit(
        self,
        occurrences: OccurrenceSource,
        expressions: DataFrame,
        on_progress: ProgressCallback = ignore_progress,
    ) -> Self:
        """Train on the active occurrences with arguments; `occurrence_count_` counts all."""
        self.vectors_ = np.zeros((len(expressions), self.dimensions), np.float32)
        with TemporaryDirectory() as directory:
            corpus = _write_corpus(Path(directory, "lines.txt"), occurrences, len(expressions))
            if corpus.line_count:
                trained = self._train_model(corpus, on_progress).wv
                rows = [row for row in range(len(expressions)) if str(row) in trained]
                self.vectors_[rows] = trained[list(map(str, rows))]
        self.occurrence_count_ = corpus.occurrence_count
        return self

    def _train_model(self, corpus: _Corpus, on_progress: ProgressCallback) -> Word2Vec:
        workers = self.workers or os.process_cpu_count() or 1
        model = Word2Vec(
            vector_size=self.dimensions,
            window=self.window,
            sg=0,
            min_count=1,
            workers=workers,
            seed=self.random_state,
            alpha=self.learning_rate,
            sample=self.subsample,
        )
        model.build_vocab_from_freq({str(t): n for t, n in sorted(corpus.token_counts.items())})
        epochs = count(1)
        model.train(
            corpus_file=str(corpus.path),
            # gensim decays the learning rate by each thread's share of `total_examples`.
            total_examples=max(1, corpus.line_count // workers),
            total_words=corpus.token_counts.total(),
            epochs=self.epochs,
            callbacks=[_EpochCallback(lambda: on_progress(next(epochs), self.epochs))],
        )
        return model


class JointEmbedder(Word2VecEmbedder):
    """word2vec's vectors joined with an SVD of all contexts. `vectors_` has unit rows."""

    def fit(
        self,
        occurrences: OccurrenceSource,
        expressions: DataFrame,
        on_progress: ProgressCallback = ignore_progress,
    ) -> Self:
        """Compute both spaces concurrently, with one BLAS thread for repeatable rounding."""
        frequency, is_word = expressions["frequency"], expressions["kind"] == WORD
        with threadpool_limits(1), ThreadPoolExecutor(1) as pool:
            context_vectors = pool.submit(
                lambda: compute_context_vectors(
                    occurrences.read_context_counts(), frequency.to_numpy(), is_word.to_numpy()
                )
            )
            super().fit(occurrences, expressions, on_progress)
            self.vectors_ = join_spaces(context_vectors.result(), self.vectors_)
        return self


def build_training_lines(occurrences: Occurrences, expression_count: int) -> pa.ListArray:
    """Return lines of token ids: expressions first, then particles, then words.

    The id ranges are disjoint, so a noun never shares a vector with a verb.
    """
    slots = decode_slot(occurrences.contexts)
    is_argument = CASES.contains(slots)
    argument_offsets = np.concatenate([[0], np.cumsum(is_argument, dtype=np.int32)])
    ends = argument_offsets[np.cumsum(occurrences.sizes, dtype=np.int64)]
    words = decode_word(occurrences.contexts[is_argument]) + expression_count + SLOT_COUNT
    arguments = np.stack([words, slots[is_argument] + expression_count], axis=1).ravel()
    tokens = np.insert(arguments, 2 * ends, occurrences.expressions)
    offsets = np.append(0, 2 * ends + np.arange(1, len(ends) + 1)).astype(np.int32)
    return pa.ListArray.from_arrays(offsets, tokens).filter(np.diff(offsets) > 1)


def _write_corpus(path: Path, occurrences: OccurrenceSource, expression_count: int) -> _Corpus:
    corpus = _Corpus(path)
    with path.open("w") as file:
        for batch in occurrences.read_shuffled():
            lines = build_training_lines(batch.select_active(), expression_count)
            tokens, counts = np.unique(lines.flatten(), return_counts=True)
            corpus.token_counts.update(dict(zip(tokens.tolist(), counts.tolist(), strict=True)))
            corpus.line_count += len(lines)
            corpus.occurrence_count += len(batch.keys)
            texts = pc.binary_join(lines.cast(pa.list_(pa.string())), " ").to_pylist()
            file.writelines(f"{text}\n" for text in texts)
    return corpus


def save_vectors(path: Path, names: list[str], vectors: Array) -> None:
    """Write word2vec's binary format, with `_` for each space in `names`."""
    keyed = KeyedVectors(vectors.shape[1])
    keyed.add_vectors([name.replace(" ", "_") for name in names], vectors)
    keyed.save_word2vec_format(str(path), binary=True)


@dataclass
class _EpochCallback(CallbackAny2Vec):  # type: ignore[misc]
    notify: Callable[[], None]

    def on_epoch_end(self, model: Word2Vec) -> None:
        self.notify()
