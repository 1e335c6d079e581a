"""Lists of target words."""

import re
from collections.abc import Sequence
from pathlib import Path

from semmap_spark.errors import SemmapError
from semmap_spark.japanese.morphology.spelling import MAX_WORD_LENGTH, clean_word
from semmap_spark.readers.rows import find_column, find_header
from semmap_spark.readers.tables import read_rows, read_table, select_cells

_COMMENT_PREFIX = "#"
_KANJI = "[々㐀-鿿]"
_NUMBERING = re.compile(
    r"(?<![^\s、])(?:[(（]?\d+(?:[.．)）:：、]|(?=\s))|[①-⑳]|[・•●○■*-])\s*(?=[^\W\d])"
)
_HEADWORD = re.compile(
    rf"(?<![^\s、])[ぁ-ヿ‐-]+\s*[【〔\[［(（]((?=\w{{0,9}}{_KANJI})\w+)[^】〕\]］)）]{{0,100}}."
)
_OKURIGANA = re.compile(
    rf"(?<={_KANJI})[(（]([いきぎしちびみりえけげせてねべめれっ])[)）](?={_KANJI}+[^(（])"
)
_BRACKETED = re.compile(r"[(（【〔\[［《][^)）】〕\]］》]{0,100}[)）】〕\]］》]")
_SEPARATOR = re.compile("[、，､]")


def read_words(path: Path, names: Sequence[str], max_count: int, column: str = "") -> list[str]:
    """Return the distinct words of a plain list, or of the column `column` or one of `names`."""
    cells = _read_cells(path, (column,) if column else names, requires_header=bool(column))
    cleaned = (clean_word(word) for cell in cells for word in _SEPARATOR.split(cell))
    words = list(filter(None, dict.fromkeys(cleaned)))
    if not words:
        raise SemmapError(f"{path} lists no words.")
    if len(words) > max_count:
        raise SemmapError(f"{path} lists {len(words):,} words; the limit is {max_count:,}.")
    if len(longest := max(words, key=len)) > MAX_WORD_LENGTH:
        raise SemmapError(
            f"{path} has a word of over {MAX_WORD_LENGTH} characters: {longest[:20]}…"
        )
    return words


def _read_cells(path: Path, names: Sequence[str], requires_header: bool) -> list[str]:
    def is_header(cells: Sequence[str]) -> bool:
        return find_column(cells, names) is not None

    all_rows = read_rows(path, is_header)
    rows = [row for row in all_rows if not row.cells[0].startswith(_COMMENT_PREFIX)]
    header_index = find_header(rows, is_header)
    is_table = any(sum(map(bool, row.cells)) > 1 for row in rows)
    words_by_row = [[cell for cell in row.cells if cell.strip("0123456789.")] for row in rows]
    # In a plain list, 単語 and 動詞 are a header only in the first row; "verb" is one anywhere.
    has_header = header_index is not None and (
        is_table or header_index == 0 or "".join(rows[header_index].cells).isascii()
    )
    if requires_header or has_header:
        cells = [cell for (cell,) in read_table(path, {names[0]: names})]
        return [_remove_annotations(cell) for cell in cells if not cell.startswith(_COMMENT_PREFIX)]
    is_numbered = all(row.cells[0].rstrip(".").isdecimal() for row in rows)
    if is_table and len(rows) > 1 and not (is_numbered and max(map(len, words_by_row)) == 1):
        raise SemmapError(f"{path} has several columns; head that of the words {names[0]!r}.")
    for row in all_rows:  # a spreadsheet error starts like a comment
        select_cells(path, row, range(len(row.cells)))
    texts = (cell.partition(f" {_COMMENT_PREFIX}")[0] for cells in words_by_row for cell in cells)
    return [word for text in texts for word in _remove_annotations(text).split()]


def _remove_annotations(cell: str) -> str:
    """Return 持ち込む for "1. 持(ち)込む（もちこむ）" or "もちこむ【持ち込む】"."""
    cell = _NUMBERING.sub("", cell)
    return _BRACKETED.sub("", _OKURIGANA.sub(r"\1", _HEADWORD.sub(r"\1", cell)))
