"""What a single Sudachi morpheme is: its spellings, its readings and its related words."""

from typing import NamedTuple

from sudachipy import Dictionary, Morpheme

from semmap_spark.japanese.morphology.kana import inflect_like, to_hiragana
from semmap_spark.japanese.morphology.tags import (
    LEXICALIZED_COMPOUNDS,
    SYNTACTIC_V2,
    Role,
    Trait,
    read_tags,
)
from semmap_spark.japanese.morphology.word_lists import WORD_TRAITS

_CONTINUATIVE_ENDINGS = tuple("いきぎしちびみりえけげせてねべめれ")
_SYNTACTIC_V2 = tuple(SYNTACTIC_V2.split())
_MIN_KATAKANA_LENGTH = 3  # a shorter token is usually part of an unknown word
# For a surface and normalised form, those of the other verb that context can show it to be.
_ALTERNATIVE_VERBS = {
    ("行っ", "行く"): ("行っ", "行う"),
    ("行っ", "行う"): ("行っ", "行く"),
    ("通っ", "通う"): ("通っ", "通る"),
    **{(surface, "御覧"): ("見", "見る") for surface in ("ご覧", "御覧", "ごらん")},
}


class WordForms(NamedTuple):
    """Three scripts, each as inflected in the text and as the dictionary form."""

    surface: str
    lemma: str
    normalized_surface: str
    normalized: str
    surface_reading: str
    reading: str


def get_word_forms(morpheme: Morpheme, dictionary: Dictionary) -> WordForms:
    role, form, traits, _ = read_tags(morpheme.part_of_speech())
    surface, normalized = morpheme.raw_surface(), morpheme.normalized_form()
    surface_reading = to_hiragana(morpheme.reading_form() or surface)
    if not form:
        return WordForms(surface, surface, normalized, normalized, surface_reading, surface_reading)
    main = _strip_auxiliary(morpheme) if normalized.endswith(_SYNTACTIC_V2) else morpheme
    lemma, normalized = main.dictionary_form(), main.normalized_form()
    reading = to_hiragana(main.dictionary_form_morpheme().reading_form())
    if role == Role.ADJECTIVE and traits & Trait.BOUND:
        normalized = lemma  # Sudachi writes っぽい as ぽい
    normalized_surface = inflect_like(normalized, lemma, surface)
    if role == Role.VERB and is_potential(main):
        # The potential is an inflection: 話せる counts as the spelling 話す.
        normalized_surface = inflect_like(normalized[:-1] + lemma[-2:], lemma, surface)
        lemma, reading = lemma[:-2] + normalized[-1], reading[:-2] + normalized[-1]
    elif role == Role.VERB and (noun := _find_suru_noun(lemma, reading, dictionary)):
        normalized, lemma = noun.normalized_form() + "する", lemma + "る"
        reading = to_hiragana(noun.reading_form()) + "する"
    return WordForms(surface, lemma, normalized_surface, normalized, surface_reading, reading)


def is_potential(verb: Morpheme) -> bool:
    """Return whether `verb` is the potential form of its normalised form: 話せる of 話す."""
    if not verb.part_of_speech()[4].startswith("下一段"):
        return False
    if verb.normalized_form_morpheme().part_of_speech()[4].startswith("五段"):
        return True
    lemma, normalized = verb.dictionary_form(), verb.normalized_form()
    return bool(lemma.endswith("れる") and not normalized.endswith("れる"))


def _strip_auxiliary(verb: Morpheme) -> Morpheme:
    """Return V1 of a syntactic compound (食べ of 食べ過ぎる), or else `verb`."""
    parts = verb.split("A", add_single=False)
    if len(parts) != 2 or parts[1].normalized_form() not in _SYNTACTIC_V2:
        return verb
    is_syntactic = verb.part_of_speech()[0] == parts[0].part_of_speech()[0] == "動詞"
    return (
        parts[0] if is_syntactic and verb.normalized_form() not in LEXICALIZED_COMPOUNDS else verb
    )


def _find_suru_noun(lemma: str, reading: str, dictionary: Dictionary) -> Morpheme | None:
    """Return 送出 for 送出す: Sudachi reads 送出する as 送り出す without its okurigana."""
    if len(lemma) != 3 or not lemma.endswith("出す") or not "一" <= lemma[0] <= "鿿":
        return None
    is_short = len(reading) <= len("みいだす") - 1  # 見出す and 射出す lack no okurigana
    nouns = [] if is_short else filter(_is_verbal_noun, dictionary.lookup(lemma[:2]))
    return next((noun for noun in nouns if noun.reading_form().endswith("シュツ")), None)


def _is_verbal_noun(morpheme: Morpheme) -> bool:
    return bool(morpheme.part_of_speech()[2].startswith("サ変"))


def compute_noun_traits(noun: Morpheme, role: int) -> int:
    """Return the Trait bits that depend on the characters of a noun or a name."""
    surface = noun.raw_surface()
    if "ァ" <= surface[-1] <= "ー":
        is_fragment = role == Role.NOUN and (noun.is_oov() or len(surface) < _MIN_KATAKANA_LENGTH)
        return Trait.KATAKANA | Trait.FRAGMENT * is_fragment
    if role != Role.NOUN:
        return 0
    if surface[-1] == "的" and len(surface) > 2:
        return Trait.TEKI | Trait.ADJECTIVAL
    return Trait.NOMINAL_V1 if surface.endswith(_CONTINUATIVE_ENDINGS) else 0


def find_base_noun(noun: Morpheme) -> Morpheme | None:
    """Return the last part of a listed compound: 条件 of 労働条件."""
    if len(noun) <= 2 or noun.is_oov():
        return None
    parts = noun.split("A", add_single=False)
    if len(parts) < 2 or len(last := parts[len(parts) - 1]) < 2:
        return None
    return last if last.part_of_speech()[:2] == ("名詞", "普通名詞") else None


def find_verb(morpheme: Morpheme, dictionary: Dictionary) -> Morpheme | None:
    """Return the verb or verbal noun that `morpheme` can stand for.

    Examples: 行う for 行っ, 読む for the noun 読み, 利用 for ご利用 and 販売 for 販売中.
    """
    key = morpheme.raw_surface(), morpheme.normalized_form()
    surface, normalized = _ALTERNATIVE_VERBS.get(key, (key[0], ""))
    if not normalized and morpheme.part_of_speech()[0] == "動詞":
        return None
    if len(surface) > 1 and surface[0] in "おご御" and key[1][0] in "おご御":
        surface = surface[1:]
    elif len(surface) > 2 and WORD_TRAITS.get((Role.SUFFIX, surface[-1]), 0) & Trait.VERBAL_SUFFIX:
        surface = surface[:-1]
    elif not (normalized or surface.endswith(_CONTINUATIVE_ENDINGS)):
        return None
    entries = list(dictionary.lookup(surface))
    verbs = [
        entry
        for entry in entries
        if entry.part_of_speech()[0] == "動詞"
        and entry.part_of_speech()[5].startswith("連用形")
        and normalized in ("", entry.normalized_form())
        and not is_potential(entry)
    ]
    is_stripped = not normalized and surface != morpheme.raw_surface()
    nouns = list(filter(_is_verbal_noun, entries)) if is_stripped else []
    return next(iter(verbs + nouns), None)
