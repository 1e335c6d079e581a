"""The per-machine cache directory, which lies outside a possibly read-only installation."""

import os
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

_MAX_UNUSED_SECONDS = 100 * 24 * 3600  # longer than the interval between runs


@cache
def get_cache_directory() -> Path:
    """Return a writable directory that belongs to the current user."""
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    directory = Path(home, "semmap-spark")
    try:
        directory.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=directory).close()
    except OSError:  # YARN and Kubernetes containers often have no writable home directory
        directory = Path(tempfile.gettempdir(), f"semmap-spark-{os.getuid()}")
        directory.mkdir(mode=0o700, exist_ok=True)
        if directory.lstat().st_uid != os.getuid():  # cached code is executed
            directory = Path(tempfile.mkdtemp())
    return directory


def ensure_cached(name: str, write_file: Callable[[Path], object]) -> Path:
    """Return the path of the cached file `name`, calling `write_file` if it does not exist."""
    path = get_cache_directory() / name
    with suppress(OSError):  # it may be missing, or another user's
        os.utime(path)  # marks it as in use
    if not path.exists():
        _delete_unused_files(path.parent)
        with tempfile.TemporaryDirectory(dir=path.parent) as directory:
            write_file(temporary := Path(directory, name))
            temporary.replace(path)  # atomic, since other processes may be writing it too
    return path


def _delete_unused_files(directory: Path) -> None:
    """Delete the files of other versions and dictionaries that no process has used for long."""
    for path in directory.iterdir():
        with suppress(OSError):  # a directory, or a file that another process deleted
            if time.time() - path.stat().st_mtime > _MAX_UNUSED_SECONDS:
                path.unlink()
