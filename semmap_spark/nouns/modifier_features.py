"""The evidence that a modifier states its head's content, from counts alone."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pandas import Index

from semmap_spark.numeric.arrays import Array
from semmap_spark.schemas.counts import Counts
from semmap_spark.schemas.keys import encode_pair
from semmap_spark.schemas.relations import (
    ADJECTIVES,
    CLAUSES,
    CONJUNCTS,
    GENITIVES,
    MODIFIERS,
    Family,
    Relation,
)
from semmap_spark.schemas.taxonomy import Pattern

_FEELING_VERBS = "感じる", "感ずる", "覚える", "抱く"
_MIN_PREDICATE_RATE = 0.06  # occurrences as Xする or Xな, for each occurrence of X
_FREQUENCY_PSEUDOCOUNT, _MODIFIER_PSEUDOCOUNT, _MEAN_PSEUDOCOUNT = 10, 20, 3


def compute_features(counts: Counts, patterns: pa.Table) -> dict[str, Array]:
    """Return the features of each modifier row of `counts.pairs`: a modifier X of a head N."""
    statistics = _WordStatistics(counts)
    frequency, verb = statistics.frequency, counts.find_rows(counts.words.index + "する")
    head, relation, dependent = statistics.head, statistics.relation, statistics.dependent
    rows = np.flatnonzero(MODIFIERS.contains(relation))
    x, n = dependent[rows], head[rows]

    # Nouns of events and states are predicates too (感謝する, 不安な), and 念 or 情 prefers them.
    predicate_counts = statistics.sum_counts(dependent, relation == Relation.NA)
    predicate_counts += np.where(verb < 0, 0, frequency[verb])
    is_predicate = predicate_counts > _MIN_PREDICATE_RATE * (frequency + _FREQUENCY_PSEUDOCOUNT)
    is_genitive = relation == Relation.NO
    predicate_share = statistics.compute_mean(is_predicate, dependent, head, is_genitive) + 0.01
    heads_predicate_share = statistics.compute_mean(predicate_share, head, dependent, is_genitive)

    # A noun that needs content, such as 態度, has strongly associated adjectives.
    root_dice = np.exp2(counts.pairs["dice"].to_numpy() / 2)
    adjective_dice, genitive_dice = (
        1 + np.bincount(head[mask], root_dice[mask], len(frequency))
        for mask in map(statistics.select_listed, (ADJECTIVES, GENITIVES))
    )
    adjective_strength = np.log(adjective_dice)

    matches = patterns.filter(pc.field("pattern") != Pattern.LIKE.value)
    instance, category = (counts.find_rows(matches[c].to_pylist()) for c in ("narrower", "broader"))
    is_clause = relation == Relation.CONTENT
    paraphrases = np.append(
        encode_pair(category, 0, instance), encode_pair(head[is_clause], 0, dependent[is_clause])
    )
    clause_counts, modifier_counts = counts.words[["clauses", "modifiers"]].fillna(0).to_numpy().T
    clause_ratio = (clause_counts + 0.5) / (modifier_counts + _MODIFIER_PSEUDOCOUNT)
    is_felt = (relation == Relation.WO) & counts.words.index.isin(_FEELING_VERBS)[head]
    return {
        "intercept": np.ones(len(rows)),
        # The pair: XというN, XするというN or XなどのN occurs.
        "paraphrased": Index(encode_pair(n, 0, x)).isin(paraphrases)
        | Index(encode_pair(n, 0, verb[x])).isin(paraphrases),
        "pair_share": statistics.count[rows] / (frequency[x] + _MEAN_PSEUDOCOUNT),
        # The head.
        "head_content_clauses": np.log(clause_ratio)[n],
        "head_adjectives": adjective_strength[n],
        "head_adjective_share": np.log(adjective_dice / (adjective_dice + genitive_dice))[n],
        "head_as_genitive": statistics.compute_log_rate(
            dependent, statistics.select_listed(GENITIVES)
        )[n],
        # The modifier, and the other heads that it takes.
        "heads_predicate_share": np.log(heads_predicate_share)[x],
        "heads_adjectives": statistics.compute_mean(adjective_strength, head, dependent, rows)[x],
        "felt": statistics.compute_log_rate(dependent, is_felt)[x],
        "coordinated": statistics.compute_log_rate(head, statistics.select_listed(CONJUNCTS))[x],
        "relativized": statistics.compute_log_rate(head, statistics.select_listed(CLAUSES))[x],
    }


class _WordStatistics:
    """Sums over the pairs that a mask selects. Each result has shape (words,)."""

    def __init__(self, counts: Counts) -> None:
        self.frequency = counts.words["count"].to_numpy()
        self.head, self.relation, self.dependent, self.count, self._is_listed = (
            counts.pairs[name].to_numpy()
            for name in ("head", "relation", "dependent", "count", "listed")
        )

    def select_listed(self, family: Family) -> Array:
        """Return a mask of the pairs of `family` that are kept whether or not a word is mapped."""
        mask: Array = self._is_listed & family.contains(self.relation)
        return mask

    def sum_counts(self, words: Array, mask: Array) -> Array:
        return np.bincount(words[mask], self.count[mask], len(self.frequency)).astype(np.float64)

    def compute_log_rate(self, words: Array, mask: Array) -> Array:
        """Return ln((a word's occurrences in the pairs + 0.5) / (all its occurrences + 10))."""
        totals = self.sum_counts(words, mask) + 0.5
        log_rates: Array = np.log(totals / (self.frequency + _FREQUENCY_PSEUDOCOUNT))
        return log_rates

    def compute_mean(self, values: Array, partners: Array, words: Array, mask: Array) -> Array:
        """Average `values` over each word's partners, weighted by ln(1 + count) and smoothed."""
        weights = np.log1p(self.count[mask])
        terms = weights * values[partners[mask]]
        prior = (terms.sum() + values.mean()) / (weights.sum() + 1)
        sums, totals = (np.bincount(words[mask], w, len(values)) for w in (terms, weights))
        means: Array = (sums + _MEAN_PSEUDOCOUNT * prior) / (totals + _MEAN_PSEUDOCOUNT)
        return means
