"""Copying a published run from a remote file system into the local cache."""

import logging
import shutil
import tempfile
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from semmap_spark.results.history import STORE, History
from semmap_spark.storage.cache import get_cache_directory
from semmap_spark.storage.object_store import ObjectStore

logger = logging.getLogger(__name__)


def fetch_run(uri: str, run: str | None) -> Path:
    """Return the cached directory of a run. Runs never change, so each is downloaded once.

    `uri` is an output directory or one run's directory. Deleted runs leave the cache too.
    """
    fs = ObjectStore(uri)
    root = directory = fs.resolve(uri)
    cache = get_cache_directory() / "runs" / sha256(root.encode()).hexdigest()[:16]
    if run is None and STORE in fs.list_names(root):
        runs = [run := str(next(fs.walk(f"{root}/{STORE}")).modified)]
    else:
        history = History(fs, root)
        runs = history.require_runs()
        directory = history.get_directory(run := history.require_run(run) if run else runs[0])
    cache.mkdir(parents=True, exist_ok=True)
    for stale in {path.name for path in cache.glob("[0-9]*")} - set(runs):
        shutil.rmtree(cache / stale, ignore_errors=True)
    if not (cache / run / STORE).exists():
        logger.info("Copying %s to %s.", directory, cache / run)
        shutil.rmtree(cache / run, ignore_errors=True)
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            (copy := Path(scratch, run)).mkdir()
            for name in fs.list_names(directory):
                fs.fetch(f"{directory}/{name}", Path(scratch)).rename(copy / name)
            with suppress(OSError):  # another process finished first
                copy.rename(cache / run)
    return cache / run
