"""The stages of the sub-corpora and the concordance, and copying their files into a run."""

from pathlib import Path

import numpy as np
import pyarrow as pa
from pandas import Index

from semmap_spark.corpus.citations import SourceIndex
from semmap_spark.corpus.concordance import ConcordancePlan, build_concordance, encode_parquet
from semmap_spark.corpus.serialization import deserialize_batch, iter_rows
from semmap_spark.corpus.subcorpora import DIRECTORY, select_values, summarize_fields
from semmap_spark.errors import SemmapError
from semmap_spark.japanese.contexts import OccurrenceFinder
from semmap_spark.numeric.arrays import Array, compute_cap
from semmap_spark.pipeline.declaration import Cost, StageContext, StageSpec
from semmap_spark.pipeline.outputs import StageOutputs
from semmap_spark.pipeline.stages.parse import open_corpus
from semmap_spark.results.history import SENSE_MODEL, get_concordance_name
from semmap_spark.schemas import concordance as schemas
from semmap_spark.schemas.kinds import ENDING_PREFIX
from semmap_spark.schemas.occurrences import Occurrences
from semmap_spark.schemas.records import ConcordanceSummary, Subcorpora
from semmap_spark.senses.model import SenseModel
from semmap_spark.settings import Settings
from semmap_spark.storage.tables import StoredTable

_OCCURRENCES_PER_PREDICTION = 100_000


def select_sense_targets(outputs: StageOutputs, settings: Settings) -> tuple[Array, Array]:
    """Return the vocabulary indices of the words whose contexts are stored, and of those nouns."""
    words = outputs.load_vocabulary().index
    is_noun = words.isin(outputs.list_targets("noun_targets")) & settings.nouns.has_senses
    is_verb = words.isin(outputs.list_targets("verb_targets"))
    return np.flatnonzero(is_noun | is_verb), np.flatnonzero(is_noun)


def write_concordance(buckets: StoredTable, targets: Array, directory: Path) -> None:
    """Write each bucket's files, with the senses that the model in `directory` assigns.

    `targets` comes from `select_sense_targets`. The model lacks the verbs of the paper's method.
    """
    path = directory / SENSE_MODEL
    model = SenseModel.load(path) if path.exists() else None
    for row in iter_rows(buckets.iter_batches(1)):
        files = {name: row[name].as_buffer() for name in schemas.FILE_COLUMNS}
        contexts = deserialize_batch(row["contexts"])
        files["senses"] = encode_parquet(_predict_senses(model, targets, contexts))
        for table, content in files.items():
            (directory / get_concordance_name(table, row["bucket"].as_py())).write_bytes(content)


def _predict_senses(
    model: SenseModel | None, targets: Array, contexts: pa.RecordBatch
) -> pa.RecordBatch:
    parts = [pa.RecordBatch.from_pylist([], schemas.SENSES)]
    if model:
        has_senses = np.isin(targets, model.list_targets())[contexts["expression"].to_numpy()]
        contexts = contexts if has_senses.all() else contexts.filter(has_senses)
        for batch in pa.table(contexts).to_batches(_OCCURRENCES_PER_PREDICTION):
            occurrences = Occurrences.from_batch(batch)
            senses = model.predict(targets[occurrences.expressions], occurrences) + 1
            columns = batch.select(["word", "sentence", "head_start"]).columns
            parts.append(pa.record_batch([*columns, senses], schemas.SENSES))
    return pa.concat_batches(parts)


def _index_sources(context: StageContext) -> SourceIndex:
    return SourceIndex.from_names(context.parameters.listing.value.get_citation_names())


def _build_subcorpora(context: StageContext) -> Subcorpora:
    corpus, names = open_corpus(context), context.settings.concordance.group_by
    fields, sources = summarize_fields(corpus), _index_sources(context)
    if unknown := [name for name in names if name not in (DIRECTORY, *fields.kept)]:
        choices = ", ".join([DIRECTORY, *fields.kept])
        raise SemmapError(
            f"No document has the field {unknown[0]!r}; give --group-by one of {choices}."
        )
    return Subcorpora(fields, {name: select_values(corpus, sources, name) for name in names})


def _build_concordance(context: StageContext) -> ConcordanceSummary:
    inputs, tables = context.inputs, context.output.tables
    words = (
        inputs.read_words().select(["word", "hash"]).sort_by("word").to_pandas().set_index("word")
    )
    vocabulary = inputs.load_vocabulary()
    listed = vocabulary[~vocabulary.index.str.startswith(ENDING_PREFIX)]
    frequencies = (listed["count"] + listed["shifted"]).reindex(words.index, fill_value=0)
    budget = context.settings.concordance.max_occurrences
    cap = compute_cap(frequencies.to_numpy(), budget, budget)
    targets, nouns = select_sense_targets(inputs, context.settings)
    finder = OccurrenceFinder.from_words(vocabulary["hash"].to_numpy(), targets, nouns)
    plan = ConcordancePlan(
        word_hashes=Index(words["hash"]),
        frequencies=frequencies.to_numpy(),
        max_occurrences_each=cap,
        finder=finder if len(targets) else None,
        target_words=words.index.get_indexer(vocabulary.index[targets]),
        sources=_index_sources(context),
        groupings=inputs.stages["subcorpora"].read_metadata(Subcorpora).groupings,
    )
    build_concordance(open_corpus(context), plan, tables["buckets"])
    return ConcordanceSummary(cap, sum(part.row_count for part in tables["buckets"].parts.values()))


SUBCORPORA = StageSpec(
    name="subcorpora",
    version=1,
    half="spark",
    description="Listing metadata fields",
    inputs=("parse",),
    settings=("concordance.group_by",),
    parameters=("listing",),
    build=_build_subcorpora,
)
CONCORDANCE = StageSpec(
    name="concordance",
    version=3,
    half="spark",
    description="Building the concordance",
    inputs=(
        *("parse", "duplicates", "headwords", "subcorpora"),
        *("vocabulary", "noun_targets", "verb_targets", "collocations"),
    ),
    settings=("concordance.max_occurrences", "nouns.has_senses"),
    parameters=("listing", "blocked_terms"),
    outputs={"buckets": schemas.BUCKETS},
    build=_build_concordance,
    cost=Cost(
        time=0.1,
        shuffle=0.15,
        bounded_gb=0.6,
        sample_seconds=15,
        sample_gb=0.1,
        sample_shuffle_gb=0.4,
    ),
)
