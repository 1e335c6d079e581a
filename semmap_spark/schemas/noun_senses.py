"""The tables of the nouns' senses."""

from typing import NamedTuple

import pyarrow as pa

from semmap_spark.schemas.verbs import VERB_SCHEMAS


class NounSenseTables[Table](NamedTuple):
    """All but `contexts` are published with the verbs' rows, in the tables of the same names."""

    senses: Table
    arguments: Table
    sense_examples: Table
    sense_occurrences: Table
    contexts: Table


class SenseMapTables[Table](NamedTuple):
    """The senses of the nouns that have several."""

    sense_positions: Table
    sense_neighbours: Table


NOUN_SENSE_SCHEMAS = NounSenseTables(
    senses=VERB_SCHEMAS.senses,
    arguments=VERB_SCHEMAS.arguments,
    sense_examples=VERB_SCHEMAS.sense_examples,
    sense_occurrences=VERB_SCHEMAS.sense_occurrences,
    contexts=pa.schema(  # each pair of each sampled occurrence of a noun with several senses
        {
            "verb": pa.string(),
            "sense": pa.int64(),
            "partner": pa.string(),
            "relation": pa.int8(),
            "is_head": pa.bool_(),
        }
    ),
)
_SENSE = {"noun": pa.string(), "sense": pa.int64()}
SENSE_MAP_SCHEMAS = SenseMapTables(
    sense_positions=pa.schema(
        _SENSE | dict.fromkeys(["row", "column", "group", "subgroup"], pa.int64())
    ),
    sense_neighbours=pa.schema(
        {**_SENSE, "rank": pa.int64(), "other": pa.string(), "score": pa.float64()}
    ),
)
