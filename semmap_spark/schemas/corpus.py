"""The tables of the Spark stages.

A binary column holds one serialised Arrow batch, whose schema its comment names. A word's `hash`
is that of its normalised form, and `head` and `dependent` are such hashes.
"""

import pyarrow as pa

BUCKET = {"bucket": pa.int32()}

# A row for each block with masked sentences: their compressed bitmap, and their number.
MASKS = pa.schema({"block": pa.int64(), "bitmap": pa.binary(), "count": pa.int64()})
SAMPLED_MASKS = MASKS.append(
    pa.field("samples", pa.list_(pa.struct({"order": pa.int64(), "index": pa.int32()})))
)
COPIES = pa.schema(
    {
        "hash": pa.int64(),  # of the cleaned sentence
        "file": pa.int32(),  # its index in the listing
        "position": pa.int64(),  # of the document
        "index": pa.int32(),  # in the block
        "block": pa.int64(),
    }
)
SIGNATURES = pa.schema({"key": pa.int64(), "block": pa.int64(), "index": pa.int32()})

_PAIR = {"head": pa.int64(), "relation": pa.int8(), "dependent": pa.int64(), "count": pa.int64()}
PAIR_COUNTS = pa.schema(
    {
        **_PAIR,
        "adjacent": pa.int64(),  # occurrences with no word between the two
        "example": pa.int64(),  # the lowest example key
    }
)
_WORD = {
    "hash": pa.int64(),
    "word": pa.string(),
    "kind": pa.int8(),
    "spelling": pa.string(),
    "count": pa.int64(),
}
_SHIFTED = {"shifted": pa.int64()}  # passive and causative occurrences, which `count` omits
_READING = {"reading": pa.string()}
# `form` is a hash of the word, kind, spelling and reading.
FORM_COUNTS = pa.schema({**_WORD, **_SHIFTED, **_READING, "form": pa.int64()})
FORM = pa.struct({"spelling": pa.string(), **_READING, "count": pa.int64()})
_WORD_COUNTS = {**_WORD, **_SHIFTED, **_READING, "forms": pa.list_(FORM)}  # the commonest first
WORD_COUNTS = pa.schema(_WORD_COUNTS)
PARTIAL_COUNTS = pa.schema({**BUCKET, "pairs": pa.binary(), "forms": pa.binary()})
COUNT_SHARDS = PARTIAL_COUNTS.append(pa.field("words", pa.binary()))  # WORD_COUNTS

VOCABULARY = pa.schema(
    {
        **_WORD_COUNTS,
        # Distinct dependents.
        **dict.fromkeys(["modifiers", "adjectives", "clauses"], pa.int64()),
        # Occurrences with を, with に, with から or へ, and as the subject of a verb.
        **dict.fromkeys(["objects", "goals", "paths", "as_subject"], pa.int64()),
    }
)
PHRASES = pa.schema(
    {"head": pa.string(), "dependent": pa.string(), "relation": pa.int8(), "adjacent": pa.int64()}
)

COLLOCATIONS = pa.schema({**_PAIR, "example": pa.int64(), "listed": pa.int8()})
COLLOCATION_BLOCKS = pa.schema({"pairs": pa.binary()})
RARE_WORDS = pa.schema(_WORD)
RARE_WORD_BLOCKS = pa.schema({"words": pa.binary()})

EXAMPLES = pa.schema(
    {
        "example": pa.int64(),
        "source": pa.string(),
        "text": pa.string(),
        **dict.fromkeys(["dependent_start", "dependent_end", "head_start", "head_end"], pa.int16()),
    }
)
EXAMPLE_BLOCKS = pa.schema({"examples": pa.binary()})

# The products of the nouns from `first_row` with those from `first_column`, as an npz archive.
PRODUCT_BLOCKS = pa.schema(
    {"first_row": pa.int32(), "first_column": pa.int32(), "neighbours": pa.binary()}
)

# Batches of OCCURRENCE_SCHEMA and CITED_SCHEMA, from schemas/occurrences.py.
OCCURRENCE_BUCKETS = pa.schema({"shuffled": pa.binary(), "cited": pa.binary()})

# A key is `encode_pair` of an expression's row, and a slot and word or a profile feature and 0.
CELL_COUNTS = pa.schema({"key": pa.int64(), "count": pa.int64()})
CELL_BUCKETS = pa.schema({"contexts": pa.binary(), "profiles": pa.binary()})  # CELL_COUNTS

TARGETS = pa.schema({"word": pa.string()})
NOTICES = pa.schema(dict.fromkeys(["topic", "word", "detail"], pa.string()))
VECTORS = pa.schema({"vector": pa.list_(pa.float32())})  # a row for each expression
SENSE_MODELS = pa.schema({"model": pa.binary()})  # at most one serialised model
