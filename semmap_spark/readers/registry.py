"""The input formats. Readers are imported on use, so that the CLI's help loads none of them."""

import re
from typing import NamedTuple

from semmap_spark.errors import SemmapError


class Format(NamedTuple):
    name: str
    reader: str  # "module:function" in this package, of type (InputFile) -> Iterator[Document]
    version: int  # raise it when the reader's output changes, so that its files are read again
    name_pattern: str | None = None  # matches a lower-case file name without compression suffix
    head_pattern: str | None = None  # is found at the start of a file whose name matches no format
    default_encoding: str | None = None  # None detects it
    has_columns: bool = False
    has_row_groups: bool = False  # whether its reader takes a `Source.shard`
    is_line_based: bool = False  # whether any range of lines can be read alone


_AOZORA_HEAD = (
    r"(?s).{0,2000}?\n-{20,}\s+.{0,9}(テキスト中に現れる記号|表記)について"  # the legend of marks
    r"|([^\n。]{1,60}\n){2,6}\n.*\n底本：「"  # or a title block and a colophon
)
_HTML_HEAD = r"(?is)\s*(<\?xml[^>]*>\s*)?(<!--.{0,2000}?-->\s*)?<(!doctype html|html|head|body)\b"

TEXT = Format("text", "text:read_text", 3, is_line_based=True)
# Stands for the first format whose `head_pattern` matches, or else for TEXT.
AUTO = TEXT._replace(name="auto")
FORMATS = (
    AUTO,
    TEXT,
    Format(
        "jsonl",
        "records:read_json",
        3,
        r".*\.(jsonl?|ndjson)",
        has_columns=True,
        is_line_based=True,
    ),
    Format(
        "parquet",
        "records:read_parquet",
        3,
        r".*\.parquet",
        default_encoding="utf-8",
        has_columns=True,
        has_row_groups=True,
    ),
    Format("csv", "delimited:read_csv", 3, r".*\.csv", has_columns=True),
    Format("tsv", "delimited:read_tsv", 3, r".*\.tsv", has_columns=True),
    Format("html", "html:read_html", 2, r".*\.[sx]?html?", _HTML_HEAD),
    Format("wet", "wet:read_wet", 2, r".*\.wet", r"WARC/1\.", "utf-8"),
    Format("wikiextractor", "wikiextractor:read_wikiextractor", 3, r"wiki_\d+", r'<doc id="'),
    Format("aozora", "aozora:read_aozora", 3, head_pattern=_AOZORA_HEAD),
)
FORMAT_NAMES = ", ".join(format_.name for format_ in FORMATS)
DETECTABLE_FORMATS = tuple(format_ for format_ in FORMATS if format_.head_pattern)


def get_format(name: str) -> Format:
    """Return the format called `name`, or raise SemmapError."""
    for format_ in FORMATS:
        if format_.name == name:
            return format_
    raise SemmapError(f"There is no input format {name!r}; choose one of {FORMAT_NAMES}.")


def infer_format(file_name: str) -> Format:
    """Return the format for a lower-case `file_name` without a compression suffix."""
    matches = (f for f in FORMATS if f.name_pattern and re.fullmatch(f.name_pattern, file_name))
    return next(matches, AUTO)


def detect_format(head: str) -> Format:
    """Return the format of a file that starts with the text `head`."""
    return next((f for f in FORMATS if f.head_pattern and re.match(f.head_pattern, head)), TEXT)
