"""Lexical patterns between a narrower noun X and a broader noun Y, and the tables made of them."""

from enum import StrEnum

import pyarrow as pa

from semmap_spark.schemas.corpus import EXAMPLES


class Pattern(StrEnum):
    SUCH_AS = "XなどのY"
    AND_OTHER = "Xその他のY"
    INCLUDING = "XをはじめとするY"
    KIND_OF = "XはYの一種"
    CALLED = "Xと呼ばれるY"
    NAMED = "XというY"
    LIKE = "XのようなY"
    COPULA = "YであるX"


COMPOUND = "compound"  # evidence without a pattern: Y is the head of X, as in 気象条件

# The columns of an example, in which X is the dependent. They are null where there is none.
CITATION = list(EXAMPLES)[1:]
# A row for each pair of common nouns and pattern. `penalty` rates the sentence as an example.
PATTERN_COUNTS = pa.schema(
    [
        *((name, pa.string()) for name in ("narrower", "broader", "pattern")),
        ("count", pa.int64()),
        ("penalty", pa.int64()),
        *CITATION,
    ]
)
TAXONOMY = pa.schema(
    [
        ("narrower", pa.string()),
        ("broader", pa.string()),
        ("score", pa.float64()),  # estimated probability
        ("count", pa.int64()),  # matches of patterns, plus the occurrences of a compound
        ("patterns", pa.string()),  # 、-separated values of `Pattern`, and `COMPOUND`
        *CITATION,
    ]
)
