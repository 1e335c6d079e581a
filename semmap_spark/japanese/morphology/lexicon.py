"""A cache of morpheme attributes, so that tokenisation reads only word ids from Sudachi."""

from typing import NamedTuple
from zlib import crc32

import numpy as np
import pyarrow as pa
from sudachipy import Dictionary, Morpheme

from semmap_spark.japanese.morphology.morphemes import (
    compute_noun_traits,
    find_base_noun,
    find_verb,
    get_word_forms,
    is_potential,
)
from semmap_spark.japanese.morphology.tags import Role, Trait, read_tags
from semmap_spark.japanese.morphology.word_lists import (
    COMPOUND_PARTICLES,
    PARTICLES,
    WORD_FEATURES,
    WORD_TRAITS,
)
from semmap_spark.numeric.arrays import Array, GrowingArray
from semmap_spark.numeric.jit import kernel
from semmap_spark.numeric.prefetch import prefetch_item
from semmap_spark.schemas.kinds import ENDING_PREFIX
from semmap_spark.schemas.relations import VerbFeature

ENTRY = np.dtype(
    [
        ("traits", "i8"),
        ("length", "i4"),
        ("word", "u4"),  # hash of the normalised form
        ("pos", "u4"),  # hash of the part of speech
        ("inflection", "u4"),  # hash of the inflected form's name
        ("base_row", "i4"),  # for a compound noun, the row of its last part; else 0
        ("verb_row", "i4"),  # the row of the verb that context can show this token to be; else 0
        ("role", "i1"),
        ("form", "i1"),
        ("features", "u2"),  # the VerbFeature bits that this token adds to a verb
        ("particle", "u1"),  # the Relation that a particle marks
        ("compounds_with", "u1"),  # the particle after which a verb is a compound particle
        ("compound", "u1"),  # the Relation that this compound particle marks
        ("needs_te", "u1"),  # whether it requires a following て
    ],
    align=True,
)
# A string's index is row * STRINGS_PER_ROW + its script + its form, as in `WordForms`.
SURFACE, LEMMA = 0, 1
WRITTEN, NORMALIZED, READING = 0, 2, 4
_SCRIPTS = NORMALIZED, WRITTEN, READING  # in the order of `join_strings`
STRINGS_PER_ROW = 6
END_ROW, SURU_ROW, ENDING_ROW = range(3)
_NO_COMPOUND = (0, 0, False)
# Plain integers, because enum attribute access is slow.
_NOUN, _NAME, _VERB = Role.NOUN.value, Role.NAME.value, Role.VERB.value
_POTENTIAL, _PREFIXED = VerbFeature.POTENTIAL.value, Trait.PREFIXED.value


class LexiconData(NamedTuple):
    """A lexicon's flushed rows. String i is the UTF-8 `text[offsets[i]:offsets[i + 1]]`."""

    entries: GrowingArray  # of ENTRY
    text: GrowingArray
    offsets: GrowingArray

    @classmethod
    def create(cls) -> LexiconData:
        """Return the data of END_ROW, SURU_ROW and ENDING_ROW."""
        entries = np.zeros(3, ENTRY)
        entries[END_ROW]["length"], entries[END_ROW]["role"] = 1, Role.END
        data = cls._make(map(GrowingArray, (entries, np.zeros(0, np.uint8), np.zeros(1, np.int32))))
        data.extend_strings(np.repeat(["", "する", ENDING_PREFIX], STRINGS_PER_ROW).tolist())
        return data

    def extend_strings(self, strings: list[str]) -> None:
        encoded = [string.encode() for string in strings]
        self.offsets.extend(len(self.text.values) + np.cumsum(list(map(len, encoded))))
        self.text.extend(np.frombuffer(b"".join(encoded), np.uint8))


