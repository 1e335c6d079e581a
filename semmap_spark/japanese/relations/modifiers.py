"""The relations of adjectives, adverbs and clauses."""

from semmap_spark.japanese.morphology.retagging import has_trait
from semmap_spark.japanese.morphology.tags import Form, Role, Trait
from semmap_spark.japanese.relations.links import is_main_verb, set_link
from semmap_spark.japanese.relations.mentions import is_nominal
from semmap_spark.numeric.arrays import Array, Record
from semmap_spark.numeric.jit import inline_kernel
from semmap_spark.schemas.kinds import Kind
from semmap_spark.schemas.relations import Relation


@inline_kernel
def link_predicate(tokens: Array, mentions: Array, links: Array, index: int) -> None:
    mention, link = mentions[index], links[index]
    head, kind = mention["head"], mention["kind"]
    last_word, tail_length = tokens[link["last"]], link["last"] + 1 - mention["tail_start"]
    is_adjective = Kind.I_ADJECTIVE <= kind <= Kind.NA_ADJECTIVE
    if is_main_verb(mentions, links, head):
        is_adverbial = tail_length == 0 and last_word["form"] in (Form.NONE, Form.CONTINUATIVE)
        is_adverbial |= (
            tail_length == 1 and kind != Kind.I_ADJECTIVE and has_trait(last_word, Trait.MANNER)
        )
        if is_adverbial and (is_adjective or kind == Kind.ADVERB) and not link["has_subject"]:
            set_link(link, Relation.ADVERB.value, head)
        elif last_word["particle"] == Relation.TO and kind != Kind.OTHER:
            set_link(link, Relation.QUOTATION.value, head)
    elif mentions[head]["kind"] == Kind.NOUN and kind == Kind.VERB:
        is_quoted = tail_length > 1 and tokens[link["last"] - 1]["particle"] == Relation.TO
        if is_quoted and last_word["particle"] == Relation.NO:
            set_link(link, Relation.CONTENT.value, head)  # 行くとの考え
        elif _has_adnominal_form(tokens, link["last"]):
            set_link(link, Relation.CLAUSE.value, head)
    # In 背の高い人, 高い says nothing of 人.
    is_attributive = not (
        link["has_subject"] or has_trait(tokens[mention["start"]], Trait.NEGATIVE)
    )
    if is_adjective and is_attributive:
        _link_adjective(tokens, mentions, links, index)


@inline_kernel
def _link_adjective(tokens: Array, mentions: Array, links: Array, index: int) -> None:
    mention, link = mentions[index], links[index]
    head, last = mention["head"], link["last"]
    last_word, tail_length = tokens[last], last + 1 - mention["tail_start"]
    relation = Relation.I.value if mention["kind"] == Kind.I_ADJECTIVE else Relation.NA.value
    if is_nominal(mentions[head]):
        if tail_length == 1 and last_word["particle"] == Relation.NO and relation == Relation.NA:
            set_link(link, Relation.NO.value, head)
        elif _is_adnominal(tokens, mention, last):
            set_link(link, relation, head)
    elif Relation.I <= links[head]["relation"] <= Relation.NA and head == index + 1:
        # 静かで穏やかな気分, but not すごく穏やかな気分.
        is_conjoined = tail_length == 1 and has_trait(last_word, Trait.TE | Trait.COPULA)
        is_conjoined &= not has_trait(last_word, Trait.MANNER)
        is_listed = tail_length == 0 and tokens[last + 1]["role"] == Role.COMMA
        if is_conjoined or is_listed or _is_adnominal(tokens, mention, last):
            set_link(link, relation, links[head]["target"])


@inline_kernel
def _is_adnominal(tokens: Array, mention: Record, last: int) -> bool:
    """Return true for 嬉しい, 嬉しかった, 静かな and 歴史的; false if negated or modal."""
    for token in tokens[mention["tail_start"] : last + 1]:
        if not has_trait(token, Trait.COPULA | Trait.PAST) and token["role"] != Role.CLOSE:
            return False
    if last < mention["tail_start"] and mention["kind"] == Kind.NA_ADJECTIVE:
        return has_trait(tokens[last], Trait.TEKI | Trait.ADNOMINAL_NA)
    return _has_adnominal_form(tokens, last)


@inline_kernel
def _has_adnominal_form(tokens: Array, index: int) -> bool:
    token = tokens[index]
    is_terminal = token["form"] == Form.TERMINAL and not has_trait(token, Trait.COPULA)
    has_comma = tokens[index + 1]["role"] == Role.COMMA
    return bool(token["form"] == Form.ADNOMINAL or (is_terminal and not has_comma))
