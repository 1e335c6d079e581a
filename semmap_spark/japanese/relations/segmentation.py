"""Dividing bunsetsu into mentions."""

import numpy as np

from semmap_spark.japanese.morphology.retagging import has_trait
from semmap_spark.japanese.morphology.tags import Form, Role, Trait
from semmap_spark.japanese.relations.mentions import MENTION, fill_mention
from semmap_spark.numeric.arrays import Array, Record
from semmap_spark.numeric.jit import inline_kernel, kernel

_SEPARATING_TRAITS = Trait.TEKI | Trait.DEGREE | Trait.LIST_MARK | Trait.INCHOATIVE | Trait.LIGHT


@kernel
def extract_mentions(tokens: Array, starts: Array, heads: Array, is_uncertain: Array) -> Array:
    """Return a MENTION for each bunsetsu, or for each word in 歴史的|観点 and 住所・|氏名."""
    mentions = np.zeros(len(starts) + np.sum(tokens["traits"] & _SEPARATING_TRAITS > 0), MENTION)
    last_mentions = np.empty(len(heads), np.int32)
    count = sentence = 0
    for index, head in enumerate(heads):
        first = starts[index]
        for tail_end in range(first + 1, starts[index + 1] + 1):
            if tail_end == starts[index + 1] or _starts_mention(tokens, tail_end):
                fill_mention(tokens, first, tail_end, mentions[count])
                mentions[count]["sentence"], mentions[count]["head"] = sentence, count + 1
                count, first = count + 1, tail_end
        last_mentions[index] = count - 1
        sentence += head < 0
    for index, head in enumerate(heads):
        mentions[last_mentions[index]]["head"] = last_mentions[head] if head >= 0 else -1
        mentions[last_mentions[index]]["is_uncertain"] = is_uncertain[index]
    return mentions[:count]


@inline_kernel
def _starts_mention(tokens: Array, index: int) -> bool:
    left, right = tokens[index - 1], tokens[index]
    if has_trait(left, Trait.LIST_MARK):
        return _are_listed(tokens[index - 2], right)
    if has_trait(left, Trait.TEKI):
        return right["role"] in (Role.NOUN, Role.PREFIX)
    if has_trait(right, Trait.INCHOATIVE | Trait.LIGHT):  # 高く|なる, きれいに|する
        is_adverbial = (
            left["role"] == Role.ADJECTIVE
            and left["form"] == Form.CONTINUATIVE
            and not has_trait(left, Trait.BOUND | Trait.NEGATIVE)
        )
        is_adverbial |= has_trait(left, Trait.MANNER) and tokens[index - 2]["role"] <= Role.SUFFIX
        return bool(is_adverbial and right["role"] == Role.VERB)
    is_adjectival = left["role"] == Role.ADJECTIVE or has_trait(left, Trait.COPULA)
    return has_trait(right, Trait.DEGREE) and is_adjectival and left["form"] >= Form.ADNOMINAL


@inline_kernel
def _are_listed(left: Record, right: Record) -> bool:
    """Return whether ・ joins two conjuncts, and not the parts of a foreign name."""
    if has_trait(left, Trait.KATAKANA) and has_trait(right, Trait.KATAKANA):
        is_fragment = has_trait(left, Trait.FRAGMENT) or has_trait(right, Trait.FRAGMENT)
        return left["role"] == right["role"] == Role.NOUN and not is_fragment
    return bool(
        left["role"] in (Role.NOUN, Role.NAME, Role.SUFFIX) and right["role"] <= Role.PREFIX
    )
