"""Recognising other forms of the same verb, which are never its synonyms."""

import re

from semmap_spark.japanese.morphology.spelling import get_kanji
from semmap_spark.schemas.verbs import WORD, Expression

_MIN_TRANSITIVITY_GAP = 0.15  # between the square roots of two verbs' transitivity
_STEM_AND_OKURIGANA = re.compile(r"(.*[一-鿿])([ぁ-ん]{1,4})")


def is_same_word(verb: Expression, other: Expression) -> bool:
    """Test for a spelling (うちこむ), a transitivity pair (引き上がる) or a phrase of `verb`."""
    if other.kind != WORD:
        return other.verb == verb.verb
    if other.reading == verb.reading:
        other_kanji = get_kanji(other.expression)
        return bool(verb.v1 or get_kanji(verb.expression) & other_kanji) or not other_kanji
    shares_v1 = verb.v1 != "" and verb.v1 == other.v1
    if shares_v1 and verb.v2 == other.v2:
        return True
    stem, other_stem = (_STEM_AND_OKURIGANA.fullmatch(row.expression) for row in (verb, other))
    if not stem or not other_stem or other.expression.endswith("する"):
        return False
    shares_stem = stem[1] == other_stem[1] or (shares_v1 and stem[1][-1] == other_stem[1][-1])
    transitivity_gap: float = abs(verb.transitivity**0.5 - other.transitivity**0.5)
    return shares_stem and transitivity_gap > _MIN_TRANSITIVITY_GAP
