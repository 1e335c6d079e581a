"""Packing documents into blocks of text, and removing files from blocks."""

from collections.abc import Iterable, Iterator, Set
from secrets import randbits

import numpy as np
import orjson
import pyarrow as pa

from semmap_spark.corpus.block_text import compress_text, decompress_text
from semmap_spark.corpus.serialization import Row, deserialize_batch, make_row
from semmap_spark.schemas.blocks import DOCUMENT_ORIGINS, TEXT_BLOCKS, Note
from semmap_spark.schemas.documents import ENCODING, Document

BLOCK_CHARACTERS = 400_000
_PIECE_BITS = 8  # of a position, below the document's number


class BlockBuilder:
    """Collects the documents of any number of files into rows of TEXT_BLOCKS."""

    def __init__(self) -> None:
        self._reset()

    def add_documents(self, file: int, documents: Iterable[Document]) -> Iterator[pa.RecordBatch]:
        """Add consecutive documents of a file, and yield each block that fills up."""
        self._files.add(file)
        position = 0
        for document in documents:
            fields = {name: value for name, value in document.metadata.items() if name != ENCODING}
            text, metadata = document.text, orjson.dumps(fields).decode()
            for piece in () if text.isspace() else _split_text(text.replace("\r", "\n")):
                self._files.add(file)
                self._texts.append(piece if piece.endswith("\n") else piece + "\n")
                # The pieces of a document share a number, and an archive's members restart theirs.
                position = max(position + 1, document.number << _PIECE_BITS)
                origin = file, document.number, position, document.has_consecutive_lines
                self._origins.append((*origin, metadata, self._length))
                self._length += len(self._texts[-1])
                if self._length >= BLOCK_CHARACTERS:
                    yield self.flush()

    def add_note(self, note: Note) -> None:
        self._files.add(note.file)
        self._notes.append(note)

    def flush(self) -> pa.RecordBatch:
        origins = pa.array(self._origins, pa.struct(DOCUMENT_ORIGINS))
        row = make_row(
            TEXT_BLOCKS,
            block=randbits(63),
            files=sorted(self._files),
            text=compress_text("".join(self._texts)),
            lines=pa.RecordBatch.from_struct_array(origins),
            notes=self._notes,
        )
        self._reset()
        return row

    def _reset(self) -> None:
        self._files: set[int] = set()
        self._texts: list[str] = []
        self._origins: list[tuple[int, int, int, bool, str, int]] = []
        self._notes: list[Note] = []
        self._length = 0


def select_files(row: Row, files: Set[int]) -> pa.RecordBatch:
    """Return the row of TEXT_BLOCKS that has only the text and notes of `files`."""
    text, origins = decompress_text(row), deserialize_batch(row["lines"])
    is_kept = np.array([file in files for file in origins["file"].to_pylist()], bool)
    bounds = np.append(origins["start"], len(text))
    starts, lengths = bounds[:-1][is_kept], np.diff(bounds)[is_kept]
    origins = origins.filter(is_kept).drop_columns("start")
    pieces = (text[start:end] for start, end in zip(starts, starts + lengths, strict=True))
    return make_row(
        TEXT_BLOCKS,
        block=row["block"],
        files=sorted(files & {*row["files"].as_py()}),
        text=compress_text("".join(pieces)),
        lines=origins.append_column("start", (lengths.cumsum() - lengths).astype(np.int32)),
        notes=[note for note in row["notes"].as_py() if note["file"] in files],
    )


def _split_text(text: str) -> Iterator[str]:
    """Split `text` into pieces of at most a block, at line ends or else at full stops."""
    start = 0
    while start < len(text):
        end = start + BLOCK_CHARACTERS
        if end < len(text):
            end = text.rfind("\n", start, end) + 1 or text.rfind("。", start, end) + 1 or end
        yield text[start:end]
        start = end
