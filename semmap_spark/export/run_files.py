"""Exporting a run's record, report, vectors and figures, with the corrections in force."""

import shutil
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

from semmap_spark.export.directory import ExportDirectory
from semmap_spark.results import history
from semmap_spark.results.lookup import Results
from semmap_spark.storage.filesystem import LocalFileSystem

# The files that cover all words.
_WHOLE_NAMES = history.REPORT, history.VECTORS, *history.PICTURES, history.MAP_PDF


def copy_run_files(results: Results, directory: ExportDirectory, is_whole: bool) -> None:
    """Copy the record and, if `is_whole`, the files that cover all words."""
    paths = {name: results.folder / name for name in (history.RECORD, *_WHOLE_NAMES * is_whole)}
    with tempfile.TemporaryDirectory() as scratch:
        if is_whole:
            _write_outdated_files(results, Path(scratch))
        for name, path in (paths | {path.name: path for path in Path(scratch).iterdir()}).items():
            if path.exists():
                directory.write_file(name, partial(shutil.copyfile, path))


def _write_outdated_files(results: Results, scratch: Path) -> None:
    """Write the files that the run lacks, or that it made with other corrections."""
    noun_map, source = results.map(), results.overlay.source
    is_outdated = results.overlay.corrections.in_force != source.read_snapshot().in_force
    if is_outdated:
        from semmap_spark.export.figures import write_figures
        from semmap_spark.export.report import write_report

        write_report(results, scratch / history.REPORT)
        write_figures(results, scratch)
    cached_path = results.folder / history.MAP_PDF
    if noun_map.nouns and (is_outdated or not cached_path.exists()):
        from semmap_spark.export.figures import FigureStyle, draw_map, save_figure

        save_figure(draw_map(noun_map, FigureStyle()), scratch / history.MAP_PDF)
        if source.is_writable and not is_outdated:
            with suppress(OSError):
                LocalFileSystem().upload(scratch / history.MAP_PDF, str(cached_path))
