"""The ledger: the correction log of an output directory, in `corrections/`.

Each version is one file, written atomically under a lock of that directory alone. So corrections
can change while a run holds the lock of the output directory, and readers need no lock.
"""

import logging
import os
import re
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from hashlib import blake2b
from pathlib import Path

from semmap_spark.errors import EditConflictError, LockBusyError, SemmapError
from semmap_spark.review.corrections import NO, Action, Anchors, Correction, Corrections, SenseKey
from semmap_spark.review.discovery import SheetScan, iter_mtimes
from semmap_spark.review.log import CorrectionLog, Entry, SheetState
from semmap_spark.review.rejections import RejectedTexts
from semmap_spark.review.tracking import merge_sheets
from semmap_spark.storage.filesystem import FileSystem

type FindAnchors = Callable[[Collection[SenseKey]], Anchors]

LOCK_TIMEOUT_SECONDS, _LOCK_POLL_SECONDS = 60, 0.02
_KEPT_FILE_COUNT = 10  # each file has the whole history, so earlier ones are only backups
_LEDGER_NAME, _WATCH_NAME = re.compile(r"ledger-(\d{8})\.json"), re.compile(r"watch-\w{16}\.txt")

logger = logging.getLogger(__name__)


class Ledger:
    def __init__(self, fs: FileSystem, root: str) -> None:
        self._fs, self.directory = fs, f"{root}/corrections"
        self._rejections = RejectedTexts(fs, root)
        self._cache: tuple[bytes | None, CorrectionLog] = None, CorrectionLog()

    def watch(self, path: Path, blank_sheets: Sequence[SheetState] = ()) -> None:
        """Register a sheet, or a directory of sheets, for every later `update`.

        `blank_sheets` have just been written there, and are not read until they change.
        """
        if blank_sheets:
            with self._edit_log() as log:
                log.sheets += blank_sheets
        content = os.fsencode(path.resolve())
        name = f"watch-{blake2b(content, digest_size=8).hexdigest()}.txt"
        if name not in self._fs.list_names(self.directory):
            self._fs.write(f"{self.directory}/{name}", content)

    def read_log(self) -> CorrectionLog:
        """Return a copy of the latest version, whose new changes get the next number."""
        if not (matches := self._match_names(_LEDGER_NAME)):
            return CorrectionLog().copy(1)
        version, path = int(matches[-1][1]), f"{self.directory}/{matches[-1][0]}"
        content, (cached_content, log) = self._fs.read(path), self._cache
        if content != cached_content:
            self._cache = content, (log := CorrectionLog.decode(content, version, path))
        return log.copy(version + 1)

    def read_signature(self) -> object:
        """Return a value that changes whenever `update` can give another result."""
        return self._fs.list_names(self.directory), list(iter_mtimes(self._list_watched_paths()))

    def update(
        self, find_anchors: FindAnchors = lambda _: {}, *, is_writable: bool = True
    ) -> Corrections:
        """Merge the watched sheets that changed, anchor their senses, and return the result.

        Unless `is_writable`, the merged log is not stored.
        """

        def merge_scan(log: CorrectionLog) -> bool:
            merge_sheets(log, scan)
            in_force[:] = [entry.correction for entry in log.list_in_force()]
            added_ids = {item.target for item in in_force if item.action == Action.ADD_SENSE}
            keys = {key for item in in_force for key in item.sense_keys} - log.anchors.keys()
            log.anchors |= (anchors := find_anchors([k for k in keys if k.id not in added_ids]))
            return bool(scan.changed or anchors)

        log, in_force = self.read_log(), list[Correction]()
        scan, version = SheetScan(self._list_watched_paths(), log.sheets), log.version - 1
        if merge_scan(log) and is_writable:
            with self._edit_log() as log:  # another process may have merged the sheets meanwhile
                scan.drop_merged(log.sheets)
                version = log.version - (not merge_scan(log))
            if count := sum(c.version == log.version and not c.is_added for c in log.changes):
                logger.warning(
                    "%d corrections were cleared or changed in their sheets; "
                    "`semmap corrections undo DIR %d` restores them.",
                    *(count, log.version),
                )
        # `semmap examples reject` overrules an accepted example.
        texts = self._rejections.list_texts()
        in_force = [
            item._replace(value=NO)
            if item.action == Action.EXAMPLE and any(text in item.target for text in texts)
            else item
            for item in in_force
        ]
        return Corrections(in_force, scan.notices, log.anchors, version)

    def append(
        self, corrections: Sequence[Correction], anchors: Anchors, base_version: int | None = None
    ) -> CorrectionLog:
        """Add `corrections` as one version, unless their words changed after `base_version`."""
        words = {correction.word for correction in corrections}
        with self._edit_log() as log:
            for entry, _, version, _ in log.changes:
                is_unseen = base_version is not None and version > base_version
                if is_unseen and entry.correction.word in words:
                    raise EditConflictError(
                        f"{entry.correction.word} was changed meanwhile; reload it and edit again."
                    )
            # An edit outranks every earlier entry, even one from a machine with a faster clock.
            saved_ns = max([time.time_ns(), *(change.entry.saved_ns + 1 for change in log.changes)])
            for index, correction in enumerate(corrections):
                log.append_change(Entry(correction, None, saved_ns + index), is_added=True)
            log.anchors = anchors | log.anchors
        return log

    def undo(self, number: int | None = None) -> CorrectionLog:
        """Revert version `number` in a new version; by default, the last one still in effect."""
        with self._edit_log() as log:
            versions = [version for version in log.list_versions() if not version.is_undone]
            if number is None:
                number = max((v.number for v in versions if v.reverts is None), default=None)
            if number is None or number not in (version.number for version in versions):
                subject = "The ledger" if number is None else f"Ledger version {number}"
                raise SemmapError(
                    f"{subject} has no changes to undo; see `semmap corrections history`."
                )
            log.reverts[log.version] = number
            for change in [change for change in log.changes if change.version == number]:
                log.append_change(change.entry, is_added=not change.is_added)
        return log

    def remove(self, word: str, target: str | None = None) -> CorrectionLog:
        """End the corrections of `word`, or those with this `target` or sense id."""
        with self._edit_log() as log:
            entries = [entry for entry in log.list_entries() if entry.correction.word == word]
            if target:
                targets = ((e, SenseKey(word, e.correction.target)) for e in entries)
                entries = [entry for entry, key in targets if target in (key.description, key.id)]
            if not entries:
                subject = f"{word} with target {target}" if target else word
                raise SemmapError(
                    f"There is no correction of {subject}; see `semmap corrections list`."
                )
            for entry in entries:
                log.append_change(entry, is_added=False)
        return log

    @contextmanager
    def _edit_log(self) -> Iterator[CorrectionLog]:
        """Yield the latest log under the lock, and write it as a new version if it was modified."""
        with ExitStack() as stack:
            deadline = time.monotonic() + LOCK_TIMEOUT_SECONDS
            while not self._try_lock(stack):
                if time.monotonic() > deadline:
                    raise SemmapError(f"Another process has locked {self.directory}; try again.")
                time.sleep(_LOCK_POLL_SECONDS)
            original = (log := self.read_log()).copy(log.version)
            yield log
            if log != original:
                self._cache = (content := log.encode()), log.copy(log.version)
                self._fs.write(f"{self.directory}/ledger-{log.version:08}.json", content)
                for match in self._match_names(_LEDGER_NAME)[1:-_KEPT_FILE_COUNT]:
                    self._fs.delete(f"{self.directory}/{match[0]}")

    def _try_lock(self, stack: ExitStack) -> bool:
        try:
            stack.enter_context(self._fs.lock(self.directory))
        except LockBusyError:
            return False
        return True

    def _list_watched_paths(self) -> list[Path]:
        names = (match[0] for match in self._match_names(_WATCH_NAME))
        return [Path(os.fsdecode(self._fs.read(f"{self.directory}/{name}"))) for name in names]

    def _match_names(self, pattern: re.Pattern[str]) -> list[re.Match[str]]:
        return list(filter(None, map(pattern.fullmatch, self._fs.list_names(self.directory))))
