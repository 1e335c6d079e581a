"""The stages of the verb thesaurus."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from pandas import Index
from threadpoolctl import threadpool_limits

from semmap_spark.corpus.contexts import count_contexts, read_profiles
from semmap_spark.corpus.sampling import OccurrenceReader, sample_occurrences
from semmap_spark.japanese.contexts import OccurrenceFinder
from semmap_spark.japanese.morphology.spelling import Normalizer
from semmap_spark.numeric.arrays import Array, compute_cap
from semmap_spark.pipeline.declaration import Cost, MemoryEstimate, StageContext, StageSpec
from semmap_spark.pipeline.methods import (
    build_substitute_model,
    build_thesaurus_builder,
    build_verb_embedder,
)
from semmap_spark.pipeline.outputs import StageOutputs
from semmap_spark.pipeline.request import RunRequest
from semmap_spark.pipeline.stages.parse import open_corpus
from semmap_spark.pipeline.targets import TARGET_TABLES, select_target_verbs
from semmap_spark.schemas import corpus as schemas
from semmap_spark.schemas.keys import encode_pair
from semmap_spark.schemas.kinds import Kind
from semmap_spark.schemas.verbs import EXPRESSION_SCHEMA, VERB_SCHEMAS
from semmap_spark.senses.substitutes import SubstituteVectors
from semmap_spark.verbs.compounds import analyse_verbs
from semmap_spark.verbs.expressions import list_expressions

_BASE_GB = 1.2
_BYTES_PER_CELL = 45
_CELLS_PER_OCCURRENCE, _MAX_CELLS_EACH = 10, 10_000
_BYTES_PER_DIMENSION, _BYTES_PER_TOKEN = 8, 500  # of word2vec


@dataclass(frozen=True)
class SampleSummary:
    uses_sampled: int


def read_vectors(outputs: StageOutputs) -> Array:
    """Return the (expressions, dimensions) float32 vectors."""
    column = outputs.read_table("vectors", "vectors")["vector"].combine_chunks()
    return np.array(column.flatten()).reshape(len(column), -1)


def _open_occurrences(outputs: StageOutputs) -> OccurrenceReader:
    return OccurrenceReader(
        outputs.stages["occurrences"].tables["occurrences"],
        outputs.stages["contexts"].tables["cells"],
        len(outputs.read_table("verb_targets", "expressions")),
    )


def _create_finder(outputs: StageOutputs) -> OccurrenceFinder:
    expressions = outputs.read_table("verb_targets", "expressions")
    verb, relation, partner, rates = (
        expressions[name].to_numpy() for name in ("verb", "relation", "partner", "rate")
    )
    word_hashes = Index(outputs.load_vocabulary()["hash"].to_numpy())
    return OccurrenceFinder(word_hashes, Index(encode_pair(verb, relation, partner)), rates)


def _estimate_memory(request: RunRequest) -> MemoryEstimate:
    verbs = request.settings.verbs
    token_count = request.settings.words.max_words + 2 * verbs.max_candidates
    vector_bytes = token_count * (_BYTES_PER_DIMENSION * verbs.dimensions + _BYTES_PER_TOKEN)
    gigabytes = _BASE_GB + (_BYTES_PER_CELL * verbs.max_contexts + vector_bytes) / 1e9
    return MemoryEstimate(
        gigabytes, "lower verbs.max_contexts, verbs.dimensions or words.max_words"
    )


def _build_targets(context: StageContext) -> None:
    settings, vocabulary = context.settings.verbs, context.inputs.load_vocabulary()
    normalizer = Normalizer(context.parameters.dictionary.value)
    verbs = analyse_verbs(vocabulary[vocabulary["kind"] == Kind.VERB], normalizer)
    verb_list = context.parameters.verb_list
    targets = select_target_verbs(verbs, verb_list, normalizer, settings.min_frequency)
    targets.write(context.output)
    expressions = list_expressions(
        vocabulary,
        verbs,
        context.inputs.read_table("vocabulary", "phrases").to_pandas(),
        targets.words,
        min_count=settings.min_candidate,
        max_candidates=settings.max_candidates,
        max_occurrences=settings.max_uses,
        max_occurrences_each=settings.max_uses_each,
    )
    context.output.tables["expressions"].write(expressions)


def _build_occurrences(context: StageContext) -> None:
    expressions = context.inputs.read_table("verb_targets", "expressions")
    file_names, finder = (
        context.parameters.listing.value.get_citation_names(),
        _create_finder(context.inputs),
    )
    output = context.output.tables["occurrences"]
    sample_occurrences(open_corpus(context), finder, expressions, file_names, output)


def _build_contexts(context: StageContext) -> None:
    inputs, budget = context.inputs, context.settings.verbs.max_contexts
    frequencies = inputs.read_table("verb_targets", "expressions")["frequency"].to_numpy()
    count_contexts(
        open_corpus(context),
        _create_finder(inputs),
        word_frequencies=inputs.load_vocabulary()["count"].to_numpy(),
        occurrence_count=int(frequencies.sum()),
        max_cells=compute_cap(_CELLS_PER_OCCURRENCE * frequencies, budget, _MAX_CELLS_EACH),
        output=context.output.tables["cells"],
    )


def _build_vectors(context: StageContext) -> SampleSummary:
    occurrences = _open_occurrences(context.inputs)
    expressions = context.inputs.read_table("verb_targets", "expressions").to_pandas()
    embedder, model = (
        build_verb_embedder(context.settings),
        build_substitute_model(context.settings),
    )
    sizes = len(expressions), len(context.inputs.load_vocabulary())
    # Each trains on one thread. The limit is global, so it must outlast both.
    with threadpool_limits(1), ThreadPoolExecutor(1) as pool:
        training = pool.submit(model.fit, occurrences, *sizes) if model else None
        vectors = embedder.fit(occurrences, expressions, context.on_progress).vectors_
    if training:
        data = training.result().vectors_.serialize()
        context.output.tables["substitutes"].write(pa.table({"model": [data]}))
    column = pa.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1])
    context.output.tables["vectors"].write(pa.table({"vector": column}))
    return SampleSummary(embedder.occurrence_count_)


def _build_senses(context: StageContext) -> None:
    inputs = context.inputs
    stored = inputs.read_table("vectors", "substitutes")["model"].to_pylist()
    builder = build_thesaurus_builder(context.settings).fit(
        inputs.read_table("verb_targets", "expressions").to_pandas(),
        read_vectors(inputs),
        _open_occurrences(inputs),
        inputs.load_vocabulary(),
        next(map(SubstituteVectors.deserialize, stored), None),
        context.on_progress,
    )
    cells = inputs.stages["contexts"].tables["cells"]
    profiles = read_profiles(cells, inputs.read_table("verb_targets", "expressions"))
    for name, table in builder.tables_._replace(profiles=profiles)._asdict().items():
        context.output.tables[name].write(table)
    if builder.model_:
        context.output.tables["models"].write(pa.table({"model": [builder.model_.serialize()]}))


VERB_TARGETS = StageSpec(
    name="verb_targets",
    version=3,
    half="spark",
    description="Selecting verbs and phrases",
    enabled_by="verbs.enabled",
    inputs=("vocabulary",),
    settings=(
        *("verbs.min_frequency", "verbs.min_candidate", "verbs.max_candidates"),
        *("verbs.max_uses", "verbs.max_uses_each"),
    ),
    parameters=("dictionary", "verb_list"),
    outputs={**TARGET_TABLES, "expressions": EXPRESSION_SCHEMA},
    build=_build_targets,
)
OCCURRENCES = StageSpec(
    name="occurrences",
    version=4,
    half="spark",
    description="Sampling occurrences of verbs",
    enabled_by="verbs.enabled",
    inputs=("parse", "duplicates", "headwords", "vocabulary", "verb_targets"),
    parameters=("listing", "blocked_terms"),
    outputs={"occurrences": schemas.OCCURRENCE_BUCKETS},
    build=_build_occurrences,
    cost=Cost(time=0.1, sample_gb=0.045, sample_shuffle_gb=0.06),
)
CONTEXTS = StageSpec(
    name="contexts",
    version=1,
    half="spark",
    description="Counting contexts of verbs",
    enabled_by="verbs.enabled",
    inputs=("parse", "duplicates", "headwords", "vocabulary", "verb_targets"),
    settings=("verbs.max_contexts",),
    outputs={"cells": schemas.CELL_BUCKETS},
    build=_build_contexts,
    cost=Cost(time=0.12, shuffle=0.1, bounded_gb=0.05),
)
VECTORS = StageSpec(
    name="vectors",
    version=6,
    half="driver",
    description="Training vectors",
    enabled_by="verbs.enabled",
    inputs=("vocabulary", "verb_targets", "occurrences", "contexts"),
    settings=(
        *("verbs.method", "verbs.dimensions", "verbs.epochs", "verbs.learning_rate"),
        *("verbs.subsample", "verbs.window", "verbs.workers", "verbs.seed"),
    ),
    outputs={"vectors": schemas.VECTORS, "substitutes": schemas.SENSE_MODELS},
    build=_build_vectors,
    cost=Cost(bounded_core_seconds=40, sample_seconds=16),
    estimate_memory=_estimate_memory,
)
SENSES = StageSpec(
    name="senses",
    version=8,
    half="driver",
    description="Finding senses and synonyms",
    enabled_by="verbs.enabled",
    inputs=("vocabulary", "verb_targets", "occurrences", "contexts", "vectors"),
    settings=("verbs.method", "verbs.synonyms", "verbs.clustering", "verbs.restarts", "verbs.seed"),
    outputs={**VERB_SCHEMAS._asdict(), "models": schemas.SENSE_MODELS},
    build=_build_senses,
    cost=Cost(bounded_core_seconds=40, sample_seconds=4),
)
