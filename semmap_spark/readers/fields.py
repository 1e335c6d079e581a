"""A document's metadata: the fields that are kept, and the four that it is cited with."""

from collections.abc import Iterable, Mapping
from datetime import date
from functools import lru_cache
from numbers import Number

from semmap_spark.readers.lines import has_surrogate
from semmap_spark.readers.rows import normalize_name
from semmap_spark.schemas.documents import AUTHOR, DATE, NOT_KEPT, TITLE, URL

MAX_FIELD_COUNT, MAX_VALUE_LENGTH = 40, 500
_MAX_NAME_LENGTH, _MAX_DEPTH = 100, 3
# The names that each citation field may have, in order of preference.
_ALIASES = {
    TITLE: (TITLE, "headline", "タイトル", "題名", "表題", "作品名", "見出し"),
    AUTHOR: (AUTHOR, "authors", "creator", "著者", "著者名", "作者", "筆者"),
    DATE: (
        *(DATE, "published", "published_at", "publish_date", "timestamp", "created_at", "year"),
        *("warc-date", "日付", "発行日", "公開日", "掲載日", "発行年", "年"),
    ),
    URL: (URL, "uri", "link", "warc-target-uri"),
}


def select_fields(items: Iterable[tuple[str, object]]) -> dict[str, str]:
    """Return the first `MAX_FIELD_COUNT` non-blank fields as text, with dotted names if nested.

    A list, bytes or a value longer than `MAX_VALUE_LENGTH` becomes `NOT_KEPT`.
    """
    fields: dict[str, str] = {}

    def add_fields(items: Iterable[tuple[str, object]], path: tuple[str, ...]) -> None:
        for key, value in items:
            name = ".".join((*path, key.strip()))[:_MAX_NAME_LENGTH]
            if len(fields) == MAX_FIELD_COUNT or value is None or not name or has_surrogate(name):
                continue
            if isinstance(value, dict) and len(path) + 1 < _MAX_DEPTH:
                add_fields(value.items(), (*path, key.strip()))
            elif not isinstance(value, str | Number | date):
                fields[name] = NOT_KEPT
            elif text := " ".join(str(value)[: MAX_VALUE_LENGTH + 1].split()):
                is_kept = len(str(value)) <= MAX_VALUE_LENGTH and not has_surrogate(text)
                fields[name] = text if is_kept else NOT_KEPT

    add_fields(items, ())
    return fields


def add_citation_fields(fields: Mapping[str, str]) -> dict[str, str]:
    """Return the kept `fields`, with title, author, date and url copied from their aliases."""
    kept = {name: value for name, value in fields.items() if value != NOT_KEPT}
    return kept | {field: kept[name] for field, name in _match_aliases(tuple(kept)).items()}


@lru_cache(maxsize=1024)
def _match_aliases(names: tuple[str, ...]) -> dict[str, str]:
    """Return the item of `names` for each citation field. Top-level names come first."""
    ordered = sorted(names, key=lambda name: name.count("."), reverse=True)
    by_key = {normalize_name(name.rpartition(".")[2]): name for name in ordered}
    return {
        field: by_key[key]
        for field, aliases in _ALIASES.items()
        for key in reversed(list(map(normalize_name, aliases)))
        if key in by_key
    }
