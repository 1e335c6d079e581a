"""Removing sentences that were decoded with a wrong encoding before they reached the corpus."""

import re

from semmap_spark.readers.input_file import DropCounter

_MOJIBAKE = re.compile(
    r"""\ufffd                                          # bytes that a decoder replaced
    | (?:[縺繧繝][^ぁ-ん][^ぁ-ん縺繧繝]{0,12}){3}          # UTF-8 kana read as Shift_JIS
    | [縺繧繝][ｦ-ﾟ]
    | (?:ã[\x80-\x83‚ƒ€].{0,20}?){2}                    # UTF-8 kana read as Latin-1 or cp1252
    | (?:[､･][｡-ﾟ]){2}､[｡-ﾟ](?<![､･]{2})                 # EUC-JP kana read as Shift_JIS
    | (?:[‚\x82][\xa0-\xf1]){3}                         # Shift_JIS kana read as Latin-1 or cp1252
    """,
    re.VERBOSE,
)
_MARKERS = "\ufffd縺繧繝ã､‚\x82"  # every match has one; searching for them is much faster
_SENTENCE = re.compile(r"[^。\n]+。?")


def remove_mojibake(text: str, drop_counter: DropCounter) -> str:
    """Return `text` without its garbled sentences, and with all of its newlines."""

    def filter_sentence(sentence: re.Match[str]) -> str:
        if not _MOJIBAKE.search(sentence[0]):
            return sentence[0]
        drop_counter.add("mojibake", sentence[0])
        return ""

    has_marker = any(map(text.__contains__, _MARKERS))
    return _SENTENCE.sub(filter_sentence, text) if has_marker else text
