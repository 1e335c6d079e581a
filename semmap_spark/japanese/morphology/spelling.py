"""Words out of context: their normalised spelling, their reading, and a compound verb's parts."""

import threading
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple
from unicodedata import category, normalize

from sudachipy import Morpheme

from semmap_spark.japanese.morphology.dictionary import DictionaryChoice
from semmap_spark.japanese.morphology.headwords import load_headword_index
from semmap_spark.japanese.morphology.kana import get_kanji as get_kanji
from semmap_spark.japanese.morphology.kana import to_hiragana as to_hiragana
from semmap_spark.japanese.morphology.morphemes import get_word_forms

MAX_WORD_LENGTH = 100  # characters


def clean_word(word: str) -> str:
    """Return `word` in NFKC, without spaces and invisible characters."""
    return "".join(c for c in normalize("NFKC", word) if category(c)[0] not in "CZ")


class CompoundSplit(NamedTuple):
    first: str
    second: str
    offset: int
    is_clear: bool  # the dictionary splits here, or V2 starts with a kanji


class Normalizer:
    """Dictionary queries about single words. It is thread-safe."""

    def __init__(self, choice: DictionaryChoice | None = None) -> None:
        self._choice = choice or DictionaryChoice()
        self._dictionary = self._choice.open()
        self._thread_state = threading.local()

    def _tokenize(self, text: str) -> list[Morpheme]:
        """Tokenise `text` with this thread's tokenizer; Sudachi's cannot be shared."""
        if not hasattr(self._thread_state, "tokenizer"):
            self._thread_state.tokenizer = self._dictionary.tokenizer()
        return list(self._thread_state.tokenizer.tokenize(text))

    def list_forms(self, word: str) -> list[str]:
        """Return the candidate headwords of `word`, which may be inflected, itself first."""
        word = clean_word(word)
        as_predicate, as_noun = (self._tokenize_before(word, following) for following in "。が")
        entries = ([entry] for entry in self._dictionary.lookup(word))
        stem = _strip_auxiliaries(as_predicate)
        homographs = (  # 行く and 行う for 行った
            [*stem[:-1], entry]
            for entry in (self._dictionary.lookup(stem[-1].surface()) if stem else ())
            if entry.part_of_speech()[5] == stem[-1].part_of_speech()[5]
        )
        analyses = [as_predicate, as_noun, *entries, stem, *homographs]
        forms = [word, *map(self._find_headword, filter(None, analyses))]
        return list(dict.fromkeys(filter(None, forms)))

    def list_successors(self, expression: str) -> list[str]:
        """Return the headwords that can hold the occurrences of Sudachi's form `expression`.

        For a phrase, the verb at its end is replaced: 首を突き込む gives 首を突っ込む.
        """
        splits = load_headword_index(self._choice.system).splits
        successors = []
        for start in range(len(expression) - 1):
            prefix, verb = expression[:start], expression[start:]
            tokens = self._tokenize_before(verb, "。")
            merged = [self._find_headword(tokens)] if tokens and _is_predicate(tokens[-1]) else []
            successors += [prefix + headword for headword in splits.get(verb, []) + merged]
        return [word for word in dict.fromkeys(successors) if word != expression]

    def _tokenize_before(self, word: str, following: str) -> list[Morpheme]:
        tokens = [token for token in self._tokenize(word + following) if token.begin() < len(word)]
        return tokens if tokens and tokens[-1].end() <= len(word) else []

    def _find_headword(self, tokens: list[Morpheme]) -> str:
        *first, last = (get_word_forms(token, self._dictionary) for token in tokens)
        normalized = "".join(part.normalized_surface for part in first)
        if first and last.normalized == "為る":
            return normalized + "する"
        if not _is_predicate(tokens[-1]):
            return normalized + last.normalized
        return load_headword_index(self._choice.system).find_headword(
            normalized + last.normalized,
            "".join(part.surface for part in first) + last.lemma,
            "".join(part.surface_reading for part in first) + last.reading,
        )

    def get_reading(self, word: str) -> str:
        return to_hiragana("".join(t.reading_form() for t in self._tokenize(word)))

    def is_dictionary_verb(self, verb: str) -> bool:
        return any(_is_verb(entry) for entry in self._dictionary.lookup(verb))

    def is_suru_verb(self, verb: str) -> bool:
        """Return whether the stem of `verb` takes する: 受領する, 具体化する, ほっとする."""
        stem = verb.removesuffix("する")
        tags = [entry.part_of_speech() for entry in self._dictionary.lookup(stem)]
        is_mimetic = stem.endswith(("と", "り")) and any(tag[0] == "副詞" for tag in tags)
        return (
            is_mimetic or stem[2:].endswith(("化", "視")) or any("サ変" in tag[2] for tag in tags)
        )

    def split_compound(self, verb: str) -> Iterator[CompoundSplit]:
        """Yield every split of `verb` into V1 and V2, starting with the dictionary's own."""
        tokens = self._tokenize(verb + "。")
        parts = [
            part for token in tokens for part in token.split("A", add_single=False) or [token]
        ][:-1]
        if len(parts) == 2 and all(map(_is_verb, parts)):
            yield CompoundSplit(
                parts[0].normalized_form(), parts[1].normalized_form(), len(parts[0]), True
            )
        for offset in range(1, len(verb) - 1):
            for first in self._look_up_verbs(verb[:offset], "連用形"):
                for second in self._look_up_verbs(verb[offset:], "終止形"):
                    yield CompoundSplit(first, second, offset, bool(get_kanji(verb[offset])))

    def _look_up_verbs(self, surface: str, form: str) -> list[str]:
        entries = filter(_is_verb, self._dictionary.lookup(surface))
        return [e.normalized_form() for e in entries if e.part_of_speech()[5].startswith(form)]


def _is_verb(token: Morpheme) -> bool:
    return bool(token.part_of_speech()[0] == "動詞")


def _is_predicate(token: Morpheme) -> bool:
    return token.part_of_speech()[0] in ("動詞", "形容詞")


def _strip_auxiliaries(tokens: list[Morpheme]) -> list[Morpheme]:
    """Return the tokens of 打ち込ん in 打ち込んでいた, or [] if no predicate has auxiliaries."""
    for index, (token, following) in enumerate(pairwise(tokens), 1):
        is_stem = _is_predicate(token) or token.part_of_speech()[0] == "形状詞"
        is_negated = following.normalized_form() == "無い"
        is_inflected = following.part_of_speech()[0] in ("助動詞", "助詞") or is_negated
        if is_stem and is_inflected and all(map(_is_function_word, tokens[index:])):
            return tokens[:index]
    return []


def _is_function_word(token: Morpheme) -> bool:
    pos = token.part_of_speech()
    return pos[0] in ("助動詞", "助詞") or pos[1] in ("非自立可能", "助動詞語幹")
