"""Describing reassigned senses with the code that describes a run's senses."""

from collections.abc import Collection, Sequence

import numpy as np
import pyarrow as pa
from pandas import DataFrame

from semmap_spark.results.database import Record
from semmap_spark.results.editing.occurrences import Occurrence, Partner
from semmap_spark.results.words import WordRow
from semmap_spark.schemas.keys import HEAD_FLAG, encode_context
from semmap_spark.schemas.kinds import KINDS
from semmap_spark.schemas.occurrences import CITED_SCHEMA
from semmap_spark.schemas.relations import LABELS
from semmap_spark.schemas.verbs import NOUN, VERB_SCHEMAS, WORD, Expression, VerbTables
from semmap_spark.senses.evidence import EvidenceCollector
from semmap_spark.verbs.tables import Entry, add_senses

EVIDENCE_TABLES = "senses", "arguments", "frames", "sense_examples"
_EXAMPLE_TYPICALITY = 10.0  # outweighs any penalty, so that a stored example remains one


def describe_senses(
    word: WordRow,
    occurrences: Sequence[Occurrence],
    labels: Sequence[int],
    examples: Collection[str],
    token_count: int,
) -> dict[str, list[Record]]:
    """Return the rows of `EVIDENCE_TABLES`. `labels` has each occurrence's sense, from 1."""
    kind = WORD if word.kind == "verb" else NOUN
    partners = list(map(_list_partners, occurrences))
    words = sorted({partner.word for items in partners for partner in items})
    other_count = max(0, token_count - sum(item.count for item in words))
    words.append(WordRow(-1, "", "", KINDS[0], other_count, False))  # the rest of the corpus
    vocabulary = DataFrame(words).set_index("word")
    vocabulary["kind"] = vocabulary["kind"].map(KINDS.index)
    indices = {item.id: index for index, item in enumerate(words)}
    rows = [
        {
            **dict.fromkeys(["expression", "key", "features"], 0),
            "contexts": [encode_context(indices[p.word.id], _get_slot(p)) for p in items],  # type: ignore[arg-type]
            "context_starts": [partner.start for partner in items],
            "context_ends": [partner.end for partner in items],
            "head_start": item.start,
            "head_end": item.end,
            "text": item.text,
            "source": item.source,
            "penalty": item.penalty,
        }
        for item, items in zip(occurrences, partners, strict=True)
    ]
    verb = Expression(word.word, word.spelling, kind=kind, rate=min(1, len(rows) / word.count))
    typicality = _EXAMPLE_TYPICALITY * np.array([item.text in examples for item in occurrences])
    senses = EvidenceCollector(vocabulary).describe_senses(
        verb, pa.RecordBatch.from_pylist(rows, CITED_SCHEMA), np.array(labels) - 1, typicality
    )
    tables = VerbTables[list[dict[str, object]]]._make([] for _ in VERB_SCHEMAS)
    add_senses(tables, Entry(0, [], senses), [verb])
    return {
        name: pa.Table.from_pylist(getattr(tables, name), getattr(VERB_SCHEMAS, name)).to_pylist()
        for name in EVIDENCE_TABLES
    }


def _get_slot(partner: Partner) -> int:
    return LABELS.index(partner.label) + HEAD_FLAG * (not partner.is_head)


def _list_partners(occurrence: Occurrence) -> list[Partner]:
    """A compound has links as a whole and by its last part, of which this keeps the latter."""
    longest_first = sorted(occurrence.partners, key=lambda partner: -len(partner.word.word))
    return list({(p.label, p.end): p for p in longest_first}.values())
