"""Applying all the corrections of one word."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import chain
from pathlib import Path

from semmap_spark.japanese.morphology.spelling import Normalizer
from semmap_spark.results.database import Database, Record
from semmap_spark.results.editing.anchoring import StoredSenses
from semmap_spark.results.editing.occurrences import OccurrenceStore
from semmap_spark.results.editing.plan import NOT_UNDERSTOOD, NoticeCollector, SensePlan
from semmap_spark.results.editing.reassignment import Reassignment
from semmap_spark.results.editing.rows import WordRows
from semmap_spark.results.engine import ConcordanceEngine
from semmap_spark.results.entries import Word
from semmap_spark.results.words import WordRow
from semmap_spark.review.corrections import YES, Action, Anchors, Correction
from semmap_spark.schemas.headwords import HeadwordRule
from semmap_spark.schemas.records import Notice

_OTHER_ACTIONS = Action.STRIKE_OUT, Action.NAME_GROUP, Action.UNREADABLE  # need no senses
_PAIR = """SELECT head, relation, dependent FROM words h, words d, pairs
    WHERE h.word = ? AND d.word = ?
        AND (head, relation, dependent) = (h.id, encode_relation(?), d.id)"""


@dataclass
class CorrectedWord:
    tables: dict[str, list[Record]] = field(default_factory=dict)  # its rows, by table
    collector: NoticeCollector = field(default_factory=NoticeCollector)
    plan: SensePlan | None = None
    rule: Reassignment | None = None  # None if every occurrence keeps its sense
    exceptions: Sequence[tuple[int, int, int]] = ()  # see `Reassigned`
    rejected_texts: set[str] = field(default_factory=set)

    def drop_rejected_examples(self, entry: Word) -> None:
        """Remove them from the collocations and a sub-corpus's senses, which no view covers."""
        for pair in chain.from_iterable(entry.collocations.values()):
            if pair.example and pair.example.text in self.rejected_texts:
                pair.example = None
        for sense in getattr(entry, "senses", ()):
            sense.examples = [e for e in sense.examples if e.text not in self.rejected_texts]


def list_successors(word: str, rules: Sequence[HeadwordRule], normalizer: Normalizer) -> list[str]:
    """Return the headwords that `word` may have become, by a user's rules or in this release."""
    headwords = [rule.headword for rule in rules if rule.word == word and rule.headword]
    return headwords + normalizer.list_successors(word)


class WordCorrector:
    def __init__(self, stored: Database, engine: ConcordanceEngine, directory: Path) -> None:
        self._stored, self.occurrences = stored, OccurrenceStore(stored, engine, directory)
        rules = list(map(HeadwordRule._make, stored.record.get("headword_rules", ())))
        self._list_successors = cache(lambda word: list_successors(word, rules, self._normalizer))

    def group_corrections(self, corrections: Sequence[Correction]) -> dict[str, list[Correction]]:
        """Group by word, which is its successor for one that can no longer take a correction."""
        groups = defaultdict[str, list[Correction]](list)
        for item in corrections:
            word = item.word
            if item.action == Action.STRIKE_OUT and not self._find_pair(item, word):
                words = (w for w in self._list_successors(word) if self._find_pair(item, w))
                word = next(words, word)
            elif item.action not in _OTHER_ACTIONS and word not in self._sense_words:
                word = next(
                    (w for w in self._list_successors(word) if w in self._sense_words), word
                )
            groups[word].append(item)
        return groups

    def correct_word(
        self, word: str, corrections: Sequence[Correction], anchors: Anchors
    ) -> CorrectedWord:
        corrected = CorrectedWord({"pairs": []})
        collector, sense_corrections = corrected.collector, []
        for item in corrections:
            if item.word != word:
                collector.add_successor(item, word, item.target)
            if item.action == Action.UNREADABLE:
                collector.notices.append(
                    Notice(NOT_UNDERSTOOD, word, f"{item.target}: {item.value}")
                )
            elif item.action == Action.STRIKE_OUT:
                if pairs := self._find_pair(item, word):
                    corrected.tables["pairs"] += pairs * (item.value == YES)
                elif item.value == YES:
                    collector.add_failure(item, "the noun does not have this modifier now")
            elif item.action == Action.NAME_GROUP:
                corrected.tables["groups"] = [{"name": item.value or None}]
                if not self._stored.fetch_rows('SELECT 1 FROM "groups" WHERE id = ?', word):
                    collector.add_failure(item, "the map does not have this group now")
            elif word in self._sense_words:
                sense_corrections.append(item)
            else:
                collector.add_failure(item, "the word is no target now")
        if sense_corrections:
            self._correct_senses(corrected, word, sense_corrections, anchors)
        corrected.tables["notices"] = [notice._asdict() for notice in collector.notices]
        return corrected

    def _correct_senses(
        self, corrected: CorrectedWord, word: str, items: Sequence[Correction], anchors: Anchors
    ) -> None:
        (row,) = self._stored.select(WordRow, "FROM words WHERE word = ?", word)
        plan = SensePlan(StoredSenses(self._stored, word), items, anchors, corrected.collector)
        rows = WordRows(self._stored, row, plan, corrected.collector)
        examples = [item for item in items if item.action == Action.EXAMPLE]
        rows.reassign_occurrences(self.occurrences, {item.target for item in examples})
        rows.correct_examples(examples)
        rows.correct_synonyms([c for c in items if c.action == Action.LABEL], self._list_successors)
        corrected.tables |= rows.tables
        corrected.plan, corrected.exceptions = plan, rows.outcome.exceptions
        corrected.rule = rows.rule if rows.rule.moves or rows.rule.merged_senses else None
        corrected.rejected_texts = rows.rejected_texts

    def _find_pair(self, correction: Correction, noun: str) -> list[Record]:
        """Return the key of the pair of `noun` with the modifier or its successor, if stored."""
        label, _, modifier = correction.target.partition(" ")
        if pairs := self._stored.fetch_records(_PAIR, noun, modifier, label):
            return pairs
        others = self._list_successors(modifier)
        return [
            p for other in others for p in self._stored.fetch_records(_PAIR, noun, other, label)
        ]

    @cached_property
    def _sense_words(self) -> set[str]:
        return set(self._stored.select_column("SELECT DISTINCT verb FROM senses", str))

    @cached_property
    def _normalizer(self) -> Normalizer:
        return Normalizer()
