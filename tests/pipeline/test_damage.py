"""Stored data that was damaged or must be erased, and halves that do not match."""

import shutil
from compression import zstd
from contextlib import suppress
from itertools import chain
from unittest.mock import Mock

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import SMALL, CommandError, read_counts, read_record, run_semmap

from semmap_spark import Results
from semmap_spark.corpus.frames import write_frame
from semmap_spark.errors import SemmapError
from semmap_spark.pipeline.stages.parse import FileIndex, assign_files
from semmap_spark.storage.filesystem import LocalFileSystem
from semmap_spark.storage.tables import StoredTable
from semmap_spark.verbs.thesaurus import ThesaurusBuilder


def flip_bit_in_column(path, name):
    metadata, data = pq.read_metadata(path), bytearray(path.read_bytes())
    chunk = metadata.row_group(0).column(metadata.schema.names.index(name))
    start = chunk.dictionary_page_offset or chunk.data_page_offset
    data[start + chunk.total_compressed_size // 2] ^= 1
    path.write_bytes(data)


def find_largest(directory, pattern):
    return max(directory.glob(pattern), key=lambda path: path.stat().st_size)


def test_damaged_stages_are_rebuilt_with_a_message(corpus, out, output_copy, capsys):
    find_largest(output_copy, "stages/collocations-*/pairs/*.parquet").unlink()
    flip_bit_in_column(find_largest(output_copy, "stages/counts-*/shards/*.parquet"), "pairs")
    for checksum in output_copy.glob("stages/counts-*/shards/.*.crc"):  # object stores have none
        checksum.unlink()
    run_semmap("run", corpus, "--out", output_copy, *SMALL, "--set", "nouns.seed=1")
    log = capsys.readouterr().err
    assert "collocations is damaged" in log and "counts is damaged" in log
    assert read_counts(output_copy) == read_counts(out)


def test_files_of_a_damaged_slice_are_parsed_again(corpus, out, output_copy):
    find_largest(output_copy, "stages/slice-*/blocks/*.parquet").unlink()
    run_semmap("run", corpus, "--out", output_copy, *SMALL)
    assert read_record(output_copy)["files_parsed"] == 2
    assert read_counts(output_copy) == read_counts(out)


def test_file_is_assigned_to_the_first_batch_that_holds_all_its_parts():
    contents = [
        FileIndex("old", "", {"a": [1, 2]}, {1: 1, 2: 2}),  # the other part of file 2 is lost
        FileIndex("new", "", {"a": [1, 2], "b": [3]}, {1: 1, 2: 2, 3: 1}),
        FileIndex("new", "", {"c": [2]}, {2: 2}),
    ]
    assert assign_files(contents, {1, 2, 4}) == {"old": {1}, "new": {2}}


def test_parts_written_where_the_driver_cannot_see_them_are_refused(spark, tmp_path):
    class OtherMount(LocalFileSystem):
        def walk(self, path):
            return iter(())

    table = StoredTable(OtherMount(), f"{tmp_path}/ids", pa.schema({"id": pa.int64()}), tmp_path)
    with pytest.raises(SemmapError, match=r"wrote 7 rows .* finds 0 there"):
        write_frame(spark.range(7), table)


@pytest.mark.parametrize("name", ["results.sqlite", "run.json"])
def test_truncated_results_are_rebuilt(corpus, out, output_copy, name, capsys):
    (damaged,) = output_copy.glob(f"runs/*/{name}")
    damaged.write_bytes(damaged.read_bytes()[: damaged.stat().st_size // 2])
    run_semmap("run", corpus, "--out", output_copy, *SMALL)
    assert f"{name} is missing or damaged" in capsys.readouterr().err
    assert read_counts(output_copy) == read_counts(out)
    with pytest.raises(CommandError, match="cannot be restored"):
        run_semmap("history", "restore", output_copy, damaged.parent.name)


def test_driver_half_refuses_other_files_or_settings_than_the_spark_half(
    corpus, output_copy, tmp_path
):
    other = shutil.copytree(corpus, tmp_path / "other")
    for arguments, message in [
        ([other, *SMALL], "stage parse .* Spark half first"),
        ([corpus, other / "sample.txt", *SMALL], "stage parse .* Spark half first"),
        ([corpus], "stage vocabulary .* Spark half first"),
        ([tmp_path / "missing", *SMALL], "There is no file"),
    ]:
        with pytest.raises(CommandError, match=message):
            run_semmap("run", *arguments, "--out", output_copy, "--half", "driver")


def test_unpublished_parses_survive_a_run_on_part_of_the_corpus(corpus, output_copy):
    shutil.rmtree(output_copy / "published")
    with pytest.raises(CommandError, match="shrank"):
        run_semmap("run", corpus / "=*", "--out", output_copy, *SMALL)
    assert "slice" in list_stages_quoting(output_copy, "気持ち")
    run_semmap("run", corpus, "--out", output_copy, *SMALL, "--half", "driver")


def decode_cell(cell):
    """Return the text in a cell, which may be compressed text or a serialised batch."""
    if isinstance(cell, bytes):
        with suppress(zstd.ZstdError):
            return zstd.decompress(cell).decode()
        with suppress(OSError, pa.ArrowException):
            return str(pa.ipc.open_stream(cell).read_all().to_pydict())
    return str(cell)


def list_stages_quoting(output_directory, text):
    quoting = set()
    for path in output_directory.glob("stages/*/**/*"):
        with suppress(IsADirectoryError):
            data = path.read_bytes()
            if path.suffix == ".parquet":
                cells = chain(*pq.read_table(path).to_pydict().values())
                data = "".join(map(decode_cell, cells)).encode()
            if text.encode() in data:
                quoting.add(path.relative_to(output_directory).parts[1].partition("-")[0])
    return quoting


def test_removed_file_is_erased_even_if_a_driver_stage_fails(corpus, output_copy, monkeypatch):
    monkeypatch.setattr(ThesaurusBuilder, "fit", Mock(side_effect=SemmapError("out of memory")))
    with pytest.raises(CommandError, match="out of memory"):
        run_semmap("run", corpus / "sample.txt", "--out", output_copy, *SMALL)
    assert list_stages_quoting(output_copy, "貼り紙") == set()


def test_removed_file_is_erased_and_the_runs_that_quote_it_are_named(corpus, output_copy, capsys):
    first_run = read_record(output_copy)["run"]
    assert {"slice", "examples"} <= list_stages_quoting(output_copy, "貼り紙の前で")
    run_semmap("run", corpus / "sample.txt", "--out", output_copy, *SMALL)
    assert list_stages_quoting(output_copy, "貼り紙") == set()
    assert read_record(output_copy)["files_parsed"] == 0
    log = capsys.readouterr().err
    assert f"Run {first_run} still quotes a removed or changed file: {corpus}/=1+1" in log

    with pytest.raises(CommandError, match="is the current run"):
        run_semmap("history", "delete", output_copy, first_run, read_record(output_copy)["run"])
    run_semmap("history", "delete", output_copy, first_run)
    assert not list(output_copy.glob(f"*/*{first_run}"))
    assert Results(output_copy).verb("打ち込む").senses
