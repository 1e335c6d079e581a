"""Applying a user's headword rules to the parser's tables."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from semmap_spark.numeric.arrays import Array
from semmap_spark.schemas.headwords import HeadwordRule

NO_RULE = -1


class HeadwordEditor:
    """Of the rules that match a form, the one with the most conditions applies."""

    def __init__(self, rules: Sequence[HeadwordRule]) -> None:
        self.rules = rules
        self._rules_by_word: dict[str, list[int]] = defaultdict(list)
        for index in sorted(range(len(rules)), key=lambda index: rules[index][1:3].count("")):
            self._rules_by_word[rules[index].word].append(index)
        self._words = pa.array(self._rules_by_word, pa.string())

    def match_rules(self, words: pa.RecordBatch) -> Array:
        """Return, for each row of a WORD_SCHEMA table, the index of its rule or NO_RULE."""
        matches = np.full(len(words), NO_RULE)
        rows = np.flatnonzero(pc.is_in(words["word"], self._words))
        for row, form in zip(rows, words.take(rows).to_pylist(), strict=True):
            for index in self._rules_by_word[form["word"]]:
                _, spelling, reading, _ = self.rules[index]
                if spelling in ("", form["spelling"]) and reading in ("", form["reading"]):
                    matches[row] = index
                    break
        return matches

    def edit_tables(
        self, words: pa.RecordBatch, mentions: pa.RecordBatch
    ) -> tuple[pa.RecordBatch, pa.RecordBatch]:
        """Return `words` with new headwords, and `mentions` with row 0 for an excluded word."""
        matches = self.match_rules(words)
        is_matched = matches != NO_RULE
        headwords = pa.array(
            [self.rules[index].headword for index in matches[is_matched]], "string"
        )
        column = pc.replace_with_mask(words["word"], is_matched, headwords)
        is_kept = pc.binary_length(column).to_numpy() > 0
        columns = {name: mentions[name].to_numpy() for name in mentions.schema.names}
        for name in ("word", "base"):
            columns[name] = columns[name] * is_kept[columns[name]]
        return (
            words.set_column(words.schema.get_field_index("word"), "word", column),
            pa.record_batch(columns, mentions.schema),
        )
