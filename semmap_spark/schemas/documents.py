"""The record that every reader yields."""

from collections.abc import Mapping
from typing import NamedTuple

# Metadata keys.
CITATION_FIELDS = TITLE, AUTHOR, DATE, URL = "title", "author", "date", "url"
ENCODING = "encoding"  # of the file; blocks do not store it
NOT_KEPT = ""  # the value of a field that is too long, or no scalar


class Document(NamedTuple):
    """A text from an input file: a record, a paragraph, or a batch of lines."""

    text: str
    source: str  # the file's path or URI
    metadata: Mapping[str, str]
    number: int = 1  # of its first line or its record in the file, from 1
    has_consecutive_lines: bool = False  # if false, all of its lines are cited by `number`

    @property
    def title(self) -> str:
        return self.metadata.get(TITLE, "")
