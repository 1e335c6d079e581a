"""The default method: senses induced from occurrences, with ranked synonyms under each."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import batched
from typing import Self

import numpy as np
import pyarrow as pa
from pandas import DataFrame
from threadpoolctl import threadpool_limits

from semmap_spark.numeric.arrays import Array, normalize_l2
from semmap_spark.schemas.kinds import Kind
from semmap_spark.schemas.occurrences import Occurrences, OccurrenceSource
from semmap_spark.schemas.progress import ProgressCallback, ignore_progress
from semmap_spark.senses.evidence import EvidenceCollector
from semmap_spark.senses.induction import SenseInducer, Substitutes, score_substitutes
from semmap_spark.senses.model import SenseClassifier, SenseModel
from semmap_spark.senses.substitutes import SubstituteVectors
from semmap_spark.verbs.entries import list_synonyms
from semmap_spark.verbs.expressions import list_records
from semmap_spark.verbs.overlap import ArgumentOverlap
from semmap_spark.verbs.ranking import Candidates, SynonymRanker
from semmap_spark.verbs.tables import Entry, build_tables

_TARGETS_PER_BATCH = 100


@dataclass(frozen=True, kw_only=True)
class _ThesaurusParameters:
    synonym_count: int = 36
    random_state: int = 0


class ThesaurusBuilder(_ThesaurusParameters):
    """Lists up to `synonym_count` synonyms for each verb, divided among its senses."""

    def fit(
        self,
        expressions: DataFrame,
        vectors: Array,
        occurrences: OccurrenceSource,
        vocabulary: DataFrame,
        substitutes: SubstituteVectors | None,
        on_progress: ProgressCallback = ignore_progress,
    ) -> Self:
        """Set `tables_` to the entries of the targets, and `model_` to their `SenseModel`."""
        assert substitutes is not None, "only the paper's method has no substitute model"
        vectors, contexts = normalize_l2(vectors), occurrences.read_context_counts()
        self._sense_weights: dict[int, Array] = {}  # by vocabulary index
        # BLAS rounds differently on each number of threads.
        with threadpool_limits(1), ThreadPoolExecutor(1) as pool:
            ranker = pool.submit(SynonymRanker().fit, expressions, vectors, contexts)
            self._overlap = ArgumentOverlap(contexts, vocabulary)
            self._records, self._collector = (
                list_records(expressions),
                EvidenceCollector(vocabulary),
            )
            del contexts
            words = occurrences.read_by_word(np.flatnonzero(expressions["target"]))
            batches = batched(words, _TARGETS_PER_BATCH, strict=False)
            ranked = pool.map(partial(_rank_candidates, ranker.result()), batches, buffersize=1)
            entries = (self._build_entry(*word, substitutes) for batch in ranked for word in batch)
            self.tables_ = build_tables(entries, expressions, vectors, on_progress)
        classifier = SenseClassifier.from_weights(substitutes.encoder, self._sense_weights)
        self.model_ = SenseModel(vocabulary.index.tolist(), {Kind.VERB: classifier})
        return self

    def _build_entry(
        self,
        target: int,
        cited: pa.RecordBatch,
        candidates: Candidates,
        substitutes: SubstituteVectors,
    ) -> Entry:
        verb, sample = self._records[target], Occurrences.from_batch(cited)
        vectors, outputs = substitutes.encoder.transform(sample), substitutes.outputs
        inducer = SenseInducer(random_state=self.random_state)
        inducer.fit(
            vectors, Substitutes(outputs[candidates.rows], candidates.scores, outputs[target])
        )
        labels, means, shares = inducer.labels_, inducer.means_, inducer.shares_
        self._sense_weights[verb.verb] = inducer.weights_
        fit = score_substitutes(means, shares, outputs[target], outputs[candidates.rows])
        listing = list_synonyms(verb, candidates, fit, shares, self._records, self.synonym_count)
        return Entry(
            target,
            self._overlap.add_evidence(target, listing, sample, labels),
            self._collector.describe_senses(verb, cited, labels, inducer.typicality_),
        )


def _rank_candidates(
    ranker: SynonymRanker, words: Iterable[tuple[int, pa.RecordBatch]]
) -> list[tuple[int, pa.RecordBatch, Candidates]]:
    """Add each target's candidates to its row and occurrences."""
    targets, samples = zip(*words, strict=True)
    return list(zip(targets, samples, ranker.predict(np.array(targets)), strict=True))
