"""The published runs of one output directory. The highest-numbered marker names the current one."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypedDict
from uuid import uuid4

from semmap_spark.errors import SemmapError
from semmap_spark.storage.checksums import compute_checksum
from semmap_spark.storage.cleanup import delete_matching_files
from semmap_spark.storage.filesystem import File, FileSystem

RECORD, STORE, REPORT = "run.json", "results.sqlite", "report.html"
VECTORS, FEATURES, CORPUS_FILES = "vectors.bin", "noun-features.npz", "corpus-files.json"
SENSE_MODEL, CORRECTIONS = "senses.npz", "corrections.json"
PICTURES = ("map.svg", "map.png", "verb.svg", "verb.png")
MAP_PDF = "map.pdf"  # added by the first export, since it is slow to draw
_FILE_NAMES = (
    *(RECORD, STORE, REPORT, VECTORS, FEATURES, CORPUS_FILES, SENSE_MODEL, CORRECTIONS),
    *(*PICTURES, MAP_PDF),
)
CONCORDANCE_TABLES = "sentences", "occurrences", "counts", "senses"
_FILE_PATTERNS = r"concordance-\w+-\d+\.parquet", r"reassigned-\w+\.json"
_FILE_NAME = re.compile("|".join([*map(re.escape, _FILE_NAMES), *_FILE_PATTERNS]))
_RUN_ID = re.compile(r"\d{8}-\d{6}-[0-9a-f]{4}")
_MARKER = re.compile(rf"(\d{{8}})_({_RUN_ID.pattern})")


class RunRecord(TypedDict, total=False):
    """run.json, which users get as `Results.record`. A map of a table has no corpus entries."""

    format: int
    run: str
    identity: str  # equal for runs that would publish the same results
    inputs: list[str]
    settings: dict[str, dict[str, Any]]
    versions: dict[str, str]
    corpus: dict[str, Any]  # a `CorpusSummary`
    files_parsed: int
    headword_rules: list[Any]  # of `HeadwordRule` rows
    fields: dict[str, list[str]]  # a `FieldSummary`
    groupings: dict[str, list[str]]  # the values of each field of `--group-by`
    concordance: dict[str, int]  # a `ConcordanceSummary`
    limits: dict[str, int]
    map: dict[str, float]  # quality measures
    stages: dict[str, dict[str, int | float]]  # metrics of those built for this run
    stage_directories: list[str]
    found: dict[str, int]
    corrections: int
    notices: dict[str, int]
    first_notices: dict[str, list[str]]
    checksums: dict[str, str]


def get_concordance_name(table: str, bucket: int) -> str:
    return f"concordance-{table}-{bucket:04}.parquet"


def create_run_id() -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{uuid4().hex[:4]}"


class History:
    def __init__(
        self, fs: FileSystem, root: str, check_lock: Callable[[], None] = lambda: None
    ) -> None:
        """`check_lock` is called before each change."""
        self._fs, self._root, self._check_lock = fs, root, check_lock

    def list_runs(self) -> list[str]:
        """Return the current run's id, then the others' from the last published to the first."""
        return list(dict.fromkeys(marker[2] for marker in reversed(self._list_markers())))

    def require_runs(self) -> list[str]:
        if not (runs := self.list_runs()):
            raise SemmapError(
                f"There are no results in {self._root}; name the --out of a finished run."
            )
        return runs

    def require_run(self, run: str) -> str:
        if run not in (runs := self.list_runs()):
            raise SemmapError(f"{self._root} has no run {run}; it has {', '.join(runs) or 'none'}.")
        return run

    def get_directory(self, run: str) -> str:
        return f"{self._root}/runs/{run}"

    def read_record(self, run: str) -> RunRecord | None:
        """Return the run's record, or None if that file is missing or damaged."""
        record: RunRecord | None = None
        if self._has_file(run, RECORD):
            with suppress(ValueError):
                record = json.loads(self._fs.read(f"{self.get_directory(run)}/{RECORD}"))
        return record

    def read_current_record(self) -> RunRecord | None:
        """Return the record of the latest run that has an intact one."""
        return next(filter(None, map(self.read_record, self.list_runs())), None)

    def read_corpus_files(self, run: str) -> set[File] | None:
        """Return the files that the run read, or None if it does not list them."""
        if self._has_file(run, CORPUS_FILES):
            with suppress(ValueError):
                rows = json.loads(self._fs.read(f"{self.get_directory(run)}/{CORPUS_FILES}"))
                return {File(path, size, modified) for path, size, modified, *_encoding in rows}
        return None

    def find_damaged_file(self, run: str, scratch: Path) -> str | None:
        """Return the path of a file of the run that is missing or fails its checksum, if any."""
        directory = self.get_directory(run)
        if (record := self.read_record(run)) is None:
            return f"{directory}/{RECORD}"
        for name, checksum in record.get("checksums", {}).items():
            path = f"{directory}/{name}"
            is_present = self._has_file(run, name)
            if not is_present or compute_checksum(self._fs.fetch(path, scratch)) != checksum:
                return path
        return None

    def mark_current(self, run: str) -> None:
        self._check_lock()
        number = max((int(marker[1]) for marker in self._list_markers()), default=0) + 1
        self._fs.write(f"{self._root}/published/{number:08}_{run}", b"")

    def delete_run(self, run: str) -> None:
        """Delete the run's markers and its files. Files that others put there stay."""
        self._check_lock()
        for marker in self._list_markers():
            if marker[2] == run:
                self._fs.delete(f"{self._root}/published/{marker[0]}")
        if run in self._fs.list_names(f"{self._root}/runs"):
            delete_matching_files(self._fs, self.get_directory(run), _FILE_NAME)

    def delete_old_runs(self, kept_count: int) -> None:
        """Delete all but the last `kept_count` published runs, and the unpublished ones."""
        published = self.list_runs()
        stored = filter(_RUN_ID.fullmatch, self._fs.list_names(f"{self._root}/runs"))
        for run in {*published, *stored} - {*published[:kept_count]}:
            self.delete_run(run)

    def _has_file(self, run: str, name: str) -> bool:
        return name in self._fs.list_names(self.get_directory(run))

    def _list_markers(self) -> list[re.Match[str]]:
        names = self._fs.list_names(f"{self._root}/published")
        return list(filter(None, map(_MARKER.fullmatch, names)))
