"""The senses of the target nouns, by the method that verbs use (see `senses/`)."""

from collections import defaultdict
from typing import Self

import numpy as np
import pyarrow as pa
from pandas import DataFrame
from threadpoolctl import threadpool_limits

from semmap_spark.numeric.arrays import Array, compute_cap, normalize_l2, select_top_k
from semmap_spark.schemas.keys import HEAD_FLAG, Slot, decode_slot, decode_word
from semmap_spark.schemas.kinds import FORMAL_NOUNS, Kind
from semmap_spark.schemas.noun_senses import NOUN_SENSE_SCHEMAS, NounSenseTables
from semmap_spark.schemas.occurrences import Occurrences, OccurrenceSample
from semmap_spark.schemas.progress import ProgressCallback, ignore_progress
from semmap_spark.schemas.relations import Relation
from semmap_spark.schemas.verbs import EXPRESSION_SCHEMA, NOUN, Expression
from semmap_spark.senses.evidence import EvidenceCollector
from semmap_spark.senses.induction import (
    MergeFeatures,
    SenseInducer,
    Substitutes,
    score_substitutes,
)
from semmap_spark.senses.model import SenseClassifier, SenseModel
from semmap_spark.senses.substitutes import SubstituteModel
from semmap_spark.senses.tables import iter_sense_rows

_COMMON_NOUN_COUNT = 4000  # the commonest nouns are substitutes, even if they are no targets
_SUBSTITUTE_SAMPLE_RATIO = 0.4  # of a target's sample
_CANDIDATE_COUNT = 400  # substitutes of one noun
_MERGE_WEIGHTS = MergeFeatures(
    overlap=1.0, shared_fit=2.5, profile_gap=0.0, cosine=0.0, noise=3.4, target_fit=-1.2
)
# A noun of one character is a priori far likelier to have several senses than a compound is.
_MERGE_THRESHOLD, _ONE_CHARACTER_MERGE_THRESHOLD = 0.97, 1.27
_MIN_SENSE_SHARE = 0.08
# A gloss is penalised by this share of its fit to the whole noun, and favours a mapped noun.
_GLOSS_CONTRAST, _GLOSS_TARGET_BONUS = 0.5, 0.04


def list_noun_expressions(
    vocabulary: DataFrame, targets: list[str], max_occurrences: int, max_occurrences_each: int
) -> pa.Table:
    """Return `targets` and their possible substitutes, with `EXPRESSION_SCHEMA`.

    The rates yield at most `max_occurrences_each` for a noun, and `max_occurrences` in all.
    """
    common = vocabulary["count"][vocabulary["kind"] == Kind.NOUN].nlargest(_COMMON_NOUN_COUNT)
    indices = np.flatnonzero(vocabulary.index.isin([*common.index, *targets]))
    nouns = vocabulary.iloc[indices]
    counts, is_target = np.maximum(nouns["count"].to_numpy(), 1), nouns.index.isin(targets)
    ratios = np.where(is_target, 1, _SUBSTITUTE_SAMPLE_RATIO)
    cap = compute_cap(counts / ratios, max_occurrences, max_occurrences_each)
    columns = {name: [value] * len(nouns) for name, value in Expression("")._asdict().items()} | {
        "expression": nouns.index,
        "spelling": nouns["spelling"],
        "frequency": counts,
        "offered": ~nouns.index.isin(FORMAL_NOUNS),
        "kind": [NOUN] * len(nouns),
        "verb": indices,
        "rate": np.minimum(1, cap * ratios / counts),
        "target": is_target,
    }
    return pa.table(columns, EXPRESSION_SCHEMA)


