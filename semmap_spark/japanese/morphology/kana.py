"""Conversions and tests on the characters of a word. Importing this loads no NumPy."""

from os.path import commonprefix

_TO_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}


def to_hiragana(text: str) -> str:
    return text.translate(_TO_HIRAGANA)


def get_kanji(word: str) -> set[str]:
    return {character for character in word if "一" <= character <= "鿿"}


def inflect_like(normalized: str, lemma: str, surface: str) -> str:
    """Inflect `normalized` as `surface` inflects `lemma`: (乗る, のる, のり) gives 乗り."""
    if normalized == lemma:
        return surface
    stem_length = len(commonprefix([lemma, surface]))  # noqa: RUF071 (words, not paths)
    return normalized[: max(0, len(normalized) - len(lemma) + stem_length)] + surface[stem_length:]
