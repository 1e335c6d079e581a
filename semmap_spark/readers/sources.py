"""Listing the files of a corpus, each with its format, encoding and column."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from hashlib import blake2b
from os.path import commonprefix
from pathlib import PurePosixPath
from typing import NamedTuple

from semmap_spark.errors import SemmapError
from semmap_spark.readers.registry import (
    AUTO,
    DETECTABLE_FORMATS,
    FORMATS,
    Format,
    get_format,
    infer_format,
)
from semmap_spark.settings import Input
from semmap_spark.storage.filesystem import File, FileSystem

COMPRESSION_SUFFIXES = (".gz", ".bz2", ".zst", ".zstd", ".xz")
_SIDECAR = "sidecar"
# Patterns of paths that are skipped, by reason.
_SKIPPED_PATHS = {
    "marker": re.compile(
        r".*/(_SUCCESS|_(common_)?metadata|_(started|committed)_\d+|\.DS_Store|\._[^/]*|[^/]*\.crc"
        r"|Thumbs\.db|desktop\.ini|(_temporary|\.git|__MACOSX)/.*|~\$[^/]*)"
    ),
    "incomplete copy": re.compile(r".*\.(_COPYING_|crdownload|filepart|partial)"),
    _SIDECAR: re.compile(
        r".*/((README|LICEN[CS]E)(\.\w+)?|dataset_(infos?|dict)\.json|state\.json|\.git\w+"
        r"|(MD5|SHA\d+)SUMS|checksums?\.\w+|[^/]*\.(md5|sha\d+)|wet\.paths(\.gz)?)",
        re.IGNORECASE,
    ),
}
# These describe the other files of their directory. Where there are none, they hold the text.
_METADATA_PATH = re.compile(r".*/[^/]*_meta(data)?([_.-][^/]*)?\.jsonl(\.\w+)?")


class Source(NamedTuple):
    file: File
    format: Format
    encoding: str | None  # None detects it
    column: str | None
    shard: tuple[int, int] = (0, 1)  # the index and count of tasks that share a Parquet file

    @property
    def key(self) -> int:
        """A 64-bit hash that changes with the file, its options or its reader's version."""
        formats = [self.format, *(DETECTABLE_FORMATS if self.format == AUTO else ())]
        formats += FORMATS if _is_archive(self.file.path) else ()
        versions = [(format_.name, format_.version) for format_ in formats]
        fields = *self.file, versions, self.encoding, self.column
        digest = blake2b(ascii(fields).encode(), digest_size=8).digest()
        return int.from_bytes(digest, signed=True)


class Listing(NamedTuple):
    sources: list[Source]
    skipped: dict[str, int]  # files by reason

    def get_citation_names(self) -> dict[int, str]:
        """Return each source's path relative to the common directory, by key, for citations."""
        paths = [source.file.path for source in self.sources]
        start = commonprefix(paths).rfind("/") + 1  # noqa: RUF071 (commonpath would alter URIs)
        return {source.key: decode_path(source.file.path[start:]) for source in self.sources}


def decode_path(path: str) -> str:
    """Return `path` without surrogates. A name that is not UTF-8 is read as Shift_JIS."""

    def decode_name(name: bytes) -> str:
        try:
            return name.decode()
        except UnicodeDecodeError:
            return name.decode("cp932", "backslashreplace")

    return "/".join(map(decode_name, path.encode(errors="surrogateescape").split(b"/")))


def list_sources(
    inputs: Sequence[str],
    settings: Input,
    open_fs: Callable[[str], FileSystem],
    excluded_prefixes: Sequence[str] = (),
) -> Listing:
    """List the files under `inputs`, less the run's own output under `excluded_prefixes`."""
    for options in (settings, *settings.rules):
        if options.format:
            get_format(options.format)
    files: set[File] = set()
    named_paths: set[str] = set()
    for pattern in inputs:
        fs = open_fs(pattern)
        if not (matches := fs.expand(pattern)):
            raise SemmapError(f"There is no file or directory {pattern}.")
        files.update(file for match in matches for file in fs.walk(match))
        named_paths.add(fs.resolve(pattern))
    # s3:// and s3a:// name the same objects.
    own_prefixes = (*excluded_prefixes, *(p.replace("s3a://", "s3://") for p in excluded_prefixes))
    reasons = {file: find_skip_reason(file) for file in sorted(files)}
    for file, reason in reasons.items():
        if file.path.startswith(own_prefixes):
            reasons[file] = "this run's own output"
        elif any(
            _matches(file, glob) or _matches(file, f"{glob.rstrip('/')}/*")
            for glob in settings.exclude
        ):
            reasons[file] = "excluded"
        elif reason == _SIDECAR and file.path in named_paths:
            reasons[file] = None
    kept = {file for file, reason in reasons.items() if not reason}
    metadata = {f for f in kept if _METADATA_PATH.fullmatch(f.path) and f.path not in named_paths}
    directories = {file.path.rpartition("/")[0] for file in kept - metadata}
    reasons |= {file: _SIDECAR for file in metadata if file.path.rpartition("/")[0] in directories}
    sources = [build_source(file, settings) for file, reason in reasons.items() if not reason]
    if not sources:
        raise SemmapError(f"The corpus is empty: there is nothing to read in {', '.join(inputs)}.")
    return Listing(sources, dict(Counter(filter(None, reasons.values()))))


def find_skip_reason(file: File) -> str | None:
    reasons = (reason for reason, pattern in _SKIPPED_PATHS.items() if pattern.fullmatch(file.path))
    return next(reasons, None if file.size else "empty")


def build_source(file: File, settings: Input) -> Source:
    """Take each option from the first matching rule that sets it, else from `settings`."""
    rules = [rule for rule in settings.rules if _matches(file, rule.glob)]

    def get_option(name: str) -> str | None:
        return next(filter(None, (getattr(rule, name) for rule in [*rules, settings])), None)

    format_name = get_option("format") or AUTO.name
    is_inferred = format_name == AUTO.name
    format_ = infer_format(get_file_name(file.path)) if is_inferred else get_format(format_name)
    column = get_option("column") if format_.has_columns or _is_archive(file.path) else None
    return Source(file, format_, get_option("encoding"), column)


def get_file_name(path: str) -> str:
    """Return the last name of `path` in lower case, without a compression suffix."""
    name = PurePosixPath(path.lower())
    return name.stem if name.suffix in COMPRESSION_SUFFIXES else name.name


def _is_archive(path: str) -> bool:
    return path.lower().endswith(".zip")


def _matches(file: File, glob: str) -> bool:
    path = decode_path(file.path)
    return fnmatchcase(path, glob) or fnmatchcase(path, f"*/{glob}")
