"""A mention: a content word and its tail of function words."""

from enum import IntEnum

import numpy as np

from semmap_spark.japanese.morphology.retagging import has_trait
from semmap_spark.japanese.morphology.tags import Form, Role, Trait
from semmap_spark.numeric.arrays import Array, Record
from semmap_spark.numeric.jit import inline_kernel
from semmap_spark.schemas.kinds import Kind


class CitationForm(IntEnum):
    """How a sequence of tokens is written as a headword."""

    LEMMA = 0  # its last token uninflected
    SURU = 1  # with する after it
    SURFACE = 2


# Token indices: the word is start:end, its base (if any) base_start:base_end, and the function
# words tail_start:tail_end. `head` is a mention index, or -1.
MENTION = np.dtype(
    [
        *(
            (name, "i4")
            for name in ("start", "end", "base_start", "base_end", "tail_start", "tail_end")
        ),
        *((name, "i4") for name in ("sentence", "head", "is_uncertain", "kind", "citation")),
    ]
)
MAX_COMPOUND_TOKENS = 8  # a longer run of nouns is a title or a list, and only its end is kept
_MAX_UNIT_TOKENS = 2  # 人 and 以上


@inline_kernel
def is_nominal(mention: Record) -> bool:
    return bool(Kind.NOUN <= mention["kind"] <= Kind.NUMBER)


@inline_kernel
def find_word_start(tokens: Array, start: int, index: int) -> int:
    """Return the first token, from `start` on, of the shortest word that ends at `index`."""
    while index > start and _is_bound(tokens, index):
        index -= 1
    return index


@inline_kernel
def is_quantity(tokens: Array, start: int, end: int) -> bool:
    """Return whether the tokens `start:end` count something: 2人, 約300人, 全員; not 3日 or 3."""
    start += has_trait(tokens[start], Trait.APPROXIMATOR)
    if start >= end or has_trait(tokens[start], Trait.QUANTITY):
        return start + 1 == end
    unit = start
    while unit < end and (tokens[unit]["role"] == Role.NUMBER):
        unit += 1
    for token in tokens[unit:end]:
        if has_trait(token, Trait.ORDINAL_UNIT):
            return False
    return start < unit < end <= unit + _MAX_UNIT_TOKENS


@inline_kernel
def fill_mention(tokens: Array, start: int, tail_end: int, mention: Record) -> None:
    end = start
    while end < tail_end:  # skip the nouns, and restart after punctuation between them
        role = tokens[end]["role"]
        if role >= Role.COMMA:
            following = end + 1 < tail_end and tokens[end + 1]["role"] <= Role.PREFIX
            if end > start and not following:
                break
            start = end + 1
        elif role > Role.SUFFIX and not _is_inside_word(tokens, start, end, tail_end):
            break
        end += 1
    start += end - start > 1 and has_trait(tokens[start], Trait.HONORIFIC)
    start = max(start, end - MAX_COMPOUND_TOKENS)
    role = tokens[end]["role"] if end < tail_end else Role.END.value
    mention["tail_end"], mention["start"], mention["end"] = tail_end, start, end
    if role == Role.VERB:
        _fill_verb(tokens, start, end, mention)
    elif role == Role.ADJECTIVE:
        is_compound = has_trait(tokens[end], Trait.BOUND) or tokens[end - 1]["role"] == Role.PREFIX
        mention["start"] = (
            start if is_compound and not has_trait(tokens[start], Trait.HONORIFIC) else end
        )
        mention["end"], mention["kind"] = end + 1, Kind.I_ADJECTIVE
    elif end > start:
        mention["tail_start"], mention["end"] = end, _strip_quantity(tokens, start, end)
        _fill_noun(tokens, start, mention["end"], mention)
    elif end < tail_end:
        mention["end"] = end + 1
        if role == Role.ADVERB:
            mention["kind"], mention["citation"] = Kind.ADVERB, CitationForm.SURFACE
            mention["end"] += end + 1 < tail_end and has_trait(
                tokens[end + 1], Trait.TE
            )  # 思い切って
        elif has_trait(tokens[end], Trait.DEGREE):
            mention["kind"] = Kind.NOUN
        elif has_trait(tokens[end], Trait.ADNOMINAL_NA):
            mention["kind"] = Kind.NA_ADJECTIVE
    mention["tail_start"] = max(mention["tail_start"], mention["end"])


@inline_kernel
def _is_inside_word(tokens: Array, start: int, index: int, tail_end: int) -> bool:
    """Return whether token `index` is a stem, as in 美し|さ, 読み|方 and はっきり|する."""
    if index + 1 == tail_end:
        return False
    token, following = tokens[index], tokens[index + 1]
    if token["role"] == Role.ADVERB:
        return index == start and has_trait(following, Trait.LIGHT)
    if not Form.STEM <= token["form"] <= Form.CONTINUATIVE or token["role"] > Role.VERB:
        return False
    if token["role"] == Role.ADJECTIVE and token["form"] == Form.STEM:
        return has_trait(following, Trait.BOUND) or following["role"] == Role.NOUN
    return bool(
        following["role"] == Role.SUFFIX
        and not has_trait(following, Trait.TEMPORAL | Trait.ADJECTIVAL)
    )


