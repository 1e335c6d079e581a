"""The stages of the nouns' senses. A new list of nouns rebuilds none of the verbs' stages."""

import pyarrow as pa

from semmap_spark.corpus.sampling import SampleReader, sample_occurrences
from semmap_spark.japanese.contexts import OccurrenceFinder
from semmap_spark.nouns.senses import NounSenseBuilder, list_noun_expressions
from semmap_spark.pipeline.declaration import Cost, StageContext, StageSpec
from semmap_spark.pipeline.stages.parse import open_corpus
from semmap_spark.schemas.corpus import OCCURRENCE_BUCKETS, SENSE_MODELS
from semmap_spark.schemas.noun_senses import NOUN_SENSE_SCHEMAS
from semmap_spark.schemas.verbs import EXPRESSION_SCHEMA


def _build_occurrences(context: StageContext) -> None:
    settings, tables = context.settings.nouns, context.output.tables
    vocabulary, targets = (
        context.inputs.load_vocabulary(),
        context.inputs.list_targets("noun_targets"),
    )
    expressions = list_noun_expressions(
        vocabulary, targets, settings.max_uses, settings.max_uses_each
    )
    tables["expressions"].write(expressions)
    nouns, rates = (expressions[name].to_numpy() for name in ("verb", "rate"))
    sample_occurrences(
        open_corpus(context),
        OccurrenceFinder.from_words(vocabulary["hash"].to_numpy(), nouns, nouns, rates),
        expressions,
        context.parameters.listing.value.get_citation_names(),
        tables["occurrences"],
    )


def _build_senses(context: StageContext) -> None:
    inputs, tables = context.inputs, context.output.tables
    builder = NounSenseBuilder().fit(
        inputs.read_table("noun_occurrences", "expressions"),
        SampleReader(inputs.stages["noun_occurrences"].tables["occurrences"]),
        inputs.load_vocabulary(),
        context.on_progress,
    )
    for name, table in builder.tables_._asdict().items():
        tables[name].write(table)
    tables["models"].write(pa.table({"model": [builder.model_.serialize()]}))


NOUN_OCCURRENCES = StageSpec(
    name="noun_occurrences",
    version=1,
    half="spark",
    description="Sampling occurrences of nouns",
    enabled_by="nouns.has_senses",
    inputs=("parse", "duplicates", "headwords", "vocabulary", "noun_targets"),
    settings=("nouns.max_uses", "nouns.max_uses_each"),
    parameters=("listing", "blocked_terms"),
    outputs={"expressions": EXPRESSION_SCHEMA, "occurrences": OCCURRENCE_BUCKETS},
    build=_build_occurrences,
    cost=Cost(time=0.06, bounded_core_seconds=10, bounded_gb=0.2),
)
NOUN_SENSES = StageSpec(
    name="noun_senses",
    version=2,
    half="driver",
    description="Finding senses of nouns",
    enabled_by="nouns.has_senses",
    inputs=("vocabulary", "noun_occurrences"),
    outputs={**NOUN_SENSE_SCHEMAS._asdict(), "models": SENSE_MODELS},
    build=_build_senses,
    cost=Cost(bounded_core_seconds=30, bounded_gb=0.05),
)
