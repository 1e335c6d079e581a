"""The concordance's Parquet files. A word is a row of the store's `words` table.

A sentence's number is its position in the corpus, with files in the order of their paths. Each
table is sorted by its first columns, so a query reads few row groups. `occurrences` has a column
for each grouping too: `subcorpus_0`, the index of the first one's value, and so on.
"""

import pyarrow as pa

SENTENCES = pa.schema(
    {"sentence": pa.int64(), "text": pa.string(), "source": pa.string(), "metadata": pa.string()}
)
_SPAN = {"start": pa.int16(), "end": pa.int16()}  # in code points
_KEY = {"word": pa.int32(), "sentence": pa.int64()}
# One counted pair of an occurrence. `partner` is -1 for a word that the results lack.
LINK = pa.struct(
    {
        "relation": pa.int8(),
        "is_head": pa.bool_(),  # whether the occurrence is the head
        "partner": pa.int32(),
        "partner_start": pa.int16(),
        "partner_end": pa.int16(),
    }
)
OCCURRENCES = pa.schema(
    {
        **_KEY,
        **_SPAN,
        "voice": pa.int8(),  # an index of `schemas.relations.VOICES`
        "spelling": pa.string(),  # null if it is the headword
        "penalty": pa.uint8(),  # of the sentence, as an example
        "links": pa.list_(LINK),
    }
)
# Exact, even where occurrences are sampled. `field` and `value` are indices of the groupings.
COUNTS = pa.schema(
    {"word": pa.int32(), "field": pa.int16(), "value": pa.int16(), "count": pa.int64()}
)
SENSES = pa.schema({**_KEY, "start": pa.int16(), "sense": pa.int16()})

# The stage's table, with a row for each bucket. `contexts` holds the targets' occurrences as a
# serialised batch, and the other cells are Parquet files.
FILE_COLUMNS = "sentences", "occurrences", "counts"
BUCKETS = pa.schema(
    {"bucket": pa.int32(), **dict.fromkeys([*FILE_COLUMNS, "contexts"], pa.binary())}
)
