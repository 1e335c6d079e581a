"""A cached copy of the core dictionary whose lattices are smaller and faster to search.

Most lattice nodes are homographs of short strings that almost never win, so the copy omits them
from its index. Its connection ids are sorted by frequency, which concentrates the reads of the
70 MB cost matrix in a submatrix that fits the CPU cache. For the same reason, the words that match
most often are stored together, under new ids.
"""

from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sudachipy import Dictionary

from semmap_spark.japanese.morphology.binary import ID_STRIDE, BinaryDictionary
from semmap_spark.japanese.morphology.dictionary import (
    DATA_DIRECTORY,
    UNKNOWN_WORDS,
    DictionaryChoice,
    build_plugin_config,
)
from semmap_spark.numeric.arrays import Array
from semmap_spark.storage.cache import ensure_cached
from semmap_spark.storage.checksums import compute_checksum

PROFILE_PATH = DATA_DIRECTORY / "lattice.npz"


class LatticeProfile(NamedTuple):
    """What training/prune_lattice.py derives from a corpus, for one build of a dictionary."""

    signature: str
    removed_ids: Array  # sorted word ids
    common_ids: Array  # sorted ids of the words that the lexicon starts with
    connection_ids: Array  # the new value of each connection id
    frequent_ids: Array  # of the words that match most often, roughly in that order

    def save(self, path: Path) -> None:
        """Store the differences between consecutive ids, which compress well."""
        arrays = (np.diff(ids, prepend=0).astype(np.int32) for ids in self[1:])
        np.savez_compressed(path, self.signature, *arrays)

    @classmethod
    def load(cls, path: Path) -> LatticeProfile:
        with np.load(path) as data:
            signature, *arrays = data.values()
        return cls(signature.item(), *map(np.cumsum, arrays))


def compute_relocated_ids(choice: DictionaryChoice, profile: LatticeProfile) -> range:
    """Return the id that each of `profile.frequent_ids` has in the pruned dictionary."""
    first_id = len(BinaryDictionary(choice.list_files()[0]).connection_ids)
    return range(first_id, first_id + ID_STRIDE * len(profile.frequent_ids), ID_STRIDE)


def find_profile(choice: DictionaryChoice) -> LatticeProfile | None:
    """Return the built-in profile if it was made for the system dictionary of `choice`."""
    profile, system = LatticeProfile.load(PROFILE_PATH), BinaryDictionary(choice.list_files()[0])
    return profile if profile.signature == system.signature else None


def open_pruned_dictionary(choice: DictionaryChoice, profile: LatticeProfile) -> Dictionary:
    """Open copies of the system and user dictionaries of `choice`, with `profile` applied."""
    system, *users = choice.list_files()
    paths = UNKNOWN_WORDS, Path(__file__), Path(__file__).with_name("binary.py")
    sources = [*map(Path.read_bytes, paths), *(np.asarray(field).tobytes() for field in profile)]
    key = blake2b(b"".join(sources), digest_size=6).hexdigest()

    def copy_dictionary(source: Path, name: str) -> str:
        def write_copy(path: Path) -> None:
            dictionary = BinaryDictionary(source)
            dictionary.renumber_connections(profile.connection_ids)
            if source == system:
                dictionary.rebuild_index(profile.removed_ids, profile.frequent_ids)
            dictionary.save(path)

        return str(ensure_cached(f"{key}-{name}.dic", write_copy))

    def write_unknown_words(path: Path) -> None:
        with path.open("w", encoding="utf-8") as file:
            for line in UNKNOWN_WORDS.read_text("utf-8").splitlines():
                script, left, right, rest = line.split(",", 3)
                new_ids = profile.connection_ids[[int(left), int(right)]]
                print(script, *new_ids, rest, sep=",", file=file)

    copies = DictionaryChoice(
        copy_dictionary(system, "system"),
        tuple(copy_dictionary(user, compute_checksum(user)) for user in users),
    )
    return copies.open(**build_plugin_config(ensure_cached(f"{key}-unk.def", write_unknown_words)))
