"""Turning the sheets that changed since they were last read into changes of the log.

A correction ends only when a sheet that showed it is saved again with that cell emptied or
changed. A deleted row, a deleted file, another export and an older version end nothing.
"""

import logging

from semmap_spark.review.corrections import Action
from semmap_spark.review.discovery import SheetScan
from semmap_spark.review.log import CorrectionLog, Entry, SheetState
from semmap_spark.review.sheets import Sheet

logger = logging.getLogger(__name__)


def merge_sheets(log: CorrectionLog, scan: SheetScan) -> None:
    # An original is merged before its copies, which are saved later or have longer names.
    paths = sorted(scan.changed, key=lambda path: (scan.changed[path].saved_ns, len(path), path))
    indices = [_find_state(log, path, scan.changed[path], scan.mtimes[path]) for path in paths]
    for path, index in zip(paths, indices, strict=True):
        sheet, state = scan.changed[path], log.sheets[index]
        same_export = {i: s for i, s in enumerate(log.sheets) if s.sheet_id == state.sheet_id}
        # These were renamed, replaced or deleted, so another file may be their continuation.
        absent = {i for i, s in same_export.items() if scan.mtimes.get(s.path) != s.mtime_ns}
        # The cells that a new file was copied with are no edits.
        if not state.checksums and not state.cells:
            sources = same_export if sheet.sheet_id else absent
            copied = {cell for source in sources for cell in log.sheets[source].cells}
            state.cells = [cell for cell in sheet.corrections if cell in copied]
        _apply_edits(log, index, sheet, absent)


def _find_state(log: CorrectionLog, path: str, sheet: Sheet, mtime_ns: int) -> int:
    """Return the index of the state that `sheet` continues, or of a new one."""
    candidates = [
        i for i, s in enumerate(log.sheets) if (s.path, s.sheet_id) == (path, sheet.sheet_id)
    ]
    if candidates and _is_later_version(sheet, log.sheets[candidates[-1]]):
        index = candidates[-1]
    else:
        if candidates:
            logger.warning(
                "%s is an older version or another export, so its empty cells end no correction; "
                "`semmap corrections remove` does.",
                path,
            )
        index = len(log.sheets)
        log.sheets.append(SheetState(path, sheet.sheet_id))
    log.sheets[index].saved_ns, log.sheets[index].mtime_ns = sheet.saved_ns, mtime_ns
    return index


def _is_later_version(sheet: Sheet, state: SheetState) -> bool:
    if sheet.checksum in state.checksums:
        return sheet.checksum == state.checksums[-1]
    is_same_export = bool(sheet.sheet_id) or sheet.created_ns <= state.saved_ns
    return is_same_export and sheet.saved_ns >= state.saved_ns


def _apply_edits(log: CorrectionLog, index: int, sheet: Sheet, predecessors: set[int]) -> None:
    state = log.sheets[index]
    previous = {cell.key: cell for cell in state.cells}
    current = {cell.key: cell for cell in sheet.corrections}
    ended = {
        cell
        for key, cell in previous.items()
        if current.get(key) != cell
        and (key in current or key in sheet.empty_cells or key.action == Action.UNREADABLE)
    }
    for entry in log.list_entries():
        if entry.correction in ended and (entry.sheet == index or entry.sheet in predecessors):
            log.append_change(entry, is_added=False)
    for key, cell in current.items():
        if previous.get(key) != cell:
            log.append_change(Entry(cell, index, sheet.saved_ns), is_added=True)
    state.cells = [cell for cell in (previous | current).values() if cell not in ended]
    state.checksums.append(sheet.checksum)
