"""An in-memory `OccurrenceSource` for tests of estimators."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from semmap_spark.schemas.occurrences import CITED_SCHEMA, ContextCounts, Occurrences


@dataclass
class MemorySource:
    cited: pa.RecordBatch

    @classmethod
    def from_contexts(cls, expressions, contexts, texts=None):
        """Occurrence i has key i and, by default, the text "i". Its context j spans j:j+1."""
        rows = [
            dict.fromkeys(CITED_SCHEMA.names, 0)
            | {"expression": expression, "key": index, "contexts": keys, "source": "corpus"}
            | {"text": texts[index] if texts else str(index)}
            | {"context_starts": range(len(keys)), "context_ends": range(1, len(keys) + 1)}
            for index, (expression, keys) in enumerate(zip(expressions, contexts, strict=True))
        ]
        return cls(pa.RecordBatch.from_pylist(rows, CITED_SCHEMA))

    def read_context_counts(self):
        expressions, _, _, sizes, contexts = Occurrences.from_batch(self.cited)
        rows = expressions.repeat(sizes)
        return ContextCounts.from_cells(rows, contexts, np.ones(len(rows)), expressions.max() + 1)

    def read_shuffled(self):
        yield Occurrences.from_batch(self.cited)

    def read_by_word(self, targets):
        for target in targets.tolist():
            yield target, self.cited.filter(np.equal(self.cited["expression"], target))
