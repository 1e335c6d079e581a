"""The stage cache: directories named by a fingerprint, complete once their manifest exists."""

import json
import logging
import re
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from hashlib import blake2b
from pathlib import Path
from uuid import uuid4

import pyarrow as pa
from pydantic import JsonValue, TypeAdapter, ValidationError
from pydantic_core import to_jsonable_python

from semmap_spark.storage.cleanup import delete_matching_files
from semmap_spark.storage.filesystem import FileSystem, LockCheck
from semmap_spark.storage.tables import Part, StoredTable

STAGE_FORMAT = 2
MANIFEST = "manifest.json"
_DIRECTORY_NAME = re.compile(r"[a-z0-9_]+-[0-9a-f]{16}-[0-9a-f]{8}")
_FILE_NAME = re.compile(r"manifest\.json|_SUCCESS|part-\d+[-.\w]*\.parquet|\d+\.piece|arrays\.npz")

logger = logging.getLogger(__name__)


def compute_fingerprint(*values: object) -> str:
    """Hash `values` by their JSON form, or their repr where they have none."""
    text = json.dumps([STAGE_FORMAT, *values], sort_keys=True, default=repr)
    return blake2b(text.encode(), digest_size=8).hexdigest()


@dataclass(frozen=True)
class Manifest:
    format: int = STAGE_FORMAT
    version: int = 0
    finished: float = 0
    tables: dict[str, dict[str, Part]] = field(default_factory=dict)
    references: list[str] = field(default_factory=list)  # directories that hold the stage's data
    metadata: JsonValue = None
    metrics: dict[str, int | float] = field(default_factory=dict)


_MANIFEST = TypeAdapter(Manifest)


@dataclass(eq=False)
class Stage:
    directory: str  # NAME-FINGERPRINT-ATTEMPT
    tables: dict[str, StoredTable]
    manifest: Manifest

    @property
    def digest(self) -> str:
        """Identify the output, by content where that is known, so that equal outputs are reused."""
        manifest = self.manifest
        digests = [part.digest for parts in manifest.tables.values() for part in parts.values()]
        if manifest.references:
            return compute_fingerprint(manifest.references)
        if all(digests):
            return compute_fingerprint(digests, manifest.metadata)
        return self.directory.split("-")[1]

    def read_metadata[Record](self, record_type: type[Record]) -> Record:
        return TypeAdapter(record_type).validate_python(self.manifest.metadata)


@dataclass(frozen=True)
class StageType:
    """Raise `version` whenever the same inputs would give another output."""

    name: str
    version: int
    outputs: Mapping[str, pa.Schema]


