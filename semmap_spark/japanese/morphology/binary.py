"""Sudachi's binary dictionary format, version 1. No other module depends on its layout.

The header ends in a table of sections, each a name, a start and a size. Integers are varints.

| Section | Content |
|---|---|
| ConnMatrix | Two int16 sizes, then the int16 cost of each pair of connection ids |
| TrieIndex | A darts-clone double array from a surface's UTF-8 bytes to an offset in WordPointers |
| WordPointers | For each surface, a count and then the differences between its word ids |
| Entries | At 8 × word id: int16 connection ids, other fields up to 32 bytes, and then lists |
"""

from operator import length_hint
from pathlib import Path

import numpy as np

from semmap_spark.errors import SemmapError
from semmap_spark.numeric.arrays import Array, find_run_starts
from semmap_spark.numeric.jit import inline_kernel, kernel

_MAGIC = b"SudachiBinaryDic" + (1).to_bytes(8, "little")
_HEADER_SIZE = 4096
_STRINGS_OFFSET = 40  # after the magic, the creation time and the flags
_LEAF, _SECTION_ALIGNMENT, _MAX_VARINT_BYTES = 1 << 31, 4096, 5
_ID_BYTES, _ENTRY_BYTES, _LIST_SIZES_OFFSET = 8, 32, 26
ID_STRIDE = _ENTRY_BYTES // _ID_BYTES  # between the ids of relocated words
_LABEL_MASK, _HAS_LEAF, _LONG_OFFSET = 0x800000FF, 1 << 8, 1 << 9


