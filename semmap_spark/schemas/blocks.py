"""Blocks: the Spark rows that hold about ten thousand sentences each."""

from typing import NamedTuple

import pyarrow as pa


class Note(NamedTuple):
    """A count of something in one file, such as lines dropped for a reason."""

    file: int  # `Source.key`
    reason: str
    total: int
    sample: str = ""


NOTES = pa.list_(
    pa.struct(
        {"file": pa.int64(), "reason": pa.string(), "count": pa.int64(), "sample": pa.string()}
    )
)
# Where each document of a block comes from.
DOCUMENT_ORIGINS = pa.schema(
    {
        "file": pa.int64(),
        "number": pa.int64(),  # of its first line, or of its record
        "position": pa.int64(),  # ascends within the file, even where numbers repeat
        "has_consecutive_lines": pa.bool_(),
        "metadata": pa.string(),  # `Document.metadata` as a JSON object
        "start": pa.int32(),  # in the block's text, in code points
    }
)
_TEXT_COLUMNS = {
    "block": pa.int64(),
    "files": pa.list_(pa.int64()),
    "text": pa.binary(),  # UTF-8, compressed with Zstandard
    "lines": pa.binary(),  # DOCUMENT_ORIGINS
    "notes": NOTES,  # from readers
}
TEXT_BLOCKS = pa.schema(_TEXT_COLUMNS)
# The binary columns hold the tables of schemas/analysis.py. A sentence also has a uint8 `penalty`,
# and `is_parsed`, which is false for one that has always been a duplicate.
PARSED_BLOCKS = pa.schema(
    _TEXT_COLUMNS
    | {"parse_notes": NOTES}
    | dict.fromkeys(["sentences", "words", "mentions"], pa.binary())
)
