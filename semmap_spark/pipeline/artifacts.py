"""Collecting what a run publishes from the outputs of its stages."""

from dataclasses import asdict
from functools import partial
from io import BytesIO

import pyarrow as pa
import pyarrow.compute as pc

from semmap_spark.corpus.serialization import iter_cells
from semmap_spark.nouns.sense_positions import place_senses
from semmap_spark.numeric.arrays import find_run_starts
from semmap_spark.pipeline.outputs import StageOutputs
from semmap_spark.pipeline.request import Parameters
from semmap_spark.pipeline.run_files import RunArtifacts
from semmap_spark.pipeline.stages.collocations import CollocationLimits
from semmap_spark.pipeline.stages.concordance import select_sense_targets, write_concordance
from semmap_spark.pipeline.stages.counts import summarize_corpus
from semmap_spark.pipeline.stages.nouns import build_features
from semmap_spark.pipeline.stages.parse import ParseSummary
from semmap_spark.pipeline.stages.verbs import SampleSummary, read_vectors
from semmap_spark.readers.sources import Listing
from semmap_spark.results.history import RunRecord
from semmap_spark.schemas.corpus import EXAMPLES
from semmap_spark.schemas.headwords import HeadwordTable
from semmap_spark.schemas.noun_senses import NounSenseTables
from semmap_spark.schemas.nouns import NounTables
from semmap_spark.schemas.records import ConcordanceSummary, Notice, Subcorpora
from semmap_spark.schemas.verbs import VerbTables
from semmap_spark.senses.model import SenseModel
from semmap_spark.settings import Settings


def collect_artifacts(
    outputs: StageOutputs, settings: Settings, parameters: Parameters
) -> RunArtifacts:
    counts, stages = outputs.load_counts(), outputs.stages
    buckets = stages["concordance"].tables["buckets"]
    sense_targets, _ = select_sense_targets(outputs, settings)
    artifacts = RunArtifacts(
        counts=counts,
        reasons=outputs.classify_modifiers(),
        nouns=outputs.list_targets("noun_targets"),
        taxonomy=outputs.read_table("taxonomy", "taxonomy"),
        examples=_read_examples(outputs),
        write_concordance=partial(write_concordance, buckets, sense_targets),
        notices=[
            Notice(**row)
            for stage in stages.values()
            if "notices" in stage.tables
            for row in stage.tables["notices"].read().to_pylist()
        ],
    )
    if "map" in stages:
        artifacts.features = build_features(outputs, settings, parameters)
        artifacts.noun_tables = NounTables._make(
            outputs.read_table("map", name) for name in NounTables._fields
        )
    if "senses" in stages:
        expressions = outputs.read_table("verb_targets", "expressions")["expression"]
        artifacts.vectors = expressions.to_pylist(), read_vectors(outputs)
        artifacts.verb_tables = VerbTables._make(
            outputs.read_table("senses", name) for name in VerbTables._fields
        )
    if "noun_senses" in stages and artifacts.features and artifacts.noun_tables:
        tables = {name: outputs.read_table("noun_senses", name) for name in NounSenseTables._fields}
        sense_map = place_senses(
            tables.pop("contexts"), artifacts.features, artifacts.noun_tables, counts.words.index
        )
        artifacts.noun_sense_tables = tables | sense_map._asdict()
    artifacts.sense_model = _unite_sense_models(outputs)
    return artifacts


def _read_examples(outputs: StageOutputs) -> pa.Table:
    """Return the examples sorted by key. Two sentences can have one key by a hash collision."""
    cells = iter_cells(outputs.stages["examples"].tables["examples"].iter_batches(), "examples")
    examples = pa.Table.from_batches(cells, EXAMPLES).combine_chunks()
    order = pc.sort_indices(examples, [("example", "ascending"), ("text", "ascending")]).to_numpy()
    return examples.take(order[find_run_starts(examples["example"].to_numpy()[order])])


def _unite_sense_models(outputs: StageOutputs) -> bytes | None:
    models = [
        BytesIO(model)
        for stage, required in (("senses", "senses"), ("noun_senses", "map"))
        if {stage, required} <= outputs.stages.keys()  # a noun's senses are published with the map
        for model in outputs.read_table(stage, "models")["model"].to_pylist()
    ]
    return SenseModel.load(*models).serialize() if models else None


def describe_run(outputs: StageOutputs, listing: Listing, previous: RunRecord | None) -> RunRecord:
    """Return the entries of run.json that come from stages.

    `stages` has the metrics of those that the `previous` run did not use.
    """
    stages, reused = outputs.stages, (previous or {}).get("stage_directories", ())
    built = {name: stage for name, stage in stages.items() if stage.directory not in reused}
    parse = built["parse"].read_metadata(ParseSummary) if "parse" in built else ParseSummary(0)
    subcorpora = stages["subcorpora"].read_metadata(Subcorpora)
    record: RunRecord = {
        "corpus": asdict(summarize_corpus(outputs, listing)),
        "files_parsed": parse.files_parsed,
        "fields": asdict(subcorpora.fields),
        "groupings": subcorpora.groupings,
        "concordance": asdict(stages["concordance"].read_metadata(ConcordanceSummary)),
        "limits": asdict(stages["collocations"].read_metadata(CollocationLimits)),
        "stages": {name: stage.manifest.metrics for name, stage in built.items()},
        "stage_directories": [stage.directory for stage in stages.values()],
    }
    if rules := stages["headwords"].read_metadata(HeadwordTable).rules:
        record["headword_rules"] = list(map(list, rules))
    if "map" in stages:
        record["map"] = stages["map"].read_metadata(dict[str, float])
    if "vectors" in stages:
        record["limits"] |= asdict(stages["vectors"].read_metadata(SampleSummary))
    return record
