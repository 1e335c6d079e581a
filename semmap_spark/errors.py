"""Exceptions that reach users as one sentence instead of a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class SemmapError(Exception):
    """An error that the user can correct. The message names the cause and the remedy."""


class UnknownWord(SemmapError, LookupError):  # noqa: N818 (a documented name)
    """The results lack a word. The message gives the reason and near matches."""


class TooFewNounsError(SemmapError):
    def __init__(self, noun_count: int) -> None:
        self.cause = f"only {noun_count} nouns have a usable modifier"
        super().__init__(
            f"No map can be drawn: {self.cause}. Give more text or other nouns, or leave the map "
            "out with --set nouns.enabled=false."
        )


class StorageError(SemmapError):
    """A remote file system refuses or fails requests."""


class EditConflictError(SemmapError):
    """An edit was made on a revision of a word that has changed since."""


class LockBusyError(SemmapError):
    def __init__(self, directory: str) -> None:
        super().__init__(
            f"Another run is writing to {directory}; wait for it to end, or choose another --out."
        )


class LockLostError(SemmapError):
    def __init__(self, directory: str) -> None:
        super().__init__(
            f"This run lost its lock on {directory} and stopped before changing the results; "
            "run it again."
        )


def find_closest_name(name: str, choices: Iterable[str]) -> str:
    """Return the item of `choices` that is most similar to `name`."""
    return get_close_matches(name, list(choices), n=1, cutoff=0)[0]
