"""Tokenising a batch of cleaned sentences with Sudachi into one array."""

import pickle
from hashlib import blake2b
from itertools import chain
from pathlib import Path

import numpy as np
from sudachipy import Dictionary, Morpheme, TextNormalizer

from semmap_spark.japanese.morphology.dictionary import (
    UNKNOWN_WORDS,
    DictionaryChoice,
    build_plugin_config,
)
from semmap_spark.japanese.morphology.lattice import (
    compute_relocated_ids,
    find_profile,
    open_pruned_dictionary,
)
from semmap_spark.japanese.morphology.lexicon import END_ROW, ENTRY, Lexicon, LexiconData
from semmap_spark.japanese.morphology.retagging import retag_tokens
from semmap_spark.japanese.text.scripts import NEWLINE, decode_text
from semmap_spark.numeric.arrays import Array, GrowingArray
from semmap_spark.numeric.jit import hash_sources, kernel
from semmap_spark.storage.cache import ensure_cached
from semmap_spark.storage.checksums import compute_checksum

# A token is its entry in the lexicon, that entry's row, and its start in the cleaned text.
TOKEN = np.dtype([*ENTRY.descr, ("row", "i4"), ("start", "i4")], align=True)

MAX_ADDED_ROWS = 300_000  # the lexicon is reset after so many, which bounds a worker's memory
_CHUNK_LENGTH = 600  # characters a call; balances call overhead against CPU cache misses
_MAX_CHUNK_LENGTH = 4000  # Sudachi refuses about 12,000
_FIRST_NON_SYSTEM_ID = 1 << 28  # ids of user-dictionary words and unknown words start here


