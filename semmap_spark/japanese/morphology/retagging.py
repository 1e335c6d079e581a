"""Correcting Sudachi's tags where a construction differs from the sum of its tokens."""

from zlib import crc32

from semmap_spark.japanese.morphology.tags import Form, Role, Trait
from semmap_spark.numeric.arrays import Array, Record
from semmap_spark.numeric.jit import inline_kernel, kernel
from semmap_spark.schemas.relations import Relation

_ADVERB_POS, _NO_INFLECTION = crc32("副詞***".encode()), crc32(b"*")
_COMMA_WORD, _COMMA_POS = crc32("、".encode()), crc32("補助記号読点**".encode())
_HONORIFICS = Trait.HONORIFIC | Trait.PREFIXED
_ADVERBS = Trait.FROZEN_ADVERB | Trait.ITERATIVE_ADVERB
_TRIGGERS = (
    _HONORIFICS
    | _ADVERBS
    | Trait.POLITE_AUXILIARY
    | Trait.MODAL
    | Trait.NOMINAL_PREFIX
    | Trait.NUMBER_SEPARATOR
    | Trait.SPACE
    | Trait.ASPECT
)


@inline_kernel
def has_trait(token: Record, traits: int) -> bool:
    return bool(token["traits"] & traits)


@inline_kernel
def use_verb_entry(token: Record, entries: Array) -> None:
    """Give `token` the lexicon entry of its `verb_row`, keeping its position and length."""
    token["row"] = token["verb_row"]
    entry = entries[token["row"]]
    token["word"], token["pos"], token["traits"] = entry["word"], entry["pos"], entry["traits"]
    token["role"], token["form"] = entry["role"], entry["form"]
    token["inflection"], token["verb_row"] = entry["inflection"], 0


@kernel
def retag_tokens(tokens: Array, entries: Array) -> None:
    """Retag honorific verbs, frozen adverbs, modal auxiliaries and numbers in place."""
    for index in range(len(tokens) - 1):
        token = tokens[index]
        if not has_trait(token, _TRIGGERS):
            continue
        if has_trait(token, _HONORIFICS):
            _retag_honorific(tokens, index + has_trait(token, Trait.HONORIFIC), entries)
        elif has_trait(token, _ADVERBS) and _is_frozen_adverb(tokens, index):
            token["role"], token["form"] = Role.ADVERB, Form.NONE
            token["pos"], token["inflection"] = _ADVERB_POS, _NO_INFLECTION
        elif has_trait(token, Trait.POLITE_AUXILIARY) and has_trait(
            tokens[index - 1], Trait.VERBAL
        ):
            token["traits"] |= Trait.LIGHT | Trait.ATTACHED  # ご記入ください
        elif has_trait(token, Trait.MODAL) and _is_modal(tokens, index):
            token["role"] = Role.AUXILIARY
        elif has_trait(token, Trait.NOMINAL_PREFIX) and tokens[index + 1]["role"] == Role.NUMBER:
            token["role"] = Role.NOUN  # 本3冊
        elif has_trait(token, Trait.ASPECT) and has_trait(tokens[index - 1], Trait.TE):
            token["traits"] |= Trait.ATTACHED  # 読んでほしい
        elif has_trait(token, Trait.SPACE) and has_trait(tokens[index - 1], Trait.VERBAL):
            # It separates the clauses of a headline.
            token["role"], token["word"], token["pos"] = Role.COMMA, _COMMA_WORD, _COMMA_POS
        elif (
            has_trait(token, Trait.NUMBER_SEPARATOR)
            and tokens[index - 1]["role"] == tokens[index + 1]["role"] == Role.NUMBER
        ):
            token["role"], token["traits"] = Role.NUMBER, Trait.ATTACHED
            tokens[index + 1]["traits"] |= Trait.ATTACHED


@inline_kernel
def _retag_honorific(tokens: Array, index: int, entries: Array) -> None:
    """Make one verb of お読みになる, お待ちください, お届けする or ご利用いただく."""
    word = tokens[index]
    if word["role"] == Role.END:
        return
    following = tokens[index + 1]
    is_ni = has_trait(following, Trait.MANNER) and (
        following["particle"] == Relation.NI or has_trait(following, Trait.COPULA)
    )
    has_ninaru = (
        is_ni
        and has_trait(tokens[index + 2], Trait.INCHOATIVE)
        and not has_trait(word, Trait.INCHOATIVE_COMPLEMENT)
    )
    if not (has_ninaru or has_trait(following, Trait.LIGHT | Trait.POLITE_AUXILIARY)):
        return
    # お辞儀する and お参りする are words of their own.
    is_lexical = has_trait(word, Trait.PREFIXED) and has_trait(word, Trait.VERBAL)
    is_lexical &= has_trait(following, Trait.LIGHT)
    if word["role"] == Role.NOUN and word["verb_row"] and not is_lexical:
        use_verb_entry(word, entries)
    if word["role"] != Role.VERB and not has_trait(word, Trait.VERBAL):
        return
    following["traits"] |= Trait.ATTACHED
    if has_ninaru:
        following["particle"], following["traits"] = Relation.NONE, Trait.ATTACHED | Trait.LIGHT
        following["role"], tokens[index + 2]["role"] = Role.VERB, Role.AUXILIARY


@inline_kernel
def _is_frozen_adverb(tokens: Array, index: int) -> bool:
    """Return true for 引き続き, 思い切って and 繰り返し述べる, but not for に引き続き."""
    token, following = tokens[index], tokens[index + 1]
    if (
        token["form"] != Form.CONTINUATIVE
        or token["compounds_with"] == tokens[index - 1]["particle"] > 0
    ):
        return False
    is_word = following["role"] <= Role.OTHER
    is_word &= not has_trait(following, Trait.SYNTACTIC | Trait.BOUND)
    if is_word or has_trait(token, Trait.ITERATIVE_ADVERB):
        return bool(is_word)
    if has_trait(following, Trait.TE):
        return not has_trait(tokens[index + 2], Trait.ASPECT)
    return bool(following["role"] >= Role.COMMA or following["role"] == Role.CASE)


@inline_kernel
def _is_modal(tokens: Array, index: int) -> bool:
    """Return true for the verb of かもしれない, なければならない and てはいけません."""
    previous, following = tokens[index - 1], tokens[index + 1]
    if following["role"] != Role.AUXILIARY:
        return False
    if not (has_trait(following, Trait.NEGATIVE) or has_trait(tokens[index + 2], Trait.NEGATIVE)):
        return False
    if previous["role"] == Role.FOCUS:
        return has_trait(tokens[index - 2], Trait.TE | Trait.COORDINATOR)
    if has_trait(previous, Trait.TE):
        return False  # 歩いていけない
    return bool(previous["role"] == Role.CONJUNCTIVE or has_trait(previous, Trait.NEGATIVE))
