"""A run from files to published results, whole or in its two halves."""

import logging
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from pathlib import Path
from traceback import format_exception

from pydantic import TypeAdapter

from semmap_spark.corpus.inputs import open_input_filesystem
from semmap_spark.errors import SemmapError
from semmap_spark.japanese.morphology.dictionary import DictionaryChoice
from semmap_spark.japanese.morphology.spelling import Normalizer
from semmap_spark.pipeline.artifacts import collect_artifacts, describe_run
from semmap_spark.pipeline.declaration import Half
from semmap_spark.pipeline.outputs import StageOutputs
from semmap_spark.pipeline.publishing import find_published, publish_run
from semmap_spark.pipeline.request import Fingerprinted, Parameters, RunRequest
from semmap_spark.pipeline.runner import Runner, list_enabled
from semmap_spark.pipeline.sense_ids import assign_ids
from semmap_spark.pipeline.stages import STAGES
from semmap_spark.pipeline.stages.counts import DUPLICATES, summarize_corpus
from semmap_spark.pipeline.stages.parse import ParseSummary
from semmap_spark.pipeline.summary import report_stale_runs, summarize_run
from semmap_spark.pipeline.validation import check_corpus, check_memory_limit
from semmap_spark.pipeline.workspace import Workspace, open_workspace
from semmap_spark.readers.headwords import read_headword_rules
from semmap_spark.readers.sources import list_sources
from semmap_spark.results.editing.anchoring import update_corrections
from semmap_spark.results.editing.application import list_successors
from semmap_spark.review.corrections import Corrections
from semmap_spark.review.rejections import RejectedTexts
from semmap_spark.schemas.counts import Triple
from semmap_spark.schemas.headwords import HeadwordRule
from semmap_spark.schemas.progress import ProgressFactory
from semmap_spark.schemas.records import CorpusSummary
from semmap_spark.storage.stages import compute_fingerprint

_MAX_REPAIRS = 20
_PINNED_CORRECTIONS = "spark-half.json"

logger = logging.getLogger(__name__)


def run_pipeline(
    request: RunRequest,
    output_directory: str,
    half: Half | None,
    track_progress: ProgressFactory,
) -> None:
    """Build the stages of `half`, or all of them, and publish unless `half` is "spark"."""
    for spec in list_enabled(STAGES, request.settings):
        if spec.estimate_memory:
            check_memory_limit(spec.estimate_memory(request), request.settings)
    with open_workspace(output_directory) as workspace:
        corrections = update_corrections(workspace.fs, workspace.root, request.review_paths)
        parameters = resolve_parameters(
            request, workspace, _pin_corrections(corrections, workspace, half)
        )
        for repair_count in range(_MAX_REPAIRS + 1):
            runner = Runner(workspace, request.settings, parameters, track_progress)
            try:
                spark_half = _iter_spark_half(
                    runner, request, parameters, workspace, half != "driver"
                )
                if half:  # the halves do not overlap
                    list(spark_half)
                if half == "spark":
                    logger.info("The Spark half is done; submit the driver half alike.")
                else:
                    runner.ensure_driver_stages(STAGES, spark_half)
                    _publish_outputs(runner.outputs, request, parameters, workspace)
                return
            except Exception as error:
                # Damage that leaves a part's size unchanged shows only when the part is read.
                trace = "".join(format_exception(error))
                if repair_count == _MAX_REPAIRS or not workspace.store.delete_unreadable(trace):
                    raise


def _pin_corrections(
    corrections: Corrections, workspace: Workspace, half: Half | None
) -> Corrections:
    """Return the corrections for the stages: in a driver half, those that its Spark half had."""
    fs, directory = workspace.fs, f"{workspace.root}/corrections"
    if half == "spark":
        fs.write(f"{directory}/{_PINNED_CORRECTIONS}", corrections.encode())
    elif _PINNED_CORRECTIONS in fs.list_names(directory):
        if half == "driver":
            return Corrections.decode(fs.read(f"{directory}/{_PINNED_CORRECTIONS}"))
        fs.delete(f"{directory}/{_PINNED_CORRECTIONS}")
    return corrections


