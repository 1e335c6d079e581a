"""Sentence splitting, and the filter that selects the sentences to parse."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from semmap_spark.japanese.text.markup import mask_markup
from semmap_spark.japanese.text.scripts import (
    NEWLINE,
    Script,
    encode_text,
    get_script,
    is_blank,
    is_japanese,
)
from semmap_spark.numeric.arrays import Array
from semmap_spark.numeric.jit import inline_kernel, kernel

MAX_SENTENCE_LENGTH = 2000
MAX_QUOTATION_LENGTH = 150  # a longer quotation is split into its sentences
_LETTERS_PER_JAPANESE_CHARACTER = 3  # in texts of equal content
SENTENCE = np.dtype([("start", "i4"), ("end", "i4")], align=True)

_CONTINUES_QUOTATION = tuple(map(ord, "とっなのをがはにでもへ"))
_FOLLOWS_QUOTING_TO = tuple(map(ord, "言云思叫聞呼怒答いはのかばで、"))
_TO, _SMALL_TSU, _FULL_STOP = map(ord, "とっ。")


class FilterResult(IntEnum):
    KEPT = 0
    SENTENCE_TOO_LONG = 1
    NOT_JAPANESE = 2
    NO_KANA = 3

    @property
    def reason(self) -> str:
        return ("", "sentence too long", "not Japanese", "no kana")[self]


@kernel
def split_sentences(codes: Array) -> Array:
    """Return a SENTENCE record for each sentence of `codes`, which must end with a newline."""
    sentences = np.empty(len(codes) // 2 + 1, SENTENCE)
    count = position = 0
    while position < len(codes):
        if is_blank(get_script(codes[position])):
            position += 1
            continue
        start, position = position, _find_sentence_end(codes, position)
        end = position
        while is_blank(get_script(codes[end - 1])):
            end -= 1
        if count == len(sentences):
            sentences = np.concatenate((sentences, sentences))
        sentence = sentences[count]
        sentence["start"], sentence["end"] = start, end
        count += 1
    return sentences[:count].copy()


@inline_kernel
def _find_sentence_end(codes: Array, position: int) -> int:
    while codes[position] != NEWLINE:
        script = get_script(codes[position])
        if script == Script.OPEN:
            position = find_closing_bracket(codes, position, len(codes), MAX_QUOTATION_LENGTH) + 1
            has_stop = Script.STOP <= get_script(codes[position - 2]) <= Script.DOT
            is_closed = get_script(codes[position - 1]) == Script.CLOSE
            if is_closed and has_stop and not _continues_sentence(codes[position]):
                return position
        elif script == Script.STOP or (script == Script.DOT and _is_full_stop(codes, position)):
            is_bracketed = get_script(codes[position + 1]) == Script.CLOSE
            while get_script(codes[position]) in (
                Script.STOP,
                Script.DOT,
                Script.CLOSE,
                Script.MASKED,
            ):
                position += 1
            if not _ends_quotation(codes, position, is_bracketed):
                return position
        else:
            position += 1
    return position


@inline_kernel
def find_closing_bracket(codes: Array, opening: int, end: int, max_length: int) -> int:
    """Return the index of the matching bracket, or `opening` if none is within `max_length`."""
    depth = 0
    for position in range(opening, min(end, opening + max_length)):
        script = get_script(codes[position])
        depth += (script == Script.OPEN) - (script == Script.CLOSE)
        if depth == 0:
            return position
        if codes[position] == NEWLINE:
            break
    return opening


@inline_kernel
def _continues_sentence(code: int) -> bool:
    return code in _CONTINUES_QUOTATION or Script.COMMA <= get_script(code) <= Script.DOT


@inline_kernel
def _ends_quotation(codes: Array, after: int, is_bracketed: bool) -> bool:
    """Return whether the punctuation before `after` ends a quotation: やった！と思った."""
    if codes[after] == _TO:
        return is_bracketed or (
            codes[after + 1] in _FOLLOWS_QUOTING_TO and codes[after - 1] != _FULL_STOP
        )
    return bool(codes[after] == _SMALL_TSU)


@inline_kernel
def _is_full_stop(codes: Array, position: int) -> bool:
    """Return whether a dot ends a sentence, unlike one in a number, a name or an ellipsis."""
    before, after = get_script(codes[position - 1]), get_script(codes[position + 1])
    if Script.DOT in (before, after):
        return False
    if is_japanese(before) or before in (Script.CLOSE, Script.MASKED):
        return codes[position] > 0x7F or not Script.DIGIT <= after <= Script.LETTER
    return codes[position] > 0x7F and before == Script.LETTER and is_japanese(after)


@kernel
def filter_sentences(codes: Array, sentences: Array) -> Array:
    """Return each sentence's `FilterResult`, as a uint8 array."""
    results = np.zeros(len(sentences), np.uint8)
    for index, sentence in enumerate(sentences):
        kana_count = japanese_count = letter_count = 0
        for code in codes[sentence["start"] : sentence["end"]]:
            script = get_script(code)
            kana_count += Script.HIRAGANA <= script <= Script.KATAKANA
            japanese_count += is_japanese(script)
            letter_count += script == Script.LETTER
        if sentence["end"] - sentence["start"] > MAX_SENTENCE_LENGTH:
            results[index] = FilterResult.SENTENCE_TOO_LONG
        elif letter_count > _LETTERS_PER_JAPANESE_CHARACTER * japanese_count or japanese_count == 0:
            results[index] = FilterResult.NOT_JAPANESE
        elif kana_count == 0:
            results[index] = FilterResult.NO_KANA
    return results


def find_sentences(text: str) -> tuple[Array, Array, Array]:
    """Return the masked code points of `text`, its SENTENCE records and their `FilterResult`."""
    codes = encode_text(mask_markup(text) + "\n")
    sentences = split_sentences(codes)
    return codes, sentences, filter_sentences(codes, sentences)


def encode_sentences(lines: Sequence[str]) -> tuple[Array, Array]:
    """Return the code points and the SENTENCE records of `lines`, one sentence each."""
    lengths = np.array([len(line) for line in lines], np.int64)
    sentences = np.zeros(len(lines), SENTENCE)
    sentences["end"] = np.cumsum(lengths + 1) - 1
    sentences["start"] = sentences["end"] - lengths
    return encode_text(mask_markup("\n".join([*lines, ""]))), sentences
