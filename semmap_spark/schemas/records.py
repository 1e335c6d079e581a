"""Records that stages, validation and publishing exchange. They are stored as JSON."""

from dataclasses import dataclass, field
from typing import NamedTuple

ASIDES, LONG_WORDS = "bracketed aside", "word too long"
ARCHIVE_MEMBERS, OTHER_LANGUAGES = "archive member without text", "page in another language"
NEAR_DUPLICATES = "template or near-duplicate"
BLOCKED_PENALTY = 255  # of a sentence that is never an example; the best one has 0
# Reasons whose counts are not of lost corpus sentences.
NON_SENTENCE_REASONS = {
    NEAR_DUPLICATES,
    ARCHIVE_MEMBERS,
    OTHER_LANGUAGES,
    ASIDES,
    LONG_WORDS,
    "Aozora header or colophon",
    "line above the header",
}


class Notice(NamedTuple):
    """A row of the notices table."""

    topic: str
    word: str
    detail: str = ""


@dataclass(frozen=True)
class DropSummary:
    count: int
    samples: list[str]


@dataclass(frozen=True)
class CorpusSummary:
    sentences: int  # distinct
    repeats: int
    dropped: dict[str, DropSummary]  # by reason
    encodings: dict[str, int] = field(default_factory=dict)  # files by encoding
    files: int = 0
    files_skipped: dict[str, int] = field(default_factory=dict)  # by reason


@dataclass(frozen=True)
class FieldSummary:
    """Names of metadata fields. A field with both kinds of value is in both lists."""

    kept: list[str]
    not_kept: list[str]


@dataclass(frozen=True)
class Subcorpora:
    fields: FieldSummary
    groupings: dict[str, list[str]]  # the values of each field of `--group-by`


@dataclass(frozen=True)
class ConcordanceSummary:
    max_occurrences_each: int  # a commoner word has a sample of about this size
    bucket_count: int
