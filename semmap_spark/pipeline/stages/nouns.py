"""The stages of the noun map."""

from collections.abc import Sequence

import numpy as np

from semmap_spark.corpus.overlaps import join_rows, read_neighbours
from semmap_spark.errors import TooFewNounsError
from semmap_spark.japanese.morphology.spelling import Normalizer
from semmap_spark.nouns.features import Features
from semmap_spark.nouns.modifiers import CONTENT
from semmap_spark.nouns.selection import select_commonest_nouns
from semmap_spark.nouns.unmapped import add_unmapped_nouns
from semmap_spark.numeric.arrays import Array
from semmap_spark.pipeline.declaration import Cost, MemoryEstimate, StageContext, StageSpec
from semmap_spark.pipeline.methods import build_noun_featurizer, build_noun_mapper
from semmap_spark.pipeline.outputs import StageOutputs
from semmap_spark.pipeline.previous_map import find_previous_map
from semmap_spark.pipeline.request import Parameters, RunRequest
from semmap_spark.pipeline.targets import (
    TARGET_TABLES,
    Targets,
    report_too_little_text,
    select_target_nouns,
)
from semmap_spark.schemas.corpus import PRODUCT_BLOCKS
from semmap_spark.schemas.counts import Triple
from semmap_spark.schemas.nouns import NOUN_SCHEMAS
from semmap_spark.schemas.relations import MODIFIERS
from semmap_spark.settings import Settings

_FEATURE_INPUTS = "vocabulary", "noun_targets", "collocations", "patterns"


def select_usable_pairs(
    outputs: StageOutputs, settings: Settings, struck_out: Sequence[Triple]
) -> Array:
    """Return a mask of `Counts.pairs` without struck-out or excluded modifiers."""
    counts = outputs.load_counts()
    is_usable = ~counts.match_triples(struck_out)
    if settings.nouns.modifiers == "content":
        is_content = outputs.classify_modifiers() == CONTENT
        is_usable &= is_content | ~MODIFIERS.contains(np.asarray(counts.pairs["relation"]))
    return is_usable


def build_features(outputs: StageOutputs, settings: Settings, parameters: Parameters) -> Features:
    """Return the target nouns' features."""

    def compute_features() -> Features:
        counts, nouns = outputs.load_counts(), outputs.list_targets("noun_targets")
        is_usable = select_usable_pairs(outputs, settings, parameters.struck_out)
        return build_noun_featurizer(settings).build_features(counts, nouns, is_usable)

    return outputs.load_once("noun_targets", compute_features)


def estimate_map_memory(request: RunRequest) -> MemoryEstimate:
    noun_count = len(request.noun_list or ()) or request.settings.nouns.count
    gigabytes = build_noun_mapper(request.settings).estimate_memory_gb(noun_count)
    return MemoryEstimate(gigabytes, f"map fewer than {noun_count:,} nouns or lower nouns.grid")


def _build_targets(context: StageContext) -> None:
    normalizer = Normalizer(context.parameters.dictionary.value)
    vocabulary, noun_list = context.inputs.load_vocabulary(), context.parameters.noun_list
    select_target_nouns(vocabulary, noun_list, normalizer, context.settings).write(context.output)


def _build_overlaps(context: StageContext) -> None:
    """Write the products of the nouns that have features, which are this stage's targets."""
    try:
        features = build_features(context.inputs, context.settings, context.parameters)
    except TooFewNounsError as error:
        report_too_little_text("noun map", error.cause, "words.min_frequency").write(context.output)
        return
    Targets(features.nouns).write(context.output)
    k = build_noun_featurizer(context.settings).product_count
    join_rows(context.workspace.spark, features.matrix, k, context.output.tables["products"])


def _build_map(context: StageContext) -> object:
    inputs, settings, counts = context.inputs, context.settings, context.inputs.load_counts()
    mapper = build_noun_mapper(settings)
    features = build_features(inputs, settings, context.parameters)
    products = read_neighbours(inputs.stages["overlaps"].tables["products"], mapper.product_count)
    previous, record = find_previous_map(context.workspace, features.nouns, settings.nouns)
    mapper.fit(features, products, counts.words, previous, context.on_progress)
    # A stage that is rebuilt from the same inputs, as after damage, keeps the published layout.
    fingerprint = context.output.directory.rpartition("-")[0]
    if previous and any(d.startswith(fingerprint) for d in record.get("stage_directories", ())):
        mapper.tables_ = previous.tables._replace(neighbours=mapper.tables_.neighbours)
        mapper.quality_ = record["map"]
    nouns = select_commonest_nouns(inputs.load_vocabulary(), settings.nouns.neighbours)
    is_usable = select_usable_pairs(inputs, settings, context.parameters.struck_out)
    tables = add_unmapped_nouns(mapper, features, counts, nouns, is_usable)
    for name, table in tables._asdict().items():
        context.output.tables[name].write(table)
    return mapper.quality_


NOUN_TARGETS = StageSpec(
    name="noun_targets",
    version=1,
    half="spark",
    description="Selecting nouns",
    enabled_by="nouns.enabled",
    inputs=("vocabulary",),
    settings=("nouns.count", "nouns.choose", "nouns.min_contexts"),
    parameters=("dictionary", "noun_list"),
    outputs=TARGET_TABLES,
    build=_build_targets,
)
OVERLAPS = StageSpec(
    name="overlaps",
    version=5,
    half="spark",
    description="Joining nouns",
    enabled_by="nouns.enabled",
    inputs=_FEATURE_INPUTS,
    settings=("nouns.method", "nouns.modifiers", "nouns.contexts", "nouns.min_count"),
    parameters=("struck_out",),
    outputs={**TARGET_TABLES, "products": PRODUCT_BLOCKS},
    build=_build_overlaps,
    cost=Cost(bounded_core_seconds=10),
)
MAP = StageSpec(
    name="map",
    version=5,
    half="driver",
    description="Drawing the map",
    enabled_by="nouns.enabled",
    inputs=(*_FEATURE_INPUTS, "overlaps"),
    settings=("nouns",),
    parameters=("struck_out",),
    outputs=NOUN_SCHEMAS._asdict(),
    build=_build_map,
    cost=Cost(bounded_core_seconds=20),
    estimate_memory=estimate_map_memory,
)
