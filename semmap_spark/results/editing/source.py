"""Where the corrections of a run come from: its output directory's ledger, or its own copy."""

import os
from functools import partial
from pathlib import Path

from semmap_spark.errors import SemmapError
from semmap_spark.results.database import DamagedStoreError
from semmap_spark.results.editing.anchoring import find_anchors
from semmap_spark.results.history import CORRECTIONS, History
from semmap_spark.review.corrections import Corrections
from semmap_spark.review.ledger import FindAnchors, Ledger
from semmap_spark.review.log import CorrectionLog
from semmap_spark.storage.filesystem import FileSystem, LocalFileSystem, is_local


class CorrectionSource:
    """A run directory outside any output directory has the corrections it was published with."""

    def __init__(self, location: str, run_directory: Path) -> None:
        self._snapshot_path, self._is_local = run_directory / CORRECTIONS, is_local(location)
        fs: FileSystem = LocalFileSystem()
        if not self._is_local:
            from semmap_spark.storage.object_store import ObjectStore  # loads Arrow

            fs = ObjectStore(location)
        root = fs.resolve(location).removesuffix(f"/runs/{run_directory.name}")
        self.history, self._find_anchors = History(fs, root), partial(find_anchors, fs, root)
        self.ledger = Ledger(fs, root) if run_directory.name in self.history.list_runs() else None

    @property
    def is_writable(self) -> bool:
        if not (self.ledger and self._is_local):
            return False
        path = Path(self.ledger.directory)
        return os.access(path if path.exists() else path.parent, os.W_OK)

    def require_ledger(self) -> Ledger:
        """Return the ledger, which must be writable."""
        if not (self.ledger and self.is_writable):
            raise SemmapError(
                f"The results in {self._snapshot_path.parent} are read-only; edits need a local, "
                "writable output directory."
            )
        return self.ledger

    def read_signature(self) -> object:
        """Return a value that changes with the corrections. A remote ledger is read only once."""
        return self.ledger.read_signature() if self.ledger and self._is_local else None

    def read_corrections(self) -> Corrections:
        if self.ledger:
            find: FindAnchors = self._find_anchors if self._is_local else lambda _: {}
            corrections = self.ledger.update(find, is_writable=self.is_writable)
            if not corrections.is_empty:
                return corrections
        return self.read_snapshot()

    def read_snapshot(self) -> Corrections:
        """Return the corrections that the run's report and figures show."""
        try:
            return Corrections.decode(self._snapshot_path.read_bytes())
        except FileNotFoundError:  # release 0.1.0 applied what its ledger holds
            log = self.ledger.read_log() if self.ledger else CorrectionLog()
            log.changes = [change for change in log.changes if not change.time]
            return Corrections([entry.correction for entry in log.list_in_force()])
        except (ValueError, TypeError) as error:
            raise DamagedStoreError(self._snapshot_path, error) from None
