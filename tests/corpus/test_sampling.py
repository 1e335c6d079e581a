from types import SimpleNamespace

import numpy as np
import pyarrow as pa
import pytest
from blocks import parse_lines
from pandas import Index

from semmap_spark.corpus.citations import SourceIndex
from semmap_spark.corpus.sampling import OccurrenceReader, SamplingPlan, merge_bucket, sample_block
from semmap_spark.corpus.shuffle import scatter_tables
from semmap_spark.japanese.contexts import OccurrenceFinder
from semmap_spark.numeric.hashing import hash_strings
from semmap_spark.schemas.keys import encode_pair

VERBS = ["運ぶ", "持ち込む", "運び込む"]
BUCKET_COUNT = 2


def sample_lines(parser, lines, file_key=0, rate=1.0):
    """Sample one block, in which the last two of `VERBS` are targets."""
    keys = Index(encode_pair(np.arange(3), 0, 0))
    finder = OccurrenceFinder(Index(hash_strings(pa.array(VERBS))), keys, np.full(3, rate))
    sources = SourceIndex.from_names({0: "a.txt", 1: "b.txt"})
    block = parse_lines(parser, lines, file_key)
    return sample_block(SamplingPlan(finder, np.array([False, True, True]), sources), block)


def open_reader(samples):
    scattered = pa.Table.from_batches(
        scatter_tables(
            BUCKET_COUNT,
            shuffled=(counted, counted["key"].to_numpy()),
            cited=(cited, cited["expression"].to_numpy()),
        )
        for counted, cited in samples
    )
    rows = [
        merge_bucket(scattered.filter(np.equal(scattered["bucket"], bucket)))
        for bucket in range(BUCKET_COUNT)
    ]
    parts = {"part": SimpleNamespace(row_count=BUCKET_COUNT)}
    return OccurrenceReader(
        SimpleNamespace(iter_batches=lambda _: rows, parts=parts), None, len(VERBS)
    )


def test_sample_follows_rate_and_grows_with_it(parser):
    lines = [f"{count}人が部屋に運ぶ。" for count in range(2000)]
    smaller, larger = (
        set(sample_lines(parser, lines, rate=rate)[0]["key"].to_pylist()) for rate in (0.25, 0.5)
    )
    assert len(smaller) == pytest.approx(500, abs=60)
    assert smaller < larger


def test_shuffled_order_ignores_sentence_order_and_block_boundaries(parser):
    lines = [f"{count}人が部屋に{VERBS[count % 3]}。" for count in range(60)]
    orders = [
        [batch.keys.tolist() for batch in open_reader(samples).read_shuffled()]
        for samples in (
            [sample_lines(parser, lines)],
            [sample_lines(parser, lines[:20:-1]), sample_lines(parser, lines[:21])],
        )
    ]
    assert orders[0] == orders[1]
    assert sum(map(len, orders[0])) == 60


def test_read_by_word_cites_sentences_and_yields_target_without_occurrences(parser):
    sentence = "荷物を持ち込んだ。"
    reader = open_reader([sample_lines(parser, ["荷物を運ぶ。", sentence], file_key=1)])
    cited = {
        target: batch.select(["text", "source"]).to_pylist()
        for target, batch in reader.read_by_word(np.array([1, 2]))
    }
    assert cited == {1: [{"text": sentence, "source": "b.txt:2"}], 2: []}
    assert sum(len(batch.keys) for batch in reader.read_shuffled()) == 2
