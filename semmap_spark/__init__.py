"""Semantic maps of Japanese nouns and synonyms of compound verbs, with Spark."""

from importlib import import_module
from typing import TYPE_CHECKING

from semmap_spark.errors import SemmapError, UnknownWord
from semmap_spark.results.lookup import Results

if TYPE_CHECKING:
    from semmap_spark.japanese.parser import Parser
    from semmap_spark.nouns.som import SelfOrganizingMap
    from semmap_spark.results.editing.editor import Editor

__all__ = ["Editor", "Parser", "Results", "SelfOrganizingMap", "SemmapError", "UnknownWord"]

# Imported on first access, so that look-ups load no NumPy.
_LAZY_MODULES = {
    "Editor": "semmap_spark.results.editing.editor",
    "Parser": "semmap_spark.japanese.parser",
    "SelfOrganizingMap": "semmap_spark.nouns.som",
}


def __getattr__(name: str) -> object:
    if name not in _LAZY_MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LAZY_MODULES[name]), name)
