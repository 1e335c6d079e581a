"""The columns of the review sheets, and the content of a sheet that has been read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from semmap_spark.errors import SemmapError
from semmap_spark.review.corrections import LABELS, NO, YES, CellKey, Correction


class NotReviewSheetError(SemmapError):
    """A table lacks the columns of every kind of review sheet."""


@dataclass(frozen=True)
class Sheet:
    sheet_id: str  # unique to the export that wrote it; empty in sheets of release 0.1.0
    checksum: str
    created_ns: int  # 0 if the file format does not record it
    saved_ns: int
    corrections: list[Correction]
    empty_cells: set[CellKey]


class Column(NamedTuple):
    name: str
    width: int
    choices: Sequence[str] | None = None  # None if read-only; empty for free text
    is_required: bool = False  # a table without it is not a sheet of this kind
    is_key: bool = False  # read to identify a row's corrections, if the sheet has it

    @property
    def is_read(self) -> bool:
        return self.is_required or self.is_key or self.choices is not None


SHEET_ID = Column("sheet_id", 14, is_key=True)
_VERB = Column("verb", 14, is_required=True)
_SENSE_KEY = Column("sense_words", 90, is_required=True), Column("sense_id", 14, is_key=True)
_LABEL = Column("label", 16, LABELS, is_required=True)
COLUMNS = {  # by kind; a sheet is exported as review-KIND.xlsx
    "synonyms": [
        _VERB,
        Column("sense", 7, is_required=True),
        Column("gloss", 20),
        Column("rank", 7),
        Column("spelling", 20),
        Column("confidence", 12),
        Column("relation", 11),
        Column("current_label", 15),
        _LABEL,
        Column("move_to_sense", 16, (), is_required=True),
        Column("evidence", 36),
        Column("example", 70),
        Column("expression", 18, is_required=True),
        *_SENSE_KEY,
        SHEET_ID,
    ],
    "senses": [
        _VERB,
        Column("sense", 7, is_key=True),
        Column("share", 7),
        Column("gloss", 20),
        Column("current_name", 16),
        Column("current_label", 15),
        Column("name", 16, (), is_required=True),
        _LABEL,
        Column("merge_into", 13, ()),
        Column("frame", 44),
        *(Column(name, 70) for name in ("example", "example_2", "example_3")),
        *_SENSE_KEY,
        SHEET_ID,
    ],
    "modifiers": [
        Column("noun", 14, is_required=True),
        Column("phrase", 20),
        Column("count", 8),
        Column("log_dice", 10),
        Column("reason", 16),
        Column("strike_out", 16, (YES, NO), is_required=True),
        Column("example", 70),
        Column("relation", 9, is_required=True),
        Column("modifier", 18, is_required=True),
        SHEET_ID,
    ],
}