def resolve_parameters(
    request: RunRequest, workspace: Workspace, corrections: Corrections
) -> Parameters:
    listing = list_sources(
        request.inputs, request.settings.input, open_input_filesystem, workspace.managed_prefixes
    )
    source_keys = sorted(source.key for source in listing.sources)
    dictionary, rules_path = request.dictionary, request.settings.words.headwords
    rules = read_headword_rules(Path(rules_path)) if rules_path else ()
    return Parameters(
        listing=Fingerprinted(listing, compute_fingerprint(source_keys)),
        dictionary=Fingerprinted(dictionary, compute_fingerprint(dictionary.compute_fingerprint())),
        noun_list=request.noun_list,
        verb_list=request.verb_list,
        headword_rules=rules,
        blocked_terms=RejectedTexts(workspace.fs, workspace.root).list_texts(),
        struck_out=_add_successors(corrections.struck_out, rules, dictionary),
    )


def _add_successors(
    triples: Sequence[Triple], rules: Sequence[HeadwordRule], dictionary: DictionaryChoice
) -> list[Triple]:
    """Add to `triples` their forms under the headwords that their words may have become."""
    if not triples:
        return []
    normalizer = Normalizer(dictionary)
    list_forms = cache(lambda word: [word, *list_successors(word, rules, normalizer)])
    return [
        triple
        for noun, label, modifier in triples
        for triple in product(list_forms(noun), [label], list_forms(modifier))
    ]


def _iter_spark_half(
    runner: Runner,
    request: RunRequest,
    parameters: Parameters,
    workspace: Workspace,
    can_build: bool,
) -> Iterator[None]:
    """Add each stage of the Spark half to `runner`, and yield after it. Then delete stale ones."""
    for spec in runner.iter_needed_specs(STAGES, "spark"):
        if can_build:
            runner.ensure_stage(spec)
        elif not runner.find_stage(spec):
            raise SemmapError(
                f"{workspace.root} has no finished stage {spec.name} for these files, settings, "
                "lists and rejections; submit the Spark half first, with the same arguments."
            )
        if spec is DUPLICATES:  # before any cleanup, so that a missing mount costs no parses
            corpus = summarize_corpus(runner.outputs, parameters.listing.value)
            check_corpus(corpus, _find_baseline(workspace), request)
        yield
    runner.delete_stale_stages(STAGES)


def _find_baseline(workspace: Workspace) -> CorpusSummary | None:
    """Return the published corpus or, failing that, the earliest one whose parses are stored."""
    if corpus := (workspace.history.read_current_record() or {}).get("corpus"):
        return TypeAdapter(CorpusSummary).validate_python(corpus)
    stages = workspace.store.list_stages(DUPLICATES)
    return next((stage.read_metadata(CorpusSummary) for stage in stages), None)


def _publish_outputs(
    outputs: StageOutputs, request: RunRequest, parameters: Parameters, workspace: Workspace
) -> None:
    listing = parameters.listing.value
    digests = {name: stage.digest for name, stage in outputs.stages.items()}
    corrections = update_corrections(workspace.fs, workspace.root)  # with those made meanwhile
    identity = compute_fingerprint(digests, corrections)
    encodings = outputs.stages["parse"].read_metadata(ParseSummary).encodings
    files = {source.file: encodings.get(source.key) for source in listing.sources}
    if record := find_published(workspace, identity):
        logger.info("Nothing has changed since the current results.")
    else:
        details = describe_run(outputs, listing, workspace.history.read_current_record())
        artifacts = collect_artifacts(outputs, request.settings, parameters)
        assign_ids(artifacts, workspace)
        record = publish_run(workspace, request, identity, details, artifacts, corrections, files)
    workspace.history.delete_old_runs(request.settings.run.keep)
    logger.info(summarize_run(record, workspace))
    report_stale_runs(workspace, files)
