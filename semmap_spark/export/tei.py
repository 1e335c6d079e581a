"""dictionary.xml: the entries that have senses, in TEI Lex-0."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from semmap_spark.errors import SemmapError
from semmap_spark.export.cells import replace_illegal_characters
from semmap_spark.results.database import Database
from semmap_spark.results.entries import Form, Sense
from semmap_spark.results.verbs import read_senses
from semmap_spark.review.corrections import UNSUITABLE

_ILLEGAL_IN_ID = re.compile("[^0-9A-Za-zぁ-ゔァ-ヺー々一-龥]")  # in some edition of XML 1.0
_MIN_VARIANT_SHARE = 0.02  # of a word's occurrences; a rarer spelling is often an error
_HEADWORDS = f"""FROM (
    SELECT id, word, spelling, kind, count AS occurrence_count, coalesce(
        (SELECT reading FROM verbs WHERE verb = w.word),
        (SELECT reading FROM forms WHERE forms.word = id ORDER BY count DESC), ''
    ) AS reading
    FROM words w WHERE word IN (SELECT verb FROM senses WHERE label IS NOT '{UNSUITABLE}')
) ORDER BY reading, word"""


class _Headword(NamedTuple):
    id: int
    word: str
    spelling: str
    kind: str
    occurrence_count: int
    reading: str


def write_dictionary(database: Database, words: Collection[str] | None, path: Path) -> None:
    """Write the entries of the headwords `words`, or all, in the order of their readings."""
    rows = [r for r in database.select(_Headword, _HEADWORDS) if words is None or r.word in words]
    if not rows:
        raise SemmapError("No word to export has senses, so there is no dictionary to write.")
    environment = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=StrictUndefined,
    )
    chunks = environment.get_template("dictionary.xml").generate(
        entries=_iter_entries(database, rows),
        ids={row.word: "w." + _ILLEGAL_IN_ID.sub(_escape_character, row.word) for row in rows},
        record=database.record,
    )
    with path.open("w", encoding="utf-8") as file:
        file.writelines(map(replace_illegal_characters, chunks))


def _escape_character(match: re.Match[str]) -> str:
    return f"_{ord(match[0]):x}_"


def _iter_entries(
    database: Database, rows: list[_Headword]
) -> Iterator[tuple[_Headword, list[str], list[Sense]]]:
    """Yield each headword with its other spellings and the senses that no reviewer rejected."""
    for row in rows:
        clause = "FROM forms WHERE word = ? AND count >= ? ORDER BY count DESC, spelling"
        forms = database.select(Form, clause, row.id, _MIN_VARIANT_SHARE * row.occurrence_count)
        spellings = dict.fromkeys([row.spelling, row.word, *(form.spelling for form in forms)])
        senses = [sense for sense in read_senses(database, row.word) if sense.label != UNSUITABLE]
        yield row, list(spellings)[1:], senses
