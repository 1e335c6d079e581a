"""Applying merges and moves to the senses that the model assigns in new text."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from semmap_spark.corpus.occurrences import list_occurrences
from semmap_spark.results.editing.reassignment import Reassignment, get_active_label
from semmap_spark.schemas.verbs import TaggedOccurrence
from semmap_spark.senses.tagger import SenseTagger

type _Targets = dict[tuple[str, int], list[str]]  # by word and start; see `assign_sense`


def tag_corrected(
    tagger: SenseTagger, lines: Sequence[str], get_rule: Callable[[str], Reassignment | None]
) -> Iterator[list[TaggedOccurrence]]:
    """Yield the occurrences of each line. One with a word that has moves is parsed again."""
    for line, items in zip(lines, tagger.tag_lines(lines), strict=True):
        rules = {item.word: rule for item in items if (rule := get_rule(item.word))}
        targets = _list_targets(tagger, line) if any(r.moves for r in rules.values()) else {}
        yield [
            item._replace(sense=rule.assign_sense(item.sense, targets.get(item[:2], ())))
            if (rule := rules.get(item.word))
            else item
            for item in items
        ]


def _list_targets(tagger: SenseTagger, line: str) -> _Targets:
    """Return the sentence and the arguments of each word in `line`, as the concordance has them."""
    sentences, words, mentions = tagger.analyze_text(line)
    names, spans = words["word"].to_pylist(), sentences.to_pylist()
    occurrences = list_occurrences(
        words, mentions, np.arange(len(names)), np.ones(len(names), bool)
    )
    targets = {}
    for row in occurrences.to_pylist():
        start, end = spans[row["sentence"]]["start"], spans[row["sentence"]]["end"]
        arguments = (
            f"{get_active_label(i['relation'])} {names[i['partner']]}" for i in row["links"]
        )
        targets[names[row["word"]], start + row["start"]] = [line[start:end], *arguments]
    return targets
