"""The file that holds the trained networks and the corpus statistics."""

from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np

from semmap_spark.errors import SemmapError
from semmap_spark.japanese.syntax.network import Network, assign_rows
from semmap_spark.japanese.syntax.statistics import WordStatistics
from semmap_spark.numeric.arrays import Array

_HUGE_PAGE_SIZE = 2 << 20


class Weights(NamedTuple):
    chunker: Network
    parser: Network
    statistics: WordStatistics


def save_weights(path: Path, weights: Weights) -> None:
    """Write an array for each field of each part. `rows` is stored as the slot of each row."""
    arrays: dict[str, Array] = {}
    for name, part in weights._asdict().items():
        arrays |= {f"{name}.{field}": np.asarray(value) for field, value in part._asdict().items()}
        slots = np.flatnonzero(part.rows).astype(np.int32)
        arrays[f"{name}.rows"] = slots[np.argsort(part.rows[slots])]
    with path.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)


def _align_to_huge_page(array: Array) -> Array:
    """Copy a large `array` into huge pages, which saves a TLB miss on most random reads.

    NumPy requests them for buffers of 4 MB or more, but only their aligned part gets them.
    """
    if array.nbytes < _HUGE_PAGE_SIZE // 4:
        return array
    buffer = np.empty(array.nbytes + 2 * _HUGE_PAGE_SIZE, np.uint8)
    aligned = buffer[-buffer.ctypes.data % _HUGE_PAGE_SIZE :][: array.nbytes]
    aligned[:] = array.reshape(-1).view(np.uint8)
    return aligned.view(array.dtype).reshape(array.shape)


def load_weights(path: Path) -> Weights:
    try:
        with np.load(path) as arrays:

            def read_fields(name: str, fields: tuple[str, ...]) -> list[Array]:
                rows, *others = (arrays[f"{name}.{field}"][()] for field in fields)
                return list(map(_align_to_huge_page, [assign_rows(rows), *others]))

            return Weights(
                Network._make(read_fields("chunker", Network._fields)),
                Network._make(read_fields("parser", Network._fields)),
                WordStatistics._make(read_fields("statistics", WordStatistics._fields)),
            )
    except (KeyError, ValueError, BadZipFile) as error:
        raise SemmapError(
            f"{path} is not a weights file of this version; run `semmap train-parser` again."
        ) from error
