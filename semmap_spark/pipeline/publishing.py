"""Making a run the current results, with a record of what made it and of its files' checksums."""

import json
import logging
import platform
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import pyspark
from threadpoolctl import threadpool_limits

from semmap_spark.pipeline.metrics import measure_step
from semmap_spark.pipeline.request import RunRequest
from semmap_spark.pipeline.run_files import RunArtifacts, write_data, write_presentations
from semmap_spark.pipeline.workspace import Workspace
from semmap_spark.readers.sources import decode_path
from semmap_spark.results import history
from semmap_spark.results.history import RunRecord
from semmap_spark.review.corrections import Corrections
from semmap_spark.storage.checksums import compute_checksum
from semmap_spark.storage.filesystem import File

RECORD_FORMAT = 1
PUBLISH_VERSION = 7  # raise it whenever the same stages would give other published files
_UPLOAD_THREADS = 4
_PACKAGES = "semmap-spark sudachipy sudachidict-core gensim numpy numba scikit-learn"

logger = logging.getLogger(__name__)


def find_published(workspace: Workspace, identity: str) -> RunRecord | None:
    """Return the current run's record if that run is intact and has this `identity`."""
    runs = workspace.history.list_runs()
    if not runs:
        return None
    if path := workspace.history.find_damaged_file(runs[0], workspace.scratch):
        logger.warning("%s is missing or damaged, so the results are rebuilt.", path)
        return None
    record = workspace.history.read_record(runs[0])
    return record if record and record["identity"] == f"{PUBLISH_VERSION}-{identity}" else None


def publish_run(
    workspace: Workspace,
    request: RunRequest,
    identity: str,
    details: RunRecord,
    artifacts: RunArtifacts,
    corrections: Corrections,
    file_encodings: Mapping[File, str | None] | None = None,
) -> RunRecord:
    """Write a run, make it the current one, and return its record, which includes `details`."""
    run = history.create_run_id()
    (directory := workspace.scratch / run).mkdir()
    dictionary = asdict(request.dictionary.resolve_paths())  # for `tag`, which runs elsewhere
    record: RunRecord = {
        "format": RECORD_FORMAT,
        "run": run,
        "identity": f"{PUBLISH_VERSION}-{identity}",
        "inputs": list(map(decode_path, request.inputs)),
        "settings": request.settings.model_dump(mode="json") | {"dictionary": dictionary},
        "versions": _list_versions(),
        **details,
    }
    metrics: dict[str, int | float] = {}

    def upload_file(path: Path) -> tuple[str, str]:
        workspace.fs.upload(path, f"{workspace.history.get_directory(run)}/{path.name}")
        return path.name, compute_checksum(path)

    with measure_step("Writing the results", metrics), ThreadPoolExecutor(_UPLOAD_THREADS) as pool:
        with threadpool_limits(1):  # idle BLAS threads would spin between small products
            record = write_data(directory, record, artifacts, corrections, request.dictionary)
        files = [(*file, encoding) for file, encoding in (file_encodings or {}).items()]
        (directory / history.CORPUS_FILES).write_text(json.dumps(files), "ascii")
        uploads = pool.map(upload_file, data_files := set(directory.iterdir()))
        try:
            write_presentations(directory)
            later_uploads = pool.map(upload_file, set(directory.iterdir()) - data_files)
            checksums = dict(sorted([*uploads, *later_uploads]))
        finally:
            pool.shutdown(cancel_futures=True)
    record |= {"checksums": checksums, "stages": record["stages"] | {"publish": metrics}}
    text = json.dumps(record, ensure_ascii=False, indent=2)
    (directory / history.RECORD).write_text(text, "utf-8", "backslashreplace")
    upload_file(directory / history.RECORD)
    workspace.history.mark_current(run)
    return record


def _list_versions() -> dict[str, str]:
    """Under spark-submit, PySpark comes from Spark's installation and has no package metadata."""
    versions = {"python": platform.python_version(), "pyspark": pyspark.__version__}
    for name in _PACKAGES.split():
        with suppress(PackageNotFoundError):
            versions[name] = version(name)
    return versions
