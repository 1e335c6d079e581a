"""Delimiter detection, row parsing and header detection, for corpus tables and lists alike."""

import csv
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple
from unicodedata import normalize

HEADER_SEARCH_ROWS = 20
_SAMPLE_LINES = 200
_MAX_FIELD_LENGTH = 16_000_000


class Row(NamedTuple):
    number: int  # of its first line, from 1
    cells: list[str]

    def get_cell(self, index: int | None) -> str:
        """Return the cell at `index`, or "" if there is none."""
        return self.cells[index] if index is not None and index < len(self.cells) else ""


type HeaderTest = Callable[[Sequence[str]], bool]


@lru_cache(maxsize=1024)
def normalize_name(name: str) -> str:
    return normalize("NFKC", name).strip(" \t\n\ufeff").casefold().replace(" ", "_")


def find_column(header: Sequence[str], names: Iterable[str]) -> int | None:
    """Return the index in `header` of the first of `names` that it has, in any case or width."""
    normalized = [normalize_name(cell[:100]) for cell in header]
    matches = (name for name in map(normalize_name, names) if name in normalized)
    return next(map(normalized.index, matches), None)


def find_header(rows: Sequence[Row], is_header: HeaderTest) -> int | None:
    """Return the index of the first header among the leading `rows`."""
    leading_rows = enumerate(rows[:HEADER_SEARCH_ROWS])
    return next((index for index, row in leading_rows if is_header(row.cells)), None)


def parse_table(
    lines: Iterable[tuple[int, str]], delimiters: str, is_header: HeaderTest
) -> tuple[str, Iterator[Row]]:
    """Return the delimiter of numbered `lines`, and the rows that have a non-blank cell.

    A delimiter that gives a header of several cells is preferred, then the one in most lines, then
    the first of `delimiters`.
    """
    lines = iter(lines)
    sample = list(islice(lines, _SAMPLE_LINES))

    def score_delimiter(delimiter: str) -> tuple[bool, int]:
        rows = list(islice(parse_rows(sample, delimiter), HEADER_SEARCH_ROWS))
        header_index = find_header(rows, lambda cells: len(cells) > 1 and is_header(cells))
        return header_index is not None, sum(delimiter in line for _, line in sample)

    delimiter = max(delimiters, key=score_delimiter)
    return delimiter, parse_rows(chain(sample, lines), delimiter)


def parse_rows(lines: Iterable[tuple[int, str]], delimiter: str) -> Iterator[Row]:
    """Yield the rows that have a non-blank cell. A stray quote is text, and merges no rows."""
    csv.field_size_limit(_MAX_FIELD_LENGTH)
    lines = iter(lines)
    pending: deque[tuple[int, str]] = deque()
    consumed: list[tuple[int, str]] = []

    def feed_lines() -> Iterator[str]:
        while line := pending.popleft() if pending else next(lines, None):
            consumed.append(line)
            yield line[1]

    column_count = 0
    while True:
        try:
            cells = next(csv.reader(feed_lines(), delimiter=delimiter, strict=True), None)
        except csv.Error:
            cells = None
        if not consumed:
            return
        number, first_line = consumed[0]
        if cells is None or (delimiter == "\t" and _merges_cells(cells, consumed, column_count)):
            cells = first_line.rstrip("\n").split(delimiter)
            pending.extendleft(reversed(consumed[1:]))
        consumed.clear()
        column_count = max(column_count, len(cells))
        if any(map(str.strip, cells)):
            yield Row(number, cells)


def _merges_cells(cells: list[str], lines: list[tuple[int, str]], column_count: int) -> bool:
    """Return whether quotes joined cells or rows of a TSV, where only spreadsheets quote."""
    has_quoted_tab = any("\t" in cell for cell in cells)
    if len(lines) > 1:
        return has_quoted_tab or len(cells) == 1
    return has_quoted_tab and len(cells) != column_count
