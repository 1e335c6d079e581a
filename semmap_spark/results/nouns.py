"""Reading the map, and a noun's entry."""

from typing import NamedTuple

from semmap_spark.results.collocations import CollocationFilter, read_word
from semmap_spark.results.database import Database
from semmap_spark.results.entries import Neighbour, Noun, Place
from semmap_spark.results.noun_senses import read_noun_senses
from semmap_spark.results.taxonomy import read_related_nouns
from semmap_spark.results.words import WordRow


class NounRow(NamedTuple):
    """A noun on the map, or one sense of it. Group 0 is none."""

    noun: str
    spelling: str
    row: int
    column: int
    group: int
    other_groups: str
    sparse: bool
    subgroup: int
    sense: int | None

    @property
    def label(self) -> str:
        """The spelling, with the number of a sense: 面2."""
        return f"{self.spelling}{self.sense or ''}"


class _NeighbourRow(NamedTuple):
    word: str
    spelling: str
    score: float
    shared: str


class CellRow(NamedTuple):
    group: int
    distance: float
    subgroup: int


class GroupRow(NamedTuple):
    group: int
    size: int
    nouns: str
    modifiers: str
    id: str  # persists across runs, and is never reused
    name: str
    parent: int | None  # the group of a subgroup


class NounMap(NamedTuple):
    nouns: list[NounRow]  # the commonest first
    cells: list[CellRow]  # row by row
    groups: list[GroupRow]
    subgroups: list[GroupRow]
    points: list[NounRow]  # `nouns`, with a split noun replaced by its senses


_JOIN_WORDS = "JOIN words ON word = noun"
_NOUNS = f"FROM (SELECT *, NULL AS sense FROM nouns) {_JOIN_WORDS}"
# A sense in the cell of its whole noun has that noun's flags.
_SENSES = f"""FROM (
    SELECT p.*, coalesce(other_groups, '') AS other_groups, coalesce(sparse, FALSE) AS sparse
    FROM sense_positions p LEFT JOIN nouns USING (noun, "row", "column")
) {_JOIN_WORDS}"""
_ESTIMATES = f"""FROM (
    SELECT *, NULL AS sense, '' AS other_groups, FALSE AS sparse FROM estimated_places
) {_JOIN_WORDS}"""


def read_map(database: Database) -> NounMap:
    nouns = database.select(NounRow, f"{_NOUNS} ORDER BY count DESC, noun")
    senses = database.select_grouped(NounRow, "noun", f"{_SENSES} ORDER BY sense")
    return NounMap(
        nouns,
        database.select(CellRow, "FROM cells"),
        database.select(GroupRow, 'FROM "groups" WHERE parent IS NULL'),
        database.select(GroupRow, 'FROM "groups" WHERE parent IS NOT NULL'),
        [point for noun in nouns for point in senses[noun.noun] or [noun]],
    )


def build_place(database: Database, point: NounRow) -> Place:
    """Return the place of `point`, with the names of its group and subgroup."""
    clause = 'FROM "groups" WHERE "group" IN (?, ?)'
    names = {
        g.group: g.name for g in database.select(GroupRow, clause, point.group, point.subgroup)
    }
    return Place(
        row=point.row,
        column=point.column,
        group=point.group or None,
        other_groups=list(map(int, point.other_groups.split())),
        sparse=bool(point.sparse),
        subgroup=point.subgroup or None,
        group_name=names.get(point.group),
        subgroup_name=names.get(point.subgroup),
    )


def _read_place(database: Database, source: str, noun: str) -> Place | None:
    points = database.select(NounRow, f"{source} WHERE noun = ?", noun)
    return build_place(database, points[0]) if points else None


def read_noun(database: Database, row: WordRow, limits: CollocationFilter) -> Noun:
    neighbours, max_count = [], limits.limit if limits.limit >= 0 else None
    clause = "FROM neighbours JOIN words ON word = other WHERE noun = ? AND relation = 'near'"
    for other in database.select(_NeighbourRow, f"{clause} ORDER BY rank", row.word):
        shared = other.shared.split("、") if other.shared else []
        neighbours.append(Neighbour(other.word, other.spelling, other.score, shared))
    points = database.select(NounRow, f"{_SENSES} WHERE noun = ?", row.word)
    sense_places = {point.sense: build_place(database, point) for point in points}
    place = _read_place(database, _NOUNS, row.word)
    senses = read_noun_senses(database, row.word, place, sense_places)
    return Noun(
        **vars(read_word(database, row, limits)),
        senses=senses,
        place=max(senses, key=lambda sense: sense.share or 0).place if senses else place,
        estimated_place=_read_place(database, _ESTIMATES, row.word),
        neighbours=neighbours,
        broader=read_related_nouns(database, row.word, "broader")[:max_count],
        narrower=read_related_nouns(database, row.word, "narrower")[:max_count],
    )
