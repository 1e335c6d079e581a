"""Reassigning a word's occurrences in the concordance, and describing the senses that result."""

import json
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from semmap_spark.results.database import Database
from semmap_spark.results.editing.reassignment import Reassigned, Reassignment, get_active_label
from semmap_spark.results.engine import ConcordanceEngine
from semmap_spark.results.words import WordRow
from semmap_spark.storage.filesystem import LocalFileSystem

_CACHE_VERSION = 2  # raise it whenever the same reassignment would give other rows
_CACHED_WORD_COUNT = 2


class Partner(NamedTuple):
    label: str  # of the relation, in the active voice
    is_head: bool  # whether the occurrence is the head
    word: WordRow
    start: int
    end: int


class Occurrence(NamedTuple):
    sentence: int
    start: int
    end: int
    sense: int  # as stored
    penalty: int
    text: str
    source: str
    partners: Sequence[Partner]


class _OccurrenceRow(NamedTuple):
    sentence: int
    start: int
    end: int
    sense: int
    penalty: int
    text: str
    source: str
    links: list[list[int]]  # the fields of LINK


class OccurrenceStore:
    """Reading a common word's sentences takes seconds, so outcomes are cached beside the run."""

    def __init__(self, stored: Database, engine: ConcordanceEngine, directory: Path) -> None:
        self._stored, self._engine, self._directory = stored, engine, directory
        self.list_occurrences = lru_cache(_CACHED_WORD_COUNT)(self._read_occurrences)

    def has_senses(self, word: str) -> bool:
        """Return whether the concordance gives senses to the occurrences of `word`."""
        statement = "SELECT 1 FROM senses WHERE verb = ? AND count"
        return self._engine.is_available and bool(self._stored.fetch_rows(statement, word))

    def reassign(self, word: WordRow, rule: Reassignment, examples: Collection[str]) -> Reassigned:
        """Return the outcome of `rule`. The stored `examples` remain so where they can."""
        digest = blake2b(repr((_CACHE_VERSION, word.word, rule)).encode(), digest_size=8)
        path = self._directory / f"reassigned-{digest.hexdigest()}.json"
        with suppress(OSError, ValueError, TypeError):
            return Reassigned(**json.loads(path.read_bytes()))
        outcome, labels, occurrences = Reassigned(), [], self.list_occurrences(word)
        changed_senses = rule.merged_senses
        for item in occurrences:
            targets = [item.text, *(f"{p.label} {p.word.word}" for p in item.partners)]
            labels.append(sense := rule.assign_sense(item.sense, targets))
            outcome.matches |= dict.fromkeys(rule.moves.keys() & targets, sense)
            if sense != rule.numbers[item.sense]:
                outcome.exceptions.append((item.sentence, item.start, sense))
                changed_senses |= {sense, rule.numbers[item.sense]}
        if occurrences and changed_senses:
            from semmap_spark.results.editing.evidence import describe_senses  # imports pandas

            outcome.changed_senses = sorted(changed_senses)
            outcome.tables = describe_senses(word, occurrences, labels, examples, self._token_count)
        with suppress(OSError):  # read-only results are reassigned in each process
            if self._directory.is_dir():
                LocalFileSystem().write(str(path), json.dumps(vars(outcome)).encode())
        return outcome

    @cached_property
    def _token_count(self) -> int:
        return self._stored.select_column("SELECT sum(count) FROM words", int)[0]

    def _read_occurrences(self, word: WordRow) -> list[Occurrence]:
        statement = f"""SET disabled_optimizers = 'join_order,build_side_probe_side';
            SELECT sentence, start, "end", sense, penalty, text, source,
                [[i.relation, i.is_head::INT, i.partner, i.partner_start, i.partner_end]
                    FOR i IN links]
            FROM {{sentences}} JOIN (
                SELECT * FROM (SELECT * FROM {{occurrences}} WHERE word = {word.id})
                JOIN (SELECT * FROM {{senses}} WHERE word = {word.id}) USING (word, sentence, start)
            ) USING (sentence) ORDER BY sentence, start"""
        rows = list(self._engine.select(_OccurrenceRow, statement))
        ids = json.dumps(list({link[2] for row in rows for link in row.links}))
        clause = "FROM words WHERE id IN (SELECT value FROM json_each(?))"
        words = {row.id: row for row in self._stored.select(WordRow, clause, ids)}
        return [
            Occurrence(
                *row[:-1],
                [
                    Partner(get_active_label(relation), bool(is_head), words[partner], start, end)
                    for relation, is_head, partner, start, end in row.links
                    if partner in words
                ],
            )
            for row in rows
        ]
