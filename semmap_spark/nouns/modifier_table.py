"""Reading a user's table of noun, modifier and count. Names are not normalized by Sudachi."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import pyarrow as pa
from pandas import DataFrame, concat

from semmap_spark.errors import SemmapError
from semmap_spark.japanese.morphology.spelling import MAX_WORD_LENGTH, clean_word
from semmap_spark.readers.rows import find_column
from semmap_spark.readers.tables import (
    NOUN,
    MissingColumnsError,
    parse_count,
    read_rows,
    read_table,
    select_cells,
)
from semmap_spark.schemas.counts import Counts
from semmap_spark.schemas.kinds import Kind
from semmap_spark.schemas.relations import LABELS, MODIFIERS, Relation
from semmap_spark.settings import MAX_NOUNS

_MODIFIER = ("modifier", "modifiers", "修飾語", "修飾要素", "連体修飾要素")
_OPTIONAL = {"count": ("count", "frequency", "freq", "頻度", "回数"), "relation": ("relation",)}
_clean_word = lru_cache(maxsize=1 << 18)(clean_word)
_parse_count = lru_cache(maxsize=1 << 12)(parse_count)


def read_modifier_table(path: Path) -> tuple[Counts, list[str]]:
    """Return the table's counts and its sorted nouns."""
    if not (rows := _read_cells(path)):
        raise SemmapError(f"{path} has a header but no rows.")
    table = DataFrame(
        [_parse_row(path, *row) for row in rows],
        columns=["head", "relation", "dependent", "count"],
    )
    pairs = table.groupby(["head", "relation", "dependent"], as_index=False)["count"].sum()
    nouns = sorted(set(pairs["head"]))
    if len(nouns) > MAX_NOUNS:
        raise SemmapError(f"{path} has {len(nouns):,} nouns; the limit is {MAX_NOUNS:,}.")
    role_counts = concat([pairs.groupby(role)["count"].sum() for role in ("head", "dependent")])
    totals = role_counts.groupby(level=0).sum()
    kinds = np.where(totals.index.isin(nouns), Kind.NOUN, Kind.OTHER)
    words = pa.table(
        {"word": totals.index, "kind": kinds, "spelling": totals.index, "count": totals}
    )
    pair_batch = pa.RecordBatch.from_pandas(pairs.assign(listed=True, example=-1))
    return Counts.from_tables(words, [pair_batch], "word"), nouns


def _read_cells(path: Path) -> list[list[str]]:
    """Return noun, modifier, count and relation. Without a header they are the first columns."""

    def is_header(cells: Sequence[str]) -> bool:
        return find_column(cells, (*NOUN[:3], *_MODIFIER)) is not None

    try:
        return read_table(path, {"noun": NOUN, "modifier": _MODIFIER}, _OPTIONAL)
    except MissingColumnsError:
        rows = read_rows(path, is_header)
        if is_header(rows[0].cells):
            raise
    start = min(next(i for i, cell in enumerate(row.cells) if cell) for row in rows)
    return [select_cells(path, row, [start, start + 1, start + 2, None]) for row in rows]


def _parse_row(
    path: Path, noun: str, modifier: str, count_cell: str, relation: str
) -> tuple[str, int, str, int]:
    def make_error(requirement: str) -> SemmapError:
        row = ", ".join(cell[:20] for cell in (noun, modifier, count_cell))
        return SemmapError(f"The row {row} of {path} needs {requirement}.")

    noun, modifier = _clean_word(noun), _clean_word(modifier)
    if not noun or not modifier or max(len(noun), len(modifier)) > MAX_WORD_LENGTH:
        raise make_error(f"a noun and a modifier of at most {MAX_WORD_LENGTH} characters")
    if (count := _parse_count(count_cell or "1")) is None:
        raise make_error("a whole number above 0 as its count, such as 1200")
    if relation not in MODIFIERS.labels and modifier[1:].endswith(MODIFIERS.labels[1:]):
        modifier, relation = modifier[:-1], modifier[-1]
    code = LABELS.index(relation) if relation in MODIFIERS.labels else Relation.I.value
    return noun, code, modifier, count