class BinaryDictionary:
    """A system or user dictionary. `signature` identifies its build. Edits stay in memory."""

    def __init__(self, path: Path) -> None:
        data = np.memmap(path, np.uint8, "c")
        header = data[:_HEADER_SIZE].tobytes()
        if not header.startswith(_MAGIC):
            raise SemmapError(f"{path} is not a Sudachi dictionary of binary format 1.")
        stream = iter(header[_STRINGS_OFFSET:])

        def read_integer() -> int:
            byte = next(stream)
            return byte if byte < 128 else byte - 128 + (read_integer() << 7)

        def read_string() -> str:
            return bytes(next(stream) for _ in range(read_integer())).decode()

        _comment, self.signature, _system_signature = (read_string() for _ in range(3))
        _indexed_count, _entry_count, section_count = (read_integer() for _ in range(3))
        self._header = header[: len(header) - length_hint(stream)]  # up to the table's rows
        self._sections: dict[str, Array] = {}
        for _ in range(section_count):
            name, start, size = read_string(), read_integer(), read_integer()
            self._sections[name] = np.asarray(data[start : start + size])

    def save(self, path: Path) -> None:
        header, start = self._header, _HEADER_SIZE
        with path.open("wb") as file:
            for name, section in self._sections.items():
                header += _encode_varint(len(name)) + name.encode()
                header += _encode_varint(start) + _encode_varint(len(section))
                file.seek(start)
                file.write(section.data)
                start += len(section) + -len(section) % _SECTION_ALIGNMENT
            file.seek(0)
            file.write(header)

    @property
    def connection_ids(self) -> Array:
        """Return a view of the left and right connection ids by word id, shape (ids, 2)."""
        entries = self._sections["Entries"]
        return entries[: len(entries) // _ID_BYTES * _ID_BYTES].view("<i2").reshape(-1, 4)[:, :2]

    @property
    def connection_costs(self) -> Array:
        """Return a view of a system dictionary's matrix of connection costs."""
        matrix = self._sections["ConnMatrix"].view("<i2")
        return matrix[2:].reshape(matrix[:2])

    def list_index(self) -> tuple[Array, Array]:
        """Return the id of each word that text can match, and a key of its surface."""
        word_ids, keys = _list_index(self._sections["WordPointers"])
        is_indexed = self.connection_ids[word_ids, 0] >= 0  # the others are only parts of words
        return word_ids[is_indexed], keys[is_indexed]

    def count_matches(self, text: str) -> Array:
        """Return how often each surface is a substring of `text`, by the key of `list_index`."""
        counts = np.zeros(len(self._sections["WordPointers"]), np.int64)
        trie = self._sections["TrieIndex"].view("<u4")
        _count_matches(trie, np.frombuffer(text.encode(), np.uint8), counts)
        return counts

    def rebuild_index(self, removed_ids: Array, relocated_ids: Array) -> None:
        """Remove some words from the index, and store others together in their given order.

        The word `relocated_ids[i]` gets the id len(`connection_ids`) + `ID_STRIDE` * i, and loses
        its splits. It must follow the words of its surface that have lower ids.
        """
        entries, id_count = self._sections["Entries"], len(self.connection_ids)
        copies = entries[_ID_BYTES * relocated_ids[:, None] + np.arange(_ENTRY_BYTES)]
        copies[:, _LIST_SIZES_OFFSET:] = 0
        self._sections["Entries"] = np.append(entries, copies)
        new_ids = np.arange(id_count)
        new_ids[relocated_ids] = id_count + ID_STRIDE * np.arange(len(relocated_ids))
        new_ids[removed_ids] = -1
        pointers, trie = self._sections["WordPointers"], self._sections["TrieIndex"].view("<u4")
        word_ids, keys = _list_index(pointers)
        word_ids, keys = (column[new_ids[word_ids] >= 0] for column in (new_ids[word_ids], keys))
        starts = find_run_starts(keys)
        order = np.argsort(word_ids[starts], kind="stable")
        bounds = np.append(starts, len(keys))
        self._sections["WordPointers"], offsets = _write_lists(word_ids, bounds, order)
        new_keys = np.zeros(len(pointers), np.uint32)  # offset 0 has the empty list
        new_keys[keys[starts]] = offsets
        trie[trie >= _LEAF] = new_keys[trie[trie >= _LEAF] - _LEAF] + _LEAF

    def renumber_connections(self, new_ids: Array) -> None:
        """Replace each connection id i by new_ids[i], in the words and in any matrix."""
        word_ids, _ = self.list_index()
        self.connection_ids[word_ids] = new_ids[self.connection_ids[word_ids]]
        if "ConnMatrix" in self._sections:
            order = np.argsort(new_ids)
            self.connection_costs[:] = self.connection_costs[np.ix_(order, order)]


def _encode_varint(value: int) -> bytes:
    return (
        bytes([value]) if value < 128 else bytes([value & 127 | 128]) + _encode_varint(value >> 7)
    )


@inline_kernel
def _read_varint(data: Array, offset: int) -> tuple[int, int]:
    """Return the value at `offset`, and the offset after it."""
    value = shift = 0
    while True:
        value |= (data[offset] & 127) << shift
        offset, shift = offset + 1, shift + 7
        if data[offset - 1] < 128:
            return value, offset


@inline_kernel
def _write_varint(data: Array, offset: int, value: int) -> int:
    while value >= 128:
        data[offset] = value & 127 | 128
        offset, value = offset + 1, value >> 7
    data[offset] = value
    return offset + 1


@kernel
def _list_index(pointers: Array) -> tuple[Array, Array]:
    word_ids, keys = np.empty(len(pointers), np.int32), np.empty(len(pointers), np.int32)
    offset = size = 0
    while offset < len(pointers):
        key, word_id = offset, 0
        count, offset = _read_varint(pointers, offset)
        for _ in range(count):
            difference, offset = _read_varint(pointers, offset)
            word_id += difference
            word_ids[size], keys[size] = word_id, key
            size += 1
    return word_ids[:size], keys[:size]


@kernel
def _write_lists(word_ids: Array, bounds: Array, order: Array) -> tuple[Array, Array]:
    """Return WordPointers with an empty list and the lists in `order`, and each list's offset.

    List i is `word_ids[bounds[i]:bounds[i + 1]]`.
    """
    pointers = np.zeros(_MAX_VARINT_BYTES * (len(word_ids) + len(bounds)), np.uint8)
    offsets, size = np.empty(len(order), np.uint32), 1
    for index in order:
        offsets[index], previous = size, 0
        size = _write_varint(pointers, size, bounds[index + 1] - bounds[index])
        for word_id in word_ids[bounds[index] : bounds[index + 1]]:
            size, previous = _write_varint(pointers, size, word_id - previous), word_id
    return pointers[:size], offsets


@kernel
def _count_matches(trie: Array, text: Array, counts: Array) -> None:
    for start in range(len(text)):
        node = _get_offset(trie[0])
        for byte in text[start:]:
            node ^= byte
            unit = trie[node]
            if unit & _LABEL_MASK != byte:
                break
            node ^= _get_offset(unit)
            if unit & _HAS_LEAF:
                counts[trie[node] - _LEAF] += 1


@inline_kernel
def _get_offset(unit: int) -> int:
    return unit >> 10 << ((unit & _LONG_OFFSET) >> 6)
