"""The entry point that detects a source's encoding and format, and calls its reader."""

import re
import zipfile
from collections.abc import Iterator
from compression import lzma, zlib, zstd
from contextlib import contextmanager
from pathlib import PurePosixPath
from pkgutil import resolve_name

import pyarrow as pa

from semmap_spark.readers.archives import ZIP_MAGIC, iterate_members
from semmap_spark.readers.decoding import SAMPLE_BYTES, detect_encoding, get_codec
from semmap_spark.readers.input_file import DropCounter, InputFile, Openable
from semmap_spark.readers.mojibake import remove_mojibake
from semmap_spark.readers.registry import AUTO, TEXT, detect_format
from semmap_spark.readers.sources import Source, decode_path, get_file_name
from semmap_spark.readers.wrapping import join_wrapped_lines
from semmap_spark.schemas.documents import TITLE, Document

_DATA_ERRORS = (
    *(OSError, EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError),
    *(zipfile.BadZipFile, pa.ArrowException),
)
_UNSUPPORTED_NAME = re.compile(
    r".*\.(xml|pdf|rtf|docx?|xls[xm]?|pptx?|od[tsp]|epub|tar|tgz|7z|rar|lzh|lz4|br|snappy|warc|wat"
    r"|arrow|avro|orc|png|jpe?g|gif)"
)
_UNSUPPORTED_HEAD = re.compile(r"\s*(?:<\?(xml)|%(PDF)-|\{\\(rtf))")


def read_documents(
    source: Source, local_path: Openable, drop_counter: DropCounter
) -> Iterator[Document]:
    """Yield the documents of `source`, whose bytes `local_path` opens, or raise SemmapError."""
    file = InputFile(source, local_path, drop_counter)
    with _report_errors(file):
        file, head = inspect_file(file)
        if head.startswith(ZIP_MAGIC):
            yield from _read_archive(file)
            return
        for document in resolve_name(f"{__package__}.{file.source.format.reader}")(file):
            text = remove_mojibake(join_wrapped_lines(document.text), drop_counter)
            yield document if text is document.text else document._replace(text=text)


def inspect_file(file: InputFile) -> tuple[InputFile, bytes]:
    """Return `file` with its encoding and format resolved, and its first decompressed bytes."""
    source, format_ = file.source, file.source.format
    if format_ == AUTO and (match := _UNSUPPORTED_NAME.fullmatch(get_file_name(source.file.path))):
        raise _make_unsupported_error(file, match[1])
    with _report_errors(file), file.open_stream() as stream:
        head = stream.read(SAMPLE_BYTES)
    if head.startswith(ZIP_MAGIC):
        return file, head
    encoding = source.encoding or format_.default_encoding or detect_encoding(head)
    if format_ == AUTO:
        text = re.sub(r"\r\n?", "\n", head.decode(get_codec(encoding), "replace"))
        format_ = detect_format(text)
        if format_ == TEXT and (match := _UNSUPPORTED_HEAD.match(text)):
            raise _make_unsupported_error(file, match[match.lastindex or 0])
    return file._replace(source=source._replace(format=format_, encoding=encoding)), head


def _read_archive(file: InputFile) -> Iterator[Document]:
    """A document without a title is cited by its member's name."""
    for member in iterate_members(file):
        name = PurePosixPath(decode_path(member.source.file.path)).name
        for document in read_documents(*member):
            yield document._replace(metadata={**document.metadata, TITLE: document.title or name})


def _make_unsupported_error(file: InputFile, format_name: str) -> Exception:
    return file.make_error(
        f"is in the format {format_name.upper()}, which is not supported; unpack or convert it, "
        "or leave it out with --exclude"
    )


@contextmanager
def _report_errors(file: InputFile) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, PermissionError) as error:
        raise file.make_error(
            f"cannot be opened ({error.strerror or error}); every executor must be able to read it"
        ) from error
    except _DATA_ERRORS as error:
        raise file.make_error(
            f"is truncated, damaged or not what its extension says ({error}); "
            "fetch it again or remove it"
        ) from error
