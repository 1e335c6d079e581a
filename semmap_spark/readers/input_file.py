"""What a reader is given: a source's bytes, and a counter for what it drops."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from compression import bz2, gzip, lzma, zstd
from contextlib import contextmanager
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any, Literal, NamedTuple, Protocol

from semmap_spark.errors import SemmapError
from semmap_spark.readers.sources import Source, decode_path
from semmap_spark.schemas.documents import ENCODING, Document

_MAX_SAMPLE_LENGTH = 80
_open_zstd = partial(zstd.open, options={zstd.DecompressionParameter.window_log_max: 31})  # --long
_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": _open_zstd,
    ".zstd": _open_zstd,
}


class Openable(Protocol):
    """A `Path`, a member of a zip archive, or a `FileRange`."""

    def open(self, mode: Literal["rb"], /) -> IO[bytes]: ...


class DropCounter:
    """What was dropped from one file, by reason, with the first sample of each."""

    def __init__(self) -> None:
        self.counts = Counter[str]()
        self.samples: dict[str, str] = {}

    def add(self, reason: str, sample: str) -> None:
        self.counts[reason] += 1
        if reason not in self.samples:
            sample = sample[:_MAX_SAMPLE_LENGTH].strip()
            self.samples[reason] = sample.encode(errors="replace").decode()


class InputFile(NamedTuple):
    source: Source
    content: Openable
    drop_counter: DropCounter

    @property
    def encoding(self) -> str:
        return self.source.encoding or "utf-8"

    @contextmanager
    def open_stream(self) -> Iterator[IO[bytes]]:
        """Open the file's decompressed bytes."""
        suffix = PurePosixPath(self.source.file.path).suffix.lower()
        with self.content.open("rb") as stream:
            yield _DECOMPRESSORS[suffix](stream) if suffix in _DECOMPRESSORS else stream

    def make_document(
        self, text: str, number: int, fields: Mapping[str, str] | None = None
    ) -> Document:
        """`fields` come from `select_fields`."""
        metadata = {**(fields or {}), ENCODING: self.encoding}
        return Document(text, self.source.file.path, metadata, number)

    def make_error(self, problem: str) -> SemmapError:
        """Return the error "{path} {problem}."."""
        return SemmapError(f"{decode_path(self.source.file.path)} {problem}.")
