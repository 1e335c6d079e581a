"""Parsed blocks and slices, made as the parse stage makes them."""

import pyarrow as pa
from helpers import create_table

from semmap_spark.corpus.blocks import BlockBuilder
from semmap_spark.corpus.duplicates import find_duplicates
from semmap_spark.corpus.frames import read_frame
from semmap_spark.corpus.parsed import open_block
from semmap_spark.corpus.parsing import parse_block
from semmap_spark.corpus.serialization import iter_rows
from semmap_spark.schemas.blocks import PARSED_BLOCKS
from semmap_spark.schemas.corpus import MASKS
from semmap_spark.schemas.documents import Document


def build_text_row(lines_by_file):
    builder = BlockBuilder()
    for file, lines in lines_by_file.items():
        document = Document("\n".join(lines), "", {}, 1, has_consecutive_lines=True)
        assert not list(builder.add_documents(file, [document]))
    return next(iter_rows([builder.flush()]))


def parse_lines(parser, lines, file=0, blocked_terms=()):
    (row,) = iter_rows([parse_block(parser, build_text_row({file: lines}))])
    return open_block(blocked_terms, row)


def write_slice(parser, directory, *blocks):
    """Each of `blocks` has the lines of each of its files."""
    table = create_table(directory / "blocks", PARSED_BLOCKS)
    for lines_by_file in blocks:
        table.write(pa.table(parse_block(parser, build_text_row(lines_by_file))))
    return table


def mask_duplicates(spark, directory, slices, file_order):
    masks, inputs = create_table(directory / "masks", MASKS), read_frame(spark, *slices)
    find_duplicates([(inputs, set(file_order))], 1, file_order, masks)
    return masks
