"""The tables of a noun map."""

from typing import NamedTuple

import pyarrow as pa


class NounTables[Table](NamedTuple):
    nouns: Table
    cells: Table
    groups: Table
    neighbours: Table
    estimated_places: Table  # of unmapped nouns


class GroupIdentity(NamedTuple):
    """The columns of `groups` that a group inherits from run to run."""

    group: int
    id: str
    name: str


NAME_SEPARATOR = "・"
_POSITION = dict.fromkeys(["row", "column", "group", "subgroup"], pa.int64())  # group 0 is none
NOUN_SCHEMAS = NounTables(
    nouns=pa.schema(
        {
            "noun": pa.string(),
            **_POSITION,
            "other_groups": pa.string(),  # space-separated group numbers
            "sparse": pa.bool_(),
            "modifiers": pa.int64(),  # distinct modifiers
        }
    ),
    cells=pa.schema({**_POSITION, "distance": pa.float64()}),
    groups=pa.schema(
        {
            "group": pa.int64(),  # unique over both levels
            "size": pa.int64(),
            **dict.fromkeys(["nouns", "modifiers", "id", "name"], pa.string()),
            "parent": pa.int64(),  # the group of a subgroup; null for a group
        }
    ),
    neighbours=pa.schema(
        {
            "noun": pa.string(),
            "relation": pa.string(),  # near; release 0.1.0 has broader and narrower too
            "rank": pa.int64(),
            "other": pa.string(),
            "score": pa.float64(),
            "shared": pa.string(),  # 、-separated modifiers
        }
    ),
    estimated_places=pa.schema({"noun": pa.string(), **_POSITION}),
)
