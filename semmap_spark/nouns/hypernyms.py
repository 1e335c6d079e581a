"""Broader and narrower nouns, from lexical patterns and compound heads."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
from pandas import DataFrame, concat, factorize
from scipy.sparse import csr_array
from scipy.special import expit

from semmap_spark.numeric.arrays import Array
from semmap_spark.numeric.association import compute_ppmi
from semmap_spark.schemas.counts import Counts
from semmap_spark.schemas.keys import encode_context
from semmap_spark.schemas.kinds import Kind
from semmap_spark.schemas.taxonomy import CITATION, COMPOUND, TAXONOMY, Pattern

_PAIR = ["narrower", "broader"]
# How strongly one match marks Y as a class. XというY and XのようなY only confirm other patterns.
_STRENGTHS: dict[str, float] = {
    **dict.fromkeys([Pattern.SUCH_AS, Pattern.AND_OTHER, Pattern.KIND_OF], 1.0),
    Pattern.INCLUDING: 0.5,
    **dict.fromkeys([Pattern.CALLED, Pattern.COPULA], 0.3),
    **dict.fromkeys([Pattern.NAMED, Pattern.LIKE, COMPOUND], 0.0),
}
# In a pattern, these refer to X's name, appearance or quantity, and not to its class.
_NON_CLASS = (
    "[各諸].+|.*種類|言葉|語|字|名|名前|名称|呼称|異名|愛称|用語|意味|概念|観念|感じ|気|形|風|姿|"
    "具合|格好|イメージ|点|面|観点|多く|多数|幾つ|殆ど|一部|一種|一人|一連|一定|特定|種々|類い|もん|処"
)
_MIN_PART_LENGTH = 2  # of a compound's modifier and head; 時間 is no kind of 間
_ENDS_IN_HIRAGANA = re.compile(".*[ぁ-ん]")  # a verb's stem or a suffix: 立て直し, 家主さん
_CONTEXT_COUNT = 50  # of the narrower noun
_FREQUENCY_PSEUDOCOUNT = 50
_MAX_MATCH_COUNT, _MAX_PATTERN_COUNT = 8, 3  # in a large corpus, accidental matches repeat too
_MIN_RELATIVE_STRENGTH = 0.1  # of the narrower noun's strongest pair
# Logistic regression on model-labelled pairs. It overrated compounds, whose weight is reduced.
_INTERCEPT = -1.4
_WEIGHTS = {
    "compound": 2.2,
    "patterns": 1.6,
    "matches": 1.0,
    "class_rate": 0.55,
    "inclusion": 2.3,
    "same_ending": 1.8,
}


@dataclass(kw_only=True)
class HypernymExtractor:
    """Scores each pair that a pattern or a compound attests by a logistic model.

    Parameters:
        min_score: The estimated probability that a pair needs to be listed.

    Attributes:
        taxonomy_: The listed pairs, as a table of `TAXONOMY`.
    """

    min_score: float = 0.7

    def fit(self, counts: Counts, nouns: Sequence[str], patterns: pa.Table) -> Self:
        """Fit to the PATTERN_COUNTS `patterns` between `nouns`, which are in `counts.words`."""
        pairs = collect_candidates(counts.words, nouns, patterns)
        features = compute_features(counts, pairs)
        logits = sum(weight * features[name] for name, weight in _WEIGHTS.items())
        pairs["score"] = expit(_INTERCEPT + logits).round(3)
        max_strength = pairs.groupby("narrower")["strength"].transform("max")
        is_attested = pairs["strength"] >= _MIN_RELATIVE_STRENGTH * max_strength
        pairs = pairs[(pairs["score"] >= self.min_score) & (is_attested | pairs["is_compound"])]
        pairs = pairs.sort_values("score", ascending=False, kind="stable")
        is_inverse = DataFrame(np.sort(pairs[_PAIR])).duplicated().to_numpy()  # of a better pair
        self.taxonomy_ = pa.Table.from_pandas(pairs[~is_inverse], TAXONOMY, preserve_index=False)
        return self


def collect_candidates(words: DataFrame, nouns: Sequence[str], patterns: pa.Table) -> DataFrame:
    """Return a row for each pair, with its totals and the sentence of its strongest pattern."""
    matches = patterns.to_pandas()
    is_inverted = [y.endswith(x) for x, y in matches[_PAIR].to_numpy()]  # 桜 is no kind of 山桜
    matches = matches[~(matches["broader"].str.fullmatch(_NON_CLASS) | np.array(is_inverted, bool))]
    compounds = DataFrame(_split_compounds(words, nouns), columns=_PAIR, dtype="str")
    compounds["count"] = words["count"][compounds["narrower"]].to_numpy()
    rows = concat([matches, compounds.assign(pattern=COMPOUND)], ignore_index=True)
    rows["is_compound"], rows["has_text"] = rows["pattern"] == COMPOUND, rows["text"].notna()
    rows["weight"] = rows["pattern"].map(_STRENGTHS).astype(float)
    rows["match_count"] = rows["count"] * ~rows["is_compound"]
    rows["pattern_count"], rows["strength"] = ~rows["is_compound"], rows["count"] * rows["weight"]
    rows["patterns"] = rows["pattern"] + "、"
    rows = rows.sort_values(["has_text", "weight", "penalty"], ascending=[False, False, True])
    summed = ["count", "match_count", "pattern_count", "strength", "is_compound", "patterns"]
    totals = rows.groupby(_PAIR)[summed].sum()
    totals["patterns"] = totals["patterns"].str.removesuffix("、")
    examples = rows.drop_duplicates(_PAIR).set_index(_PAIR)[[field.name for field in CITATION]]
    return totals.astype({"is_compound": bool}).join(examples).reset_index()


def compute_features(counts: Counts, pairs: DataFrame) -> dict[str, Array]:
    """Return the features of `_WEIGHTS` for the `pairs` of `collect_candidates`."""
    word_count, (x, y) = len(counts.words), (counts.find_rows(pairs[name]) for name in _PAIR)
    # How often a noun is the Y of a pattern: high for 楽器 and 動物, low for 顔 and 犬.
    strengths = np.bincount(y, pairs["strength"], word_count) + 0.5
    class_rates = np.log(strengths / (counts.words["count"].to_numpy() + _FREQUENCY_PSEUDOCOUNT))
    return {
        "compound": pairs["is_compound"].to_numpy(),
        "patterns": np.minimum(pairs["pattern_count"].to_numpy(), _MAX_PATTERN_COUNT),
        "matches": np.log1p(np.minimum(pairs["match_count"].to_numpy(), _MAX_MATCH_COUNT)),
        "class_rate": class_rates[y],
        "inclusion": np.sqrt(_compute_inclusion(counts, x, y)),
        "same_ending": (pairs["narrower"].str[-1] == pairs["broader"].str[-1]).to_numpy(),
    }


def _split_compounds(words: DataFrame, nouns: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yield each of `nouns` that is a word followed by another noun, with the longest such head."""
    heads = {noun for noun in nouns if not _ENDS_IN_HIRAGANA.fullmatch(noun)}
    modifiers = set(words.index[words["kind"].isin([Kind.NOUN, Kind.NAME, Kind.NA_ADJECTIVE])])
    for noun in nouns:
        for index in range(_MIN_PART_LENGTH, len(noun) - _MIN_PART_LENGTH + 1):
            if noun[index:] in heads and noun[:index] in modifiers:
                yield noun, noun[index:]
                break