class Lexicon:
    """ENTRY records and their strings. New rows are buffered until `flush_entries`."""

    def __init__(self, dictionary: Dictionary, data: LexiconData) -> None:
        self._dictionary, self._data = dictionary, data
        self._tags: dict[int, tuple[int, ...]] = {}
        self.size = len(self.entries)
        self._new_entries: list[tuple[int, ...]] = []
        self._new_strings: list[str] = []

    @property
    def entries(self) -> Array:
        return self._data.entries.values

    def join_strings(self, parts: Array, bounds: Array) -> list[pa.StringArray]:
        """Join the strings `parts[bounds[i]:bounds[i + 1]]`, in each of the three scripts."""
        offsets, texts = _join_strings(
            self._data.offsets.values, self._data.text.values, parts, bounds
        )
        buffers = (map(pa.py_buffer, arrays) for arrays in zip(offsets, texts, strict=True))
        return [pa.StringArray.from_buffers(len(bounds) - 1, *pair) for pair in buffers]

    def flush_entries(self) -> None:
        self._data.entries.extend(np.array(self._new_entries, ENTRY))
        self._data.extend_strings(self._new_strings)
        self._new_entries, self._new_strings = [], []

    def _read_tags(self, pos_id: int) -> tuple[int, ...]:
        pos = self._dictionary.pos_of(pos_id)
        assert pos is not None
        hashes = crc32("".join(pos[:4]).encode()), crc32(pos[5].encode())
        self._tags[pos_id] = (*read_tags(pos), *hashes)
        return self._tags[pos_id]

    def add_morpheme(self, morpheme: Morpheme, is_part: bool = False) -> int:
        """Copy the attributes of `morpheme`, which Sudachi later overwrites, and return its row.

        If `is_part`, another entry refers to this one, and its own parts are not added.
        """
        pos_id = morpheme.part_of_speech_id()
        tags = self._tags.get(pos_id) or self._read_tags(pos_id)
        role, form, traits, features, pos, inflection = tags
        forms = get_word_forms(morpheme, self._dictionary)
        key, base, verb, compound = (role, forms.normalized), None, None, _NO_COMPOUND
        if role == _VERB:
            compound = COMPOUND_PARTICLES.get(forms.surface, compound)
            features |= _POTENTIAL * is_potential(morpheme)
            traits |= WORD_TRAITS.get((role, morpheme.dictionary_form()), 0)
        elif role in (_NOUN, _NAME):
            traits |= compute_noun_traits(morpheme, role)
        if role in (_NOUN, _VERB) and not is_part:
            base = find_base_noun(morpheme) if role == _NOUN else None
            verb = find_verb(morpheme, self._dictionary)
            traits |= _PREFIXED * (verb is not None and forms.surface[0] in "おご御")
        entry = (
            traits | WORD_TRAITS.get(key, 0),
            len(forms.surface),
            crc32(forms.normalized.encode()),
            pos,
            inflection,
            0 if base is None else self.add_morpheme(base, True),
            0 if verb is None else self.add_morpheme(verb, True),
            role,
            form,
            features | WORD_FEATURES.get(key, 0),
            PARTICLES.get(key, 0),
            *compound,
        )
        self._new_entries.append(entry)
        self._new_strings += forms
        self.size += 1
        return self.size - 1


@kernel
def _join_strings(offsets: Array, text: Array, parts: Array, bounds: Array) -> tuple[Array, Array]:
    """Return the offsets and bytes of each script. A row's strings are adjacent, and read once."""
    capacity = 0
    for part in parts:
        capacity += offsets[part + READING + 1] - offsets[part]
        prefetch_item(text, offsets[part])
    ends = np.zeros((len(_SCRIPTS), len(bounds)), np.int32)
    joined = np.empty((len(_SCRIPTS), capacity), np.uint8)
    for index in range(1, len(bounds)):
        for row, script in enumerate(_SCRIPTS):
            size = ends[row, index - 1]
            for part in parts[bounds[index - 1] : bounds[index]]:
                for position in range(offsets[part + script], offsets[part + script + 1]):
                    joined[row, size] = text[position]
                    size += 1
            ends[row, index] = size
    return ends, joined
