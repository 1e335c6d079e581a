"""Finding a word in the store by any spelling."""

from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from typing import NamedTuple

from semmap_spark.errors import UnknownWord
from semmap_spark.japanese.matching import match_word
from semmap_spark.japanese.morphology.spelling import (
    MAX_WORD_LENGTH,
    Normalizer,
    clean_word,
    get_kanji,
)
from semmap_spark.results.database import Database

_IS_ELIGIBLE = "looked_up AND coalesce((kind = 'verb') = ?, TRUE)"
_IS_TARGET = "word IN (SELECT verb FROM verbs)"
_IS_ON_MAP = "word IN (SELECT noun FROM nouns)"
_MIN_VARIANT_RATIO = 10
_HAS_ALIAS = "id IN (SELECT a.word FROM aliases a WHERE alias = ?)"
_MAX_NEAR_CANDIDATES, _MAX_NEAR_MATCHES, _MIN_NEAR_SIMILARITY = 3000, 5, 0.4


class WordRow(NamedTuple):
    id: int
    word: str
    spelling: str
    kind: str
    count: int  # type: ignore[assignment]  # the column's name shadows tuple.count
    looked_up: bool


class Headword(str):
    """A word as the results spell it. It matches only itself, even if it is rare or a variant."""


@dataclass(frozen=True)
class _StoreIndex:
    """A `WordIndex` of the verbs, of the other words, or of all words if `is_verb` is None."""

    database: Database
    is_verb: bool | None
    _rows: dict[tuple[str, str], list[WordRow]] = field(default_factory=dict)

    def get_entry(self, form: str) -> WordRow | None:
        return next(iter(self._select("word = ?", form)), None)

    def list_by_alias(self, alias: str) -> list[WordRow]:
        return self._select(_HAS_ALIAS, alias)

    def get_count(self, entry: WordRow) -> int:
        return entry.count

    def is_variant(self, entry: WordRow) -> bool:
        """A non-target is a variant if it spells a far commoner word or, in kana, a target verb."""
        if self._select(f"word = ? AND ({_IS_TARGET} OR {_IS_ON_MAP})", entry.word):
            return False
        return any(
            other.spelling == entry.word and other.count >= _MIN_VARIANT_RATIO * entry.count
            for other in self.list_by_alias(entry.word)
        ) or (
            entry.kind == "verb"
            and not get_kanji(entry.word)
            and bool(self._select(f"{_HAS_ALIAS} AND {_IS_TARGET}", entry.word))
        )

    def _select(self, condition: str, parameter: str) -> list[WordRow]:
        if (key := (condition, parameter)) not in self._rows:  # one match repeats its queries
            clause = f"FROM words WHERE {_IS_ELIGIBLE} AND {condition}"
            self._rows[key] = self.database.select(WordRow, clause, self.is_verb, parameter)
        return self._rows[key]


class WordFinder:
    def __init__(self, database: Database) -> None:
        self._database = database

    @cached_property
    def _normalizer(self) -> Normalizer:
        return Normalizer()

    def get_row(self, headword: str) -> WordRow | None:
        rows = self._database.select(WordRow, "FROM words WHERE word = ?", str(headword))
        return rows[0] if rows else None

    def list_matches(self, word: str, is_verb: bool | None = None) -> list[WordRow]:
        """Return the words that `word` can mean: itself if it is a headword, then the commonest."""
        if isinstance(word, Headword) and (row := self.get_row(word)):
            return [row]
        word, index = clean_word(word)[:MAX_WORD_LENGTH], _StoreIndex(self._database, is_verb)
        # An exact match needs no dictionary.
        forms = [word] if index.get_entry(word) else self._normalizer.list_forms(word)
        return match_word(word, forms, index)

    def find_word(self, word: str, is_verb: bool | None = None) -> WordRow | None:
        return next(iter(self.list_matches(word, is_verb)), None)

    def require_matches(self, word: str, is_verb: bool | None = None) -> list[WordRow]:
        if rows := self.list_matches(word, is_verb):
            return rows
        raise UnknownWord(self._explain_absence(clean_word(word)[:MAX_WORD_LENGTH], is_verb))

    def require_word(self, word: str, is_verb: bool | None = None) -> WordRow:
        return self.require_matches(word, is_verb)[0]

    def require_partner(self, word: str) -> WordRow:
        """Like `require_word`, but a rare word of a stored collocation matches too."""
        clause = "FROM words WHERE ?1 IN (word, spelling) ORDER BY word != ?1, count DESC"
        exact = self._database.select(WordRow, "FROM words WHERE word = ?", clean_word(word))
        rows = exact or self.list_matches(word)
        rows = rows or self._database.select(WordRow, clause, clean_word(word))
        return rows[0] if rows else self.require_word(word)

    def normalize_word(self, word: str, is_verb: bool) -> str:
        """Return `word` as the results spell it, or unchanged if they lack it."""
        row = self.find_word(word, is_verb)
        return row.word if row else word

    def _explain_absence(self, word: str, is_verb: bool | None) -> str:
        rows = [
            row
            for form in self._normalizer.list_forms(word)
            for row in self._database.select(WordRow, "FROM words WHERE word = ?", form)
        ]
        if kinds := [row.kind for row in rows if row.looked_up]:
            command = "verb" if kinds[0] == "verb" else "noun"
            return f"{word} is counted as a word of the kind {kinds[0]}; try `semmap {command}`."
        frequency = f"occurs {rows[0].count} times" if rows else "is absent from the corpus or rare"
        candidates = self._database.select_column(
            f"SELECT spelling FROM words WHERE {_IS_ELIGIBLE} "
            "AND (instr(spelling, ?) OR instr(spelling, ?)) ORDER BY count DESC LIMIT ?",
            str,
            *(is_verb, word[:1], word[-2:], _MAX_NEAR_CANDIDATES),
        )
        near = get_close_matches(word, candidates, _MAX_NEAR_MATCHES, _MIN_NEAR_SIMILARITY)
        limits = self._database.record["settings"]["words"]
        return (
            f"{word} {frequency}; a word needs {limits['min_frequency']} uses and a rank among the "
            f"{limits['max_words']:,} commonest."
            + (f" Near matches: {'、'.join(near)}." if near else "")
        )
