"""A hash that is the same in every process."""

import numpy as np
import pyarrow as pa

from semmap_spark.numeric.arrays import Array
from semmap_spark.numeric.jit import inline_kernel, kernel


@inline_kernel
def mix_hashes(first: int, second: int) -> int:
    """Hash two 64-bit values into one; their order matters."""
    value = (np.uint64(first) + np.uint64(0x632BE59BD9B4E019)) * np.uint64(0x9E3779B97F4A7C15)
    value = (value ^ (value >> np.uint64(32)) ^ np.uint64(second)) * np.uint64(0xD6E8FEB86659FD93)
    return int(np.int64(value ^ (value >> np.uint64(32))))


@inline_kernel
def combine_hashes(first: int, second: int) -> int:
    """A cheaper, weaker `mix`, good enough to join two features."""
    return (first + 1) * 0x5851F42D4C957F2D + second


def hash_lines(codes: Array) -> Array:
    """Return an int64 hash of each newline-terminated line of the code points `codes`."""
    return _hash_slices(codes, np.append(0, np.flatnonzero(codes == ord("\n")) + 1))


def hash_strings(strings: pa.StringArray) -> Array:
    _, offsets, data = strings.buffers()
    bounds = np.frombuffer(offsets, np.int32)[strings.offset :][: len(strings) + 1]
    return _hash_slices(np.frombuffer(data, np.uint8), bounds)


@kernel
def _hash_slices(data: Array, bounds: Array) -> Array:
    hashes = np.zeros(len(bounds) - 1, np.int64)
    for index in range(len(hashes)):
        for byte in data[bounds[index] : bounds[index + 1]]:
            hashes[index] = mix_hashes(hashes[index], byte)
    return hashes
