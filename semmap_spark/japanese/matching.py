"""Matching a word as a user spelled it against the words of a vocabulary."""

from collections.abc import Sequence
from itertools import chain
from typing import Protocol

from semmap_spark.japanese.morphology.spelling import get_kanji, to_hiragana


class WordIndex[Entry](Protocol):
    def get_entry(self, form: str) -> Entry | None:
        """Return the entry whose normalised spelling is `form`."""

    def list_by_alias(self, alias: str) -> list[Entry]:
        """Return the entries that have the reading or spelling `alias`."""

    def get_count(self, entry: Entry) -> int:
        """Return the frequency of `entry`."""

    def is_variant(self, entry: Entry) -> bool:
        """Return whether `entry` is a stray spelling of another entry."""


def match_word[Entry](word: str, forms: Sequence[str], index: WordIndex[Entry]) -> list[Entry]:
    """Return the entries that `word` can denote, the commonest first within each rank.

    The ranks are `word` itself unless it is a variant, the entries that are read or spelled so,
    and those of `forms`, its candidate headwords. A form in kana also matches by reading.
    """
    aliases = dict.fromkeys([word, *(to_hiragana(form) for form in forms if not get_kanji(form))])
    entries = dict.fromkeys(chain(map(index.get_entry, forms), *map(index.list_by_alias, aliases)))
    exact = index.get_entry(word)
    first = exact if exact is not None and not index.is_variant(exact) else None
    homophones = index.list_by_alias(word)
    return sorted(
        (entry for entry in entries if entry is not None),
        key=lambda entry: (entry != first, entry not in homophones, -index.get_count(entry)),
    )
