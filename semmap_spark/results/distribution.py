"""How a word's senses are distributed over the sub-corpora."""

from dataclasses import dataclass
from typing import NamedTuple

from semmap_spark.results.concordance import Query


class _CountRow(NamedTuple):
    value: int
    sense: int
    line_count: int


@dataclass
class SenseCount:
    field: str
    value: str
    sense: int
    count: int  # of concordance lines


def count_senses(query: Query) -> list[SenseCount]:
    """Return the number of the rows of `query` in each sub-corpus and sense."""
    return [
        SenseCount(field, values[row.value], row.sense, row.line_count)
        for index, (field, values) in enumerate(query.engine.groupings.items())
        for row in query.engine.select(
            _CountRow,
            f"""SELECT subcorpus_{index}, sense, count(*) FROM ({query.format_rows()})
            WHERE sense > 0 GROUP BY ALL ORDER BY ALL""",
        )
    ]
