"""Tagging the verbs and nouns of new text with their senses, without Spark."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from semmap_spark.japanese.contexts import OccurrenceFinder
from semmap_spark.japanese.headword_rules import HeadwordEditor
from semmap_spark.japanese.parser import Parser
from semmap_spark.numeric.arrays import get_columns
from semmap_spark.numeric.hashing import hash_strings
from semmap_spark.schemas.headwords import HeadwordRule
from semmap_spark.schemas.kinds import Kind
from semmap_spark.schemas.occurrences import Occurrences
from semmap_spark.schemas.verbs import TaggedOccurrence
from semmap_spark.senses.model import SenseModel

_CHARACTERS_PER_BATCH = 400_000


class SenseTagger:
    """`words` lists those that have senses. `parser` must use the run's dictionary."""

    def __init__(
        self, model_path: Path, parser: Parser, headword_rules: Sequence[HeadwordRule] = ()
    ) -> None:
        self._editor = HeadwordEditor(headword_rules)
        self._model, self._parser = SenseModel.load(model_path), parser
        self._targets = self._model.list_targets()
        self.words = [self._model.words[target] for target in self._targets]
        self._finder = OccurrenceFinder.from_words(
            hash_strings(pa.array(self._model.words)),
            self._targets,
            self._model.list_targets(Kind.NOUN),
        )

    def tag_lines(self, lines: Iterable[str]) -> Iterator[list[TaggedOccurrence]]:
        """Yield the occurrences of each of `lines`, in text order. Senses count from 1."""
        batch, character_count = [], 0
        for line in lines:
            batch.append(line)
            character_count += len(line) + 1
            if character_count >= _CHARACTERS_PER_BATCH:
                yield from self._tag_batch(batch)
                batch, character_count = [], 0
        yield from self._tag_batch(batch)

    def analyze_text(self, text: str) -> tuple[pa.RecordBatch, pa.RecordBatch, pa.RecordBatch]:
        """Return the sentences, words and mentions of `text`, under the run's headword rules."""
        sentences, _, words, mentions = self._parser.analyze_text(text)
        return sentences, *self._editor.edit_tables(words, mentions)

    def _tag_batch(self, lines: list[str]) -> list[list[TaggedOccurrence]]:
        sentences, words, mentions = self.analyze_text("\n".join(lines))
        located = self._finder.find_occurrences(sentences, words, mentions)
        occurrences = Occurrences.from_batch(located)
        senses = self._model.predict(self._targets[occurrences.expressions], occurrences)
        sentence, starts, ends = get_columns(located, "sentence", "head_start", "head_end")
        line_starts = np.cumsum([0, *(len(line) + 1 for line in lines)])
        sentence_starts = sentences["start"].to_numpy()[sentence]
        line_indices = line_starts.searchsorted(sentence_starts, "right") - 1
        offsets = sentence_starts - line_starts[line_indices]
        columns = (
            line_indices,
            occurrences.expressions,
            offsets + starts,
            offsets + ends,
            senses + 1,
        )
        tagged: list[list[TaggedOccurrence]] = [[] for _ in lines]
        for line_index, target, start, end, sense in np.transpose(columns).tolist():
            tagged[line_index].append(TaggedOccurrence(self.words[target], start, end, sense))
        return tagged