class StageStore:
    """The stages of one output directory. Each attempt writes to a new directory."""

    def __init__(self, fs: FileSystem, root: str, scratch: Path, check_lock: LockCheck) -> None:
        self._fs, self._root, self._scratch, self._check_lock = fs, root, scratch, check_lock
        self._manifests: dict[str, Manifest] = {}
        self._verified: set[str] = set()
        self._created: set[str] = set()
        for directory in filter(_DIRECTORY_NAME.fullmatch, fs.list_names(root)):
            if MANIFEST in fs.list_names(f"{root}/{directory}"):
                self._load_manifest(directory)
            else:
                logger.info("Deleting the incomplete stage %s.", directory)
                self.delete_stage(directory)

    def list_stages(self, stage_type: StageType, fingerprint: str = "") -> list[Stage]:
        """Return the intact stages of this type and, if given, `fingerprint`, oldest first."""
        directories = [
            directory
            for directory, manifest in self._manifests.copy().items()  # another thread may commit
            if directory.startswith(f"{stage_type.name}-{fingerprint}")
            and manifest.version == stage_type.version
        ]
        stages = [self.open_stage(stage_type, name) for name in filter(self._verify, directories)]
        return sorted(stages, key=lambda stage: stage.manifest.finished)

    def open_stage(self, stage_type: StageType, directory: str) -> Stage:
        manifest = self._manifests.get(directory, Manifest(version=stage_type.version))
        tables = {
            name: self._open_table(directory, name, schema, manifest)
            for name, schema in stage_type.outputs.items()
        }
        return Stage(directory, tables, manifest)

    def create_stage(self, stage_type: StageType, fingerprint: str) -> Stage:
        """Return an empty stage, which no run uses before `commit_stage`."""
        self._created.add(directory := f"{stage_type.name}-{fingerprint}-{uuid4().hex[:8]}")
        return self.open_stage(stage_type, directory)

    def commit_stage(self, stage: Stage, metadata: object) -> None:
        """Write the manifest, with the record `metadata`."""
        manifest = stage.manifest
        stage.manifest = Manifest(
            version=manifest.version,
            finished=time.time(),
            tables={name: table.parts for name, table in stage.tables.items()},
            references=manifest.references,
            metadata=to_jsonable_python(metadata),
            metrics=manifest.metrics,
        )
        self._check_lock()
        path = f"{self._root}/{stage.directory}/{MANIFEST}"
        self._fs.write(path, _MANIFEST.dump_json(stage.manifest))
        self._manifests[stage.directory] = stage.manifest
        self._verified.add(stage.directory)

    def count_bytes(self, stage: Stage) -> int:
        """Return the size of a stage's tables and of those that it references."""
        tables = [table.parts for table in stage.tables.values()]
        for directory in stage.manifest.references:
            tables += self._manifests[directory].tables.values()
        return sum(part.size for parts in tables for part in parts.values())

    def delete_unreadable(self, error_text: str) -> bool:
        """Verify the checksums of the stages that an error names; return whether any failed."""
        unreadable = {
            directory: table.path
            for directory in self._manifests
            if directory in error_text
            for table in self._list_tables(directory)
            if table.is_corrupt()
        }
        for directory, path in unreadable.items():
            _report_damage(directory, f"{path} cannot be decoded")
            self.delete_stage(directory)
        self._verified.clear()
        return bool(unreadable)

    def delete_stage(self, directory: str) -> None:
        self._check_lock()
        self._manifests.pop(directory, None)
        self._fs.delete(f"{self._root}/{directory}/{MANIFEST}")  # first, in case of a crash
        delete_matching_files(self._fs, f"{self._root}/{directory}", _FILE_NAME)

    def delete_other_stages(self, stages: Collection[Stage]) -> None:
        """Delete all but `stages`, their references, and those created through this object."""
        kept = {name for stage in stages for name in (stage.directory, *stage.manifest.references)}
        for directory in self._fs.list_names(self._root):
            if _DIRECTORY_NAME.fullmatch(directory) and directory not in kept | self._created:
                self.delete_stage(directory)

    def _load_manifest(self, directory: str) -> None:
        path = f"{self._root}/{directory}/{MANIFEST}"
        try:
            manifest = _MANIFEST.validate_json(self._fs.read(path))
        except ValidationError as error:
            if error.errors()[0]["type"] == "json_invalid":
                _report_damage(directory, f"{path} is not JSON")
        else:
            if manifest.format == STAGE_FORMAT:
                self._manifests[directory] = manifest

    def _open_table(
        self, directory: str, name: str, schema: pa.Schema, manifest: Manifest
    ) -> StoredTable:
        path, parts = f"{self._root}/{directory}/{name}", manifest.tables.get(name, {})
        return StoredTable(self._fs, path, schema, self._scratch, dict(parts))

    def _list_tables(self, directory: str) -> list[StoredTable]:
        manifest = self._manifests[directory]
        return [self._open_table(directory, n, pa.schema([]), manifest) for n in manifest.tables]

    def _verify(self, directory: str) -> bool:
        """Compare a stage's files with its manifest, and forget the stage if they differ."""
        if directory in self._manifests and directory not in self._verified:
            changed = filter(None, map(StoredTable.find_changed_part, self._list_tables(directory)))
            if path := next(changed, None):
                _report_damage(directory, f"{path} is missing or was changed")
            references = self._manifests[directory].references
            if missing := set(references) - self._manifests.keys():
                _report_damage(directory, f"{min(missing)} is missing")
            if path or not all(map(self._verify, references)):
                del self._manifests[directory]
            self._verified.add(directory)
        return directory in self._manifests


def _report_damage(directory: str, cause: str) -> None:
    name = directory.partition("-")[0]
    logger.warning("The stage %s is damaged and must be rebuilt: %s.", name, cause)
