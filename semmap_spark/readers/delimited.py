"""CSV and TSV."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from semmap_spark.readers.fields import select_fields
from semmap_spark.readers.input_file import InputFile
from semmap_spark.readers.lines import read_lines
from semmap_spark.readers.records import NO_TEXT, find_text_column, make_column_error
from semmap_spark.readers.rows import HEADER_SEARCH_ROWS, find_header, parse_table
from semmap_spark.schemas.documents import Document


def read_csv(file: InputFile) -> Iterator[Document]:
    return _read_delimited(file, ",;\t")


def read_tsv(file: InputFile) -> Iterator[Document]:
    return _read_delimited(file, "\t,;")


def _read_delimited(file: InputFile, delimiters: str) -> Iterator[Document]:
    """A column that is given by number means that the file has no header."""

    def has_text_column(cells: Sequence[str]) -> bool:
        return find_text_column(file, cells) is not None

    column = file.source.column or ""
    # Every delimiter gives a first column, so that one is no evidence.
    delimiters = delimiters[0] if column == "1" else delimiters
    delimiter, rows = parse_table(read_lines(file), delimiters, has_text_column)
    if not (leading_rows := list(islice(rows, HEADER_SEARCH_ROWS))):
        return
    if (header_index := find_header(leading_rows, has_text_column)) is None:
        raise make_column_error(file, leading_rows[0].cells)
    header = leading_rows[header_index].cells
    text_index, is_last_column = find_text_column(file, header), False
    field_names: dict[int, str] = {}
    if not column.isdecimal():
        field_names = {index: name for index, name in enumerate(header) if index != text_index}
        is_last_column = text_index == len(header) - 1
        for row in leading_rows[:header_index]:
            file.drop_counter.add("line above the header", delimiter.join(row.cells))
        del leading_rows[: header_index + 1]
    for row in chain(leading_rows, rows):
        # Cells past the header come from unquoted delimiters in the last column.
        text = (
            delimiter.join(row.cells[text_index:]) if is_last_column else row.get_cell(text_index)
        )
        if text := text.rstrip(delimiter):
            cells = ((name, row.get_cell(index)) for index, name in field_names.items())
            yield file.make_document(text, row.number, select_fields(cells))
        else:
            file.drop_counter.add(NO_TEXT, delimiter.join(row.cells))