@inline_kernel
def _fill_verb(tokens: Array, start: int, verb: int, mention: Record) -> None:
    """Fill `mention` for the verb at token `verb`, which the nouns `start:verb` precede."""
    before, first, end = tokens[verb - 1], verb, verb + 1
    mention["kind"] = Kind.VERB
    if verb > start and before["role"] != Role.PREFIX and has_trait(tokens[verb], Trait.LIGHT):
        mention["start"] = find_word_start(tokens, start, verb - 1)
        mention["end"], mention["tail_start"] = verb, end
        mention["citation"] = CitationForm.SURU
        return
    if (
        has_trait(tokens[verb], Trait.FROZEN_NEGATIVE)
        and end < mention["tail_end"]
        and has_trait(tokens[end], Trait.NEGATIVE)
    ):
        mention["kind"], end = Kind.I_ADJECTIVE, end + 1  # 思いがけない
        if has_trait(tokens[verb + 1], Trait.CLASSICAL_NEGATIVE):
            mention["citation"] = CitationForm.SURFACE
            if tokens[verb + 1]["form"] != Form.ADNOMINAL:
                mention["kind"] = Kind.ADVERB  # 思いがけず
    elif verb > start and has_trait(tokens[verb], Trait.BOUND):
        first = start  # 嫌がる
    elif verb > start and before["role"] == Role.PREFIX and not has_trait(before, Trait.HONORIFIC):
        first = verb - 1  # 相次ぐ
    elif (
        verb > start
        and has_trait(before, Trait.NOMINAL_V1)
        and not has_trait(tokens[verb], Trait.SYNTACTIC)
    ):
        first = verb - 1
    elif end < mention["tail_end"] and tokens[verb]["form"] == Form.CONTINUATIVE:
        second = tokens[end]
        if second["role"] == Role.VERB and not has_trait(second, Trait.SYNTACTIC | Trait.LIGHT):
            end += 1
            if has_trait(second, Trait.ASPECTUAL):  # unlisted, so most likely syntactic: 走り出す
                mention["base_start"], mention["base_end"] = verb, verb + 1
    mention["start"], mention["end"] = first, end


@inline_kernel
def _is_bound(tokens: Array, index: int) -> bool:
    """Return whether token `index` forms one word with the previous token."""
    token, before = tokens[index], tokens[index - 1]
    if token["role"] == Role.SUFFIX or before["role"] == Role.PREFIX:
        return not has_trait(before, Trait.HONORIFIC)
    return has_trait(token, Trait.FRAGMENT)


@inline_kernel
def _strip_quantity(tokens: Array, start: int, end: int) -> int:
    """Return the end of the noun in 犯人2人, or else `end`."""
    for index in range(start + 1, end):
        noun = tokens[index - 1]
        if noun["role"] == Role.NUMBER or has_trait(noun, Trait.APPROXIMATOR):
            break
        is_countable = noun["role"] in (Role.NOUN, Role.SUFFIX) and not has_trait(
            noun, Trait.TEMPORAL
        )
        if is_countable and is_quantity(tokens, index, end):
            return index
    return end


@inline_kernel
def _fill_noun(tokens: Array, start: int, end: int, mention: Record) -> None:
    last, following = tokens[end - 1], tokens[end]
    base_end = end - (end - start > 1 and has_trait(last, Trait.PLURAL | Trait.TITLE))
    core, kind = tokens[base_end - 1], Kind.NOUN
    if last["role"] == Role.PREFIX:
        kind = Kind.OTHER
    for index in range(start, end):
        if tokens[index]["role"] == Role.NUMBER:
            kind = Kind.NUMBER
        elif tokens[index]["role"] == Role.NAME and kind == Kind.NOUN:
            kind = Kind.NAME
    if core["role"] == Role.PRONOUN:
        kind = Kind.PRONOUN
    elif has_trait(last, Trait.ADJECTIVAL) and (
        last["role"] != Role.NOUN
        or has_trait(last, Trait.TEKI)
        or has_trait(following, Trait.COPULA)
    ):
        kind = Kind.NA_ADJECTIVE
        start = find_word_start(tokens, start, end - 1)
    mention["start"], mention["kind"] = start, kind
    is_compound = kind != Kind.NA_ADJECTIVE and end - start > 1 and core["role"] == Role.NOUN
    if is_compound and (base_end - start == 1 or _is_compound_head(tokens[base_end - 2], core)):
        mention["base_start"], mention["base_end"] = base_end - 1, base_end


@inline_kernel
def _is_compound_head(before: Record, noun: Record) -> bool:
    """Return false for a unit (三年), an adverbial (会議中), and part of a name or unknown word."""
    if before["role"] == Role.NUMBER or has_trait(noun, Trait.FRAGMENT | Trait.TEMPORAL):
        return False
    return not (
        has_trait(before, Trait.FRAGMENT) or (before["role"] == Role.NAME and noun["length"] == 1)
    )
