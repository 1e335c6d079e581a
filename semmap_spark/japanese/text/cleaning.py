"""Text normalisation for a batch of sentences. It replaces Sudachi's slower input plugins."""

import unicodedata
from functools import cache
from typing import NamedTuple

import numpy as np
from sudachipy import TextNormalizer

from semmap_spark.japanese.text.scripts import (
    BMP_SIZE,
    NEWLINE,
    SCRIPTS,
    Script,
    encode_text,
    get_script,
)
from semmap_spark.japanese.text.sentences import (
    MAX_QUOTATION_LENGTH,
    FilterResult,
    find_closing_bracket,
    find_sentences,
)
from semmap_spark.numeric.arrays import Array, Record
from semmap_spark.numeric.hashing import hash_lines
from semmap_spark.numeric.jit import inline_kernel, kernel

_ASIDE_BRACKETS = (ord("("), ord("（"))
_WAVE_DASHES = (ord("〜"), ord("~"), ord("〰"))
_SPACE, _COMMA, _FULL_STOP, _LONG_VOWEL, _VOICED, _SEMI_VOICED = map(ord, " 、。ー\u3099\u309a")
_FIRST_KANA, _KANA_END = 0x3040, 0x3100
# For each kana, itself with a voicing mark and with a semi-voicing mark.
_VOICING = np.array(
    [
        [ord(unicodedata.normalize("NFC", chr(code) + mark)[0]) for mark in "\u3099\u309a"]
        for code in range(_FIRST_KANA, _KANA_END)
    ],
    np.uint32,
)
# Characters that Sudachi leaves as they are: the radicals that PDF files have for kanji, and
# spacing voicing marks.
_REPLACEMENTS = {
    **{chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0x2F00, 0x2FD6)},
    **dict(zip("⼾⾭⿈⿊", "戸青黄黒", strict=True)),
    **dict(
        zip(
            "⺎⺏⺐⺒⺟⺠⺩⺭⺼⺽⻁⻂⻃⻄⻆⻊⻑⻒⻗⻘⻝⻞⻟⻡⻣⻤⻨⻩⻫⻭⻯⻱⻲",
            "兀尣尢巳母民王示肉臼虎衣西西角足長長雨青食食食首骨鬼麦黄斉歯竜龜亀",
            strict=True,
        )
    ),
    "゛": "\u3099",
    "゜": "\u309a",
}


class CleanText(NamedTuple):
    codes: Array  # every sentence ends with a newline
    origins: Array  # the index of each character in the original text
    aside_counts: Array  # the number of bracketed asides removed from each sentence

    def select_sentences(self, mask: Array) -> CleanText:
        is_kept = mask.repeat(np.diff(np.flatnonzero(self.codes == NEWLINE), prepend=-1))
        return CleanText(self.codes[is_kept], self.origins[is_kept], self.aside_counts[mask])


@cache
def _build_normalization_table() -> tuple[Array, Array]:
    """Return Sudachi's normal form of each BMP character c as `pool[offsets[c]:offsets[c + 1]]`."""
    normalize = TextNormalizer().normalize
    forms = [
        normalize(chr(code)).strip() if script not in (Script.INVISIBLE, Script.SPACE) else ""
        for code, script in enumerate(SCRIPTS.tolist())
    ]
    for character, replacement in _REPLACEMENTS.items():
        forms[ord(character)] = replacement
    return np.cumsum([0, *map(len, forms)], dtype=np.int32), encode_text("".join(forms))


def clean_sentences(codes: Array, sentences: Array) -> CleanText:
    """Normalise width and case, and remove asides, invisible characters and redundant spaces."""
    return CleanText(*_clean_sentences(codes, sentences, *_build_normalization_table()))


def hash_sentences(text: str) -> tuple[Array, Array]:
    """Return the columns `start` and `hash` of the sentence table of `text`, without parsing."""
    codes, spans, results = find_sentences(text)
    sentences = spans[results == FilterResult.KEPT]
    return sentences["start"], hash_lines(clean_sentences(codes, sentences).codes)


@kernel
def _clean_sentences(
    codes: Array, sentences: Array, offsets: Array, pool: Array
) -> tuple[Array, ...]:
    capacity = len(sentences) + 1
    for code in codes:
        capacity += max(1, offsets[code + 1] - offsets[code]) if code < BMP_SIZE else 1
    output, origins = np.empty(capacity, np.uint32), np.empty(capacity, np.int32)
    aside_counts = np.zeros(len(sentences), np.int32)
    output[0], size = NEWLINE, 1
    for index, sentence in enumerate(sentences):
        position, end, gap = sentence["start"], sentence["end"], 0
        while position < end:
            code = codes[position]
            script = get_script(code)
            aside_end = (
                _find_aside_end(codes, position, sentence) if code in _ASIDE_BRACKETS else position
            )
            if aside_end > position:
                aside_counts[index] += 1
                position = aside_end
            elif Script.SPACE <= script <= Script.PAUSE:
                gap = gap if script in (Script.INVISIBLE, Script.MASKED) else max(gap, script)
            else:
                if gap:
                    origins[size] = position - 1
                    size, gap = _append_gap(output, size, gap, script), 0
                first = size
                if code >= BMP_SIZE:
                    size = _append_character(output, size, code)
                else:
                    for offset in range(offsets[code], offsets[code + 1]):
                        size = _append_character(output, size, pool[offset])
                for offset in range(first, size):
                    origins[offset] = position
            position += 1
        while output[size - 1] == _FULL_STOP:  # the newline replaces it, which saves a token
            size -= 1
        output[size], origins[size] = NEWLINE, end
        size += 1
    return output[1:size], origins[1:size], aside_counts


@inline_kernel
def _find_aside_end(codes: Array, opening: int, sentence: Record) -> int:
    """Return the index of the closing bracket, or `opening` if it encloses the whole sentence."""
    closing = find_closing_bracket(codes, opening, sentence["end"], MAX_QUOTATION_LENGTH)
    return opening if opening == sentence["start"] and closing >= sentence["end"] - 2 else closing


@inline_kernel
def _append_gap(output: Array, size: int, gap: int, after: int) -> int:
    """Append a comma for a pause (…), or a space where one can separate two nouns."""
    before = get_script(output[size - 1])
    if max(before, after) > Script.LETTER and (gap == Script.SPACE or after != Script.OPEN):
        return size
    if output[size - 1] == NEWLINE or (gap == Script.SPACE and Script.HIRAGANA in (before, after)):
        return size
    output[size] = _SPACE if gap == Script.SPACE else _COMMA
    return size + 1


@inline_kernel
def _append_character(output: Array, size: int, code: int) -> int:
    last = output[size - 1]
    if _FIRST_KANA <= last < _KANA_END:
        if _VOICED <= code <= _SEMI_VOICED:
            output[size - 1] = _VOICING[last - _FIRST_KANA, code - _VOICED]
            return size
        if last == _LONG_VOWEL and (code == _LONG_VOWEL or code in _WAVE_DASHES):
            return size
    output[size] = code
    return size + 1