def _compute_inclusion(counts: Counts, x: Array, y: Array) -> Array:
    """Return the share, by PPMI, of each `x`'s strongest contexts that its `y` has too.

    `x` and `y` are rows of `counts.words`. Only listed pairs count, so that a noun's result does
    not depend on whether it is mapped.
    """
    if not len(x):
        return np.zeros(0)
    pairs = counts.pairs[counts.pairs["listed"]]
    head, dependent = pairs["head"].to_numpy(np.int64), pairs["dependent"].to_numpy(np.int64)
    relation = pairs["relation"].to_numpy()
    columns, keys = factorize(
        np.append(encode_context(dependent, relation), ~encode_context(head, relation))
    )
    cells = np.tile(pairs["count"].to_numpy(np.float32), 2), (np.append(head, dependent), columns)
    weights = compute_ppmi(csr_array(cells, shape=(len(counts.words), len(keys))))
    narrower, indices = np.unique(x, return_inverse=True)
    contexts = weights[narrower]
    order = np.lexsort((-contexts.data, rows := contexts.tocoo().row))
    contexts.data[order[np.arange(len(order)) - contexts.indptr[rows] >= _CONTEXT_COUNT]] = 0
    contexts.eliminate_zeros()
    if not (strongest := contexts[indices].tocoo()).nnz:
        return np.zeros(len(x))
    is_shared = weights[y[strongest.row], strongest.col] > 0
    shared = np.bincount(strongest.row, strongest.data * is_shared, len(x))
    inclusion: Array = shared / np.maximum(strongest.sum(axis=1), 1e-9)
    return inclusion
