import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import CommandError, create_table, run_semmap

from semmap_spark.corpus import splitting
from semmap_spark.corpus.block_text import decompress_text
from semmap_spark.corpus.inputs import open_input_filesystem
from semmap_spark.corpus.reading import read_sources
from semmap_spark.corpus.serialization import deserialize_batch, iter_rows
from semmap_spark.corpus.session import count_requested_cores
from semmap_spark.corpus.splitting import Split, assign_splits, split_source
from semmap_spark.pipeline.stages import parse
from semmap_spark.readers.sources import build_source, list_sources
from semmap_spark.schemas.blocks import TEXT_BLOCKS
from semmap_spark.settings import Input
from semmap_spark.storage.filesystem import File, LocalFileSystem

TEXTS = [f"{number}番目の猫が鳴く。" for number in range(1, 401)]


def test_large_files_are_split_and_keep_their_line_numbers(spark, tmp_path, monkeypatch):
    monkeypatch.setattr(splitting, "SPLIT_BYTES", 3000)
    (corpus := tmp_path / "in").mkdir()
    (corpus / "a.txt").write_bytes("\r\n".join(TEXTS).encode("cp932"))
    (corpus / "b.txt").write_text("\n".join(TEXTS), "utf-16")
    (corpus / "_c.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in TEXTS))
    (corpus / "d.json").write_text(json.dumps(TEXTS, indent=1))
    pq.write_table(pa.table({"text": TEXTS}), corpus / "e.parquet", row_group_size=50)
    sources = list_sources([str(corpus)], Input(), open_input_filesystem).sources
    is_split = [len(split_source(source, LocalFileSystem())) > 1 for source in sources]
    assert is_split == [True, True, False, False, True]

    # A viewfs mount without an authority, which only a JVM can open.
    configuration = spark._jsc.hadoopConfiguration()
    configuration.set("fs.viewfs.mounttable.default.link./in", corpus.as_uri())
    sources = list_sources(["viewfs:///in"], Input(), open_input_filesystem).sources
    monkeypatch.setattr(splitting, "SPLIT_BYTES", 6000)
    report = read_sources(spark, sources, table := create_table(tmp_path / "text", TEXT_BLOCKS))
    assert not report.errors and set(report.encodings.values()) == {"utf-8", "utf-16", "cp932"}
    lines = []
    for row in iter_rows(table.iter_batches()):
        text, origins = decompress_text(row), deserialize_batch(row["lines"]).to_pylist()
        for origin, end in zip(origins, [*(o["start"] for o in origins[1:]), None], strict=False):
            lines += enumerate(text[origin["start"] : end].splitlines(), origin["number"])
    assert sorted(lines) == sorted([*enumerate(TEXTS, 1)] * 5)


def test_assign_splits_balances_bytes():
    source = build_source(File("/a.txt", 1, 0), Input())
    splits = [Split(source, 0, size << 20) for size in (9, 3, 3, 2, 1)]
    tasks = assign_splits(splits, 2)
    assert [sum(split.end >> 20 for split in task) for task in tasks] == [9, 9]


def test_every_unreadable_file_is_named_and_the_others_are_kept(tmp_path, monkeypatch):
    (corpus := tmp_path / "in").mkdir()
    (corpus / "good.txt").write_text("Not Japanese.")
    (corpus / "bad.csv").write_text("a,b\n1,2\n")
    (corpus / "bad.jsonl").write_text('{"text": "猫が鳴く。"}\nx\ny\n', "utf-8")
    (corpus / "dead.txt").symlink_to(tmp_path / "missing")
    arguments = "run", corpus, "--out", tmp_path / "out"
    with pytest.raises(
        CommandError, match=r"(?s)bad.csv.*bad.jsonl.*dead.txt.*3 of 4 .*--skip-unreadable"
    ):
        run_semmap(*arguments)

    def read_failed_sources(spark, sources, output):
        assert len(sources) == 3
        return read_sources(spark, sources, output)

    monkeypatch.setattr(parse, "read_sources", read_failed_sources)
    with pytest.raises(CommandError, match=r"no Japanese sentence \(dropped: 1 not Japanese\)"):
        run_semmap(*arguments, "--skip-unreadable")


@pytest.mark.parametrize(
    ("conf", "expected"),
    [
        ({}, 0),
        ({"spark.cores.max": "32", "spark.executor.cores": "4"}, 32),
        ({"spark.executor.instances": "8", "spark.executor.cores": "4"}, 32),
        (
            {
                "spark.dynamicAllocation.enabled": "true",
                "spark.dynamicAllocation.maxExecutors": "9",
            },
            9,
        ),
    ],
)
def test_requested_cores_come_from_configuration(conf, expected):
    assert count_requested_cores(conf) == expected
