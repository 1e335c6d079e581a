"""Chunking tokens into bunsetsu."""

import numpy as np

from semmap_spark.japanese.morphology.retagging import has_trait
from semmap_spark.japanese.morphology.tags import Role, Trait
from semmap_spark.japanese.syntax.network import (
    HIDDEN_SIZE,
    Network,
    add_features,
    compute_score,
    hash_features,
    look_up_rows,
)
from semmap_spark.japanese.text.cleaning import CleanText
from semmap_spark.japanese.text.scripts import get_script
from semmap_spark.numeric.arrays import Array, Record
from semmap_spark.numeric.hashing import combine_hashes
from semmap_spark.numeric.jit import inline_kernel, kernel

GAP_TEMPLATE_COUNT = 18
_MAX_TOKEN_LENGTH = 4
_TOKENS_PER_TILE = 32
_FULL_STOP = ord("。")


@inline_kernel
def is_boundary_candidate(tokens: Array, index: int, origins: Array) -> bool:
    """Return whether the network decides if a bunsetsu starts at token `index`."""
    left_role, role, start = (
        tokens[index - 1]["role"],
        tokens[index]["role"],
        tokens[index]["start"],
    )
    if has_trait(tokens[index], Trait.ATTACHED):
        return False
    if left_role in (Role.END, Role.OPEN) or origins[start] == origins[start - 1]:
        return False
    if Role.CASE <= role <= Role.AUXILIARY:
        return bool(Role.COMMA <= left_role <= Role.STOP)
    return not Role.COMMA <= role <= Role.END


@inline_kernel
def hash_gap_features(tokens: Array, index: int, codes: Array, slots: Array) -> None:
    """Write the features of the gap before token `index` to `slots`."""
    left, right, second_right = tokens[index - 1], tokens[index], tokens[index + 1]
    second_left = tokens[index - 2]
    third_right = second_right if second_right["role"] == Role.END else tokens[index + 2]
    left_character, right_character = codes[right["start"] - 1], codes[right["start"]]
    features = (
        left["word"],
        right["word"],
        second_left["word"],
        second_right["word"],
        third_right["word"] if third_right["role"] >= Role.VERB else third_right["pos"],
        combine_hashes(left["pos"], left["inflection"]),
        combine_hashes(right["pos"], right["inflection"]),
        combine_hashes(second_left["pos"], second_left["inflection"]),
        combine_hashes(second_right["pos"], second_right["inflection"]),
        combine_hashes(left_character, left["role"]),
        combine_hashes(right_character, right["role"]),
        combine_hashes(get_script(left_character), get_script(right_character)),
        combine_hashes(
            min(left["length"], _MAX_TOKEN_LENGTH), min(right["length"], _MAX_TOKEN_LENGTH)
        ),
        combine_hashes(left["pos"], right["pos"]),
        combine_hashes(left["word"], right["word"]),
        combine_hashes(left["word"], right["pos"]),
        combine_hashes(left["pos"], right["word"]),
        combine_hashes(combine_hashes(second_left["word"], left["word"]), right["word"]),
    )
    hash_features(0, features, slots)


@inline_kernel
def _follows_full_stop(token: Record, codes: Array) -> bool:
    """Return whether `token` starts a sentence inside a quotation, which treebanks rarely show."""
    return bool(codes[token["start"] - 1] == _FULL_STOP and token["role"] < Role.CASE)


@kernel
def chunk_tokens(network: Network, tokens: Array, text: CleanText) -> Array:
    """Return the first token of each bunsetsu, then the token count; shape (bunsetsu + 1,)."""
    rows = np.empty((_TOKENS_PER_TILE, GAP_TEMPLATE_COUNT), np.uint32)
    gaps, hidden = np.empty(_TOKENS_PER_TILE, np.int64), np.empty(HIDDEN_SIZE, np.int16)
    is_start, codes = np.empty(len(tokens), np.bool_), text.codes
    for first in range(0, len(tokens), _TOKENS_PER_TILE):
        gap_count = 0
        for index in range(first, min(first + _TOKENS_PER_TILE, len(tokens))):
            is_start[index] = tokens[index - 1]["role"] == Role.END
            if is_boundary_candidate(tokens, index, text.origins):
                hash_gap_features(tokens, index, codes, rows[gap_count])
                gaps[gap_count] = index
                gap_count += 1
        look_up_rows(network, rows[:gap_count].ravel())
        for gap, index in enumerate(gaps[:gap_count]):
            hidden[:] = 0
            add_features(network, rows[gap], hidden)
            is_start[index] = compute_score(hidden) > 0 or _follows_full_stop(tokens[index], codes)
    return np.append(np.flatnonzero(is_start), len(tokens)).astype(np.int32)
