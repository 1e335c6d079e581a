"""Maps without Spark: of a user's table of nouns and modifiers, or of nouns in finished results."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from pandas import Categorical

from semmap_spark.errors import SemmapError
from semmap_spark.nouns.mapper import MIN_NOUNS, NounMapper
from semmap_spark.nouns.modifier_table import read_modifier_table
from semmap_spark.nouns.modifiers import CONTENT
from semmap_spark.numeric.arrays import Array
from semmap_spark.numeric.sparse import find_neighbours
from semmap_spark.pipeline.methods import build_noun_mapper
from semmap_spark.pipeline.metrics import measure_step
from semmap_spark.pipeline.previous_map import find_previous_map
from semmap_spark.pipeline.publishing import publish_run
from semmap_spark.pipeline.request import RunRequest
from semmap_spark.pipeline.run_files import RunArtifacts
from semmap_spark.pipeline.stages.nouns import MAP, estimate_map_memory
from semmap_spark.pipeline.summary import summarize_run
from semmap_spark.pipeline.validation import check_memory_limit
from semmap_spark.pipeline.workspace import open_workspace
from semmap_spark.results.editing.anchoring import update_corrections
from semmap_spark.results.history import RunRecord
from semmap_spark.results.lookup import Results
from semmap_spark.results.noun_counts import NOT_JUDGED, STRUCK_OUT, read_noun_counts
from semmap_spark.results.words import WordFinder, WordRow
from semmap_spark.schemas.counts import Counts
from semmap_spark.schemas.progress import ProgressCallback
from semmap_spark.schemas.records import Notice

CONTENT_ELSEWHERE = "content of other nouns"
_MIN_CONTENT_SHARE = 0.5

logger = logging.getLogger(__name__)


def map_table(request: RunRequest, output_directory: str, on_progress: ProgressCallback) -> None:
    """Map the table at `request.inputs[0]`, and publish the result."""
    counts, nouns = read_modifier_table(Path(request.inputs[0]))
    mapper = replace(build_noun_mapper(request.settings), use_other_contexts=False, use_kanji=False)
    artifacts = RunArtifacts(counts, Categorical([""] * len(counts.pairs)), nouns)
    is_usable = np.ones(len(counts.pairs), bool)
    _publish_map(request, mapper, artifacts, is_usable, output_directory, on_progress)


def map_results(
    request: RunRequest, run: str | None, output_directory: str, on_progress: ProgressCallback
) -> None:
    """Map `request.noun_list` by the counts in the results at `request.inputs[0]`."""
    with Results(request.inputs[0], run) as results, results.stored.detect_damage():
        if results.folder.is_relative_to(Path(output_directory).absolute() / "runs"):
            raise SemmapError(f"{output_directory} holds the --results; choose another --out.")
        rows, notices = _match_nouns(results.finder, request.noun_list or ())
        counts, reasons, examples = read_noun_counts(results.database, results.engine, rows)
        request = replace(request, inputs=[str(results.folder)])
    reasons = infer_reasons(counts, reasons)
    is_usable = reasons != STRUCK_OUT
    if request.settings.nouns.modifiers == "content":
        is_usable &= reasons.isin([CONTENT, CONTENT_ELSEWHERE, ""])
    nouns = [row.word for row in rows]
    artifacts = RunArtifacts(counts, reasons, nouns, examples=examples, notices=notices)
    mapper = build_noun_mapper(request.settings)
    _publish_map(request, mapper, artifacts, is_usable, output_directory, on_progress)


def infer_reasons(counts: Counts, reasons: Categorical) -> Categorical:
    """Judge each `NOT_JUDGED` pair by the judged pairs of the same modifier.

    A run judges only the strongest modifiers of a noun that it does not map.
    """
    is_unjudged = reasons == NOT_JUDGED
    pairs = counts.pairs.assign(vote=np.where(is_unjudged, np.nan, reasons == CONTENT))
    shares = pairs.groupby(["dependent", "relation"])["vote"].transform("mean")
    is_content = is_unjudged & (shares.to_numpy() >= _MIN_CONTENT_SHARE)
    return Categorical(np.where(is_content, CONTENT_ELSEWHERE, reasons))


def _match_nouns(finder: WordFinder, listed: Sequence[str]) -> tuple[list[WordRow], list[Notice]]:
    """Return the words that `listed` denotes, in order of headword, and notices for the others."""
    listed_as: dict[WordRow, str] = {}
    notices = []
    for word in listed:
        if (row := finder.find_word(word, is_verb=False)) is None:
            notices.append(Notice("noun not in the corpus", word))
        elif listed_as.setdefault(row, word) != word:
            notices.append(Notice("noun listed twice", word, f"a spelling of {listed_as[row]}"))
    if len(listed_as) < MIN_NOUNS:
        raise SemmapError(
            f"The results have {len(listed_as)} of the listed nouns; a map needs {MIN_NOUNS}."
        )
    return sorted(listed_as), notices


def _publish_map(
    request: RunRequest,
    mapper: NounMapper,
    artifacts: RunArtifacts,
    is_usable: Array,
    output_directory: str,
    on_progress: ProgressCallback,
) -> None:
    """The layout depends on the counts and settings alone; only groups' ids are inherited."""
    counts, nouns, settings = artifacts.counts, artifacts.nouns, request.settings
    check_memory_limit(estimate_map_memory(replace(request, noun_list=nouns)), settings)
    with open_workspace(output_directory) as workspace:
        if "corpus" in (workspace.history.read_current_record() or {}):
            raise SemmapError(
                f"{output_directory} holds the results of a corpus; choose another --out."
            )
        corrections = update_corrections(workspace.fs, workspace.root, request.review_paths)
        metrics: dict[str, int | float] = {}
        with measure_step(MAP.description, metrics):
            is_usable = is_usable & ~counts.match_triples(corrections.struck_out)
            features = mapper.build_features(counts, nouns, is_usable)
            products = find_neighbours(features.matrix, mapper.product_count)
            previous, _ = find_previous_map(workspace, features.nouns, settings.nouns)
            previous = previous and replace(previous, keeps_layout=False)
            mapper.fit(features, products, counts.words, previous, on_progress)
        artifacts = replace(artifacts, noun_tables=mapper.tables_, features=features)
        details: RunRecord = {"map": mapper.quality_, "stages": {MAP.name: metrics}}
        record = publish_run(workspace, request, "table", details, artifacts, corrections)
        workspace.history.delete_old_runs(settings.run.keep)
        logger.info(summarize_run(record, workspace))
