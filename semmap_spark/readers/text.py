"""Plain text."""

from collections.abc import Iterator

from semmap_spark.readers.input_file import InputFile
from semmap_spark.readers.lines import read_line_batches
from semmap_spark.schemas.documents import Document

_PARAGRAPH_ENDS = "。\n", "\n\n"
_MAX_CARRIED_LENGTH = 4000


def read_text(file: InputFile) -> Iterator[Document]:
    """Yield batches of lines that end with a paragraph, so that wrapped lines can be joined."""
    for number, text in _iterate_paragraph_batches(file):
        if text:
            yield file.make_document(text, number)._replace(has_consecutive_lines=True)


def _iterate_paragraph_batches(file: InputFile) -> Iterator[tuple[int, str]]:
    carried, carried_number, next_number = "", 1, 1
    for number, batch in read_line_batches(file):
        if number != next_number:  # a line was dropped
            yield carried_number, carried
            carried, carried_number = "", number
        text, next_number = carried + batch, number + batch.count("\n")
        last_end = max(text.rfind(end, -_MAX_CARRIED_LENGTH) for end in _PARAGRAPH_ENDS)
        cut = last_end + 2 if last_end >= 0 and len(text) > _MAX_CARRIED_LENGTH else len(text)
        yield carried_number, text[:cut]
        carried = text[cut:]
        carried_number = next_number - carried.count("\n")
    yield carried_number, carried
