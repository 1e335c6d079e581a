"""Detecting the encoding of corpus files and lists."""

import chardet

SAMPLE_BYTES = 128 << 10
# cp932 extends Shift_JIS, euc_jis_2004 extends EUC-JP, and iso2022_jp_2 extends ISO-2022-JP.
_ENCODINGS = [
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "cp932",
    "euc_jis_2004",
    "iso2022_jp_2",
]


def detect_encoding(sample: bytes) -> str:
    """Return the codec name for a file that starts with `sample`; "utf-8" if none matches."""
    result = chardet.detect(
        sample, include_encodings=_ENCODINGS, no_match_encoding="utf-8", compat_names=False
    )
    return (result["encoding"] or "utf-8").removesuffix("-sig")


def get_codec(encoding: str) -> str:
    """Return the codec that also removes a byte-order mark."""
    return "utf-8-sig" if encoding == "utf-8" else encoding
