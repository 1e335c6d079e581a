"""Labelling the relation between each mention and its head."""

import numpy as np

from semmap_spark.japanese.morphology.retagging import has_trait
from semmap_spark.japanese.morphology.tags import Role, Trait
from semmap_spark.japanese.relations.arguments import find_case, link_noun, link_through_particle
from semmap_spark.japanese.relations.links import LINK
from semmap_spark.japanese.relations.mentions import is_nominal
from semmap_spark.japanese.relations.modifiers import link_predicate
from semmap_spark.japanese.relations.predicates import (
    compute_verb_features,
    convert_verbal_noun,
    disambiguate_verb,
)
from semmap_spark.japanese.relations.usage import classify_usage, find_preceding_object
from semmap_spark.numeric.arrays import Array, Record
from semmap_spark.numeric.jit import inline_kernel, kernel
from semmap_spark.schemas.kinds import Kind
from semmap_spark.schemas.relations import Relation, Usage


@kernel
def link_mentions(tokens: Array, mentions: Array, entries: Array) -> Array:
    """Return a LINK for each mention, and correct `mentions` where their dependents show a verb.

    The first pass runs forwards, so dependents precede their heads; the second runs backwards.
    """
    links = np.zeros(len(mentions), LINK)
    for index, mention in enumerate(mentions):
        link = links[index]
        link["target"], link["conjunct"], link["last"] = -1, -1, _find_last_word(tokens, mention)
        _classify_mention(tokens, mentions, link, index, entries)
        if is_nominal(mention) and mention["head"] >= 0:
            link["case"] = find_case(tokens, mention, link["last"])
            head_link = links[mention["head"]]
            head_link["dependent_cases"] |= 1 << link["case"]
            is_subject = tokens[link["last"]]["particle"] in (Relation.GA, Relation.NO)
            head_link["has_subject"] |= is_subject and mention["kind"] == Kind.NOUN
    for index in range(len(mentions) - 1, -1, -1):
        mention = mentions[index]
        if mention["head"] < 0 or mention["is_uncertain"]:
            continue
        ends_sentence = tokens[mention["tail_end"] - 1]["role"] == Role.STOP
        if ends_sentence or links[index]["use"] == Usage.GRAMMATICAL:
            continue
        if links[mention["head"]]["use"] == Usage.GRAMMATICAL:
            link_through_particle(tokens, mentions, links, index)
        elif is_nominal(mention):
            link_noun(tokens, mentions, links, index)
        else:
            link_predicate(tokens, mentions, links, index)
    return links


@inline_kernel
def _classify_mention(
    tokens: Array, mentions: Array, link: Record, index: int, entries: Array
) -> None:
    """Set the `features` and `use` of `link`, which belongs to mention `index`."""
    mention, cases = mentions[index], link["dependent_cases"]
    if mention["kind"] == Kind.VERB:
        disambiguate_verb(tokens, mentions, index, cases, entries)
        link["features"] = compute_verb_features(tokens, mention)
    elif cases and mention["kind"] != Kind.OTHER and mention["kind"] <= Kind.NA_ADJECTIVE:
        convert_verbal_noun(tokens, mention, link["last"], cases, entries)
    link["use"] = classify_usage(tokens, mentions, index, link["features"])
    verb = tokens[mention["start"]]
    if (
        link["use"] == Usage.PLAIN
        and has_trait(verb, Trait.TRANSFER)
        and verb["compounds_with"] == Relation.NI
    ):
        # The parser takes the において of 本を机において for a particle, and links 本を past it.
        source = find_preceding_object(tokens, mentions, index)
        if source >= 0:
            mentions[source]["head"], mentions[source]["is_uncertain"] = index, False


@inline_kernel
def _find_last_word(tokens: Array, mention: Record) -> int:
    last = mention["tail_end"] - 1
    while last >= mention["tail_start"] and tokens[last]["role"] >= Role.COMMA:
        last -= 1
    return int(last)
