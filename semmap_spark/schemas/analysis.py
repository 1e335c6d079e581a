"""The four tables that the parser produces for a batch of text. Offsets count code points."""

from typing import NamedTuple

import pyarrow as pa

SENTENCE_SCHEMA = pa.schema(
    [
        ("start", pa.int32()),
        ("end", pa.int32()),
        ("hash", pa.int64()),  # of the cleaned text
        ("asides", pa.int32()),  # number of bracketed asides removed
        ("long_words", pa.int64()),  # number of words dropped for their length
    ]
)
DROPPED_SCHEMA = pa.schema(
    [
        ("start", pa.int32()),
        ("end", pa.int32()),
        ("filter_result", pa.uint8()),  # FilterResult
    ]
)
# One row for each distinct form in the batch. Row 0 is the empty string and means "no word".
WORD_SCHEMA = pa.schema(
    [
        ("word", pa.string()),  # the headword
        ("spelling", pa.string()),  # the dictionary form as the text spells it
        ("reading", pa.string()),  # of that form, in hiragana
        ("kind", pa.uint8()),  # Kind
    ]
)
# One row for each occurrence of a content word, in text order.
MENTION_SCHEMA = pa.schema(
    [
        ("sentence", pa.int32()),  # row of the sentence table
        ("start", pa.int16()),  # relative to the sentence's start
        ("end", pa.int16()),
        ("word", pa.int32()),  # row of the word table
        ("base", pa.int32()),  # the same, for a compound's head: 条件 in 気象条件
        ("ending", pa.int32()),  # the same, for the two tokens after a verb
        ("use", pa.uint8()),  # Usage
        ("relation", pa.uint8()),  # Relation to the target
        ("target", pa.int16()),  # rows forward to the head, or 0
        ("conjunct", pa.int16()),  # rows forward to the next conjunct, or 0
        ("features", pa.uint16()),  # VerbFeature bits; 0 for other kinds of word
    ]
)


class Analysis(NamedTuple):
    sentences: pa.RecordBatch  # SENTENCE_SCHEMA
    dropped: pa.RecordBatch  # DROPPED_SCHEMA
    words: pa.RecordBatch  # WORD_SCHEMA
    mentions: pa.RecordBatch  # MENTION_SCHEMA
