"""Deleting the files that the product wrote, and no others."""

import re
from concurrent.futures import ThreadPoolExecutor

from semmap_spark.storage.filesystem import REMOTE_THREADS, FileSystem

_AUXILIARY_NAME = re.compile(r"^\.(.*)\.crc$|^(.*)\.[0-9a-f]{8}\.draft$")  # checksum or temporary


def delete_matching_files(fs: FileSystem, directory: str, pattern: re.Pattern[str]) -> None:
    """Delete the files below `directory` whose names match `pattern`, then empty directories."""
    file_paths = {file.path for file in fs.walk(directory)}
    names = {path: _AUXILIARY_NAME.sub(r"\1\2", path.rpartition("/")[2]) for path in file_paths}
    with ThreadPoolExecutor(REMOTE_THREADS) as pool:
        list(pool.map(fs.delete, (path for path in names if pattern.fullmatch(names[path]))))

    def delete_empty_directories(path: str) -> None:
        for name in fs.list_names(path):
            if f"{path}/{name}" not in file_paths:
                delete_empty_directories(f"{path}/{name}")
        fs.delete(path)

    if directory not in file_paths:
        delete_empty_directories(directory)