class Tokenizer:
    def __init__(self, choice: DictionaryChoice) -> None:
        self._dictionary = choice.open(**build_plugin_config(UNKNOWN_WORDS))
        profile = find_profile(choice)
        pruned = open_pruned_dictionary(choice, profile) if profile else self._dictionary
        self._sudachi = pruned.tokenizer(fields=set())
        self._newline_id = self._sudachi.tokenize("\n")[0].word_id()
        common_ids = profile.common_ids if profile else np.zeros(0, int)
        self._frequent_ids = profile.frequent_ids if profile else common_ids
        self._relocated_ids = compute_relocated_ids(choice, profile) if profile else range(0)
        self._lexicon_path = _cache_lexicon(choice, self._dictionary, common_ids)
        self._reset_lexicon()

    def _reset_lexicon(self) -> None:
        *arrays, word_ids, rows = pickle.loads(self._lexicon_path.read_bytes())
        self.lexicon = Lexicon(self._dictionary, LexiconData._make(map(GrowingArray, arrays)))
        self._max_size = self.lexicon.size + MAX_ADDED_ROWS
        self._rows_by_id = np.zeros(self._relocated_ids.stop, np.int32)
        self._rows_by_id[word_ids] = rows
        self._rows_by_id[self._relocated_ids] = self._rows_by_id[self._frequent_ids]
        self._rows_by_text: dict[tuple[int, str], int] = {}

    def tokenize(self, codes: Array) -> Array:
        """Return a TOKEN record for each token of cleaned text, including each final newline."""
        if self.lexicon.size > self._max_size:
            self._reset_lexicon()
        text, chunk_ends = decode_text(codes), _find_chunk_ends(codes).tolist()
        tokenize, word_id, newline = self._sudachi.tokenize, Morpheme.word_id, self._newline_id
        morphemes = tokenize("")
        rows, size = np.empty(len(codes), np.int32), 0
        for start, end in zip([0, *chunk_ends], chunk_ends, strict=False):
            tokenize(text[start:end], out=morphemes)
            ids = np.fromiter(map(word_id, morphemes), np.int64, len(morphemes))
            unseen_count = _look_up_rows(ids, self._rows_by_id, newline, rows, size)
            for index in ids[:unseen_count].tolist():
                rows[size + index] = self._register_morpheme(morphemes[index])
            size += len(ids)
        self.lexicon.flush_entries()
        tokens = np.empty(size, TOKEN)
        _gather_tokens(self.lexicon.entries.view(np.uint32), rows[:size], tokens.view(np.uint32))
        retag_tokens(tokens, self.lexicon.entries)
        return tokens

    def _register_morpheme(self, morpheme: Morpheme) -> int:
        word_id = morpheme.word_id()
        if word_id >= _FIRST_NON_SYSTEM_ID:  # unknown words share their ids
            key = word_id, morpheme.raw_surface()
            if key not in self._rows_by_text:
                self._rows_by_text[key] = self._add_morpheme(morpheme)
            return self._rows_by_text[key]
        if word_id >= len(self._rows_by_id):
            self._rows_by_id = np.pad(
                self._rows_by_id, (0, word_id * 9 // 8 + 1 - len(self._rows_by_id))
            )
        if not self._rows_by_id[word_id]:
            self._rows_by_id[word_id] = self._add_morpheme(morpheme)
        return int(self._rows_by_id[word_id])

    def _add_morpheme(self, morpheme: Morpheme) -> int:
        """Look up the fields of a dictionary word, since the tokenizer loads none."""
        if not morpheme.is_oov():
            if (word_id := morpheme.word_id()) in self._relocated_ids:
                word_id = self._frequent_ids[self._relocated_ids.index(word_id)]
            entries = self._dictionary.lookup(morpheme.raw_surface())
            morpheme = next(entry for entry in entries if entry.word_id() == word_id)
        return self.lexicon.add_morpheme(morpheme)


def _cache_lexicon(choice: DictionaryChoice, dictionary: Dictionary, word_ids: Array) -> Path:
    """Return a pickle of the LexiconData arrays for `word_ids`, then those ids and their rows."""

    def write_lexicon(path: Path) -> None:
        lexicon, selected = Lexicon(dictionary, data := LexiconData.create()), {*word_ids.tolist()}
        # An entry's own surface is not normalised, unlike that of a token or a look-up.
        headwords = (e.raw_surface() for e in dictionary.entries() if e.word_id() in selected)
        matches = map(dictionary.lookup, dict.fromkeys(map(TextNormalizer().normalize, headwords)))
        entries = (entry for entry in chain.from_iterable(matches) if entry.word_id() in selected)
        rows = [(entry.word_id(), lexicon.add_morpheme(entry)) for entry in entries]
        lexicon.flush_entries()
        arrays = [array.values for array in data]
        path.write_bytes(pickle.dumps((*arrays, *np.array(rows, int).reshape(-1, 2).T)))

    checksums = map(compute_checksum, choice.list_files()[1:])
    sources = "".join([hash_sources("japanese"), *checksums]).encode()
    key = blake2b(sources + choice.read_header() + word_ids.tobytes(), digest_size=6).hexdigest()
    return ensure_cached(f"lexicon-{key}.pickle", write_lexicon)


@kernel
def _find_chunk_ends(codes: Array) -> Array:
    """Return chunk ends at newlines, whose connection cost equals that of the end of a text."""
    ends, count, start = np.empty(len(codes) // _CHUNK_LENGTH + 1, np.int64), 0, 0
    for end in range(1, len(codes) + 1):
        is_full = end - start >= (_CHUNK_LENGTH if codes[end - 1] == NEWLINE else _MAX_CHUNK_LENGTH)
        if is_full or end == len(codes):
            ends[count] = start = end
            count += 1
    return ends[:count]


@kernel
def _look_up_rows(ids: Array, table: Array, newline: int, rows: Array, offset: int) -> int:
    """Write the lexicon rows of `ids` from `offset`, and return the number of unseen ids.

    Their indices overwrite the first items of `ids`.
    """
    unseen_count = 0
    for index, word_id in enumerate(ids):
        if word_id == newline:
            rows[offset + index] = END_ROW
        elif word_id < len(table) and table[word_id]:
            rows[offset + index] = table[word_id]
        else:
            ids[unseen_count] = index
            unseen_count += 1
    return unseen_count


_ENTRY_SIZE, _TOKEN_SIZE = ENTRY.itemsize // 4, TOKEN.itemsize // 4
_LENGTH_FIELD = ENTRY["traits"].itemsize // 4  # the field after `traits`


@kernel
def _gather_tokens(entries: Array, rows: Array, tokens: Array) -> None:
    """Copy each row's entry as uint32 values, and append the fields `row` and `start`."""
    start = 0
    for index, row in enumerate(rows):
        token = tokens[index * _TOKEN_SIZE : (index + 1) * _TOKEN_SIZE]
        for field in range(_ENTRY_SIZE):
            token[field] = entries[row * _ENTRY_SIZE + field]
        token[_ENTRY_SIZE], token[_ENTRY_SIZE + 1] = row, start
        start += token[_LENGTH_FIELD]
