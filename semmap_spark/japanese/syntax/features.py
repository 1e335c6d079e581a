"""The dependency parser's feature templates. Changing one requires training the weights again."""

from semmap_spark.japanese.syntax.attributes import COMMA, END, is_predicate
from semmap_spark.japanese.syntax.network import hash_features
from semmap_spark.japanese.syntax.statistics import (
    CASE_RATES,
    WordStatistics,
    compute_similarity,
    get_association,
)
from semmap_spark.numeric.arrays import Array
from semmap_spark.numeric.hashing import combine_hashes
from semmap_spark.numeric.jit import inline_kernel
from semmap_spark.schemas.relations import Relation

BUNSETSU_TEMPLATE_COUNT, PAIR_TEMPLATE_COUNT = 28, 26
ANCESTOR_TEMPLATE_COUNT = 4
# The first template id of each group.
DEPENDENT_TEMPLATES, HEAD_TEMPLATES, _PAIR_TEMPLATES, _ANCESTOR_TEMPLATES = 100, 200, 300, 400
_CORE_PARTICLES = sum(1 << Relation[name] for name in ("NO", "GA", "WO", "NI", "DE", "TO", "WA"))


@inline_kernel
def hash_bunsetsu_features(
    attributes: Array, index: int, first_template: int, slots: Array
) -> None:
    """Write the features of bunsetsu `index` and its two neighbours to `slots`."""
    current, left = attributes[index], attributes[index - 1]
    is_first, is_last = left["punctuation"] & END, current["punctuation"] & END
    right = attributes[index if is_last else index + 1]
    second_left = attributes[index - min(current["position"], 2)]
    resembles_right = combine_hashes(
        right["last_character"] == current["last_character"], right["marker"] == current["marker"]
    )
    features = (
        current["word"],
        current["pos"],
        current["last_character"],
        current["script"],
        current["first_word"],
        current["first_pos"],
        current["next_word"],
        current["tail"],
        current["ending"],
        current["last_pos"],
        current["marker"],
        combine_hashes(current["category"], current["punctuation"]),
        combine_hashes(current["marker"], current["punctuation"] & COMMA),
        0 if is_first else combine_hashes(left["marker"], left["punctuation"]),
        0 if is_first else left["category"],
        0 if is_last else combine_hashes(right["marker"], right["punctuation"]),
        0 if is_last else right["pos"],
        0 if is_last else right["word"],
        current["length"],
        0 if is_first else left["last_character"],
        0 if is_last else resembles_right,
        current["coarse_class"],
        current["fine_class"],
        combine_hashes(current["animacy"], current["particle"]),
        combine_hashes(
            min(current["position"], 4),
            combine_hashes(current["marker"], current["punctuation"] & COMMA),
        ),
        combine_hashes(current["follows_topic"], current["particle"]),
        0 if is_first else left["word"],
        combine_hashes(second_left["marker"], second_left["punctuation"])
        if current["position"] > 1
        else 0,
    )
    hash_features(first_template, features, slots)


@inline_kernel
def hash_ancestor_features(attributes: Array, index: int, slots: Array) -> None:
    """Write the features of the head of bunsetsu `index`, and of that head's head, to `slots`."""
    parent_index = attributes[index]["head"]
    parent = attributes[parent_index]
    grandparent = attributes[parent["head"]]
    features = (
        parent["word"],
        combine_hashes(parent["category"], min(parent_index - index, 3)),
        combine_hashes(parent["marker"], parent["punctuation"]),
        -2
        if parent["head"] < 0
        else combine_hashes(grandparent["marker"], grandparent["punctuation"]),
    )
    hash_features(_ANCESTOR_TEMPLATES, (-1, -1, -1, -1) if parent_index < 0 else features, slots)


@inline_kernel
def hash_pair_features(
    attributes: Array,
    statistics: WordStatistics,
    dependent_index: int,
    candidates: Array,
    rank: int,
    slots: Array,
) -> None:
    """Write the features of the link to the head `candidates[rank]` to `slots`."""
    head_index = candidates[rank]
    dependent, head = attributes[dependent_index], attributes[head_index]
    before_dependent, before_head = attributes[dependent_index - 1], attributes[head_index - 1]
    is_root = head["head"] < 0
    grandparent = attributes[head_index if is_root else head["head"]]
    marker = combine_hashes(dependent["marker"], dependent["punctuation"] & COMMA)
    head_marker = combine_hashes(head["marker"], head["punctuation"] & (COMMA | END))
    distance = head_index - dependent_index
    distance_bin = min(distance, 4 + distance // 4, 8)
    commas_between = min(dependent["comma_count"] - before_head["comma_count"], 2)
    topics_between = min(dependent["topic_count"] - before_head["topic_count"], 1)
    predicates_between = min(dependent["predicate_count"] - before_head["predicate_count"], 2)
    is_case_filled = head["child_particles"] >> dependent["particle"] & 1
    # Conjuncts tend to resemble each other.
    equal_ends = (
        (dependent["word"] == head["word"])
        + 2 * (dependent["last_character"] == head["last_character"])
        + 4 * (dependent["pos"] == head["pos"])
        + 8 * (dependent["script"] == head["script"])
    )
    has_left = not before_dependent["punctuation"] & END
    equal_starts = (
        (dependent["first_word"] == head["first_word"])
        + 2 * (dependent["first_pos"] == head["first_pos"])
        + 4 * (has_left and before_dependent["marker"] == before_head["marker"])
        + 8 * (has_left and before_dependent["word"] == before_head["word"])
    )
    shared = dependent["characters"] & head["characters"]
    shared_character_count = (shared != 0) + (shared & shared - 1 != 0)  # capped at 2
    case = dependent["case"]
    is_comparable = is_predicate(dependent) == is_predicate(head)
    similarity = (
        compute_similarity(statistics, dependent["row"], head["row"]) if is_comparable else -2
    )
    association = get_association(statistics, dependent["row"], case, head["row"])
    case_rate = statistics.profiles[head["row"], CASE_RATES + case]
    animate_case = combine_hashes(case, dependent["animacy"])
    remaining = len(candidates) - rank
    features = (
        similarity,
        combine_hashes(marker, similarity),
        combine_hashes(case, association),
        combine_hashes(case, case_rate),
        combine_hashes(animate_case, head["category"]),
        combine_hashes(animate_case, combine_hashes(head["animacy"], is_predicate(head))),
        combine_hashes(marker, min(remaining, 4)),
        -1
        if is_root
        else combine_hashes(
            marker, combine_hashes(grandparent["marker"], grandparent["punctuation"])
        ),
        combine_hashes(marker, head["tail"]),
        combine_hashes(dependent["tail"], head["category"]),
        combine_hashes(shared_character_count, min(dependent["length"], head["length"], 5)),
        min(abs(dependent["length"] - head["length"]), 4),
        combine_hashes(marker, predicates_between),
        combine_hashes(dependent["pos"], head["pos"]),
        combine_hashes(distance_bin, min(rank, 4)),
        combine_hashes(commas_between, topics_between),
        equal_ends,
        equal_starts,
        combine_hashes(dependent["marker"] == head["marker"], dependent["tail"] == head["tail"]),
        combine_hashes(is_case_filled, dependent["particle"]),
        head["child_particles"] & _CORE_PARTICLES,
        head["first_child"],
        combine_hashes(marker, min(rank, 3)),
        combine_hashes(marker, head_marker),
        combine_hashes(marker, head["category"]),
        combine_hashes(dependent["marker"], head["word"]),
    )
    hash_features(_PAIR_TEMPLATES, features, slots)
