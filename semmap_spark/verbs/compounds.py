"""Classification of compound verbs as lexical (持ち込む) or syntactic (泣き出す)."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
from pandas import DataFrame

from semmap_spark.japanese.morphology.spelling import CompoundSplit, Normalizer, get_kanji
from semmap_spark.japanese.morphology.tags import ASPECTUAL_V2, LEXICALIZED_COMPOUNDS, SYNTACTIC_V2

_AUXILIARY_V2 = {*SYNTACTIC_V2.split(), "有る", "御座る", "仕舞う", "初める"}
_AMBIGUOUS_V2 = {*ASPECTUAL_V2.split(), "掛かる", "かける", "かかる", "切れる", "行く", "来る"}
_MIN_PRODUCTIVITY = 8  # compounds in which a V2 is unambiguous
_BOUND_V2_RATIO = 10  # frequency as a V2 over frequency alone, from which a verb is bound: 込む
_FREQUENT_QUANTILE = 0.92  # of the compounds' frequencies
_PRIOR_COUNT = 20  # added to a frequency, so that a rare compound must differ more from its V1
_MIN_V1_RATIO = 0.1  # of a lexical compound's frequency to its V1's
_V1_CAP_RATIO = 10  # V1's frequency is capped at this multiple of the frequent quantile
# The minimum passive share and gains in case share, for a compound in the dictionary or not.
_LISTED_PASSIVE, _LISTED_PATH_GAIN, _LISTED_CASE_GAIN = 0.02, 0.02, 0.15
_UNLISTED_PASSIVE, _UNLISTED_PATH_GAIN = 0.05, 0.08


class _Verb(NamedTuple):
    """A verb's parts, and its counts from the vocabulary table."""

    word: str
    v1: str
    v2: str
    frequency: int
    shifted: int
    objects: int
    goals: int
    paths: int


def analyse_verbs(verbs: DataFrame, normalizer: Normalizer) -> DataFrame:
    """Add `v1`, `v2` and three flags to `verbs`, which are rows of the vocabulary.

    The flags mark a `lexical` compound, a `variant` spelling and a word `offered` as a synonym.
    """
    verbs = verbs.join(_split_compounds(list(verbs.index), normalizer))
    max_v1_count = _V1_CAP_RATIO * verbs["count"][verbs["v1"] != ""].quantile(_FREQUENT_QUANTILE)
    columns = verbs[["v1", "v2", "count", "shifted", "objects", "goals", "paths"]]
    rows = {row.word: row for row in map(_Verb._make, columns.itertuples())}
    is_lexical = np.array(
        [_is_lexical(row, rows.get(row.v1), max_v1_count, normalizer) for row in rows.values()],
        bool,
    )
    is_word = [
        lexical
        or normalizer.is_dictionary_verb(row.word)
        or _is_regular_derivative(row, normalizer)
        for row, lexical in zip(rows.values(), is_lexical, strict=True)
    ]
    is_variant = verbs.index.isin(_find_variants(verbs))
    count_as_v2 = verbs.groupby("v2")["count"].sum().reindex(verbs.index, fill_value=0)
    is_free = count_as_v2 < _BOUND_V2_RATIO * verbs["count"]
    is_offered = np.array(is_word, bool) & is_free & ~is_variant
    return verbs.assign(lexical=is_lexical, variant=is_variant, offered=is_offered)


def _split_compounds(verbs: list[str], normalizer: Normalizer) -> DataFrame:
    """Return `v1` and `v2` by verb. Both are empty for a simple verb, such as 試みる."""
    splits = {
        verb: [] if verb.endswith("する") else list(normalizer.split_compound(verb))
        for verb in verbs
    }
    productivity = Counter(
        options[0].second for options in splits.values() if options and options[0].is_clear
    )

    def get_productivity(split: CompoundSplit) -> int:
        return productivity[split.second]

    def choose_parts(verb: str) -> tuple[str, str]:
        options = [split for split in splits[verb] if split.is_clear] or [
            split
            for split in splits[verb]
            if split.offset > 1 and get_productivity(split) >= _MIN_PRODUCTIVITY
        ]
        best = max(options, default=None, key=get_productivity)
        return (best.first, best.second) if best and verb not in _AUXILIARY_V2 else ("", "")

    return DataFrame(map(choose_parts, verbs), verbs, ["v1", "v2"], dtype=object)


def _is_regular_derivative(verb: _Verb, normalizer: Normalizer) -> bool:
    """Test for 受領する, 具体化する or 可愛がる, unlike 何する or 泣き出す."""
    is_suru = verb.word.endswith("する")
    return normalizer.is_suru_verb(verb.word) if is_suru else not verb.v1 and len(verb.word) > 2


def _is_lexical(verb: _Verb, v1: _Verb | None, max_v1_count: float, normalizer: Normalizer) -> bool:
    """Test whether V2 changes V1's case frame or allows a passive, which an auxiliary does not."""
    if not verb.v1 or verb.v1 == verb.v2 or verb.v2 in _AUXILIARY_V2:
        return verb.word in LEXICALIZED_COMPOUNDS
    if verb.v2 not in _AMBIGUOUS_V2:
        return True
    if v1 is None:
        return normalizer.is_dictionary_verb(verb.word)
    smoothed_count = verb.frequency + _PRIOR_COUNT
    object_gain, goal_gain, path_gain = (
        (count - verb.frequency * v1_count / max(v1.frequency, 1)) / smoothed_count
        for count, v1_count in (
            (verb.objects, v1.objects),
            (verb.goals, v1.goals),
            (verb.paths, v1.paths),
        )
    )
    passive_share = verb.shifted / (smoothed_count + verb.shifted)
    if normalizer.is_dictionary_verb(verb.word):
        return (
            verb.frequency > _MIN_V1_RATIO * min(v1.frequency, max_v1_count)
            or passive_share > _LISTED_PASSIVE
            or path_gain > _LISTED_PATH_GAIN
            or max(map(abs, (object_gain, goal_gain, path_gain))) > _LISTED_CASE_GAIN
        )
    is_distinct = passive_share > _UNLISTED_PASSIVE or path_gain > _UNLISTED_PATH_GAIN
    return verb.v2 == "出す" and is_distinct


def _lacks_okurigana(verb: str, verbs: DataFrame) -> bool:
    """Test for 思返す where `verbs` has 思い返す."""
    full_spellings = (verb[0] + kana + verb[1:] for kana in "いきしちみりえけ")
    return (
        len(get_kanji(verb[:2])) == 2
        and not verb.endswith("する")
        and any(spelling in verbs.index for spelling in full_spellings)
    )


def _find_variants(verbs: DataFrame) -> list[str]:
    """Return spellings that Sudachi does not normalise to a more frequent one: 押しつける."""
    variants = [verb for verb in verbs.index if _lacks_okurigana(verb, verbs)]
    kanji_by_reading = defaultdict[str, list[set[str]]](list)
    readings = verbs.sort_values("count", ascending=False, kind="stable")["reading"]
    for verb, reading in readings.items():
        kanji = get_kanji(verb)
        if any(kanji <= other or (other and other <= kanji) for other in kanji_by_reading[reading]):
            variants.append(verb)
        else:
            kanji_by_reading[reading].append(kanji)
    return variants
