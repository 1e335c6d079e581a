"""The append-only log of corrections, and its JSON form."""

import json
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import NamedTuple, Self

from semmap_spark.errors import SemmapError
from semmap_spark.review.corrections import Anchors, Correction, decode_anchors, encode_anchors

LEDGER_FORMAT = 2


@dataclass
class SheetState:
    """The successive versions of one sheet at one path."""

    path: str
    sheet_id: str = ""
    saved_ns: int = 0
    mtime_ns: int = 0
    cells: list[Correction] = field(default_factory=list)  # the last value read from each cell
    checksums: list[str] = field(default_factory=list)  # of the versions read, the latest last


class Entry(NamedTuple):
    correction: Correction
    sheet: int | None  # an index of `CorrectionLog.sheets`; None for an edit
    saved_ns: int  # when the sheet was saved with this value, or the edit was made


class Change(NamedTuple):
    entry: Entry
    is_added: bool
    version: int
    time: str  # ISO 8601; empty in format 1


@dataclass
class Version:
    """One step of the history, which can be undone as a whole."""

    number: int
    time: str
    sheet: str | None  # the path of the sheet that made its first change
    added: list[Correction]
    ended: list[Correction]
    reverts: int | None  # the version that this one undoes
    is_undone: bool


@dataclass
class CorrectionLog:
    version: int = 0  # the version that new changes get, and its time
    time: str = field(default="", compare=False)
    sheets: list[SheetState] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    anchors: Anchors = field(default_factory=dict)
    reverts: dict[int, int] = field(default_factory=dict)  # for each undo, the version undone

    def copy(self, version: int) -> CorrectionLog:
        """Return an independent log, whose new changes get `version` and the present time."""
        sheets = [replace(state, checksums=list(state.checksums)) for state in self.sheets]
        time = datetime.now(UTC).isoformat(timespec="seconds")
        return CorrectionLog(
            version, time, sheets, [*self.changes], {**self.anchors}, {**self.reverts}
        )

    def append_change(self, entry: Entry, *, is_added: bool) -> None:
        self.changes.append(Change(entry, is_added, self.version, self.time))

    def list_entries(self) -> list[Entry]:
        """Return the entries that have not ended, in the order in which they were saved."""
        is_open = {change.entry: change.is_added for change in self.changes}
        return sorted(filter(is_open.get, is_open), key=lambda entry: entry.saved_ns)

    def list_in_force(self) -> list[Entry]:
        """Return the entry saved last for each cell, in the order of `list_entries`."""
        latest: dict[tuple[str, ...], Entry] = {}
        for entry in reversed(self.list_entries()):
            latest.setdefault(entry.correction[:-1], entry)
        return list(reversed(latest.values()))

    def get_sheet_path(self, entry: Entry) -> str | None:
        return None if entry.sheet is None else self.sheets[entry.sheet].path

    def list_versions(self) -> list[Version]:
        """Return the versions that have changes, the earliest first."""
        undone = set[int]()
        for number in sorted(self.reverts, reverse=True):
            if number not in undone:
                undone.add(self.reverts[number])
        versions: dict[int, Version] = {}
        for entry, is_added, number, time in self.changes:
            if number not in versions:
                sheet, reverts = self.get_sheet_path(entry), self.reverts.get(number)
                versions[number] = Version(number, time, sheet, [], [], reverts, number in undone)
            version = versions[number]
            (version.added if is_added else version.ended).append(entry.correction)
        return list(versions.values())

    def encode(self) -> bytes:
        document = {
            "format": LEDGER_FORMAT,
            "sheets": list(map(vars, self.sheets)),
            "changes": self.changes,
            "anchors": encode_anchors(self.anchors),
            "reverts": list(self.reverts.items()),
        }
        return json.dumps(document, ensure_ascii=False).encode(errors="surrogatepass")

    @classmethod
    def decode(cls, content: bytes, version: int, path: str) -> Self:
        """Return the log in the `content` of the ledger file `path`, of any format."""
        log = cls(version)
        try:
            document = json.loads(content)
            if document["format"] > LEDGER_FORMAT:
                raise SemmapError(f"{path} is from a newer semmap-spark; upgrade to use it.")
            if document["format"] == 1:
                for index, (name, sheet) in enumerate(document["sheets"].items()):
                    cells, saved = (
                        list(map(Correction.decode, sheet["corrections"])),
                        sheet["saved"],
                    )
                    log.sheets.append(SheetState(name, "", saved, saved, cells))
                    for cell in cells:
                        log.append_change(Entry(cell, index, saved), is_added=True)
                return log
            for sheet in document["sheets"]:
                sheet["cells"] = list(map(Correction.decode, sheet["cells"]))
                log.sheets.append(SheetState(**sheet))
            for (correction, *origin), *details in document["changes"]:
                log.changes.append(Change(Entry(Correction.decode(correction), *origin), *details))
            log.anchors, log.reverts = (
                decode_anchors(document["anchors"]),
                dict(document["reverts"]),
            )
        except (AttributeError, ValueError, LookupError, TypeError) as error:
            raise SemmapError(
                f"{path} is damaged ({error}); restore it from a backup, or delete it to use "
                "the previous version."
            ) from None
        return log
