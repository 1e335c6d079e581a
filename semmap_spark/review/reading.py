"""Parsing a review sheet into its filled and empty cells."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

from semmap_spark.japanese.morphology.spelling import clean_word
from semmap_spark.readers.tables import MissingColumnsError, read_table
from semmap_spark.review.corrections import LABELS, NO, YES, Action, Correction
from semmap_spark.review.sheets import COLUMNS, Column, NotReviewSheetError, Sheet
from semmap_spark.schemas.relations import MODIFIERS
from semmap_spark.storage.checksums import compute_checksum

_LABEL_ALIASES = [
    ("known", "既知", "適合"),
    ("new", "新規"),
    ("反義", "反義語"),
    ("不適当", "不適"),
]
_LABEL_BY_ALIAS = {
    clean_word(alias): label
    for number, (label, aliases) in enumerate(zip(LABELS, _LABEL_ALIASES, strict=True), 1)
    for alias in (label, str(number), *aliases)
}
_SPACES = re.compile(r"[^\S\u3000]+")  # including a line break in a cell
_NS_PER_SECOND = 10**9
_NEGATIVE_VALUES = ("no", "n", "false", "0", "keep", "いいえ")


type _Row = Mapping[str, str]  # the cells of the columns that are read, by name


def read_sheet(path: Path) -> Sheet:
    if not path.stat().st_size:
        raise NotReviewSheetError(f"{path} is empty.")
    for kind, parse_rows in _PARSERS.items():
        with suppress(MissingColumnsError):
            rows = _read_rows(path, COLUMNS[kind])
            return _build_sheet(path, rows, list(parse_rows(rows)))
    expected = "; or ".join(
        ", ".join(column.name for column in columns if column.is_required)
        for columns in COLUMNS.values()
    )
    raise NotReviewSheetError(f"{path}: missing review-sheet columns; expected {expected}.")


def _read_rows(path: Path, columns: Sequence[Column]) -> list[_Row]:
    required = {c.name: (c.name,) for c in columns if c.is_required}
    optional = {c.name: (c.name,) for c in columns if c.is_read and not c.is_required}
    names = [*required, *optional]
    return [
        {name: cell.removeprefix("'") for name, cell in zip(names, row, strict=True)}
        for row in read_table(path, required, optional)
    ]


def _build_sheet(path: Path, rows: Sequence[_Row], cells: list[Correction]) -> Sheet:
    sheet_ids = Counter(filter(None, (row["sheet_id"] for row in rows)))
    sheet_id = max(sheet_ids, key=sheet_ids.__getitem__, default="")
    filled = [cell for cell in cells if cell.value]
    empty = {cell.key for cell in cells} - {cell.key for cell in filled}
    return Sheet(sheet_id, compute_checksum(path), *_read_timestamps(path), filled, empty)


def _read_timestamps(path: Path) -> tuple[int, int]:
    """Return the creation and save times. An xlsx file's properties survive copying."""
    mtime = path.stat().st_mtime_ns
    with suppress(BadZipFile, KeyError, ValueError, ElementTree.ParseError), ZipFile(path) as book:
        properties = ElementTree.fromstring(book.read("docProps/core.xml"))
        created, saved = (
            int(datetime.fromisoformat(properties.findtext(f"{{*}}{name}", "")).timestamp())
            for name in ("created", "modified")
        )
        return created * _NS_PER_SECOND, min((saved + 1) * _NS_PER_SECOND, mtime)
    return 0, mtime


def _parse_label(action: Action, verb: str, target: str, cell: str) -> Correction:
    if (label := _LABEL_BY_ALIAS.get(_fold_cell(cell))) or not cell:
        return Correction(action, verb, target, label or "")
    return Correction(Action.UNREADABLE, verb, target, f"{cell!r} is none of {', '.join(LABELS)}")


def _fold_cell(cell: str) -> str:
    """Return `cell` in lower case, or a number in its shortest form (2.0 as 2)."""
    text = clean_word(cell).casefold()
    with suppress(ValueError):
        return f"{float(text.replace(',', '.')):g}"
    return text


def _describe_sense(row: _Row) -> str:
    return f"{row['sense_id']} {row['sense_words']}".strip()


class _SenseIndex:
    """The senses that `rows` show, by verb and number."""

    def __init__(self, rows: Sequence[_Row]) -> None:
        self._descriptions = {
            (row["verb"], _fold_cell(row["sense"])): _describe_sense(row)
            for row in rows
            if row["sense"] and _describe_sense(row)
        }

    def parse_number(self, action: Action, verb: str, target: str, cell: str) -> Correction:
        """Return the correction whose value is the sense that has the number in `cell`."""
        if not cell or (verb, _fold_cell(cell)) in self._descriptions:
            return Correction(
                action, verb, target, cell and self._descriptions[verb, _fold_cell(cell)]
            )
        return Correction(Action.UNREADABLE, verb, target, f"the sheet has no sense {cell!r}")


def _parse_synonyms(rows: Sequence[_Row]) -> Iterator[Correction]:
    """Yield a correction for each editable cell. That of an empty cell has an empty value."""
    senses = _SenseIndex(rows)
    for row in rows:
        verb, expression = row["verb"], row["expression"]
        yield _parse_label(Action.LABEL, verb, expression, row["label"])
        yield senses.parse_number(Action.MOVE, verb, expression, row["move_to_sense"])


def _parse_senses(rows: Sequence[_Row]) -> Iterator[Correction]:
    senses = _SenseIndex(rows)
    for row in rows:
        verb, sense = row["verb"], _describe_sense(row)
        yield Correction(Action.NAME_SENSE, verb, sense, _SPACES.sub(" ", row["name"]))
        yield _parse_label(Action.LABEL_SENSE, verb, sense, row["label"])
        yield senses.parse_number(Action.MERGE, verb, sense, row["merge_into"])


def _parse_modifiers(rows: Sequence[_Row]) -> Iterator[Correction]:
    for row in rows:
        noun, relation, cell = row["noun"], row["relation"], row["strike_out"]
        if relation in MODIFIERS.labels:
            value = cell and (NO if _fold_cell(cell) in _NEGATIVE_VALUES else YES)
            yield Correction(Action.STRIKE_OUT, noun, f"{relation} {row['modifier']}", value)
        elif cell:
            problem = f"{relation!r} is not い, な or の"
            yield Correction(Action.UNREADABLE, noun, row["modifier"], problem)


_PARSERS = {"synonyms": _parse_synonyms, "senses": _parse_senses, "modifiers": _parse_modifiers}
