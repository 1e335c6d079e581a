"""JSON Lines, JSON arrays and Parquet, whose records each have a text field."""

import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain

import ijson
import pyarrow as pa
import pyarrow.parquet as pq

from semmap_spark.errors import SemmapError
from semmap_spark.readers.decoding import get_codec
from semmap_spark.readers.fields import select_fields
from semmap_spark.readers.input_file import InputFile
from semmap_spark.readers.lines import UNDECODABLE, Line, has_surrogate, read_lines
from semmap_spark.readers.rows import find_column
from semmap_spark.schemas.documents import Document

TEXT_COLUMNS = ("text", "content")
NO_TEXT = "record without text"
_PARQUET_BATCH_ROWS = 256
_CHUNK_LENGTH = 1 << 16


def find_text_column(file: InputFile, names: Sequence[str]) -> int | None:
    """Return the index in `names` of the source's column, which is a name or a number from 1."""
    column = file.source.column
    if column and column.isdecimal():
        return int(column) - 1 if 0 < int(column) <= len(names) else None
    return find_column(names, [column] if column else TEXT_COLUMNS)


def make_column_error(file: InputFile, names: Sequence[str]) -> SemmapError:
    listed_names = ", ".join(name[:20] for name in names[:12]) or "none"
    return file.make_error(
        f"has no column {file.source.column or 'text'!r} (found: {listed_names}); "
        "give the text column's name or number with --column"
    )


def read_json(file: InputFile) -> Iterator[Document]:
    """Read JSON Lines, or one array of objects or strings."""
    with file.open_stream() as binary_stream:
        stream = io.TextIOWrapper(binary_stream, get_codec(file.encoding), "replace")
        if not (head := stream.read(_CHUNK_LENGTH)).lstrip().startswith("["):
            yield from parse_json_lines(file, read_lines(file))
            return
        chunks = chain([head], iter(partial(stream.read, _CHUNK_LENGTH), ""))
        items = ijson.items(ijson.from_iter(map(str.encode, chunks)), "item", multiple_values=True)
        name = file.source.column or TEXT_COLUMNS[0]
        records = ({name: item} if isinstance(item, str) else item for item in items)
        try:
            yield from _convert_json_records(file, enumerate(records, 1))
        except (ijson.JSONError, UnicodeError) as error:
            cause = " ".join(
                re.findall(r"[A-Za-z: ]{9,}", str(error))[:1]
            )  # it may be a repr of bytes
            raise file.make_error(f"is not a valid JSON array ({cause})") from None


def parse_json_lines(file: InputFile, lines: Iterable[Line]) -> Iterator[Document]:
    def parse_line(line: str) -> object:
        try:
            return json.loads(line.strip("\ufeff, \n"))
        except ValueError, RecursionError:
            return line

    records = ((number, parse_line(line)) for number, line in lines if not line.isspace())
    return _convert_json_records(file, records)


def _convert_json_records(
    file: InputFile, records: Iterable[tuple[int, object]]
) -> Iterator[Document]:
    record_count = malformed_count = text_count = 0
    names: Sequence[str] = ()
    for number, record in records:
        if not isinstance(record, dict):
            malformed_count += 1
            file.drop_counter.add("malformed record", str(record))
            continue
        record_count, names = record_count + 1, list(record)
        index = find_text_column(file, names)
        text = None if index is None else record.pop(names[index])
        text_count += isinstance(text, str)
        yield from _convert_record(file, number, text, record)
    if malformed_count > record_count:
        raise file.make_error("is neither JSON Lines nor an array of objects; give its --format")
    if record_count and not text_count:
        raise make_column_error(file, names)


def read_parquet(file: InputFile) -> Iterator[Document]:
    """Read the row groups of the source's `shard`."""
    with file.content.open("rb") as stream:
        parquet = pq.ParquetFile(stream, pre_buffer=False)
        names = parquet.schema_arrow.names
        text_index = find_text_column(file, names)
        if text_index is None or "string" not in str(parquet.schema_arrow.types[text_index]):
            raise make_column_error(file, names)
        text_name = names[text_index]
        unread_names = [field.name for field in parquet.schema_arrow if _is_bulky(field.type)]
        index, count = file.source.shard
        start, end = (parquet.num_row_groups * bound // count for bound in (index, index + 1))
        first_number = 1 + sum(parquet.metadata.row_group(i).num_rows for i in range(start))
        columns = [name for name in names if name not in unread_names]
        batches = parquet.iter_batches(
            _PARQUET_BATCH_ROWS, range(start, end), columns, use_threads=False
        )
        placeholders = dict.fromkeys(unread_names, b"")  # so that they are reported as not kept
        rows = (row | placeholders for batch in batches for row in batch.to_pylist())
        for number, row in enumerate(rows, first_number):
            yield from _convert_record(file, number, row.pop(text_name), row)


def _is_bulky(data_type: pa.DataType) -> bool:
    """Return whether a column holds bytes or lists, such as images or embeddings."""
    return not pa.types.is_struct(data_type) and bool(re.search("binary|list|map", str(data_type)))


def _convert_record(
    file: InputFile, number: int, text: object, fields: dict[str, object]
) -> Iterator[Document]:
    if not isinstance(text, str):
        file.drop_counter.add(NO_TEXT, f"record {number}")
    elif has_surrogate(text):
        file.drop_counter.add(UNDECODABLE, text)
    else:
        yield file.make_document(text, number, select_fields(fields.items()))
