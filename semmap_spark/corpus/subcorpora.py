"""Listing the corpus's metadata fields, and grouping its documents by their values."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from unicodedata import normalize

import numpy as np
import orjson
import pyarrow as pa
from pyspark.sql import functions as F

from semmap_spark.corpus.citations import SourceIndex, decode_metadata, find_documents
from semmap_spark.corpus.frames import map_batches
from semmap_spark.corpus.parsed import ParsedCorpus
from semmap_spark.corpus.serialization import deserialize_batch, iter_rows
from semmap_spark.numeric.arrays import Array
from semmap_spark.readers.fields import MAX_FIELD_COUNT, add_citation_fields
from semmap_spark.schemas.documents import DATE, NOT_KEPT
from semmap_spark.schemas.records import FieldSummary

DIRECTORY, OTHER = "directory", "other"
MAX_VALUE_COUNT = 100  # of a grouping, besides OTHER
_MAX_REPORTED_FIELDS = 5 * MAX_FIELD_COUNT
_ERA_OFFSETS = {"明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018}
_ERA_YEAR = re.compile(rf"({'|'.join(_ERA_OFFSETS)})(\d{{1,2}}|元)年")
_LEADING_DATE = re.compile(r"([12]\d{3})(?:年|[-/.]\d\d?[-/.]\d|[-/][01]\d$)")
_ANY_YEAR = re.compile(r"(?<!\d)([12]\d{3})(?:[01]\d[0-3]\d(?:\d{6})?)?(?!\d)")
_UNIX_TIME = re.compile(r"(\d{9,10})(?:\d{3}|\.\d+)?")
_FIELD_COUNTS = pa.schema({"field": pa.string(), "is_kept": pa.bool_(), "count": pa.int64()})
_VALUE_COUNTS = pa.schema({"value": pa.string(), "count": pa.int64()})


def summarize_fields(corpus: ParsedCorpus) -> FieldSummary:
    """Return the commonest names of the fields with a kept value, and of those with another."""
    counts = map_batches(corpus.read_blocks().select("lines"), _count_fields, _FIELD_COUNTS)
    totals = counts.groupBy("field", "is_kept").agg(F.sum("count").alias("count"))
    rows = totals.orderBy(F.desc("count"), "field").limit(_MAX_REPORTED_FIELDS).collect()
    kept = sorted(row["field"] for row in rows if row["is_kept"])
    return FieldSummary(kept, sorted(row["field"] for row in rows if not row["is_kept"]))


def select_values(corpus: ParsedCorpus, sources: SourceIndex, field: str) -> list[str]:
    """Return the `MAX_VALUE_COUNT` values of `field` with the most sentences, and then OTHER."""
    rows = corpus.read_blocks().select("sentences", "lines")
    counts = map_batches(rows, partial(_count_values, sources, field), _VALUE_COUNTS)
    totals = counts.where(F.col("value") != OTHER).groupBy("value").agg(F.sum("count").alias("n"))
    largest = totals.orderBy(F.desc("n"), "value").limit(MAX_VALUE_COUNT).collect()
    return [*sorted(row["value"] for row in largest), OTHER]


def assign_values(
    documents: pa.RecordBatch, sources: SourceIndex, field: str, values: Sequence[str]
) -> Array:
    """Return each document's index in `values`, which `select_values` returned."""
    distinct, rows = _list_values(documents, sources, field)
    indices = {value: index for index, value in enumerate(values)}
    assigned: Array = np.array([indices.get(v, indices[OTHER]) for v in distinct], np.int16)[rows]
    return assigned


def get_value(metadata: Mapping[str, str], field: str) -> str:
    """Return the value that a document is grouped under. A date is grouped by its year."""
    value = metadata.get(field, OTHER)
    text, is_date = normalize("NFKC", value), value == metadata.get(DATE)
    if era := _ERA_YEAR.match(text):
        return str(_ERA_OFFSETS[era[1]] + (1 if era[2] == "元" else int(era[2])))
    if is_date and (seconds := _UNIX_TIME.fullmatch(text)):
        return str(np.datetime64(int(seconds[1]), "s").astype("datetime64[Y]"))
    year = _ANY_YEAR.search(text) if is_date else _LEADING_DATE.match(text)
    return year[1] if year else value


def _list_values(
    documents: pa.RecordBatch, sources: SourceIndex, field: str
) -> tuple[list[str], Array]:
    """Return values of `field`, and each document's index into them."""
    if field != DIRECTORY:
        metadata, rows = decode_metadata(documents)
        return [get_value(fields, field) for fields in metadata], rows
    files, rows = np.unique(documents["file"], return_inverse=True)
    names = sources.file_names.take(sources.file_keys.get_indexer(files)).to_pylist()
    return [name.partition("/")[0] if "/" in name else OTHER for name in names], rows


def _count_fields(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for row in iter_rows(batches):
        counts = Counter[tuple[str, bool]]()
        for text in deserialize_batch(row["lines"])["metadata"].unique().to_pylist():
            fields = orjson.loads(text)
            fields |= add_citation_fields(fields)
            counts.update((name, value != NOT_KEPT) for name, value in fields.items())
        rows = [(*key, count) for key, count in counts.items()]
        yield pa.RecordBatch.from_struct_array(pa.array(rows, pa.struct(_FIELD_COUNTS)))


def _count_values(
    sources: SourceIndex, field: str, batches: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    for row in iter_rows(batches):
        starts = deserialize_batch(row["sentences"])["start"].to_numpy()
        documents = find_documents(deserialize_batch(row["lines"]), starts)
        values, rows = _list_values(documents, sources, field)
        yield pa.record_batch([values, np.bincount(rows, minlength=len(values))], _VALUE_COUNTS)
