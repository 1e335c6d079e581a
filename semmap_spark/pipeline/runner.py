"""Finding each declared stage in the cache by its fingerprint, or building it.

The Spark half's stages run in order on the calling thread. The driver half's run in order on
another, each as soon as its inputs exist, so that neither half leaves cores idle.
"""

import logging
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import nullcontext, suppress
from operator import attrgetter
from threading import Event, RLock
from types import SimpleNamespace
from typing import cast

from semmap_spark.corpus.session import track_tasks
from semmap_spark.pipeline.declaration import Half, StageContext, StageSpec
from semmap_spark.pipeline.metrics import measure_step
from semmap_spark.pipeline.outputs import StageOutputs
from semmap_spark.pipeline.request import Parameters
from semmap_spark.pipeline.workspace import Workspace
from semmap_spark.schemas.progress import ProgressFactory
from semmap_spark.settings import Settings
from semmap_spark.storage.stages import Stage, compute_fingerprint

logger = logging.getLogger(__name__)


def list_enabled(specs: Iterable[StageSpec], settings: Settings) -> list[StageSpec]:
    return [spec for spec in specs if not spec.enabled_by or attrgetter(spec.enabled_by)(settings)]


class Runner:
    def __init__(
        self,
        workspace: Workspace,
        settings: Settings,
        parameters: Parameters,
        track_progress: ProgressFactory,
    ) -> None:
        self._workspace, self._store = workspace, workspace.store
        self._settings, self._parameters = settings, parameters
        self._track_progress, self._is_cancelled = track_progress, Event()
        self._lookup_lock = RLock()
        self._stages: dict[str, Stage] = {}
        self._caches: dict[Half, dict[str, object]] = {"spark": {}, "driver": {}}
        self._idle_sections = set[str]()  # of the settings; "nouns" or "verbs"
        self.outputs = StageOutputs(self._stages, self._caches["driver"])

    def iter_needed_specs(self, specs: Sequence[StageSpec], half: Half) -> Iterator[StageSpec]:
        """Return the enabled `specs` of `half` lazily, less those of a method without targets.

        The caller must find or build each Spark stage before it takes the next.
        """
        return (spec for spec in specs if spec.half == half and self._is_needed(spec))

    def ensure_driver_stages(
        self, specs: Sequence[StageSpec], spark_half: Iterable[object]
    ) -> None:
        """Ensure the driver half of `specs` while advancing `spark_half`, a stage at a time.

        A driver stage's error is raised once the Spark half is complete, which a rerun then reuses.
        """
        waiting = deque(spec for spec in specs if spec.half == "driver")
        futures: list[Future[None]] = []

        def is_ready(spec: StageSpec) -> bool:
            inputs = (other for other in specs if other.name in spec.inputs)
            spark_inputs = (other for other in inputs if other.half == "spark")
            return all(s.name in self._stages for s in filter(self._is_needed, spark_inputs))

        def submit_ready_stages() -> None:
            while waiting and is_ready(waiting[0]):
                if self._is_needed(spec := waiting.popleft()):
                    futures.append(pool.submit(self._ensure_unless_cancelled, spec))

        with ThreadPoolExecutor(1) as pool:
            try:
                for _ in spark_half:
                    submit_ready_stages()
                self._caches["spark"].clear()
                submit_ready_stages()
                for future in futures:
                    future.result()
            finally:
                self._is_cancelled.set()
                if any(map(Future.running, futures)):
                    logger.info("Stopping the driver's stage, at the end of its current step.")

    def find_stage(self, spec: StageSpec) -> bool:
        """Add the stored stage to `outputs` if there is an intact one, and return whether so."""
        with self._lookup_lock:
            if stages := self._store.list_stages(spec, self._compute_fingerprint(spec)):
                self._add_stage(spec, stages[-1])
        return bool(stages)

    def delete_stale_stages(self, specs: Sequence[StageSpec]) -> None:
        """Delete the stored stages that neither the complete Spark half nor the driver's uses."""
        with self._lookup_lock:  # so that the driver's thread finds none that is being deleted
            for spec in self.iter_needed_specs(specs, "driver"):
                self.find_stage(spec)
            self._store.delete_other_stages(list(self._stages.values()))

    def ensure_stage(self, spec: StageSpec) -> None:
        """Add the stage to `outputs`, building it if it is not stored."""
        if self.find_stage(spec):
            return
        cache, report = self._caches[spec.half], self._track_progress(spec.description)
        for name in cache.keys() - spec.inputs:
            del cache[name]

        def report_or_cancel(completed: int, total: int) -> None:
            if self._is_cancelled.is_set():
                raise CancelledError
            report(completed, total)

        stage = self._store.create_stage(spec, self._compute_fingerprint(spec))
        context = StageContext(
            settings=_select_attributes(self._settings, spec.settings),
            parameters=_select_attributes(self._parameters, spec.parameters),
            inputs=StageOutputs(self._select_inputs(spec), cache),
            output=stage,
            workspace=self._workspace,
            on_progress=report_or_cancel,
        )
        is_spark = spec.half == "spark"
        tracking = track_tasks(report) if is_spark else nullcontext()
        try:
            with measure_step(spec.description, stage.manifest.metrics, is_spark), tracking:
                metadata = spec.build(context)
        except Exception:
            with suppress(Exception):  # the first error is the cause
                self._store.delete_stage(stage.directory)
            raise
        stage.manifest.metrics["stored_bytes"] = self._store.count_bytes(stage)
        self._store.commit_stage(stage, metadata)
        self._add_stage(spec, stage)

    def _add_stage(self, spec: StageSpec, stage: Stage) -> None:
        self._stages[spec.name] = stage
        if "targets" in spec.outputs and not self.outputs.list_targets(spec.name):
            self._idle_sections.add(_get_section(spec))

    def _ensure_unless_cancelled(self, spec: StageSpec) -> None:
        """A failure cancels the later stages, whose inputs may be missing."""
        if not self._is_cancelled.is_set():
            try:
                self.ensure_stage(spec)
            except BaseException:
                self._is_cancelled.set()
                raise

    def _is_needed(self, spec: StageSpec) -> bool:
        is_enabled = bool(list_enabled([spec], self._settings))
        return is_enabled and _get_section(spec) not in self._idle_sections

    def _select_inputs(self, spec: StageSpec) -> dict[str, Stage]:
        return {name: self._stages[name] for name in spec.inputs if name in self._stages}

    def _compute_fingerprint(self, spec: StageSpec) -> str:
        return compute_fingerprint(
            spec.version,
            {name: stage.digest for name, stage in self._select_inputs(spec).items()},
            {key: attrgetter(key)(self._settings) for key in spec.settings},
            {name: getattr(self._parameters, name) for name in spec.parameters},
        )


def _get_section(spec: StageSpec) -> str:
    return (spec.enabled_by or "").partition(".")[0]


def _select_attributes[Source](source: Source, paths: Sequence[str]) -> Source:
    """Return a stand-in for `source` with only the attributes at these dotted `paths`."""
    selection = SimpleNamespace()
    for path in paths:
        *sections, name = path.split(".")
        parent = selection
        for section in sections:
            parent = vars(parent).setdefault(section, SimpleNamespace())
        setattr(parent, name, attrgetter(path)(source))
    return cast(Source, selection)
