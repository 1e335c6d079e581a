"""Citing the sentences of a block by their document's metadata, file and line."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc
from pandas import Index

from semmap_spark.corpus.block_text import BlockText
from semmap_spark.numeric.arrays import Array
from semmap_spark.readers.fields import add_citation_fields
from semmap_spark.schemas.documents import CITATION_FIELDS


class SourceIndex(NamedTuple):
    """The corpus's files, in the order of the listing."""

    file_keys: Index
    file_names: pa.Array

    @classmethod
    def from_names(cls, file_names: Mapping[int, str]) -> SourceIndex:
        return cls(Index([*file_names]), pa.array(file_names.values()))

    def cite_offsets(self, text: BlockText, documents: pa.RecordBatch, offsets: Array) -> pa.Array:
        """Return the citation of each of the ascending `offsets` into a block's `text`.

        A citation is "title, author, date, url (file:line)", or "file:line" without metadata.
        """
        documents = find_documents(documents, offsets)
        _, lines = text.locate_offsets(offsets)
        _, first_lines = text.locate_offsets(documents["start"].to_numpy())
        numbers = documents["number"].to_numpy() + np.where(
            documents["has_consecutive_lines"], lines - first_lines, 0
        )
        files = self.file_keys.get_indexer(documents["file"].to_numpy())
        locations = pc.binary_join_element_wise(
            self.file_names.take(files), pc.cast(numbers, pa.string()), ":"
        )
        metadata, indices = decode_metadata(documents)
        labels = pa.array(map(_format_label, metadata), pa.string()).take(indices)
        labelled = pc.binary_join_element_wise(labels, " (", locations, ")", "")
        return pc.if_else(pc.equal(labels, ""), locations, labelled)


def find_documents(documents: pa.RecordBatch, offsets: Array) -> pa.RecordBatch:
    """Return the row of DOCUMENT_ORIGINS for each of the `offsets` into a block's text."""
    return documents.take(np.searchsorted(documents["start"], offsets, side="right") - 1)


def decode_metadata(documents: pa.RecordBatch) -> tuple[list[dict[str, str]], Array]:
    """Return the distinct metadata of `documents`, and each document's index into them."""
    encoded = documents["metadata"].dictionary_encode()
    fields = map(orjson.loads, encoded.dictionary.to_pylist())
    return list(map(add_citation_fields, fields)), encoded.indices.to_numpy()


def _format_label(metadata: Mapping[str, str]) -> str:
    return ", ".join(metadata[field] for field in CITATION_FIELDS if field in metadata)
