"""What a stage declares, and what its build function receives."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import pyarrow as pa

from semmap_spark.pipeline.outputs import StageOutputs
from semmap_spark.pipeline.request import Parameters, RunRequest
from semmap_spark.pipeline.workspace import Workspace
from semmap_spark.schemas.progress import ProgressCallback
from semmap_spark.settings import Settings
from semmap_spark.storage.stages import Stage, StageType

type Half = Literal["spark", "driver"]


@dataclass(frozen=True)
class StageContext:
    """`settings`, `parameters` and `inputs` hold only what the stage declares.

    Reading anything else raises, so no dependency can be missing from a fingerprint.
    """

    settings: Settings
    parameters: Parameters
    inputs: StageOutputs
    output: Stage
    workspace: Workspace
    on_progress: ProgressCallback


class Cost(NamedTuple):
    """A stage's terms in `semmap estimate`, fitted to the runs in docs/figures.md."""

    time: float = 0  # multiples of the parser's CPU time
    storage: float = 0  # multiples of the parsed corpus's size
    shuffle: float = 0  # the same
    bounded_core_seconds: float = 0  # work that the settings bound, on a corpus that reaches them
    bounded_gb: float = 0
    sample_seconds: float = 0  # for each million sampled occurrences of verbs
    sample_gb: float = 0
    sample_shuffle_gb: float = 0


class MemoryEstimate(NamedTuple):
    gigabytes: float  # of the driver's Python process
    remedy: str  # how to lower it


@dataclass(frozen=True, kw_only=True)
class StageSpec(StageType):
    build: Callable[[StageContext], object]  # writes `outputs`; returns a metadata record or None
    half: Half
    description: str
    inputs: tuple[str, ...] = ()  # names of earlier stages; a disabled one is absent
    settings: tuple[str, ...] = ()  # dotted keys, or whole sections
    parameters: tuple[str, ...] = ()  # fields of `Parameters`
    enabled_by: str | None = None  # a boolean setting
    outputs: Mapping[str, pa.Schema] = field(default_factory=dict)
    cost: Cost = field(default_factory=Cost)
    estimate_memory: Callable[[RunRequest], MemoryEstimate] | None = None
