"""An export directory, in which only the unmodified files of earlier exports are replaced."""

import json
import logging
import tempfile
from collections.abc import Callable
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from threading import Lock

from semmap_spark.storage.checksums import compute_checksum
from semmap_spark.storage.filesystem import LocalFileSystem

logger = logging.getLogger(__name__)

_MANIFEST_NAME = ".semmap-export.json"


class ExportDirectory:
    def __init__(self, path: Path, run: str) -> None:
        path.mkdir(parents=True, exist_ok=True)
        self._path, self._run, self._manifest = path, run, path / _MANIFEST_NAME
        self._digests: dict[str, str] = {}
        self._manifest_lock = Lock()
        # Without a readable manifest, every existing file counts as modified.
        with suppress(FileNotFoundError, ValueError, LookupError, TypeError):
            self._digests = dict(json.loads(self._manifest.read_bytes())["files"])

    def _is_replaceable(self, path: Path) -> bool:
        return not path.exists() or self._digests.get(path.name) == compute_checksum(path)

    def write_file(self, name: str, write: Callable[[Path], object]) -> Path:
        """Return the new file's path. If the file `name` was modified, that has a suffix."""
        with tempfile.TemporaryDirectory(dir=self._path, prefix=".semmap-") as directory:
            write(temporary_path := Path(directory, name))
            suffixes = chain(["", f"-{self._run}"], (f"-{self._run}-{n}" for n in count(2)))
            paths = (self._path / f"{Path(name).stem}{s}{Path(name).suffix}" for s in suffixes)
            if (path := next(filter(self._is_replaceable, paths))).name != name:
                logger.warning("Kept your %s; the new one is %s.", name, path.name)
            self._digests[path.name] = compute_checksum(temporary_path)
            temporary_path.replace(path)
        with self._manifest_lock:
            content = json.dumps({"format": 1, "files": self._digests.copy()})
            LocalFileSystem().write(str(self._manifest), content.encode())
        return path