class NounSenseBuilder:
    """Splits a noun only where its clusters of occurrences clearly differ in their substitutes.

    Attributes:
        tables_: The tables of `NOUN_SENSE_SCHEMAS`. Every target has at least one sense.
        model_: The targets' `SenseModel`.
    """

    def fit(
        self,
        expressions: pa.Table,
        sample: OccurrenceSample,
        vocabulary: DataFrame,
        on_progress: ProgressCallback = ignore_progress,
    ) -> Self:
        """`expressions` comes from `list_noun_expressions`, and `sample` has their occurrences."""
        self._nouns = [Expression(**row) for row in expressions.to_pylist()]
        model = SubstituteModel().fit(sample, len(expressions), len(vocabulary), on_progress)
        self._vectors = model.vectors_
        self._directions = normalize_l2(self._vectors.outputs)
        is_target, is_offered = (expressions[name].to_numpy() for name in ("target", "offered"))
        self._gloss_bonuses = np.where(is_offered, _GLOSS_TARGET_BONUS * is_target, -np.inf)
        self._collector, self._words = EvidenceCollector(vocabulary), pa.array(vocabulary.index)
        targets, self._weights = np.flatnonzero(is_target), dict[int, Array]()
        parts = [[schema.empty_table()] for schema in NOUN_SENSE_SCHEMAS]
        with threadpool_limits(1):  # BLAS rounds differently on each number of threads
            for target, cited in sample.read_by_word(targets):
                for tables, table in zip(parts, self._describe_noun(target, cited), strict=True):
                    tables.append(table)
                on_progress(len(self._weights), len(targets))
        merged = (pa.concat_tables(tables).sort_by("verb") for tables in parts)
        self.tables_: NounSenseTables[pa.Table] = NounSenseTables._make(merged)
        classifier = SenseClassifier.from_weights(self._vectors.encoder, self._weights)
        self.model_ = SenseModel(vocabulary.index.tolist(), {Kind.NOUN: classifier})
        return self

    def _describe_noun(self, target: int, cited: pa.RecordBatch) -> list[pa.Table]:
        """Induce one noun's senses, and return its part of each table."""
        noun, occurrences = self._nouns[target], Occurrences.from_batch(cited)
        ranked = select_top_k(self._directions @ self._directions[target], _CANDIDATE_COUNT + 1)
        candidates, outputs = ranked[ranked != target], self._vectors.outputs
        is_short = len(noun.expression) == 1
        inducer = SenseInducer(
            merge_weights=_MERGE_WEIGHTS,
            merge_threshold=_ONE_CHARACTER_MERGE_THRESHOLD if is_short else _MERGE_THRESHOLD,
            min_share=_MIN_SENSE_SHARE,
        ).fit(
            self._vectors.encoder.transform(occurrences),
            Substitutes(
                outputs[candidates], np.zeros(len(candidates), np.float32), outputs[target]
            ),
        )
        self._weights[noun.verb] = inducer.weights_
        senses = self._collector.describe_senses(noun, cited, inducer.labels_, inducer.typicality_)
        synonyms, contexts = [noun], NOUN_SENSE_SCHEMAS.contexts.empty_table()
        if len(senses) > 1:
            shares = _GLOSS_CONTRAST * inducer.shares_
            fits = score_substitutes(inducer.means_, shares, outputs[target], outputs[candidates])
            best = candidates[(fits + self._gloss_bonuses[candidates]).argmax(axis=1)]
            synonyms = [self._nouns[row] for row in best]
            contexts = self._list_contexts(noun, occurrences, inducer.labels_)
        rows = defaultdict(list)
        for name, row in iter_sense_rows(noun, senses, synonyms):
            rows[name].append(row)
        return [
            contexts if name == "contexts" else pa.Table.from_pylist(rows[name], schema)
            for name, schema in NOUN_SENSE_SCHEMAS._asdict().items()
        ]

    def _list_contexts(self, noun: Expression, occurrences: Occurrences, labels: Array) -> pa.Table:
        is_pair = decode_slot(occurrences.contexts) < min(Slot)
        contexts, senses = occurrences.contexts[is_pair], labels.repeat(occurrences.sizes)[is_pair]
        is_dependent, relations = np.divmod(decode_slot(contexts), HEAD_FLAG)
        columns = {
            "verb": pa.repeat(noun.expression, len(contexts)),
            "sense": senses + 1,
            "partner": self._words.take(decode_word(contexts)),
            "relation": relations,
            "is_head": (is_dependent == 0) | (relations == Relation.CONJUNCT),
        }
        return pa.table(columns, NOUN_SENSE_SCHEMAS.contexts)
