"""Finding the sense that a correction refers to, and anchoring it at that sense's occurrences."""

import logging
import tempfile
from collections.abc import Collection, Sequence
from contextlib import closing, suppress
from functools import cached_property, partial
from pathlib import Path

from semmap_spark.errors import SemmapError
from semmap_spark.results.database import Database
from semmap_spark.results.history import CORRECTIONS, STORE, History
from semmap_spark.results.senses import (
    ALL_WORDS,
    SIGNATURE_SIZE,
    SenseIdRow,
    match_sense,
    read_sense_words,
    read_verb_keys,
)
from semmap_spark.review.corrections import Anchors, Corrections, SenseKey
from semmap_spark.review.ledger import Ledger
from semmap_spark.storage.filesystem import FileSystem

logger = logging.getLogger(__name__)


class StoredSenses:
    """The senses of `word` as the run induced them. `database` must have no corrections applied."""

    def __init__(self, database: Database, word: str) -> None:
        self._database, self.word = database, word
        rows = database.select(SenseIdRow, "FROM senses WHERE verb = ? ORDER BY sense", word)
        self.ids = {row.sense: row.id or "" for row in rows}

    @cached_property
    def keys(self) -> dict[int, bytes]:
        return {row.sense: row.keys for row in read_verb_keys(self._database, self.word)}

    def describe_senses(self) -> dict[int, str]:
        """Return the `description` of each sense's `SenseKey`."""
        words = read_sense_words(self._database, SIGNATURE_SIZE, self.word)[self.word]
        return {sense: " ".join([id_, *words[sense]]).strip() for sense, id_ in self.ids.items()}

    def match_id(self, key: SenseKey) -> int | None:
        return next((sense for sense, id_ in self.ids.items() if id_ and id_ == key.id), None)

    def match_anchor(self, anchor: bytes) -> int | None:
        from semmap_spark.senses.alignment import find_anchored_sense  # imports NumPy

        return find_anchored_sense(anchor, self.keys)

    def match_words(self, key: SenseKey) -> int | None:
        words = read_sense_words(self._database, ALL_WORDS, self.word)[self.word]
        return match_sense(words, key.words)


def select_anchors(
    database: Database, keys: Collection[SenseKey], reported_keys: Collection[SenseKey] = ()
) -> Anchors:
    """Return the anchors of the `keys` that match a sense by id or, if reported, by words."""
    anchors = {}
    for key in keys:
        senses = StoredSenses(database, key.word)
        sense = senses.match_id(key) or (senses.match_words(key) if key in reported_keys else None)
        if sense in senses.keys:
            from semmap_spark.senses.alignment import select_anchor  # imports NumPy

            anchors[key] = select_anchor(senses.keys[sense])
    return anchors


def find_anchors(
    fs: FileSystem, root: str, keys: Collection[SenseKey], *, by_words: bool = False
) -> Anchors:
    """Return the anchors of those `keys` that a kept run resolves, the latest run first.

    `by_words` accepts a match of words in a run that was published with it, and so reported it.
    """
    history, pending = History(fs, root), {key for key in keys if key.id or by_words}
    anchors: Anchors = {}
    for run in history.list_runs():
        if not pending:
            break
        directory, reported = history.get_directory(run), Corrections()
        if by_words and CORRECTIONS in fs.list_names(directory):
            with suppress(ValueError):
                reported = Corrections.decode(fs.read(f"{directory}/{CORRECTIONS}"))
        try:
            with (
                tempfile.TemporaryDirectory() as scratch,
                closing(Database(fs.fetch(f"{directory}/{STORE}", Path(scratch)))) as database,
                database.detect_damage(),
            ):
                reported_keys = {key for item in reported.in_force for key in item.sense_keys}
                anchors |= select_anchors(database, sorted(pending), reported_keys)
        except (SemmapError, FileNotFoundError) as error:
            logger.warning("No correction is anchored in run %s. %s", run, error)
        pending -= anchors.keys()
    return anchors


def update_corrections(fs: FileSystem, root: str, new_paths: Sequence[Path] = ()) -> Corrections:
    """Watch the sheets or directories `new_paths`, and return the corrections for a new run."""
    from semmap_spark.review.reading import read_sheet

    ledger = Ledger(fs, root)
    for path in new_paths:
        if not path.exists():
            raise SemmapError(f"There is no review sheet or directory {path}.")
        if path.is_file():
            read_sheet(path)  # raises unless it is a review sheet
        ledger.watch(path)
    return ledger.update(partial(find_anchors, fs, root, by_words=True))
