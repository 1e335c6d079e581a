"""Building a batch's word table, with one row for each distinct form."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from semmap_spark.japanese.morphology.lexicon import (
    ENDING_ROW,
    LEMMA,
    STRINGS_PER_ROW,
    SURFACE,
    SURU_ROW,
    Lexicon,
)
from semmap_spark.japanese.morphology.tags import Role
from semmap_spark.japanese.relations.mentions import CitationForm
from semmap_spark.numeric.arrays import Array, Record
from semmap_spark.numeric.hashing import mix_hashes
from semmap_spark.numeric.jit import inline_kernel, kernel
from semmap_spark.schemas.analysis import WORD_SCHEMA
from semmap_spark.schemas.kinds import Kind
from semmap_spark.schemas.relations import Relation

type HeadwordFinder = Callable[[str, str, str], str]  # HeadwordIndex.find_headword

WORD, BASE, ENDING = range(3)
_COLUMN_COUNT = 3
_ENDING_TOKEN_COUNT = 2


def build_word_table(
    tokens: Array, mentions: Array, links: Array, lexicon: Lexicon, find_headword: HeadwordFinder
) -> tuple[Array, pa.RecordBatch]:
    """Return each mention's WORD, BASE and ENDING rows, shape (3, mentions), and their table."""
    word_rows, parts, bounds, kinds = _intern_words(tokens, mentions, links)
    forms = lexicon.join_strings(parts, bounds)
    is_predicate = (kinds == Kind.VERB) | (kinds == Kind.I_ADJECTIVE)
    headwords = map(
        find_headword, *(form.filter(is_predicate).to_pylist() for form in forms), strict=True
    )
    words = pc.replace_with_mask(forms[0], is_predicate, pa.array(headwords, pa.string()))
    columns = [words, *forms[1:], kinds]
    return word_rows, pa.record_batch(columns, schema=WORD_SCHEMA)


@kernel
def _intern_words(
    tokens: Array, mentions: Array, links: Array
) -> tuple[Array, Array, Array, Array]:
    """Deduplicate words with an open-addressing hash table.

    Word i consists of `parts[bounds[i]:bounds[i + 1]]`, which index the lexicon's strings.
    """
    capacity = _COLUMN_COUNT * len(mentions) + 1
    bucket_count = 1 << int(np.log2(capacity) + 1)
    digests, buckets = np.empty(capacity, np.int64), np.zeros(bucket_count, np.int32)
    parts = np.empty(2 * len(tokens) + 5 * len(mentions), np.int32)
    bounds, kinds = np.zeros(capacity + 1, np.int32), np.zeros(capacity, np.uint8)
    word_rows, count = np.zeros((_COLUMN_COUNT, len(mentions)), np.int32), 1
    for index, mention in enumerate(mentions):
        for column in range(_COLUMN_COUNT):
            start = bounds[count]
            end, kind = _append_parts(tokens, mention, links[index], column, parts, start)
            if end == start:
                continue
            digest = kind
            for part in range(start, end):
                digest = mix_hashes(digest, parts[part])
            bucket = digest & (bucket_count - 1)
            while buckets[bucket] and digests[buckets[bucket]] != digest:
                bucket = (bucket + 1) & (bucket_count - 1)
            if not buckets[bucket]:
                buckets[bucket], digests[count], kinds[count] = count, digest, kind
                count += 1
                bounds[count] = end
            word_rows[column, index] = buckets[bucket]
    return word_rows, parts[: bounds[count]], bounds[: count + 1], kinds[:count]


@inline_kernel
def _append_parts(
    tokens: Array, mention: Record, link: Record, column: int, parts: Array, size: int
) -> tuple[int, int]:
    """Append the parts of the mention's `column` at index `size`; return the new size and kind."""
    start, end, kind, form = mention["start"], mention["end"], mention["kind"], mention["citation"]
    if column == WORD and link["relation"] == Relation.ADVERB:
        end, kind, form = link["last"] + 1, Kind.ADVERB.value, CitationForm.SURFACE.value
    elif column == BASE:
        start, end = mention["base_start"], mention["base_end"]
        last = tokens[mention["end"] - 1]
        if Kind.NOUN <= kind <= Kind.NUMBER and last["base_row"]:
            parts[size] = last["base_row"] * STRINGS_PER_ROW + LEMMA
            return size + 1, Kind.NOUN.value
        kind = kind if kind == Kind.VERB else Kind.NOUN.value
    elif column == ENDING:
        if kind != Kind.VERB:
            return size, kind
        parts[size], size = ENDING_ROW * STRINGS_PER_ROW, size + 1  # distinguishes 〜時 from 時
        start = end = mention["tail_start"]
        while end < start + _ENDING_TOKEN_COUNT and tokens[end]["role"] != Role.END:
            end += 1
        kind, form = Kind.OTHER.value, CitationForm.LEMMA.value
    for index in range(start, end):
        is_lemma = index == end - 1 and form == CitationForm.LEMMA
        parts[size] = tokens[index]["row"] * STRINGS_PER_ROW + (LEMMA if is_lemma else SURFACE)
        size += 1
    if form == CitationForm.SURU and end > start:
        parts[size] = SURU_ROW * STRINGS_PER_ROW
        size += 1
    return size, kind
