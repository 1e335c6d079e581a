"""Dependency trees as JSON lines, and their evaluation against gold trees."""

import json
from collections.abc import Sequence
from json.encoder import encode_basestring
from pathlib import Path
from typing import NamedTuple

from semmap_spark.errors import SemmapError

_SPAN_JSON = '{"start": %d, "end": %d, "head": %d}'  # four times as fast as json.dumps


class Bunsetsu(NamedTuple):
    """Code point offsets, with `end` exclusive, and the head's index or -1 for the root."""

    start: int
    end: int
    head: int


class Tree(NamedTuple):
    """A sentence and the bunsetsu that tile it."""

    text: str
    bunsetsu: list[Bunsetsu]

    def to_json(self) -> str:
        spans = ", ".join([_SPAN_JSON % span for span in self.bunsetsu])
        return f'{{"text": {encode_basestring(self.text)}, "bunsetsu": [{spans}]}}'


def read_trees(path: Path) -> list[Tree]:
    trees = []
    for line_number, line in enumerate(path.read_bytes().splitlines(), 1):
        if line.strip():
            try:
                tree = json.loads(line)
                spans = [
                    Bunsetsu(span["start"], span["end"], span["head"]) for span in tree["bunsetsu"]
                ]
                trees.append(Tree(tree["text"], spans))
            except (ValueError, KeyError, TypeError) as error:
                raise SemmapError(
                    f"Line {line_number} of {path} is not a tree as `semmap parse` prints them."
                ) from error
    if not trees:
        raise SemmapError(f"{path} contains no trees.")
    return trees


def score_trees(gold: Sequence[Tree], parsed: Sequence[Tree]) -> dict[str, float]:
    """Return the F1 of exact bunsetsu spans, and link accuracy.

    A gold link is correct if the parsed bunsetsu that contains the dependent's last character
    extends into the gold head, or depends on a bunsetsu that overlaps it.
    """
    matched_spans = span_count = correct_links = link_count = 0
    for (_, expected), (_, actual) in zip(gold, parsed, strict=True):
        matched_spans += len({span[:2] for span in expected} & {span[:2] for span in actual})
        span_count += len(expected) + len(actual)
        span_at = [span for span in actual for _ in range(span.start, span.end)]
        for index, span in enumerate(expected):
            if span.head > index:
                expected_head, dependent = expected[span.head], span_at[span.end - 1]
                head = actual[dependent.head]
                overlaps = (
                    dependent.head >= 0
                    and head.start < expected_head.end
                    and expected_head.start < head.end
                )
                link_count += 1
                correct_links += overlaps or dependent.end > expected_head.start
    return {
        "bunsetsu_f1": 2 * matched_spans / span_count,
        "link_accuracy": correct_links / max(link_count, 1),
    }
