"""Projecting the cost of a full run from a sample of its files."""

import time
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from semmap_spark.corpus.block_text import decompress_text
from semmap_spark.corpus.blocks import BlockBuilder
from semmap_spark.corpus.inputs import open_input_filesystem
from semmap_spark.corpus.parsing import SENTENCES, parse_block
from semmap_spark.corpus.serialization import iter_rows
from semmap_spark.errors import SemmapError
from semmap_spark.japanese.parser import Parser
from semmap_spark.pipeline.declaration import Cost
from semmap_spark.pipeline.request import RunRequest
from semmap_spark.pipeline.runner import list_enabled
from semmap_spark.pipeline.stages import STAGES
from semmap_spark.readers.documents import read_documents
from semmap_spark.readers.input_file import DropCounter
from semmap_spark.readers.sources import Source, list_sources
from semmap_spark.schemas.documents import Document
from semmap_spark.settings import MAX_VERBS
from semmap_spark.storage.ranges import FileRange

_SAMPLE_FILES, _SAMPLE_CHARACTERS = 12, 3_000_000
_HEAD_BYTES, _CHUNK_BYTES = 2 << 20, 128 << 10
# Bounded costs grow as sentences ** exponent, up to the corpus size that reaches the bounds.
_SATURATION_SENTENCES, _SATURATION_EXPONENT = 4e6, 0.7
_SATURATION_OCCURRENCES = 4e6  # sampled at that size; the sample grows on by the same exponent


@dataclass(frozen=True)
class Estimate:
    files: int
    sentences: int
    core_hours: float
    storage_gb: float
    shuffle_gb: float
    driver_python_gb_at_most: float
    driver_minutes: float  # of the driver half
    uses_kept_for_each_verb: int  # at least, for a verb or phrase that has them


class _FileSample(NamedTuple):
    documents: list[Document]
    characters_per_byte: float


def estimate_run(request: RunRequest) -> Estimate:
    sources = list_sources(request.inputs, request.settings.input, open_input_filesystem).sources
    ends = np.cumsum([source.file.size for source in sources])
    # Files are drawn with probability proportional to their size.
    offsets = (np.arange(_SAMPLE_FILES) + 0.5) / _SAMPLE_FILES * ends[-1]
    indices = np.searchsorted(ends, offsets).tolist()
    samples = {index: _sample_file(sources[index]) for index in set(indices)}
    character_count = ends[-1] * np.mean([samples[index].characters_per_byte for index in indices])
    builder, parser = BlockBuilder(), Parser(request.dictionary)
    blocks = [
        row for index in indices for row in builder.add_documents(0, samples[index].documents)
    ]
    parser.analyze_text("猫が鳴く。")  # loads the compiled code
    started_at = time.process_time()
    parsed = [parse_block(parser, row) for row in iter_rows([*blocks, builder.flush()])]
    seconds = time.process_time() - started_at
    notes = [note for block in parsed for note in block["parse_notes"][0].as_py()]
    if not (sentence_count := sum(note["count"] for note in notes if note["reason"] == SENTENCES)):
        raise SemmapError(
            "The sample has no Japanese sentence; check the files and their --format."
        )

    scale = character_count / sum(len(decompress_text(row)) for row in iter_rows(parsed))
    parsed_gb = scale * sum(block.nbytes for block in parsed) / 1e9
    growth = float(scale * sentence_count / _SATURATION_SENTENCES) ** _SATURATION_EXPONENT
    saturation = min(1, growth)
    specs = list_enabled(STAGES, request.settings)
    verbs = request.settings.verbs
    max_expressions = 2 * verbs.max_candidates + MAX_VERBS  # verbs, phrases and further targets
    max_uses = min(verbs.max_uses, 2 * verbs.max_candidates * verbs.max_uses_each)
    sample_millions = min(max_uses, _SATURATION_OCCURRENCES * growth) / 1e6

    def estimate_seconds(cost: Cost) -> float:
        bounded_seconds = cost.bounded_core_seconds * saturation
        sample_seconds = cost.sample_seconds * sample_millions
        return float(cost.time * scale * seconds + bounded_seconds + sample_seconds)

    cost = Cost._make(np.sum([spec.cost for spec in specs], axis=0))
    driver_seconds = sum(estimate_seconds(spec.cost) for spec in specs if spec.half == "driver")
    bounded_gb = cost.bounded_gb * saturation + cost.sample_gb * sample_millions
    memory = [spec.estimate_memory(request).gigabytes for spec in specs if spec.estimate_memory]
    return Estimate(
        files=len(sources),
        sentences=round(scale * sentence_count),
        core_hours=round(estimate_seconds(cost) / 3600, 2),
        storage_gb=round(cost.storage * parsed_gb + bounded_gb, 2),
        shuffle_gb=round(cost.shuffle * parsed_gb + cost.sample_shuffle_gb * sample_millions, 2),
        driver_python_gb_at_most=round(max(memory, default=1), 1),
        driver_minutes=round(driver_seconds / 60, 1),
        uses_kept_for_each_verb=min(verbs.max_uses_each, verbs.max_uses // max_expressions),
    )


def _sample_file(source: Source) -> _FileSample:
    """Read until the reader asks for a chunk past the head, having consumed the earlier ones."""
    path, size, _ = source.file
    content = FileRange(open_input_filesystem(path), path, 0, size, _CHUNK_BYTES)
    documents, character_count, chunk_start = [], 0, -1
    for document in read_documents(source, content, DropCounter()):
        if content.chunk_start > chunk_start >= _HEAD_BYTES:
            size = chunk_start + _CHUNK_BYTES
            break
        if character_count < _SAMPLE_CHARACTERS / _SAMPLE_FILES:
            documents.append(document._replace(text=document.text[:_SAMPLE_CHARACTERS]))
        character_count, chunk_start = character_count + len(document.text), content.chunk_start
    return _FileSample(documents, character_count / size)
