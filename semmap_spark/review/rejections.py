"""Terms and sentences that reviewers rejected. No example of a later run contains one."""

import fnmatch
from hashlib import blake2b

from semmap_spark.errors import SemmapError
from semmap_spark.storage.filesystem import FileSystem

_PREFIX, _SUFFIX = "rejected-", ".txt"  # an interrupted write leaves another suffix
_MAX_LENGTH = 2000


class RejectedTexts:
    """Each text is one file, so that changes need no lock."""

    def __init__(self, fs: FileSystem, root: str) -> None:
        self._fs, self._directory = fs, f"{root}/corrections"

    def list_texts(self) -> list[str]:
        names = fnmatch.filter(self._fs.list_names(self._directory), f"{_PREFIX}*{_SUFFIX}")
        contents = (self._fs.read(f"{self._directory}/{name}") for name in names)
        return sorted(filter(None, (data.decode(errors="replace").strip() for data in contents)))

    def add_text(self, text: str) -> None:
        if not 0 < len(text.strip()) <= _MAX_LENGTH or len(text.strip().splitlines()) > 1:
            raise SemmapError(f"A rejected text must be one line of 1 to {_MAX_LENGTH} characters.")
        self._fs.write(self._get_path(text), _encode_text(text))

    def remove_text(self, text: str) -> None:
        if text.strip() not in self.list_texts():
            raise SemmapError(f"{text} is not rejected; see `semmap examples rejected`.")
        self._fs.delete(self._get_path(text))

    def _get_path(self, text: str) -> str:
        digest = blake2b(_encode_text(text), digest_size=8).hexdigest()
        return f"{self._directory}/{_PREFIX}{digest}{_SUFFIX}"


def _encode_text(text: str) -> bytes:
    return text.strip().encode(errors="replace")
