"""Write japanese/data/lattice.npz from directories of .zst text, one for each genre.

A word is pruned if it rarely wins when its surface matches, both in the whole corpus and in every
genre. Run this again for each new release of the dictionary.
"""

import sys
from compression import zstd
from itertools import batched
from pathlib import Path

import numpy as np
from sudachipy import Morpheme

from semmap_spark.japanese.morphology.binary import BinaryDictionary
from semmap_spark.japanese.morphology.dictionary import (
    UNKNOWN_WORDS,
    DictionaryChoice,
    build_plugin_config,
)
from semmap_spark.japanese.morphology.kana import get_kanji
from semmap_spark.japanese.morphology.lattice import PROFILE_PATH, LatticeProfile
from semmap_spark.japanese.text.cleaning import clean_sentences
from semmap_spark.japanese.text.scripts import decode_text
from semmap_spark.japanese.text.sentences import FilterResult, find_sentences

MAX_WIN_RATE, MAX_GENRE_WIN_RATE = 0.0011, 0.0016  # of a pruned word
CONTENT_WORD_WEIGHT = 4
CONTENT_TAGS = "名詞", "動詞", "形容詞", "形状詞", "副詞"
MIN_FREQUENT_MATCHES = 64
HELD_OUT_SHARE = 0.05  # at the end of each file, so that the changes can be measured

choice = DictionaryChoice()
dictionary = choice.open(**build_plugin_config(UNKNOWN_WORDS))
binary = BinaryDictionary(choice.list_files()[0])
word_ids, surface_keys = binary.list_index()


def count_genre(directory):
    """Return how often each indexed word wins and matches, shape (2, words)."""
    tokenizer, counts = dictionary.tokenizer(fields=set()), np.zeros((2, len(word_ids)), int)
    for path in sorted(directory.glob("*.zst")):
        lines = zstd.decompress(path.read_bytes()).decode().split("\n")
        lines = lines[: len(lines) - int(HELD_OUT_SHARE * len(lines))]
        codes, spans, results = find_sentences("\n".join(lines))
        text = decode_text(clean_sentences(codes, spans[results == FilterResult.KEPT]).codes)
        chunks = map("".join, batched(text.splitlines(keepends=True), 4, strict=False))
        winners = (map(Morpheme.word_id, tokenizer.tokenize(chunk)) for chunk in chunks)
        ids = np.fromiter((word_id for chunk in winners for word_id in chunk), int)
        id_count = len(binary.connection_ids)
        counts[0] += np.bincount(ids[ids < id_count], minlength=id_count)[word_ids]
        counts[1] += binary.count_matches(text)[surface_keys]
    return counts


def get_weight(entry):
    """Return the weight of a win, or 0 for a word that is never pruned.

    Those are compound verbs, and verbs with kanji and okurigana, which may be part of one.
    """
    (tag, subtag, *_), surface = entry.part_of_speech(), entry.raw_surface()
    has_okurigana = 0 < len(get_kanji(surface)) < len(surface)
    if tag == "動詞" and (has_okurigana or len(entry.split("A", add_single=False)) > 1):
        return 0
    return CONTENT_WORD_WEIGHT if tag in CONTENT_TAGS and subtag != "固有名詞" else 1


def build_profile(genre_counts):
    wins, matches = np.sum(genre_counts, axis=0)
    attributes = np.zeros((len(binary.connection_ids), 2))
    for entry in dictionary.entries():
        attributes[entry.word_id()] = get_weight(entry), len(entry.raw_surface())
    weights, lengths = attributes[word_ids].T
    is_removed = (weights * wins + 0.5 <= MAX_WIN_RATE * matches) & (weights > 0)
    for genre_wins, genre_matches in genre_counts:
        is_removed &= weights * (genre_wins - 1) <= MAX_GENRE_WIN_RATE * genre_matches
    # Each character keeps its best word, so that it does not become an unknown word.
    order = np.lexsort([-wins, surface_keys])
    best = order[np.unique(surface_keys[order], return_index=True)[1]]
    is_removed[best[lengths[best] == 1]] = False
    frequencies = np.bincount(
        binary.connection_ids[word_ids].ravel(),
        (matches * ~is_removed).repeat(2),
        len(binary.connection_costs),
    )
    frequencies[0] = np.inf  # id 0 is reserved for the start and end of a text
    is_frequent = (matches >= MIN_FREQUENT_MATCHES) & ~is_removed
    levels = np.log2(matches[is_frequent]).astype(int)  # ids ascend within one, and so compress
    return LatticeProfile(
        binary.signature,
        removed_ids=np.sort(word_ids[is_removed]),
        common_ids=np.sort(word_ids[wins > 0]),
        connection_ids=np.argsort(np.argsort(-frequencies, kind="stable")),
        frequent_ids=word_ids[is_frequent][np.lexsort([word_ids[is_frequent], -levels])],
    )


if __name__ == "__main__":
    build_profile([count_genre(Path(name)) for name in sys.argv[1:]]).save(PROFILE_PATH)
