"""The rows that describe the senses of verbs and nouns alike, and their persistent ids."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import pyarrow as pa

from semmap_spark.schemas.relations import attach_particle
from semmap_spark.schemas.verbs import Expression, SenseEvidence
from semmap_spark.senses.alignment import assign_sense_ids


def iter_sense_rows(
    word: Expression, senses: Sequence[SenseEvidence], synonyms: Sequence[Expression]
) -> Iterator[tuple[str, dict[str, object]]]:
    """Yield the table name and columns of each row. `synonyms` has one to gloss each sense."""
    total = sum(sense.occurrence_count for sense in senses)
    for number, (evidence, synonym) in enumerate(zip(senses, synonyms, strict=True), 1):
        key: dict[str, object] = {"verb": word.expression, "sense": number}
        if not total:
            yield "senses", key
            continue
        count, gloss = evidence.occurrence_count, format_gloss(synonym, evidence)
        yield "senses", key | {"share": round(count / total, 3), "count": count, "gloss": gloss}
        yield "sense_occurrences", key | {"keys": evidence.keys}
        for rank, frame in enumerate(evidence.frames, 1):
            yield "frames", key | frame._asdict() | {"rank": rank}
        for rank, example in enumerate(evidence.examples, 1):
            yield "sense_examples", key | example._asdict() | {"rank": rank}
        for rank, argument in enumerate(evidence.arguments, 1):
            row = key | argument._asdict() | {"rank": rank, "count": argument.occurrence_count}
            if argument.example:
                row |= argument.example._asdict()
                row["dependent_start"], row["dependent_end"] = argument.span
            yield "arguments", row


def format_gloss(synonym: Expression, evidence: SenseEvidence) -> str:
    """Join the best synonym and repeated argument, with 〜 for the word: 高める（賃金を〜）."""
    argument = next((item for item in evidence.arguments if item.occurrence_count > 1), None)
    if argument is None:
        return synonym.spelling
    dependent, head = (argument.spelling, "〜")[:: 1 if argument.is_head else -1]
    return f"{synonym.spelling}（{attach_particle(dependent, argument.case)}{head}）"


def inherit_sense_ids(
    senses: pa.Table, sense_occurrences: pa.Table, previous: Mapping[str, Mapping[str, bytes]]
) -> pa.Table:
    """Fill `senses.id`, given the occurrence keys of the `previous` senses by word and id."""
    keys = defaultdict[str, dict[int, bytes]](dict)
    for row in sense_occurrences.to_pylist():
        keys[row["verb"]][row["sense"]] = row["keys"]
    ids = {word: assign_sense_ids(items, previous.get(word, {})) for word, items in keys.items()}
    column = [
        ids.get(row["verb"], {}).get(row["sense"])
        for row in senses.select(["verb", "sense"]).to_pylist()
    ]
    return senses.set_column(senses.schema.get_field_index("id"), "id", pa.array(column, "string"))
