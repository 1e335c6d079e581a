"""A file's decoded lines. Invalid lines are dropped and counted."""

import io
import re
from collections.abc import Iterator

from semmap_spark.readers.decoding import get_codec
from semmap_spark.readers.input_file import InputFile

MAX_LINE_LENGTH = 16_000_000
UNDECODABLE, _BINARY, _TOO_LONG = "undecodable line", "binary line", "line too long"
_BATCH_LENGTH = 8000  # characters that are validated at once
_MAX_EXCESS_INVALID_LINES = 200  # over valid ones; reading stops there
_MIN_BINARY_NUL_SHARE = 0.05
_LINE = re.compile(r".*\n|.+")
_EUC_AS_CP932 = re.compile("(?:､[｡-ﾟ]){3}")  # EUC-JP hiragana is also valid cp932

type Line = tuple[int, str]  # its number from 1, and its text with the newline


def has_surrogate(text: str) -> bool:
    try:
        text.encode("utf-16-le")  # much faster than a regular expression
    except UnicodeEncodeError:
        return True
    return False


def read_lines(file: InputFile) -> Iterator[Line]:
    for number, text in read_line_batches(file):
        yield from enumerate(_LINE.findall(text), number)


def read_line_batches(file: InputFile) -> Iterator[Line]:
    """Yield consecutive valid lines as one string, with the number of the first.

    Raise SemmapError if more lines are invalid than are valid and not ASCII.
    """
    valid_count, invalid_count, number, is_binary = 0, 0, 1, False
    with file.open_stream() as binary_stream:
        stream = io.TextIOWrapper(binary_stream, get_codec(file.encoding), "surrogateescape")
        try:
            for text, drop_reason in _validate_batches(stream):
                line_count = text.count("\n") + (not text.endswith("\n"))
                if drop_reason:
                    file.drop_counter.add(drop_reason, text)
                    invalid_count += drop_reason != _TOO_LONG
                    is_binary |= drop_reason == _BINARY
                else:
                    valid_count += 0 if text.isascii() else line_count
                    yield number, text
                is_one_binary_line = is_binary and number == 1 and len(text) >= MAX_LINE_LENGTH
                if invalid_count > valid_count + _MAX_EXCESS_INVALID_LINES or is_one_binary_line:
                    break
                number += line_count
        except UnicodeError:  # surrogateescape does not cover UTF-16
            invalid_count = valid_count + 1
    if invalid_count > valid_count and is_binary:
        raise file.make_error(
            "is a binary file, not text; unpack it, or leave it out with --exclude"
        )
    if invalid_count > valid_count:
        raise file.make_error(
            f"is not in {file.encoding}; give its encoding, such as --encoding cp932 or euc-jp"
        )


def _validate_batches(stream: io.TextIOWrapper) -> Iterator[tuple[str, str | None]]:
    """Yield (batch, None) for a valid batch, and else (line, drop reason) for each of its lines."""
    codec = stream.encoding
    while text := stream.read(_BATCH_LENGTH) + (tail := stream.readline(MAX_LINE_LENGTH)):
        if len(tail) < _BATCH_LENGTH and "\0" not in text and not _find_drop_reason(text, codec):
            yield text, None
        else:
            yield from ((line, _find_drop_reason(line, codec)) for line in _LINE.findall(text))
        while len(tail) == MAX_LINE_LENGTH and not tail.endswith("\n"):
            tail = stream.readline(MAX_LINE_LENGTH)


def _find_drop_reason(line: str, codec: str) -> str | None:
    if "\0" in line and (
        line.count("\0") > _MIN_BINARY_NUL_SHARE * len(line) or has_surrogate(line)
    ):
        return _BINARY
    if has_surrogate(line) or (codec == "cp932" and _EUC_AS_CP932.search(line)):
        return UNDECODABLE
    return _TOO_LONG if len(line) >= MAX_LINE_LENGTH else None
