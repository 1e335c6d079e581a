"""Finding the review sheets among the files of the watched paths."""

import logging
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from semmap_spark.errors import SemmapError
from semmap_spark.review.log import SheetState
from semmap_spark.review.sheets import NotReviewSheetError, Sheet
from semmap_spark.schemas.records import Notice

logger = logging.getLogger(__name__)

_SUFFIX = r"\.(xlsx|xlsm|xls|ods|csv|tsv|txt)"
# Lock files and AppleDouble files start with "~" or ".".
_CANDIDATE_NAME = re.compile(rf"(?![~.]).*review.*{_SUFFIX}", re.IGNORECASE)
_EXPORTED_NAME = re.compile(rf"review-(synonyms|senses|modifiers)(-.*)?{_SUFFIX}")


DAMAGED_SHEET, UNREADABLE_DIRECTORY = "damaged review sheet", "unreadable review directory"


def iter_mtimes(watched_paths: Sequence[Path]) -> Iterator[tuple[Path, int]]:
    """Yield each file that can be a sheet with its modification time, without reading it."""
    for path in watched_paths:
        with suppress(OSError):
            yield from [(file, file.stat().st_mtime_ns) for file in _list_files(path)]


def _list_files(path: Path) -> list[Path]:
    try:
        names = filter(_CANDIDATE_NAME.fullmatch, sorted(os.listdir(path)))  # noqa: PTH208 (faster)
        return [path / name for name in names if not (path / name).is_dir()]
    except NotADirectoryError:
        return [path]
    except FileNotFoundError:
        return []


class SheetScan:
    """Reads the sheets under `watched_paths` whose modification time is not in `states`."""

    def __init__(self, watched_paths: Sequence[Path], states: Sequence[SheetState]) -> None:
        self.mtimes: dict[str, int] = {}  # of every sheet that still exists, by path
        self.changed: dict[str, Sheet] = {}
        self.notices: list[Notice] = []
        self._states = states
        files = set[Path]()
        for path in watched_paths:
            try:
                files.update(_list_files(path))
            except OSError as error:
                self._report_failure(UNREADABLE_DIRECTORY, path, error)
        for file in sorted(files):
            self._read_file(file)

    def drop_merged(self, states: Sequence[SheetState]) -> None:
        """Keep in `changed` only the sheets whose version is not among `states`."""
        merged = {state.path for state in states if self.mtimes.get(state.path) == state.mtime_ns}
        self.changed = {path: sheet for path, sheet in self.changed.items() if path not in merged}

    def _read_file(self, path: Path) -> None:
        known_mtimes = {state.mtime_ns for state in self._states if state.path == str(path)}
        try:
            mtime = path.stat().st_mtime_ns
            if mtime not in known_mtimes:
                from semmap_spark.review.reading import read_sheet  # slow to import

                self.changed[str(path)] = read_sheet(path)
            self.mtimes[str(path)] = mtime
        except (SemmapError, OSError) as error:
            is_expected = known_mtimes or _EXPORTED_NAME.fullmatch(path.name)
            if isinstance(error, NotReviewSheetError) and not is_expected:
                logger.info("Skipped %s, which is not a review sheet.", path)
            else:
                self._report_failure(DAMAGED_SHEET, path, error)

    def _report_failure(self, topic: str, path: Path, error: Exception) -> None:
        """The sheets at or below `path` count as unchanged."""
        logger.warning("%s; earlier corrections are kept. %s", topic.capitalize(), error)
        name, detail = (text.encode(errors="replace").decode() for text in (path.name, str(error)))
        self.notices.append(Notice(topic, name, detail))
        for state in self._states:
            if Path(state.path).is_relative_to(path):
                self.mtimes[state.path] = state.mtime_ns
