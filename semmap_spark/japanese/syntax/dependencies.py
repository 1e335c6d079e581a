"""Greedy dependency parsing from the end of a sentence to its start.

The candidate heads of a bunsetsu are the next bunsetsu and its ancestors, so links never cross.
"""

import numpy as np

from semmap_spark.japanese.morphology.tags import Role
from semmap_spark.japanese.syntax.attributes import CLOSE, compute_attributes, is_predicate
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
from semmap_spark.japanese.syntax.network import (
    HIDDEN_SIZE,
    Network,
    add_features,
    add_row,
    compute_score,
    look_up_rows,
    prefetch_slots,
)
from semmap_spark.japanese.syntax.statistics import WordStatistics, hash_pair, prefetch_word
from semmap_spark.numeric.arrays import Array
from semmap_spark.numeric.hashing import combine_hashes
from semmap_spark.numeric.jit import inline_kernel, kernel
from semmap_spark.numeric.prefetch import prefetch_item
from semmap_spark.schemas.relations import Relation

MAX_CANDIDATES = 10  # keeps the time linear in the sentence length
_PREFETCH_DISTANCE = 2  # bunsetsu
_BUNSETSU_PER_TILE = 200  # so that their attributes stay in the cache
# One step's slots are those of the dependent, of the next bunsetsu as a head, and of each link.
_HEAD_START = BUNSETSU_TEMPLATE_COUNT
_ANCESTOR_START = _HEAD_START + BUNSETSU_TEMPLATE_COUNT
_PAIR_START = _ANCESTOR_START + ANCESTOR_TEMPLATE_COUNT
# A link this long whose margin in logits over another predicate is lower has about 50% accuracy.
_LONG_LINK_DISTANCE, _MIN_LONG_LINK_MARGIN = 3, 0.5


@inline_kernel
def find_candidates(attributes: Array, dependent: int, candidates: Array) -> int:
    """Write the candidate heads and return their count. No link crosses a quotation's bounds."""
    count, head, max_head = 0, dependent + 1, attributes[dependent]["max_head"]
    while 0 <= head <= max_head and count < MAX_CANDIDATES:
        candidate = attributes[head]
        ends_quotation = (
            candidate["punctuation"] & CLOSE
            and is_predicate(candidate)
            and candidate["particle"] == Relation.TO
        )
        is_quoted = candidate["max_head"] < max_head or ends_quotation
        candidates[count] = head
        count += not (is_quoted and 0 <= candidate["head"] <= max_head)
        head = candidate["head"]
    return count


@inline_kernel
def set_head(attributes: Array, dependent: int, head: int) -> None:
    child, parent = attributes[dependent], attributes[head]
    child["head"] = head
    parent["child_particles"] |= 1 << child["particle"]
    parent["first_child"] = combine_hashes(child["marker"], child["punctuation"])


@inline_kernel
def _hash_step(
    network: Network,
    statistics: WordStatistics,
    attributes: Array,
    dependent: int,
    candidates: Array,
    slots: Array,
) -> tuple[int, int]:
    """Write one step's slots, and return their bounds. A sole candidate needs no score."""
    child = attributes[dependent]
    # The statistics are too large for the cache, so their loads start early.
    prefetch_word(statistics, attributes[max(0, dependent - _PREFETCH_DISTANCE)]["row"])
    for head in candidates:
        index, _ = hash_pair(child["row"], child["case"], attributes[head]["row"])
        prefetch_item(statistics.pairs, index)
    hash_bunsetsu_features(attributes, dependent + 1, HEAD_TEMPLATES, slots[_HEAD_START:])
    hash_ancestor_features(attributes, dependent + 1, slots[_ANCESTOR_START:])
    if len(candidates) == 1:
        return _HEAD_START, _PAIR_START
    hash_bunsetsu_features(attributes, dependent, DEPENDENT_TEMPLATES, slots)
    prefetch_slots(network, slots[:_PAIR_START])
    for rank in range(len(candidates)):
        pair_slots = slots[_PAIR_START + rank * PAIR_TEMPLATE_COUNT :]
        hash_pair_features(attributes, statistics, dependent, candidates, rank, pair_slots)
        prefetch_slots(network, pair_slots[:PAIR_TEMPLATE_COUNT])
    return 0, _PAIR_START + len(candidates) * PAIR_TEMPLATE_COUNT


@kernel
def link_bunsetsu(
    network: Network, statistics: WordStatistics, tokens: Array, starts: Array, codes: Array
) -> tuple[Array, Array]:
    """Return each bunsetsu's head or -1, and whether that link is uncertain."""
    count, first = len(starts) - 1, 0
    heads, is_uncertain = np.empty(count, np.int64), np.empty(count, np.int64)
    while first < count:
        end = min(first + _BUNSETSU_PER_TILE, count)
        while tokens[starts[end] - 1]["role"] != Role.END:
            end += 1
        attributes = compute_attributes(tokens, starts[first : end + 1], codes, statistics)
        for index, head in enumerate(predict_heads(network, statistics, attributes)):
            heads[first + index] = head + first * (head >= 0)
            is_uncertain[first + index] = attributes[index]["is_uncertain"]
        first = end
    return heads, is_uncertain


@kernel
def predict_heads(network: Network, statistics: WordStatistics, attributes: Array) -> Array:
    """Return each bunsetsu's head, or -1 for a root, and set `is_uncertain` in `attributes`."""
    head_sums = np.empty((len(attributes), HIDDEN_SIZE), np.int16)  # by distance from the root
    dependent_sum, hidden = np.empty(HIDDEN_SIZE, np.int16), np.empty(HIDDEN_SIZE, np.int16)
    rows = np.empty(_PAIR_START + MAX_CANDIDATES * PAIR_TEMPLATE_COUNT, np.uint32)
    buffer, root = np.empty(MAX_CANDIDATES, np.int64), 0
    for dependent in range(len(attributes) - 1, -1, -1):
        candidates = buffer[: find_candidates(attributes, dependent, buffer)]
        if len(candidates) == 0:
            root = dependent
            continue
        start, end = _hash_step(network, statistics, attributes, dependent, candidates, rows)
        look_up_rows(network, rows[start:end])
        head_sums[root - dependent - 1] = 0
        add_features(network, rows[_HEAD_START:_PAIR_START], head_sums[root - dependent - 1])
        best_head, best_score = candidates[0], -np.inf
        first_score = second_score = -np.inf  # among the predicates
        if len(candidates) > 1:
            dependent_sum[:] = 0
            add_features(network, rows[:_HEAD_START], dependent_sum)
            for rank, head in enumerate(candidates):
                hidden[:] = 0
                add_row(hidden, dependent_sum, 0)
                add_row(hidden, head_sums, root - head)
                start = _PAIR_START + rank * PAIR_TEMPLATE_COUNT
                add_features(network, rows[start : start + PAIR_TEMPLATE_COUNT], hidden)
                score = compute_score(hidden)
                if score > best_score:
                    best_head, best_score = head, score
                if is_predicate(attributes[head]):
                    second_score = max(second_score, min(score, first_score))
                    first_score = max(first_score, score)
            attributes[dependent]["is_uncertain"] = (
                best_head - dependent >= _LONG_LINK_DISTANCE
                and best_score - second_score < _MIN_LONG_LINK_MARGIN * network.scale
            )
        set_head(attributes, dependent, best_head)
    return attributes["head"].copy()
