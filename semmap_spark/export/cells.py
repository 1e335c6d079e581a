"""Formatting an Arrow table as text, with one Python call for each distinct value of a column."""

import re
from collections.abc import Callable, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from semmap_spark.results.database import Value

_ILLEGAL_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def replace_illegal_characters(text: str) -> str:
    """Replace what XML 1.0 cannot hold."""
    return _ILLEGAL_IN_XML.sub("\ufffd", text)


def format_column(column: pa.ChunkedArray, format_cell: Callable[[Value], str]) -> pa.Array:
    encoded = pc.dictionary_encode(column.combine_chunks(), null_encoding="encode")
    cells = pa.array(list(map(format_cell, encoded.dictionary.to_pylist())), pa.string())
    return cells.take(encoded.indices).fill_null(format_cell(None))


def join_rows(columns: Sequence[pa.Array | str], separator: str, terminator: str) -> bytes:
    """Return the rows of the formatted `columns` in UTF-8. A string stands for a whole column."""
    rows = pc.binary_join_element_wise(*columns, separator)
    text = pc.binary_join(pa.ListArray.from_arrays([0, len(rows)], rows), terminator)[0]
    return bytes(text.as_buffer()) + terminator.encode() * bool(len(rows))
