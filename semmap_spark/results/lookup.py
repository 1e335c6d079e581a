"""The Python API, from which the terminal and the report take their answers."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, Self

from semmap_spark.results.collocations import NO_LIMIT, CollocationFilter, compare_words, read_word
from semmap_spark.results.comparison import add_weak_pairs
from semmap_spark.results.concordance import Query, SortOrder, build_query
from semmap_spark.results.database import Database
from semmap_spark.results.distribution import SenseCount, count_senses
from semmap_spark.results.editing.overlay import Overlay
from semmap_spark.results.engine import ConcordanceEngine
from semmap_spark.results.entries import (
    Comparison,
    Concordance,
    Keyword,
    Noun,
    SubcorpusComparison,
    Verb,
    Word,
)
from semmap_spark.results.history import STORE, History
from semmap_spark.results.nouns import NounMap, read_map, read_noun
from semmap_spark.results.overview import Overview, read_overview
from semmap_spark.results.search import SearchResult, search_words
from semmap_spark.results.subcorpora import (
    compare_entries,
    complete_entry,
    read_keywords,
)
from semmap_spark.results.verbs import read_verb
from semmap_spark.results.words import WordFinder, WordRow
from semmap_spark.schemas.records import Notice
from semmap_spark.storage.filesystem import LocalFileSystem, is_local

if TYPE_CHECKING:
    import pyarrow

    from semmap_spark.schemas.verbs import TaggedOccurrence
    from semmap_spark.senses.tagger import SenseTagger


class Results:
    """One run's results. Words may be given in any form. Threads may share an instance."""

    def __init__(self, folder: str | PathLike[str], run: str | None = None) -> None:
        """`folder` is the path or URI of an output directory, or of one run's directory."""
        self.folder = find_run_directory(str(folder), run)
        self.stored = Database(self.folder / STORE)  # without corrections
        self.finder = WordFinder(self.stored)
        self.engine = ConcordanceEngine(self.folder, self.stored)
        self.overlay = Overlay(str(folder), self.folder, self.stored, self.engine)
        self._tagger_lock = Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stored.close()
        self.overlay.database.close()
        self.engine.close()

    @property
    def record(self) -> dict[str, Any]:
        """The run's settings, versions and counts."""
        return self.stored.record

    @property
    def database(self) -> Database:
        """The store, with the corrections of every word applied."""
        self.overlay.refresh()
        self.overlay.load_words()
        return self.overlay.database

    @property
    def revision(self) -> str:
        """Changes with the run, and with any correction."""
        self.overlay.refresh()
        return f"{self.record['run']}:{self.overlay.revision}"

    @property
    def is_current(self) -> bool:
        """False if the output directory has another current run."""
        return self.overlay.source.history.list_runs()[:1] in ([], [self.folder.name])

    def list_notices(self, word: str) -> list[Notice]:
        """Return the notices about the corrections of the headword `word`."""
        self.overlay.refresh()
        return list(self.overlay.load_word(word).collector.notices)

    def table(self, name: str) -> "pyarrow.Table":  # noqa: UP037 (inspect.signature reads it)
        """Return an exported table, named as its CSV file is: `nouns`, `case-counts`…"""
        import pyarrow

        from semmap_spark.results.batches import TableReader

        with self.stored.detect_damage():
            batches = TableReader(self.database, self.engine).iter_table(name)
            return pyarrow.concat_tables(batches, promote_options="permissive")

    def map(self) -> NounMap:
        """Return the noun map: its nouns, cells, groups, subgroups and the points to draw."""
        with self.stored.detect_damage():
            return read_map(self.database)

    def noun(
        self,
        word: str,
        limit: int = 20,
        *,
        subcorpus: str | None = None,
        relation: str | None = None,
        min_count: int = 1,
    ) -> Noun:
        """Return a noun or adjective, with `limit` collocations of each family.

        With `subcorpus`, which is FIELD=VALUE, the count and collocations are those there.
        """
        limits = CollocationFilter(limit, relation, min_count)
        return self._read_entry(read_noun, word, False, limits, subcorpus)

    def verb(
        self,
        word: str,
        limit: int = 20,
        *,
        subcorpus: str | None = None,
        relation: str | None = None,
        min_count: int = 1,
    ) -> Verb:
        """Return a verb, with its senses if it was a target. The options are those of `noun`."""
        limits = CollocationFilter(limit, relation, min_count)
        return self._read_entry(read_verb, word, True, limits, subcorpus)

    def entry(
        self, word: str, limit: int = 20, *, subcorpus: str | None = None, complete: bool = True
    ) -> Word:
        """Return a `Noun` or a `Verb`. Unless `complete`, weak pairs lack examples, for speed."""
        read_entry = read_verb if self.finder.require_word(word).kind == "verb" else read_noun
        limits = CollocationFilter(limit, fetches_examples=complete)
        return self._read_entry(read_entry, word, None, limits, subcorpus)

    def overview(self) -> Overview:
        """Return the map, the list of verbs, and what the run dropped and noticed."""
        return read_overview(self.database)

    def search(self, text: str, limit: int = 10) -> SearchResult:
        """Return the words that `text` denotes, and those that start with it."""
        return search_words(self.stored, self.finder, text, limit)

    def sense_counts(self, word: str) -> list[SenseCount]:
        """Return the number of concordance lines of each sense of `word` in each sub-corpus."""
        self.overlay.refresh()
        return count_senses(Query(self.engine, self.finder.require_word(word)))

    def concordance(
        self,
        word: str,
        *,
        collocate: str | None = None,
        relation: str | None = None,
        family: str | None = None,
        as_active: bool = False,
        sense: int | None = None,
        voice: str | None = None,
        spelling: str | None = None,
        subcorpus: str | Sequence[str] = (),
        sort: SortOrder = "source",
        limit: int = 20,
        offset: int = 0,
    ) -> Concordance:
        """Return `limit` occurrences of `word`, or all if it is 0, after the first `offset`.

        With `collocate` there is a line for each counted pair of the two words. A `family`, as
        entries name it, keeps the pairs that have the same head as its collocations. With
        `as_active`, `relation` is read as senses count it: を includes a passive's subject.
        """
        self.engine.require_files()
        with self.stored.detect_damage():
            row = self.finder.require_word(word)
            query = build_query(
                self.engine,
                self._load_database(row.word),
                row,
                collocate=None if collocate is None else self.finder.require_partner(collocate).id,
                relation=relation,
                family=family,
                as_active=as_active,
                sense=sense,
                voice=voice,
                spelling=spelling,
                subcorpora=[subcorpus] if isinstance(subcorpus, str) else subcorpus or (),
            )
        lines = list(query.iter_lines(sort, limit, offset))
        counts = query.count_rows(), query.count_sample()
        return Concordance(row.word, row.spelling, lines, *counts, row.count)

    def compare_subcorpora(
        self, word: str, first: str, second: str, limit: int = 15
    ) -> SubcorpusComparison:
        """Return a word's frequency, sense shares and collocations in two sub-corpora."""
        row, limits = self.finder.require_word(word), CollocationFilter(NO_LIMIT)
        read_entry = read_verb if row.kind == "verb" else read_noun
        left, right = (
            self._read_entry(read_entry, word, None, limits, name) for name in (first, second)
        )
        return compare_entries((first, second), left, right, limit)

    def keywords(
        self, subcorpus: str, reference: str | None = None, limit: int = 30
    ) -> list[Keyword]:
        """Return the words that are typical of `subcorpus`, against `reference` or the rest."""
        focus = self.engine.find_subcorpus(subcorpus)
        other = None if reference is None else self.engine.find_subcorpus(reference)
        return read_keywords(self.engine, self.stored, focus, other, limit)

    def compare(self, first: str, second: str, limit: int = 15) -> Comparison:
        """Return the collocations that two words share, and those that only one has."""
        with self.stored.detect_damage():
            rows = list(map(self.finder.require_word, (first, second)))
            left, right = (
                read_word(
                    self._load_database(row.word),
                    row,
                    CollocationFilter(NO_LIMIT),
                    with_examples=False,
                )
                for row in rows
            )
            if self.engine.is_available:
                for row, entry, other in zip(rows, (left, right), (right, left), strict=True):
                    add_weak_pairs(self.stored, Query(self.engine, row), entry, other)
            return compare_words(left, right, limit)

    def tag(self, text: str) -> "list[TaggedOccurrence]":  # noqa: UP037
        """Return the `word`, `start`, `end` and `sense` of each word in `text` that has senses."""
        return self.tag_lines([text])[0]

    def tag_lines(self, lines: Iterable[str]) -> "list[list[TaggedOccurrence]]":  # noqa: UP037
        """Return `tag(line)` for each of `lines`. One call is much faster than a loop."""
        from semmap_spark.results.editing.tagging import tag_corrected

        self.overlay.refresh()
        with self._tagger_lock:
            return list(tag_corrected(self._tagger, list(lines), self.overlay.get_rule))

    def _read_entry[Entry: Word](
        self,
        read_entry: Callable[[Database, WordRow, CollocationFilter], Entry],
        word: str,
        is_verb: bool | None,
        limits: CollocationFilter,
        subcorpus: str | None,
    ) -> Entry:
        subcorpora = [] if subcorpus is None else [self.engine.find_subcorpus(subcorpus)]
        with self.stored.detect_damage():
            matches = self.finder.require_matches(word, is_verb)
            stored_limits = limits._replace(limit=0) if subcorpora else limits
            with self.overlay.lock:  # no edit comes between the queries of one entry
                self.overlay.refresh()
                corrected = self.overlay.load_entry(matches[0].word)
                entry = read_entry(self.overlay.database, matches[0], stored_limits)
            entry.other_matches = [other.word for other in matches[1:]]
            if self.engine.is_available:
                query = Query(self.engine, matches[0], subcorpora)
                complete_entry(self.overlay.database, query, entry, limits)
            corrected.drop_rejected_examples(entry)
            return entry

    def _load_database(self, word: str) -> Database:
        """Return `database` for reading `word` alone, which is faster."""
        self.overlay.refresh()
        self.overlay.load_word(word)
        return self.overlay.database

    @cached_property
    def _tagger(self) -> SenseTagger:
        from semmap_spark.results.tagging import open_tagger

        return open_tagger(self.folder, self.stored)


def find_run_directory(location: str, run: str | None) -> Path:
    if not is_local(location):
        from semmap_spark.results.remote import fetch_run  # loads Arrow

        return fetch_run(location, run)
    fs = LocalFileSystem()
    root = fs.resolve(location)
    if run is None and Path(root, STORE).is_file():
        return Path(root)
    history = History(fs, root)
    runs = history.require_runs()
    return Path(history.get_directory(history.require_run(run) if run else runs[0]))
