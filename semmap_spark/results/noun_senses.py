"""Reading a noun's senses, with the place and the neighbours of each."""

from collections.abc import Mapping
from typing import NamedTuple

from semmap_spark.results.database import Database
from semmap_spark.results.entries import Neighbour, NounSense, Place
from semmap_spark.results.verbs import read_senses


class _NeighbourRow(NamedTuple):
    word: str
    spelling: str
    score: float


def read_noun_senses(
    database: Database, noun: str, place: Place | None, sense_places: Mapping[int | None, Place]
) -> list[NounSense]:
    """A sense that `sense_places` lacks is at `place`, that of the whole noun."""
    clause = "FROM sense_neighbours JOIN words ON word = other WHERE noun = ? ORDER BY rank"
    neighbours = database.select_grouped(_NeighbourRow, "sense", clause, noun)
    return [
        NounSense(
            **vars(sense),
            place=sense_places.get(sense.number, place),
            neighbours=[Neighbour(*row, shared=[]) for row in neighbours[sense.number]],
        )
        for sense in read_senses(database, noun)
    ]
