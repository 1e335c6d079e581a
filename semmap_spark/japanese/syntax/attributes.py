"""The attributes of each bunsetsu from which the dependency parser builds its features."""

import numpy as np

from semmap_spark.japanese.morphology.retagging import has_trait
from semmap_spark.japanese.morphology.tags import Role, Trait
from semmap_spark.japanese.syntax.statistics import (
    ANIMACY,
    COARSE_CLASS,
    FINE_CLASS,
    WordStatistics,
    hash_word,
)
from semmap_spark.japanese.text.scripts import get_script
from semmap_spark.numeric.arrays import Array, Record
from semmap_spark.numeric.hashing import combine_hashes
from semmap_spark.numeric.jit import inline_kernel, kernel
from semmap_spark.schemas.relations import Relation

_FIELDS = (
    "word",  # hash of the last content token
    "pos",  # hash of its part of speech
    "category",  # 2 * its Role + 1 if any token inflects
    "last_character",  # of the content tokens
    "script",  # hash of that character's script and the content token count
    "length",  # of the content tokens, in characters
    "characters",  # bit set of those characters
    "row",  # of the word in WordStatistics
    "coarse_class",
    "fine_class",
    "animacy",
    "first_word",
    "first_pos",
    "next_word",  # hash of the token after the content tokens
    "tail",  # hash of all function words
    "ending",  # hash of the last two function words
    "marker",  # hash of the last function word and its inflected form
    "last_pos",  # hash of the last word's part of speech and inflected form
    "particle",  # the Relation that the last word marks
    "case",  # the same, but 0 for a compound particle
    "punctuation",  # bit set of COMMA, OPEN, CLOSE, STOP and END
    "comma_count",  # in the following bunsetsu of the batch
    "topic_count",
    "predicate_count",
    "position",  # in the sentence
    "follows_topic",  # whether an earlier bunsetsu of the sentence ends in は
    "max_head",  # last bunsetsu of the enclosing quotation or sentence
    # The parser sets the remaining fields.
    "head",
    "child_particles",  # bit set of the dependents' `particle`
    "first_child",  # hash of the leftmost dependent's marker and punctuation
    "is_uncertain",
)
ATTRIBUTES = np.dtype([(name, "i8") for name in _FIELDS])
COMMA, OPEN, CLOSE, STOP, END = 1, 2, 4, 8, 16
_MAX_LENGTH, _MAX_TOKEN_COUNT, _CHARACTER_BITS = 12, 3, 61


@kernel
def compute_attributes(
    tokens: Array, starts: Array, codes: Array, statistics: WordStatistics
) -> Array:
    """Return an ATTRIBUTES record for each bunsetsu, given the output of `chunk_tokens`."""
    attributes = np.zeros(len(starts) - 1, ATTRIBUTES)
    scope_ends = np.empty(len(attributes) + 1, np.int64)  # last bunsetsu at each bracket depth
    depth = comma_count = topic_count = predicate_count = 0
    for index in range(len(attributes) - 1, -1, -1):
        bunsetsu = attributes[index]
        _set_token_attributes(tokens, starts[index], starts[index + 1], codes, bunsetsu)
        row = bunsetsu["row"] = statistics.rows[bunsetsu["row"]]
        profile = statistics.profiles[row]
        bunsetsu["coarse_class"], bunsetsu["fine_class"] = (
            profile[COARSE_CLASS],
            profile[FINE_CLASS],
        )
        bunsetsu["animacy"] = profile[ANIMACY]
        punctuation = bunsetsu["punctuation"]
        depth = 0 if punctuation & END else depth
        bunsetsu["max_head"] = index if punctuation & END else scope_ends[depth]
        if punctuation & CLOSE and not punctuation & OPEN:
            depth += 1
            scope_ends[depth] = index
        if punctuation & (STOP | END):
            scope_ends[0 if punctuation & END else depth] = index
        if punctuation & OPEN and not punctuation & CLOSE:
            depth = max(0, depth - 1)
        bunsetsu["comma_count"], bunsetsu["topic_count"] = comma_count, topic_count
        bunsetsu["predicate_count"], bunsetsu["head"] = predicate_count, -1
        predicate_count += is_predicate(bunsetsu)
        comma_count += punctuation & COMMA
        topic_count += bunsetsu["particle"] == Relation.WA
    for index in range(1, len(attributes)):
        left, bunsetsu = attributes[index - 1], attributes[index]
        if not left["punctuation"] & END:
            bunsetsu["position"] = left["position"] + 1
            bunsetsu["follows_topic"] = left["follows_topic"] or left["particle"] == Relation.WA
    return attributes


@inline_kernel
def is_predicate(bunsetsu: Record) -> bool:
    return bool(bunsetsu["category"] & 1)


@inline_kernel
def _set_token_attributes(
    tokens: Array, start: int, end: int, codes: Array, bunsetsu: Record
) -> None:
    """Set the fields that depend only on the tokens `start:end`, and `row` to the word's slot."""
    first = content = last = start
    tail = ending = punctuation = 0
    has_word = in_tail = inflects = False
    for index in range(start, end):
        token = tokens[index]
        role = token["role"]
        if role >= Role.COMMA:
            punctuation |= COMMA * (role == Role.COMMA and index >= end - 2)
            punctuation |= OPEN * (role == Role.OPEN) | CLOSE * (role == Role.CLOSE)
            punctuation |= STOP * (role == Role.STOP and index == end - 1)
            punctuation |= END * (role == Role.END)
            continue
        first, has_word = (first if has_word else index), True
        in_tail |= index > first and (role >= Role.CASE or has_trait(token, Trait.COORDINATOR))
        if in_tail:
            tail, ending = combine_hashes(tail, token["word"]), tokens[last]["word"] if tail else 0
        elif not (index > first and has_trait(token, Trait.LIGHT)):
            content = index
        inflects |= token["form"] > 0
        last = index
    word, last_word = tokens[content], tokens[last]
    word_end = word["start"] + word["length"]
    bunsetsu["word"], bunsetsu["pos"] = word["word"], word["pos"]
    is_verb = word["role"] == Role.VERB or (
        last > content and has_trait(tokens[content + 1], Trait.LIGHT)
    )
    bunsetsu["row"] = hash_word(word["word"], is_verb)
    bunsetsu["category"] = 2 * word["role"] + inflects
    bunsetsu["last_character"] = codes[word_end - 1]
    token_count = min(content - first, _MAX_TOKEN_COUNT)
    bunsetsu["script"] = combine_hashes(get_script(codes[word_end - 1]), token_count)
    bunsetsu["length"] = min(word_end - tokens[first]["start"], _MAX_LENGTH)
    for position in range(word_end - bunsetsu["length"], word_end):
        bunsetsu["characters"] |= 1 << codes[position] % _CHARACTER_BITS
    bunsetsu["first_word"], bunsetsu["first_pos"] = tokens[first]["word"], tokens[first]["pos"]
    bunsetsu["next_word"] = tokens[content + 1]["word"] if last > content else 0
    bunsetsu["tail"], bunsetsu["punctuation"] = tail, punctuation
    bunsetsu["particle"] = last_word["particle"]
    bunsetsu["case"] = last_word["particle"] if last_word["particle"] <= Relation.MO else 0
    bunsetsu["last_pos"] = combine_hashes(last_word["pos"], last_word["inflection"])
    function_word = last_word["word"] if last > content else last_word["role"]
    marker = combine_hashes(combine_hashes(function_word, last_word["role"]), last_word["form"])
    bunsetsu["marker"], bunsetsu["ending"] = marker, combine_hashes(ending, marker)
