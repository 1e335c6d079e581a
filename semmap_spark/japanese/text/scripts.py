"""Character classes: scripts and kinds of punctuation."""

from enum import IntEnum

import numpy as np

from semmap_spark.numeric.arrays import Array
from semmap_spark.numeric.jit import inline_kernel


class Script(IntEnum):
    SYMBOL = 0
    HIRAGANA = 1
    KATAKANA = 2
    KANJI = 3
    DIGIT = 4
    LETTER = 5
    SPACE = 6
    INVISIBLE = 7
    MASKED = 8
    PAUSE = 9
    COMMA = 10
    STOP = 11
    DOT = 12
    OPEN = 13
    CLOSE = 14


MASK = "\ufdd0"  # a noncharacter, which replaces markup
_RANGES = {
    Script.HIRAGANA: ["ぁゟ"],
    Script.KATAKANA: ["ァヺ", "ーヿ", "ｦﾟ"],
    Script.KANJI: ["々〇", "\u2e80\u2fd5", "㐀鿿", "\uf900\ufaff"],
    Script.DIGIT: ["09", "０９"],
    Script.LETTER: ["AZ", "az", "ＡＺ", "ａｚ", "\u00c0\u1fff", "\uac00\ud7af"],
    Script.INVISIBLE: [
        *("\x00\x1f", "\x7f\x9f", "\xad\xad", "\u200b\u200f", "\u202a\u202e", "\u2060\u206f"),
        *("\ud800\udfff", "\ufe00\ufe0f", "\ufeff\ufeff"),
    ],
    Script.SPACE: ["\t\r", "  ", "\xa0\xa0", "\u2000\u200a", "\u2028\u2029", "\u3000\u3000"],
}
_MEMBERS = {
    Script.MASKED: MASK,
    Script.PAUSE: "…‥―—─⋯",
    Script.COMMA: "、，,､",
    Script.STOP: "。｡！？!?‼⁉⁇⁈",
    Script.DOT: "．.",
    Script.OPEN: "「『（(【［[〈《〔｢“",
    Script.CLOSE: "」』）)】］]〉》〕｣”",
}
BMP_SIZE = 0x10000
_FIRST_SUPPLEMENTARY_KANJI = 0x20000
_FIRST_TAG = 0xE0000  # tags and variation selectors
SCRIPTS = np.zeros(BMP_SIZE, np.uint8)
for _script, _ranges in _RANGES.items():
    for _range in _ranges:
        SCRIPTS[ord(_range[0]) : ord(_range[1]) + 1] = _script
for _script, _members in _MEMBERS.items():
    SCRIPTS[[ord(member) for member in _members]] = _script

NEWLINE = ord("\n")


@inline_kernel
def get_script(code: int) -> int:
    if code < BMP_SIZE:
        return int(SCRIPTS[code])
    if code >= _FIRST_TAG:
        return Script.INVISIBLE.value
    return Script.KANJI.value if code >= _FIRST_SUPPLEMENTARY_KANJI else Script.SYMBOL.value


@inline_kernel
def is_japanese(script: int) -> bool:
    return Script.HIRAGANA <= script <= Script.KANJI


@inline_kernel
def is_blank(script: int) -> bool:
    return Script.SPACE <= script <= Script.INVISIBLE


def encode_text(text: str) -> Array:
    """Return the code points of `text` as a uint32 array."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def decode_text(codes: Array) -> str:
    return codes.tobytes().decode("utf-32-le")
