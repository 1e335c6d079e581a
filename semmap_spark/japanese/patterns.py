"""Matching lexical patterns of hyponymy (Hearst 1992) in parsed text: 犬や猫などの動物."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from semmap_spark.numeric.arrays import get_columns
from semmap_spark.schemas.relations import ADJECTIVES
from semmap_spark.schemas.taxonomy import Pattern

# A cue directly follows the pattern's first noun.
_CUES = {
    cue: pattern
    for pattern, cues in {
        Pattern.SUCH_AS: "などの 等の など など、 といった などといった と云った",
        Pattern.AND_OTHER: "その他の やその他の 、その他の",
        Pattern.INCLUDING: "をはじめとする をはじめとした を始めとする を始めとした をはじめ、",
        Pattern.KIND_OF: "の一種 の一つで のひとつで の1つで の一つだ の一つ。 のひとつ。 の1つ。",
        Pattern.CALLED: "と呼ばれる とよばれる",
        Pattern.NAMED: "という と云う と言う",
        Pattern.LIKE: "のような の様な のごとき の如き みたいな",
        Pattern.COPULA: "である の一種である の一つである のひとつである",
    }.items()
    for cue in cues.split()
}
# At the end of a clause, の一種である is the predicate of XはYの一種.
_CUE = re.compile(
    "|".join(
        cue + "(?![。がとしのか])" * cue.endswith("である")
        for cue in sorted(_CUES, key=len, reverse=True)
    )
)
_TOPIC_MARKER = re.compile(r"(?:（[^）\n]*）|\([^)\n]*\))?と?は")
_MAX_CONJUNCT_SPAN = 8  # mentions


class Match(NamedTuple):
    narrower: int  # row of the mention table
    broader: int
    pattern: Pattern


class PatternMatcher:
    """Finds patterns in `text`, whose parse has the tables `sentences` and `mentions`."""

    def __init__(self, text: str, sentences: pa.RecordBatch, mentions: pa.RecordBatch) -> None:
        self._text = text
        self._sentence, start, end = get_columns(mentions, "sentence", "start", "end")
        offsets = sentences["start"].to_numpy()[self._sentence]
        self._start, self._end = offsets + start, offsets + end
        relation, target, self._conjunct = get_columns(mentions, "relation", "target", "conjunct")
        self._adjective_target = target * ADJECTIVES.contains(relation)

    def find_matches(self) -> Iterator[Match]:
        """Yield the matches in text order, whatever the kinds of their words."""
        cues = list(_CUE.finditer(self._text))
        spans = np.array([cue.span() for cue in cues], np.int32).reshape(-1, 2)
        preceding = self._end.searchsorted(spans[:, 0], side="right") - 1
        following = self._start.searchsorted(spans[:, 1])
        is_anchored = np.append(self._end, -1)[preceding] == spans[:, 0]
        for index in np.flatnonzero(is_anchored).tolist():
            cue, first, second = cues[index], int(preceding[index]), int(following[index])
            if (pattern := _CUES[cue[0]]) == Pattern.KIND_OF:
                yield from (Match(topic, first, pattern) for topic in self._find_topic(first))
            elif second < len(self._start) and self._start[second] == cue.end():
                second += int(self._adjective_target[second])  # などの小さな動物
                if pattern == Pattern.COPULA:
                    yield Match(second, first, pattern)
                else:
                    yield from (Match(row, second, pattern) for row in self._list_conjuncts(first))

    def _find_topic(self, row: int) -> list[int]:
        """Return the nearest mention before `row` in its sentence with は or とは, if any."""
        for topic in range(row - 1, -1, -1):
            if self._sentence[topic] != self._sentence[row]:
                break
            if _TOPIC_MARKER.match(self._text, int(self._end[topic])):
                return [topic]
        return []

    def _list_conjuncts(self, last: int) -> list[int]:
        """Return the mentions of the coordination that ends with `last`: 犬や猫."""
        rows, row = [last], last - 1
        while row >= max(rows[-1] - _MAX_CONJUNCT_SPAN, 0):
            if self._conjunct[row] == rows[-1] - row:
                rows.append(row)
            row -= 1
        return rows[::-1]
