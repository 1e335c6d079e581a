"""Typed access to the outputs of finished stages."""

from collections.abc import Callable, Mapping
from typing import cast

import pyarrow as pa
from pandas import Categorical, DataFrame

from semmap_spark.corpus.serialization import iter_cells
from semmap_spark.nouns.modifiers import ModifierClassifier
from semmap_spark.schemas.corpus import RARE_WORDS
from semmap_spark.schemas.counts import Counts
from semmap_spark.storage.stages import Stage

_COUNTS_COLUMNS = [
    *RARE_WORDS.names,
    *("shifted", "reading", "forms", "modifiers", "clauses", "as_subject"),
]


class StageOutputs:
    """Tables are read on first use, so a run with nothing to build reads none."""

    def __init__(self, stages: Mapping[str, Stage], cache: dict[str, object]) -> None:
        """`cache` holds a loaded value for each stage name, and outlives this object."""
        self.stages, self._cache = stages, cache

    def read_table(self, stage: str, table: str) -> pa.Table:
        return self.stages[stage].tables[table].read()

    def load_once[Value](self, stage: str, load: Callable[[], Value]) -> Value:
        """Return `load()`, which stays in memory while consecutive stages read `stage`."""
        if stage not in self._cache:
            self._cache[stage] = load()
        return cast(Value, self._cache[stage])

    def list_targets(self, stage: str) -> list[str]:
        """Return the words that `stage` selected, or none if it is disabled."""
        return self.read_table(stage, "targets")["word"].to_pylist() if stage in self.stages else []

    def load_vocabulary(self) -> DataFrame:
        """Return the vocabulary table, indexed by word."""
        return self.load_once(
            "vocabulary",
            lambda: self.read_table("vocabulary", "words").to_pandas().set_index("word"),
        )

    def load_counts(self) -> Counts:
        return self.load_once("collocations", self._read_counts)

    def classify_modifiers(self) -> Categorical:
        """Return `ModifierClassifier.reasons_`, with an item for each pair of `load_counts`."""
        patterns = self.read_table("patterns", "patterns")
        return ModifierClassifier().fit(self.load_counts(), patterns).reasons_

    def read_words(self) -> pa.Table:
        """Return the words of `load_counts`, unsorted."""
        batches = self.stages["collocations"].tables["words"].iter_batches()
        rare_words = pa.Table.from_batches(iter_cells(batches, "words"))
        vocabulary = self.read_table("vocabulary", "words").select(_COUNTS_COLUMNS)
        return pa.concat_tables([vocabulary, rare_words], promote_options="permissive")

    def _read_counts(self) -> Counts:
        batches = self.stages["collocations"].tables["pairs"].iter_batches()
        return Counts.from_tables(self.read_words(), iter_cells(batches, "pairs"), "hash")
