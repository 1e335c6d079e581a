"""Summarising the labels in judges' review sheets."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from semmap_spark.errors import SemmapError
from semmap_spark.review.corrections import LABELS, Action
from semmap_spark.review.reading import read_sheet


def summarize_judgements(paths: Sequence[Path]) -> dict[str, dict[str, float]]:
    """Return the paper's two tables: the percentage of each label, for expressions and senses."""
    corrections = [correction for path in paths for correction in read_sheet(path).corrections]
    for item in corrections:
        if item.action == Action.UNREADABLE:
            raise SemmapError(
                f"The row of {item.word} and {item.target} cannot be read: {item.value}."
            )
    tables = {}
    for name, action in (("expressions", Action.LABEL), ("senses", Action.LABEL_SENSE)):
        if counts := Counter(item.value for item in corrections if item.action == action):
            shares = {label: round(100 * counts[label] / counts.total(), 1) for label in LABELS}
            tables[name] = {"judged": counts.total(), **shares}
    if not tables:
        raise SemmapError("The sheets hold no labels; fill in their label column.")
    return tables
