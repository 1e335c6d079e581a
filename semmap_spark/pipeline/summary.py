"""The closing messages of a run: what was read and dropped, and where the results are."""

import logging
import shlex
from collections.abc import Iterable, Mapping

from semmap_spark.pipeline.workspace import Workspace
from semmap_spark.readers.sources import decode_path
from semmap_spark.results.history import REPORT, RunRecord
from semmap_spark.storage.filesystem import File

logger = logging.getLogger(__name__)


def summarize_run(record: RunRecord, workspace: Workspace) -> str:
    lines = {}
    if corpus := record.get("corpus"):
        dropped = {reason: summary["count"] for reason, summary in corpus["dropped"].items()}
        lines["Read"] = f"{corpus['sentences']:,} distinct sentences in {corpus['files']:,} files"
        lines["Dropped"] = _format_counts({"repeated": corpus["repeats"]} | dropped)
        lines["Skipped files"] = _format_counts(corpus["files_skipped"])
        lines["Fields kept"] = ", ".join(record["fields"]["kept"])
        lines["Not kept"] = ", ".join(record["fields"]["not_kept"])
        lines["Sub-corpora"] = ", ".join(
            f"{len(values) - 1} by {field}" for field, values in record["groupings"].items()
        )
    lines["Found"] = _format_counts(record["found"])
    quality = record.get("map", {}).items()
    lines["Map"] = ", ".join(f"{name.replace('_', ' ')} {value:.3f}" for name, value in quality)
    lines["Corrections"] = _format_counts({"read": record["corrections"]})
    lines["Notices"] = _format_counts(record["notices"])
    lines |= {f"  {topic}": "、".join(words) for topic, words in record["first_notices"].items()}
    lines["Report"] = f"{workspace.history.get_directory(record['run'])}/{REPORT}"
    lines["Workbench"] = f"semmap serve --results {shlex.quote(workspace.root)}"
    lines["Tables"] = f"semmap export {shlex.quote(workspace.root)} --to DIRECTORY"
    return "\n".join(f"{name + ':':14} {text}" for name, text in lines.items() if text)


def report_stale_runs(workspace: Workspace, corpus_files: Iterable[File]) -> None:
    """Name the earlier runs that quote a file which has since been removed or changed."""
    history, current_files = workspace.history, set(corpus_files)
    for run in history.list_runs()[1:]:
        if (files := history.read_corpus_files(run)) is None:
            finding = "does not list its files, and may quote removed ones"
        elif stale_files := files - current_files:
            others = f" and {len(stale_files) - 1:,} more" * (len(stale_files) > 1)
            path = decode_path(min(stale_files).path)
            finding = f"still quotes a removed or changed file: {path}{others}"
        else:
            continue
        command = shlex.join(["semmap", "history", "delete", workspace.root, run])
        logger.warning("Run %s %s. To erase it: %s", run, finding, command)


def _format_counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)
