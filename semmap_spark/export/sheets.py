"""Reading the rows of the review sheets from a run's results."""

from collections.abc import Callable, Iterator
from functools import cache

import pyarrow as pa

from semmap_spark.results.batches import TableReader
from semmap_spark.results.database import Value
from semmap_spark.results.tables import MODIFIER_REASON
from semmap_spark.review.corrections import SenseKey
from semmap_spark.schemas.relations import LABELS, MODIFIERS, attach_particle

_MAX_MODIFIER_ROWS, _MIN_MODIFIERS_PER_NOUN = 50_000, 10

_SENSE_QUERY = """
    SELECT verb, sense, share, gloss, name AS current_name, label AS current_label, frame, example,
        example_2, example_3
    FROM senses
        LEFT JOIN (SELECT verb, sense, pattern AS frame FROM frames WHERE rank = 1)
            USING (verb, sense)
        LEFT JOIN (
            SELECT verb, sense, max(iif(rank = 1, text)) AS example,
                max(iif(rank = 2, text)) AS example_2, max(iif(rank = 3, text)) AS example_3
            FROM sense_examples GROUP BY verb, sense
        ) USING (verb, sense)
    WHERE verb IN (SELECT verb FROM verbs) ORDER BY verb, sense"""
_SYNONYM_QUERY = """
    SELECT verb, sense, rank, spelling, confidence, relation, label AS current_label, evidence,
        expression
    FROM synonyms ORDER BY verb, sense, rank"""
_MODIFIER_QUERY = f"""
    SELECT noun, relation, d.word AS modifier, d.spelling, p.count, round(dice, 2) AS log_dice,
        {MODIFIER_REASON} AS reason, text AS example
    FROM nouns CROSS JOIN words h ON h.word = noun
        CROSS JOIN pairs p ON head = h.id AND (relation, dependent) IN (
            SELECT relation, dependent FROM pairs
            WHERE head = h.id AND relation BETWEEN {MODIFIERS.first} AND {MODIFIERS.last}
            ORDER BY dice DESC, dependent LIMIT ?
        )
        CROSS JOIN words d ON d.id = dependent LEFT JOIN examples USING (example)
    ORDER BY noun, dice DESC, dependent"""


def build_sheets(
    reader: TableReader, describe_senses: Callable[[str], dict[int, str]]
) -> Iterator[tuple[str, pa.Table]]:
    """Yield the kind and the read-only columns of each sheet that has rows."""

    def read_table(statement: str, *parameters: Value) -> pa.Table:
        batches = reader.iter_query(statement, *parameters)
        return pa.concat_tables(batches, promote_options="permissive")

    if len(senses := read_table(_SENSE_QUERY)):
        describe_senses = cache(describe_senses)
        indices = {pair: index for index, pair in enumerate(_zip_senses(senses))}
        keys = [SenseKey(verb, describe_senses(verb)[sense]) for verb, sense in indices]
        senses = senses.append_column("sense_id", [[key.id for key in keys]])
        senses = senses.append_column("sense_words", [[" ".join(key.words) for key in keys]])
        yield "senses", senses
        if len(synonyms := read_table(_SYNONYM_QUERY)):
            parents = senses.take([indices[pair] for pair in _zip_senses(synonyms)])
            for name in ("gloss", "example", "sense_words", "sense_id"):
                synonyms = synonyms.append_column(name, parents[name])
            yield "synonyms", synonyms
    noun_count = len(read_table("SELECT noun FROM nouns"))
    limit = max(_MIN_MODIFIERS_PER_NOUN, _MAX_MODIFIER_ROWS // max(1, noun_count))
    if len(modifiers := read_table(_MODIFIER_QUERY, limit)):
        labels = [LABELS[relation] for relation in modifiers["relation"].to_pylist()]
        phrases = list(map(attach_particle, modifiers["spelling"].to_pylist(), labels, strict=True))
        modifiers = modifiers.drop_columns("relation").append_column("relation", [labels])
        yield "modifiers", modifiers.append_column("phrase", [phrases])


def _zip_senses(table: pa.Table) -> Iterator[tuple[str, int]]:
    return zip(table["verb"].to_pylist(), table["sense"].to_pylist(), strict=True)
