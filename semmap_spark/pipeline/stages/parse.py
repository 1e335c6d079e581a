"""The parse stage, which reads and parses only the files that no earlier run has parsed.

New files are read together into a batch of text parts. A batch is parsed in slices, so that a
killed run loses at most one. The stage references the slices, and holds the masks of duplicates,
which are found before parsing. A slice is rewritten if it loses a file, or if one of its unparsed
duplicates becomes the first copy.
"""

import logging
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import batched, chain, compress

import numpy as np
from pyspark.sql import DataFrame

from semmap_spark.corpus.duplicates import find_duplicates
from semmap_spark.corpus.frames import read_frame, read_parts
from semmap_spark.corpus.parsed import ParsedCorpus
from semmap_spark.corpus.parsing import parse_blocks, ship_dictionary
from semmap_spark.corpus.reading import list_part_files, read_sources
from semmap_spark.corpus.session import count_cores
from semmap_spark.errors import SemmapError
from semmap_spark.pipeline.declaration import Cost, StageContext, StageSpec
from semmap_spark.schemas.blocks import PARSED_BLOCKS, TEXT_BLOCKS
from semmap_spark.schemas.corpus import MASKS
from semmap_spark.schemas.headwords import HeadwordTable
from semmap_spark.storage.stages import Stage, StageType, compute_fingerprint

_VERSION = 4  # raise it whenever the same documents would give other blocks or analyses
_BATCH = StageType("text", _VERSION, {"blocks": TEXT_BLOCKS})
_SLICE = StageType("slice", _VERSION, {"blocks": PARSED_BLOCKS})

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class ParseSummary:
    files_parsed: int
    unreadable_count: int = 0
    encodings: dict[int, str] = field(default_factory=dict)  # by `Source.key`


@dataclass(frozen=True)
class FileIndex:
    """What a batch or a slice holds. Files are `Source.key` values."""

    batch: str
    dictionary: str
    part_files: dict[str, list[int]]  # for each text part, the files held from it
    part_counts: dict[int, int]  # for each file held, the parts that it has in the whole batch
    encodings: dict[int, str] = field(default_factory=dict)

    def list_parts(self) -> list[str]:
        """Return the text parts of which any file is held."""
        return [part for part, files in self.part_files.items() if files]

    def select(self, parts: Iterable[str], files: set[int]) -> FileIndex:
        part_files = {part: sorted(files.intersection(self.part_files[part])) for part in parts}
        part_counts = {file: self.part_counts[file] for file in chain(*part_files.values())}
        encodings = {file: self.encodings[file] for file in part_counts.keys() & self.encodings}
        return FileIndex(self.batch, self.dictionary, part_files, part_counts, encodings)


type FileIndexByStage = dict[Stage, FileIndex]


def open_corpus(context: StageContext) -> ParsedCorpus:
    """Return the corpus of the input "parse", with any inputs "duplicates" and "headwords"."""
    stages, store = context.inputs.stages, context.workspace.store
    slices = [store.open_stage(_SLICE, name) for name in stages["parse"].manifest.references]
    masks = [stages[name].tables["masks"] for name in ("parse", "duplicates") if name in stages]
    rules = stages["headwords"].read_metadata(HeadwordTable).rules if "headwords" in stages else ()
    tables = [stage.tables["blocks"] for stage in slices]
    blocked_terms = vars(context.parameters).get("blocked_terms", ())  # if the stage declares them
    return ParsedCorpus(context.workspace.spark, tables, masks, rules, blocked_terms)


def assign_files(indexes: Iterable[FileIndex], files: set[int]) -> dict[str, set[int]]:
    """Return, for each batch, the `files` that it is the first to hold completely."""
    held_parts: dict[str, dict[int, set[str]]] = {}
    assignment: dict[str, set[int]] = {}
    unassigned = set(files)
    for item in indexes:
        parts_by_file = held_parts.setdefault(item.batch, {})
        for part, part_files in item.part_files.items():
            for file in unassigned.intersection(part_files):
                parts_by_file.setdefault(file, set()).add(part)
                if len(parts_by_file[file]) == item.part_counts[file]:
                    assignment.setdefault(item.batch, set()).add(file)
                    unassigned.remove(file)
    return assignment


