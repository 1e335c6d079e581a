"""Alignment of senses across runs by their shared occurrences.

An occurrence is identified by a key that depends only on its sentence and word. A sense is given
as the bytes of its sorted keys (little-endian int64), which is how results store it.
"""

from collections.abc import Mapping
from hashlib import blake2b

import numpy as np

from semmap_spark.numeric.arrays import Array

_KEY_TYPE = np.dtype("<i8")
_ANCHOR_KEY_COUNT = 100
_MIN_SHARED_COUNT = 3  # or all keys of a smaller anchor
_MIN_SHARED_RATIO = 2 / 3


def encode_keys(keys: Array) -> bytes:
    """Serialize occurrence `keys` in ascending order."""
    return np.sort(keys).astype(_KEY_TYPE).tobytes()


def decode_keys(encoded: bytes) -> Array:
    """Invert `encode_keys`."""
    return np.frombuffer(encoded, _KEY_TYPE)


def select_anchor(sense: bytes) -> bytes:
    """Return the lowest keys of `sense`. Sampling drops these last as a corpus grows."""
    return sense[: _ANCHOR_KEY_COUNT * _KEY_TYPE.itemsize]


def find_anchored_sense[Name](anchor: bytes, senses: Mapping[Name, bytes]) -> Name | None:
    """Return the sense that has two thirds of the keys of `anchor` that are in any of `senses`.

    Return None if the anchor's occurrences are divided among senses, or too few remain.
    """
    keys = decode_keys(anchor)
    counts = {
        name: len(np.intersect1d(keys, decode_keys(sense), assume_unique=True))
        for name, sense in senses.items()
    }
    min_count = max(
        1, min(_MIN_SHARED_COUNT, len(keys)), _MIN_SHARED_RATIO * sum(counts.values()) - 1e-9
    )
    return next((name for name, count in counts.items() if count >= min_count), None)


def assign_sense_ids(senses: Mapping[int, bytes], previous: Mapping[str, bytes]) -> dict[int, str]:
    """Return an id for each of one word's `senses`, given its `previous` senses by id.

    A sense inherits an id if it and that previous sense each anchor the other. Any other sense
    gets a hash of its keys, so an id never passes to different occurrences.
    """
    ids = {}
    for number, sense in senses.items():
        old_id = find_anchored_sense(sense, previous)
        if old_id is not None and find_anchored_sense(previous[old_id], senses) == number:
            ids[number] = old_id
        else:
            ids[number] = "s" + blake2b(sense, digest_size=5).hexdigest()
    return ids
