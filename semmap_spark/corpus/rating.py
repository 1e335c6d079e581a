"""Rating sentences as dictionary examples, after GDEX (Kilgarriff et al. 2008)."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import batched
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from semmap_spark.numeric.arrays import Array, get_columns
from semmap_spark.schemas.kinds import Kind
from semmap_spark.schemas.records import BLOCKED_PENALTY

_DATA = Path(__file__).parents[1] / "japanese" / "data"
_LISTS = {
    name: text.split()
    for name, text in tomllib.loads((_DATA / "examples.toml").read_text("utf-8")).items()
}
_MAX_PENALTY = 200
_MIN_LENGTH, _IDEAL_LENGTH, _MAX_LENGTH = 15, 27, 60
_LENGTH_PENALTIES = (  # interpolated
    (0, _MIN_LENGTH - 1, _MIN_LENGTH, _IDEAL_LENGTH, 40, _MAX_LENGTH, _MAX_LENGTH + 1, 300),
    (45, 12, 3, 0, 2, 10, 20, _MAX_PENALTY),
)
_MAX_RATED_LENGTH = 100  # a longer sentence skips the patterns, and gets `_UNRATED_PENALTY`
_UNRATED_PENALTY = 60
_PATTERN_PENALTIES = {
    r"[^。．？！?!]$": 25,  # no final punctuation
    r"[^うくぐすつぬぶむるただいんねよか].$": 12,  # no final predicate
    r"(?:(?:のである|のであった|のだ|のだった|のでした|わけです|わけだ|ね|よ|か).|[^。])$": 4,
    rf"^(?:{'|'.join(_LISTS['connectives'])})": 10,
    r"^(?:[がでとをはもにへ]、|[をんっー、]|と[\p{Han}い]|って|など)": 20,  # a continuation
    r"[^\p{Han}\p{Hiragana}\p{Katakana}ー、。？！0-9０-９]": 10,  # brackets, dashes, Latin letters
    r"[「」『』（）()\[\]…―─‥〓※＊*:：`]|\s|。.": 8,
    # Historical orthography and grammar, and dialect.
    r"[ゐゑヰヱゝゞヽヾ]|[あかだな]つ[たて]|[せやさ]う[。になだ]|[云言思]ふ"
    r"|ござ[いりる]|ておっ[たて]"
    r"|(?:なり|たり|けり|べし|ぬ|じゃ|まい|ごとし)。|であろう"
    r"|ねえ|ちま[うっ]|ずに?、|\p{Han}{7}": 8,
    r"(?:、.*){3}": 4,
}
_UNCOMMON_WORD, _COMMON_BASE, _VARIANT_SPELLING, _NAME, _ANAPHOR = 4, 2, 2, 2, 10
_FREE_VERB_COUNT, _EXTRA_VERB = 2, 2
_DIGIT, _HYPHEN = "[0-9０-９]", r"[-‐−－ー()（） ]{1,2}"
_CONTACT_DETAILS = (
    r"[0-9A-Za-zＡ-ｚ０-９][@＠][0-9A-Za-zＡ-ｚ０-９]|[:：][/／]{2}|(?:www|ｗｗｗ)[.．]"
    r"|[0-9A-Za-z]\.(?:com|net|org|jp|info|io)\b"
    rf"|(?:^|[^0-9０-９.．])[0０+＋]{_DIGIT}"
    rf"(?:{_DIGIT}{{8}}|{_DIGIT}{{0,3}}{_HYPHEN}{_DIGIT}{{1,4}}{_HYPHEN}{_DIGIT}{{3}})"
    rf"|(?:電話|TEL|Tel|℡)(?:番号)?[は:： ]*{_DIGIT}{{2}}"
)
_TERMS_PER_PATTERN = 200  # keeps RE2's automaton within its memory limit


def compute_penalties(texts: pa.Array, words: pa.RecordBatch, mentions: pa.RecordBatch) -> Array:
    """Return a uint8 penalty for each of `texts`, which are the sentences of `mentions`.

    It is 0 for an ideal example, and `BLOCKED_PENALTY` for a sentence with contact details or
    a sexual or abusive term. It depends on that sentence alone.
    """
    lengths = pc.utf8_length(texts).to_numpy()
    penalties = np.interp(lengths, *_LENGTH_PENALTIES)
    is_rated = lengths <= _MAX_RATED_LENGTH
    penalties[~is_rated] += _UNRATED_PENALTY
    rated_texts = texts.filter(is_rated)
    for pattern, penalty in _PATTERN_PENALTIES.items():
        penalties[is_rated] += penalty * _match_pattern(rated_texts, pattern)
    sentence, word, base = get_columns(mentions, "sentence", "word", "base")

    def sum_by_sentence(values: Array) -> Array:
        return np.bincount(sentence, values, len(texts))

    kind = words["kind"].to_numpy()
    penalties += sum_by_sentence(_rate_mentions(words, word, base))
    penalties += _EXTRA_VERB * (sum_by_sentence(kind[word] == Kind.VERB) - _FREE_VERB_COUNT).clip(0)
    is_blocked_word = _match_words(words["spelling"], _LISTS["blocked_words"])
    is_blocked = sum_by_sentence(is_blocked_word[word] | is_blocked_word[base]) > 0
    is_blocked |= _match_pattern(texts, _CONTACT_DETAILS)
    is_blocked |= match_terms(texts, _LISTS["blocked_terms"])
    return np.where(is_blocked, BLOCKED_PENALTY, penalties.clip(0, _MAX_PENALTY)).astype(np.uint8)


def match_terms(texts: pa.Array, terms: Sequence[str]) -> Array:
    """Return whether each of `texts` contains one of `terms`."""
    is_matched = np.zeros(len(texts), bool)
    for group in batched(map(_escape_term, terms), _TERMS_PER_PATTERN, strict=False):
        is_matched |= _match_pattern(texts, "|".join(group))
    return is_matched


def _rate_mentions(words: pa.RecordBatch, word: Array, base: Array) -> Array:
    """Return a penalty for each mention, whose `word` and `base` are rows of `words`."""
    spelling, kind = words["spelling"], words["kind"].to_numpy()
    is_common = _match_words(spelling, _load_common_words()) | (kind == Kind.NUMBER)
    is_variant = np.array(pc.not_equal(spelling, words["word"]))
    uncommon = _UNCOMMON_WORD + _VARIANT_SPELLING * is_variant + _NAME * (kind == Kind.NAME)
    penalties = np.where(is_common, _ANAPHOR * _match_words(spelling, _LISTS["anaphors"]), uncommon)
    has_common_base = (base > 0) & is_common[base] & ~is_common[word]
    return np.where(has_common_base, _COMMON_BASE, penalties[word])


@cache
def _load_common_words() -> pa.Array:
    """Return the spellings that training/list_common_words.py found commonest in modern text."""
    return pa.array((_DATA / "common-words.txt").read_text("utf-8").splitlines())


def _match_words(words: pa.Array, listed: Iterable[str]) -> Array:
    return np.array(pc.is_in(words, pa.array(listed, pa.string())))


def _match_pattern(texts: pa.Array, pattern: str) -> Array:
    return np.array(pc.match_substring_regex(texts, pattern))


def _escape_term(term: str) -> str:
    """Return an RE2 pattern for `term`, whatever the case of its Latin letters."""
    return f"(?i:{re.sub(r'[!-/:-@\[-`{-~]', r'\\\g<0>', term)})"