def _build_corpus(context: StageContext) -> ParseSummary:
    sources = {source.key: source for source in context.parameters.listing.value.sources}
    slices, batches = _list_slices(context, set(sources)), _list_stored(context, _BATCH)
    for stage, index in batches.items():  # a slice supersedes its text parts
        parsed = {p for s in slices.values() if s.batch == index.batch for p in s.part_files}
        pending_parts = [part for part in index.part_files if part not in parsed]
        batches[stage] = index.select(pending_parts, set(sources))
    assignment = assign_files([*slices.values(), *batches.values()], set(sources))
    if new_files := sorted(sources.keys() - set(chain(*assignment.values()))):
        stage, index = _read_batch(context, new_files)
        batches[stage], assignment[index.batch] = index, set(index.part_counts)
    kept = {
        stage: index.select(index.part_files, assignment.get(index.batch, set()))
        for stage, index in (slices | batches).items()
    }
    _mask_duplicates(context, kept, batches)
    references = context.output.manifest.references
    unchanged = [stage for stage, index in slices.items() if kept[stage] == index]
    reusable = set(unchanged) - _find_incomplete_slices(context, unchanged)
    for stage in slices:
        if stage in reusable:
            references.append(stage.directory)
        elif kept[stage].part_counts:
            logger.info(
                "  Erasing removed files, and parsing their duplicates, in %s", stage.directory
            )
            blocks = read_frame(context.workspace.spark, stage.tables["blocks"])
            references.append(_write_slice(context, blocks, kept[stage]))
    for stage in batches:
        references += _parse_batch(context, stage, kept[stage])
        context.workspace.store.delete_stage(stage.directory)  # parsed blocks hold their text
    encodings = {
        file: encoding
        for index in [*slices.values(), *batches.values()]
        for file, encoding in index.encodings.items()
    }
    unreadable_count = len(sources) - sum(map(len, assignment.values()))
    return ParseSummary(len(new_files) - unreadable_count, unreadable_count, encodings)


def _mask_duplicates(
    context: StageContext, kept: FileIndexByStage, batches: Container[Stage]
) -> None:
    """Write the masks of the files in `kept`, whose stages are `batches` or else slices."""
    logger.info("  Finding duplicate sentences")
    spark, inputs, block_count = context.workspace.spark, [], 0
    for stage, index in kept.items():
        table = stage.tables["blocks"]
        parts = index.list_parts() if stage in batches else list(table.parts)
        if index.part_counts:
            inputs.append((read_parts(spark, table, parts), index.part_counts.keys()))
            block_count += sum(table.parts[part].row_count for part in parts)
    file_order = [source.key for source in context.parameters.listing.value.sources]
    find_duplicates(inputs, block_count, file_order, context.output.tables["masks"])


def _find_incomplete_slices(context: StageContext, slices: Sequence[Stage]) -> set[Stage]:
    """Return the `slices` with a first copy that was a duplicate when they were parsed."""
    if not slices:
        return set()
    tables, masks = [stage.tables["blocks"] for stage in slices], context.output.tables["masks"]
    corpus = ParsedCorpus(context.workspace.spark, tables, [masks])
    counts = corpus.sum_by_slice(lambda sentences: ~np.asarray(sentences["is_parsed"]))
    return set(compress(slices, counts))


def _list_stored(context: StageContext, stage_type: StageType) -> FileIndexByStage:
    stages = context.workspace.store.list_stages(stage_type)
    stored = {stage: stage.read_metadata(FileIndex) for stage in stages}
    dictionary = context.parameters.dictionary.fingerprint
    return {stage: item for stage, item in stored.items() if item.dictionary == dictionary}


