"""Zip archives, whose members are read like files."""

import zipfile
from collections.abc import Iterator

from semmap_spark.readers.input_file import InputFile
from semmap_spark.readers.registry import AUTO, infer_format
from semmap_spark.readers.sources import decode_path, find_skip_reason, get_file_name
from semmap_spark.schemas.records import ARCHIVE_MEMBERS
from semmap_spark.storage.filesystem import File

ZIP_MAGIC = b"PK\x03\x04", b"PK\x05\x06"  # the second starts an empty archive
_ENCRYPTED_FLAG, _UTF8_NAME_FLAG = 0x1, 0x800
_SUPPORTED_METHODS = {
    *(zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2),
    *(zipfile.ZIP_LZMA, zipfile.ZIP_ZSTANDARD),
}
_ASSET_SUFFIXES = ".png", ".jpg", ".jpeg", ".gif", ".css", ".js"  # such as Aozora's figures
_MEMBER_SEPARATOR, _MAX_DEPTH = "!/", 3


def iterate_members(file: InputFile) -> Iterator[InputFile]:
    """Yield the members that hold text. They inherit the options that were given for `file`."""
    source = file.source
    if source.file.path.count(_MEMBER_SEPARATOR) >= _MAX_DEPTH:
        raise file.make_error(f"is nested in {_MAX_DEPTH} archives; unpack it")
    with file.open_stream() as stream, zipfile.ZipFile(stream) as archive:
        for info in archive.infolist():
            name = info.filename
            if not info.flag_bits & _UTF8_NAME_FLAG:
                name = info.orig_filename.encode("cp437").decode(errors="surrogateescape")
            member = File(f"{source.file.path}{_MEMBER_SEPARATOR}{name}", info.file_size, 0)
            if info.is_dir():
                continue
            if find_skip_reason(member) or name.lower().endswith(_ASSET_SUFFIXES):
                file.drop_counter.add(ARCHIVE_MEMBERS, decode_path(name))
            elif info.flag_bits & _ENCRYPTED_FLAG or info.compress_type not in _SUPPORTED_METHODS:
                raise file.make_error("is encrypted, or compressed by an unknown method; unpack it")
            else:
                format_ = infer_format(get_file_name(name)) if source.format == AUTO else None
                member_source = source._replace(file=member, format=format_ or source.format)
                content = zipfile.Path(archive, info.filename)
                yield InputFile(member_source, content, file.drop_counter)
