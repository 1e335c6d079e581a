"""The published model that assigns senses to new occurrences."""

from collections.abc import Mapping
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import numpy as np

from semmap_spark.numeric.arrays import Array, find_run_starts
from semmap_spark.schemas.kinds import Kind
from semmap_spark.schemas.occurrences import Occurrences
from semmap_spark.senses.induction import predict_senses
from semmap_spark.senses.substitutes import ContextEncoder

_ARRAY_NAMES = *ContextEncoder._fields, "sense_words", "sense_weights"
_ARRAY_PREFIXES = {Kind.VERB: "", Kind.NOUN: "noun_"}


class SenseClassifier(NamedTuple):
    """The senses of the words that share one substitute model."""

    encoder: ContextEncoder
    sense_words: Array  # (senses,) sorted vocabulary indices; a word's senses are in order
    sense_weights: Array  # (senses, dimensions) from `SenseInducer.weights_`

    @classmethod
    def from_weights(cls, encoder: ContextEncoder, weights: Mapping[int, Array]) -> SenseClassifier:
        """`weights` has the `SenseInducer.weights_` of each vocabulary index."""
        words = sorted(weights)
        sense_words = np.repeat(words, [len(weights[word]) for word in words])
        return cls(encoder, sense_words, np.vstack([weights[word] for word in words]))

    def predict(self, words: Array, occurrences: Occurrences) -> Array:
        """Return each occurrence's sense, which is 0 unless its word has several here."""
        is_ambiguous = np.isin(words, self.sense_words[1:][np.diff(self.sense_words) == 0])
        vectors = self.encoder.transform(occurrences.select(is_ambiguous))
        indices, senses = np.flatnonzero(is_ambiguous), np.zeros(len(words), np.int64)
        order = np.argsort(words[indices], kind="stable")
        for rows in filter(len, np.split(order, find_run_starts(words[indices[order]]))):
            word = words[indices[rows[0]]]
            start, stop = self.sense_words.searchsorted([word, word + 1])
            senses[indices[rows]] = predict_senses(self.sense_weights[start:stop], vectors[rows])
        return senses


@dataclass(frozen=True)
class SenseModel:
    words: list[str]  # the vocabulary, whose indices the contexts use
    classifiers: Mapping[Kind, SenseClassifier]  # of verbs, of nouns, or both

    def list_targets(self, *kinds: Kind) -> Array:
        """Return the sorted vocabulary indices of the words that have senses, or of some kinds."""
        parts = [
            self.classifiers[kind].sense_words for kind in self.classifiers.keys() & (kinds or Kind)
        ]
        return np.unique(np.concatenate([np.arange(0), *parts]))

    def predict(self, words: Array, occurrences: Occurrences) -> Array:
        """Return each occurrence's sense, from 0. `words` has its index in the vocabulary."""
        senses: Array = np.max(
            [classifier.predict(words, occurrences) for classifier in self.classifiers.values()], 0
        )
        return senses

    def serialize(self) -> bytes:
        """Return an npz archive. A word holds no newline."""
        arrays = {
            _ARRAY_PREFIXES[kind] + name: array
            for kind, (encoder, *senses) in self.classifiers.items()
            for name, array in zip(_ARRAY_NAMES, (*encoder, *senses), strict=True)
        }
        words = np.frombuffer("\n".join(self.words).encode(), np.uint8)
        np.savez(buffer := BytesIO(), allow_pickle=False, words=words, **arrays)
        return buffer.getvalue()

    @classmethod
    def load(cls, *sources: Path | BytesIO) -> SenseModel:
        """Read the bytes from `serialize`, and unite the models if there are several."""
        arrays: dict[str, Array] = {}
        for source in sources:
            with np.load(source) as archive:
                arrays |= dict(archive)
        classifiers = {}
        for kind, prefix in _ARRAY_PREFIXES.items():
            if prefix + "sense_words" in arrays:
                keys, embeddings, *senses = (arrays[prefix + name] for name in _ARRAY_NAMES)
                classifiers[kind] = SenseClassifier(ContextEncoder(keys, embeddings), *senses)
        return cls(arrays["words"].tobytes().decode().split("\n"), classifiers)
