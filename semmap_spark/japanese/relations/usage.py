"""Separating content verbs from auxiliaries and the verbs inside compound particles."""

from semmap_spark.japanese.morphology.retagging import has_trait
from semmap_spark.japanese.morphology.tags import Form, Role, Trait
from semmap_spark.japanese.relations.mentions import is_nominal
from semmap_spark.numeric.arrays import Array, Record
from semmap_spark.numeric.jit import inline_kernel
from semmap_spark.schemas.kinds import Kind
from semmap_spark.schemas.relations import Relation, Usage, VerbFeature

_VOICES = int(VerbFeature.PASSIVE | VerbFeature.CAUSATIVE)


@inline_kernel
def classify_usage(tokens: Array, mentions: Array, index: int, features: int) -> int:
    """Return the Usage of mention `index`, whose VerbFeature bits are `features`."""
    mention = mentions[index]
    first, previous = tokens[mention["start"]], tokens[mention["start"] - 1]
    is_focused = previous["particle"] in (Relation.WA, Relation.MO)
    if is_focused and has_trait(first, Trait.ASPECT | Trait.NEGATIVE):
        previous = tokens[mention["start"] - 2]  # 読んではいる, 嬉しくもない
    if has_trait(first, Trait.NEGATIVE) and previous["form"] == Form.CONTINUATIVE:
        return Usage.GRAMMATICAL.value
    if mention["kind"] != Kind.VERB:
        return Usage.PLAIN.value
    if has_trait(first, Trait.ASPECT) and has_trait(previous, Trait.TE | Trait.COPULA):
        return Usage.GRAMMATICAL.value
    if features & _VOICES:
        return Usage.SHIFTED.value
    is_particle = (
        first["compounds_with"] == previous["particle"] > 0
        and _completes_particle(tokens, first, mention["tail_start"])
        and not _is_literal(tokens, mentions, index)
    )
    return Usage.GRAMMATICAL.value if is_particle else Usage.PLAIN.value


@inline_kernel
def _completes_particle(tokens: Array, verb: Record, tail_start: int) -> bool:
    """Return whether `verb` ends a compound particle: として, but not としている or とした."""
    is_polite = has_trait(tokens[tail_start], Trait.POLITE)  # につきまして
    tail_start += is_polite and has_trait(tokens[tail_start + 1], Trait.TE)
    following = tokens[tail_start]
    second = tokens[tail_start + (following["role"] != Role.END)]
    if verb["needs_te"]:
        return has_trait(following, Trait.TE) and not has_trait(second, Trait.ASPECT)
    if has_trait(verb, Trait.TRANSFER):  # において and における, but not においた or においてある
        is_past = has_trait(following, Trait.PAST)
        return not (is_past or (has_trait(following, Trait.TE) and has_trait(second, Trait.ASPECT)))
    return bool(
        verb["compound"] != Relation.CONTENT
        or following["role"] != Role.AUXILIARY
        or second["role"] <= Role.PREFIX
    )


@inline_kernel
def _is_literal(tokens: Array, mentions: Array, index: int) -> bool:
    """Return true for the verb of 本を机において and 傘をもって."""
    verb, noun = tokens[mentions[index]["start"]], mentions[index - 1]
    if index == 0 or not has_trait(verb, Trait.TRANSFER):
        return False
    word = tokens[noun["end"] - 1]
    if verb["compounds_with"] == Relation.WO:
        is_abstract = has_trait(word, Trait.VERBAL | Trait.TEMPORAL | Trait.MEANS)
        return bool(noun["kind"] == Kind.NOUN and not is_abstract)
    source = find_preceding_object(tokens, mentions, index)
    if source < 0:
        return False
    head = mentions[index]["head"]
    has_second_object = False
    for other in mentions[index + 1 : max(head, 0)]:
        has_second_object |= other["head"] == head and _is_object(tokens, other)
    return bool(
        has_second_object or has_trait(word, Trait.LOCATION) or mentions[source]["head"] == index
    )


@inline_kernel
def find_preceding_object(tokens: Array, mentions: Array, verb: int) -> int:
    """Return the index of 本を in 本を机の上において, skipping the に phrase; or -1."""
    index = verb - 2
    while index >= 0 and 0 <= mentions[index]["head"] < verb:
        index -= 1
    is_found = (
        index >= 0 and mentions[index]["head"] >= verb and _is_object(tokens, mentions[index])
    )
    return index if is_found else -1


@inline_kernel
def _is_object(tokens: Array, mention: Record) -> bool:
    return is_nominal(mention) and tokens[mention["tail_end"] - 1]["particle"] == Relation.WO
