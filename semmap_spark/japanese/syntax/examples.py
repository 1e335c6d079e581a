"""Building training examples from trees."""

from collections.abc import Sequence

import numpy as np

from semmap_spark.japanese.syntax.bunsetsu import (
    GAP_TEMPLATE_COUNT,
    hash_gap_features,
    is_boundary_candidate,
)
from semmap_spark.japanese.syntax.dependencies import MAX_CANDIDATES, find_candidates, set_head
from semmap_spark.japanese.syntax.features import (
    ANCESTOR_TEMPLATE_COUNT,
    BUNSETSU_TEMPLATE_COUNT,
    DEPENDENT_TEMPLATES,
    HEAD_TEMPLATES,
    PAIR_TEMPLATE_COUNT,
    hash_ancestor_features,
    hash_bunsetsu_features,
    hash_pair_features,
)
from semmap_spark.japanese.syntax.optimization import Examples
from semmap_spark.japanese.syntax.statistics import WordStatistics
from semmap_spark.japanese.syntax.treebank import Tree
from semmap_spark.japanese.text.cleaning import CleanText
from semmap_spark.numeric.arrays import Array
from semmap_spark.numeric.jit import kernel

_HEAD_COLUMN, _ANCESTOR_COLUMN = BUNSETSU_TEMPLATE_COUNT, 2 * BUNSETSU_TEMPLATE_COUNT
_PAIR_COLUMN = _ANCESTOR_COLUMN + ANCESTOR_TEMPLATE_COUNT


def align_trees(trees: Sequence[Tree], text: CleanText, tokens: Array) -> tuple[Array, Array]:
    """Return the bunsetsu starts and heads of `trees`, as `chunk_tokens` and `predict_heads` do.

    A boundary inside a token is lost.
    """
    gold_starts: list[int] = []
    gold_heads: list[int] = []
    offset = 0
    for tree in trees:
        first = len(gold_starts)
        gold_starts += [offset + span.start for span in tree.bunsetsu]
        gold_heads += [first + span.head if span.head >= 0 else -1 for span in tree.bunsetsu]
        offset += len(tree.text) + 1
    gold = np.searchsorted(gold_starts, text.origins[tokens["start"]], side="right") - 1
    is_start = np.diff(gold, prepend=-1) > 0
    starts = np.append(np.flatnonzero(is_start), len(tokens)).astype(np.int32)
    heads = np.array(gold_heads)[np.append(gold[starts[1:-1]], len(gold_heads)) - 1]
    return starts, np.where(heads < 0, -1, np.searchsorted(gold[is_start], heads, "right") - 1)


@kernel
def build_gap_examples(tokens: Array, text: CleanText, starts: Array) -> Examples:
    """Return a binary example for each possible bunsetsu boundary."""
    slots = np.empty((len(tokens), GAP_TEMPLATE_COUNT), np.uint32)
    is_start, targets = np.zeros(len(tokens) + 1, np.bool_), np.empty(len(tokens), np.float32)
    is_start[starts] = True
    count = 0
    for index in range(len(tokens)):
        if is_boundary_candidate(tokens, index, text.origins):
            hash_gap_features(tokens, index, text.codes, slots[count])
            targets[count] = is_start[index]
            count += 1
    return Examples(slots[:count], np.arange(count + 1), targets[:count])


@kernel
def build_link_examples(attributes: Array, statistics: WordStatistics, heads: Array) -> Examples:
    """Return an example for each bunsetsu whose head is one of several candidates."""
    capacity = len(attributes) * MAX_CANDIDATES
    slots = np.empty((capacity, _PAIR_COLUMN + PAIR_TEMPLATE_COUNT), np.uint32)
    bounds, targets = [0], np.zeros(capacity, np.float32)
    buffer = np.empty(MAX_CANDIDATES, np.int64)
    for dependent in range(len(attributes) - 1, -1, -1):
        candidates = buffer[: find_candidates(attributes, dependent, buffer)]
        if len(candidates) == 0:
            continue
        label = np.argmin(np.abs(candidates - heads[dependent]))
        if len(candidates) > 1 and candidates[label] == heads[dependent]:
            for rank, head in enumerate(candidates):
                row = slots[bounds[-1] + rank]
                hash_bunsetsu_features(attributes, dependent, DEPENDENT_TEMPLATES, row)
                hash_bunsetsu_features(attributes, head, HEAD_TEMPLATES, row[_HEAD_COLUMN:])
                hash_ancestor_features(attributes, head, row[_ANCESTOR_COLUMN:])
                hash_pair_features(
                    attributes, statistics, dependent, candidates, rank, row[_PAIR_COLUMN:]
                )
            targets[bounds[-1] + label] = 1
            bounds.append(bounds[-1] + len(candidates))
        set_head(attributes, dependent, candidates[label])
    size = bounds[-1]
    return Examples(slots[:size], np.array(bounds), targets[:size])
