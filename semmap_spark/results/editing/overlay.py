"""The one place where corrections are applied: temporary views over a run's immutable store.

A corrected word's rows are computed when that word is first read, so the cost of a look-up does not
depend on how many other words have corrections.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from threading import RLock
from zlib import crc32

from semmap_spark.results.database import Database
from semmap_spark.results.editing.anchoring import StoredSenses
from semmap_spark.results.editing.application import CorrectedWord, WordCorrector
from semmap_spark.results.editing.reassignment import Reassignment
from semmap_spark.results.editing.source import CorrectionSource
from semmap_spark.results.editing.views import CorrectedViews
from semmap_spark.results.engine import ConcordanceEngine, format_stored_senses
from semmap_spark.results.words import WordRow
from semmap_spark.review.corrections import Action, Correction, Corrections

_SHEET_NOTICES = ""  # in place of a word, in the column `owner` of `edited_notices`


class Overlay:
    """`database` shows the corrections of the words given to `load_words`; `stored` shows none."""

    def __init__(
        self, location: str, directory: Path, stored: Database, engine: ConcordanceEngine
    ) -> None:
        self.stored, self.database, self.lock = stored, Database(stored.path), RLock()
        self.source, self.corrections = CorrectionSource(location, directory), Corrections()
        self.corrector = WordCorrector(stored, engine, directory)
        engine.format_senses = self.format_senses
        self._signature: object = NotImplemented
        self._by_word: dict[str, list[Correction]] = {}
        self._pending, self._checksum = set[str](), 0
        self._group_ids = set[str]()
        self._loaded: dict[str, CorrectedWord] = {}

    @property
    def revision(self) -> str:
        """The ledger's version, and a checksum that also covers sheets which it cannot store."""
        return f"{self.corrections.version}:{self._checksum:08x}"

    def refresh(self) -> None:
        """Take up the changes of the ledger and of its sheets."""
        with self.lock:
            if (signature := self.source.read_signature()) == self._signature:
                return
            previous, corrections = self.corrections, self.source.read_corrections()
            self.corrections = corrections
            by_word = self.corrector.group_corrections(corrections.in_force)
            words = by_word.keys() | self._by_word.keys()
            self._pending |= {w for w in words if by_word.get(w) != self._by_word.get(w)}
            self._by_word, self._signature = by_word, signature
            self._checksum = crc32(repr(signature).encode())
            if not (corrections.is_empty and previous.is_empty):
                rows = [notice._asdict() for notice in corrections.notices]
                self._views.replace_rows(_SHEET_NOTICES, {"notices": rows})
            self._group_ids |= {
                c.word for c in corrections.in_force if c.action == Action.NAME_GROUP
            }
            self.load_words(self._group_ids)  # any noun's entry can show a group's name

    def load_words(self, words: Iterable[str] | None = None) -> None:
        """Apply the corrections of `words`, by default of all."""
        with self.lock:
            for word in sorted(self._pending if words is None else self._pending & {*words}):
                corrected = self.correct_word(word)
                self._views.replace_rows(word, corrected.tables)
                corrected.tables, self._loaded[word] = {}, corrected
                self._pending.remove(word)

    def load_entry(self, word: str) -> CorrectedWord:
        """Load `word`, and the verbs that can list it as a synonym."""
        if self._pending:
            statement = "SELECT verb FROM synonyms WHERE expression = ?"
            words = [
                w for w, items in self._by_word.items() if any(c.target == word for c in items)
            ]
            self.load_words([*words, *self.stored.select_column(statement, str, word)])
        return self.load_word(word)

    def load_word(self, word: str) -> CorrectedWord:
        self.load_words([word])
        return self._loaded.get(word) or CorrectedWord()

    def correct_word(self, word: str, additions: Sequence[Correction] = ()) -> CorrectedWord:
        """Apply the corrections in force and then `additions`, without changing `database`."""
        keys = {item.key for item in additions}
        in_force = [item for item in self._by_word.get(word, ()) if item.key not in keys]
        return self.corrector.correct_word(word, [*in_force, *additions], self.corrections.anchors)

    def get_rule(self, word: str) -> Reassignment | None:
        return self.load_word(word).rule if word in self._by_word else None

    def describe_senses(self, word: str) -> dict[int, str]:
        """Return the `description` of the `SenseKey` of each sense that `word` has now."""
        return (self.load_word(word).plan or StoredSenses(self.stored, word)).describe_senses()

    def format_senses(self, word: WordRow) -> str:
        """Return a DuckDB statement for the corrected rows of `word` in the table SENSES."""
        corrected, statement = self.load_word(word.word), format_stored_senses(word)
        if rule := corrected.rule:
            sentences, starts, senses = (
                f"unnest('{[row[index] for row in corrected.exceptions]}'::BIGINT[])"
                for index in range(3)
            )
            numbers = [final for _, final in sorted(rule.numbers.items())]
            statement = f"""SELECT * EXCLUDE (moved)
                    REPLACE (coalesce(moved, {numbers}[sense]) AS sense)
                FROM ({statement}) LEFT JOIN (
                    SELECT {sentences} AS sentence, {starts} AS start, {senses} AS moved
                ) USING (sentence, start)"""
        return statement

    @cached_property
    def _views(self) -> CorrectedViews:
        """Created with the first correction, so that uncorrected results are read directly."""
        return CorrectedViews(self.database)