def _list_slices(context: StageContext, files: set[int]) -> FileIndexByStage:
    """Of a slice and its copies with fewer files, choose the smallest that has the most `files`.

    Of equal ones, the newest has the most parses.
    """
    stored = _list_stored(context, _SLICE)
    copies: dict[tuple[str, ...], list[Stage]] = {}
    for stage, index in stored.items():
        copies.setdefault((index.batch, *index.part_files), []).append(stage)

    def rank_copy(stage: Stage) -> tuple[int, int, float]:
        held_files = stored[stage].part_counts
        return len(files.intersection(held_files)), -len(held_files), stage.manifest.finished

    return {(best := max(stages, key=rank_copy)): stored[best] for stages in copies.values()}


def _read_batch(context: StageContext, files: Sequence[int]) -> tuple[Stage, FileIndex]:
    logger.info("  Reading %s new or changed files", f"{len(files):,}")
    workspace, parameters = context.workspace, context.parameters
    sources = {source.key: source for source in parameters.listing.value.sources}
    parameters.dictionary.value.warn_unusable_headwords()
    stage = workspace.store.create_stage(_BATCH, compute_fingerprint(files))
    report = read_sources(workspace.spark, [sources[f] for f in files], stage.tables["blocks"])
    part_files = list_part_files(workspace.spark, stage.tables["blocks"])
    part_counts = dict(Counter(chain(*part_files.values())))
    index = FileIndex(
        stage.directory,
        parameters.dictionary.fingerprint,
        part_files,
        part_counts,
        report.encodings,
    )
    index = index.select(part_files, set(files) - report.errors.keys())
    workspace.store.commit_stage(stage, index)  # so that the readable files are not read again
    messages = sorted(report.errors.values())
    if len(messages) == len(sources):
        raise SemmapError("\n".join(messages))
    if messages and not context.settings.input.skip_unreadable:
        advice = f"{len(messages):,} of {len(sources):,} files cannot be read; "
        raise SemmapError(
            "\n".join([*messages, advice + "--skip-unreadable goes on without them."])
        )
    for message in messages:
        logger.warning("Skipped: %s", message)
    return stage, index


def _parse_batch(context: StageContext, batch: Stage, index: FileIndex) -> list[str]:
    if not (parts := index.list_parts()):
        return []
    spark, files = context.workspace.spark, set(index.part_counts)
    block_count = context.settings.run.checkpoint_blocks * count_cores(spark)
    part_blocks = max(part.row_count for part in batch.tables["blocks"].parts.values())
    groups = list(batched(parts, max(1, block_count // part_blocks), strict=False))
    directories = []
    for number, group in enumerate(groups, 1):
        logger.info("  Parsing slice %d of %d", number, len(groups))
        blocks = read_parts(spark, batch.tables["blocks"], group)
        directories.append(_write_slice(context, blocks, index.select(group, files)))
    return directories


def _write_slice(context: StageContext, blocks: DataFrame, index: FileIndex) -> str:
    """Store the files of `index` from `blocks`, parsed, and return the slice's directory."""
    workspace, dictionary = context.workspace, context.parameters.dictionary.value
    stage = workspace.store.create_stage(_SLICE, compute_fingerprint(index))
    shipped = ship_dictionary(workspace.spark, dictionary, workspace.scratch)
    duplicates = context.output.tables["masks"]
    parse_blocks(blocks, set(index.part_counts), duplicates, shipped, stage.tables["blocks"])
    workspace.store.commit_stage(stage, index)
    return stage.directory


PARSE = StageSpec(
    name="parse",
    version=_VERSION,
    half="spark",
    description="Reading and parsing",
    settings=("run.checkpoint_blocks", "input.skip_unreadable"),
    parameters=("listing", "dictionary"),
    outputs={"masks": MASKS},
    build=_build_corpus,
    cost=Cost(time=1.3, storage=1, shuffle=0.06),
)
