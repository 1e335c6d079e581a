"""Duplicates are found before parsing, and are parsed only when they become first copies."""

import numpy as np
import pyarrow as pa
from blocks import build_text_row, mask_duplicates, parse_lines, write_slice
from helpers import create_table
from hypothesis import given
from hypothesis import strategies as st

from semmap_spark.corpus.block_text import BlockText, compress_text
from semmap_spark.corpus.blocks import BlockBuilder
from semmap_spark.corpus.duplicates import find_duplicates
from semmap_spark.corpus.frames import read_frame
from semmap_spark.corpus.masks import decode_masks, encode_mask
from semmap_spark.corpus.parsed import open_block
from semmap_spark.corpus.parsing import parse_block
from semmap_spark.corpus.serialization import iter_rows
from semmap_spark.schemas.blocks import TEXT_BLOCKS
from semmap_spark.schemas.corpus import MASKS
from semmap_spark.schemas.documents import Document

CAT, DOG, BIRD = "黒い猫が庭で鳴く。", "犬が荷物を運び込んだ。", "気象条件を調べる（予定）。"


def add_mask(row, indices):
    return row | {"mask_0": pa.scalar(encode_mask(0, np.array(indices, int))["bitmap"])}


def list_masked(masks):
    rows = iter_rows(masks.iter_batches())
    return {
        row["block"].as_py(): np.flatnonzero(decode_masks({"mask_0": row["bitmap"]}, 8)).tolist()
        for row in rows
    }


def test_first_copy_in_file_order_stays_whether_or_not_it_is_parsed(spark, parser, tmp_path):
    parsed = write_slice(parser, tmp_path / "slice", {5: [DOG], 1: [BIRD, CAT, DOG, DOG]})
    row = build_text_row({2: ["English.", "黒い猫が（また）庭で鳴く。"], 3: [BIRD]})
    (text := create_table(tmp_path / "text", TEXT_BLOCKS)).write(pa.Table.from_pylist([row]))
    inputs = [(read_frame(spark, parsed), {1}), (read_frame(spark, text), {2, 3})]  # 5 is removed
    find_duplicates(inputs, 2, [2, 1, 3], masks := create_table(tmp_path / "masks", MASKS))
    old_block = parsed.read()["block"][0].as_py()
    assert list_masked(masks) == {old_block: [1, 3], row["block"].as_py(): [1]}


def test_first_copy_among_documents_of_one_number_is_the_earliest(spark, tmp_path, monkeypatch):
    monkeypatch.setattr("semmap_spark.corpus.blocks.BLOCK_CHARACTERS", len(DOG + CAT) + 1)
    members = [Document(DOG + CAT, "", {}), Document(CAT + DOG, "", {})]  # as in an archive
    first, second = BlockBuilder().add_documents(0, members)
    (text := create_table(tmp_path / "text", TEXT_BLOCKS)).write(
        pa.Table.from_batches([second, first])
    )
    assert list_masked(mask_duplicates(spark, tmp_path, [text], [0])) == {
        second["block"][0].as_py(): [0, 1]
    }


def test_corpus_without_duplicates_has_no_mask(spark, parser, tmp_path):
    slices = [write_slice(parser, tmp_path, {0: [CAT, DOG]}, {1: ["abc"]})]
    assert list_masked(mask_duplicates(spark, tmp_path, slices, [0, 1])) == {}


def describe_block(block):
    mentions = block.mentions.to_pydict()
    for name in ("word", "base", "ending"):
        mentions[name] = block.words.take(block.mentions[name]).to_pylist()
    return block.sentences.to_pydict(), mentions


@given(st.lists(st.tuples(st.sampled_from([CAT, DOG, BIRD, "abc", "ああ…"]), st.booleans())))
def test_block_parsed_in_two_steps_equals_one_parsed_at_once(parser, items):
    lines = [line for line, _ in items]
    skipped = np.flatnonzero([is_skipped for line, is_skipped in items if line != "abc"])
    (row,) = iter_rows([parse_block(parser, add_mask(build_text_row({0: lines}), skipped))])
    partial = open_block((), row)
    assert not np.isin(partial.mentions["sentence"], skipped).any()
    assert np.flatnonzero(~np.asarray(partial.sentences["is_parsed"])).tolist() == list(skipped)
    (row,) = iter_rows([parse_block(parser, row)])
    assert describe_block(open_block((), row)) == describe_block(parse_lines(parser, lines))


@given(st.text(st.sampled_from("aé\n猫𠮷")), st.lists(st.integers(0, 40)))
def test_block_text_is_addressed_in_code_points(text, offsets):
    offsets = sorted(min(offset, len(text)) for offset in offsets)
    starts, ends = offsets[:-1:2], offsets[1::2]
    block_text = BlockText({"text": pa.scalar(compress_text(text))})
    spans = pa.record_batch({"start": np.int32(starts), "end": np.int32(ends)})
    expected = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    assert block_text.slice_sentences(spans).to_pylist() == expected
    line_counts = block_text.locate_offsets(np.array(offsets))[1]
    assert line_counts.tolist() == [text[:offset].count("\n") for offset in offsets]
