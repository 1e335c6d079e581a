import json
from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from semmap_spark.readers.documents import read_documents
from semmap_spark.readers.fields import MAX_FIELD_COUNT, add_citation_fields, select_fields
from semmap_spark.readers.input_file import DropCounter
from semmap_spark.readers.sources import build_source
from semmap_spark.schemas.documents import CITATION_FIELDS, NOT_KEPT
from semmap_spark.settings import Input
from semmap_spark.storage.filesystem import File

TEXT = "荷物を持ち込んだ。"
URL = "https://example.org/1"
CITATION = {"title": "題", "author": "山田", "date": "2020-01-02", "url": URL}
LEGEND = f"\n{'-' * 30}\n【テキスト中に現れる記号について】\n{'-' * 30}\n"


def read_metadata(path):
    source = build_source(File(str(path), path.stat().st_size, 0), Input())
    documents = read_documents(source, path, DropCounter())
    return next(document.metadata for document in documents if TEXT in document.text)


@pytest.mark.parametrize(
    ("name", "content", "fields"),
    [
        ("a.jsonl", json.dumps({"text": TEXT, **CITATION}), CITATION_FIELDS),
        (
            "oscar.jsonl",
            json.dumps({"content": TEXT, "h": {"warc-date": "2020-01-02", "warc-target-uri": URL}}),
            ("date", "url"),
        ),
        ("a.csv", f"題名,著者,日付,URL,text\n題,山田,2020-01-02,{URL},{TEXT}\n", CITATION_FIELDS),
        ("wiki_00", f'<doc id="1" url="{URL}" title="題">\n題\n{TEXT}\n</doc>\n', ("title", "url")),
        ("a.txt", f"題\n山田\n{LEGEND}{TEXT}\n", ("title", "author")),
        ("b.txt", f"題\n副題\n山田\n鈴木訳\n{LEGEND}{TEXT}\n", ("title", "author")),
        ("c.txt", f"{TEXT}\n", ()),
    ],
)
def test_reader_keeps_citation_fields(tmp_path, name, content, fields):
    (path := tmp_path / name).write_text(content, "utf-8")
    metadata = add_citation_fields(read_metadata(path))
    actual = {field: metadata[field] for field in CITATION_FIELDS if field in metadata}
    assert actual == {field: CITATION[field] for field in fields}


def test_parquet_keeps_scalars_and_marks_lists(tmp_path):
    record = {"text": TEXT, "date": date(2020, 1, 2), "meta": {"rank": 3}, "vector": [0.5]}
    pq.write_table(pa.Table.from_pylist([record]), path := tmp_path / "a.parquet")
    expected = {"date": "2020-01-02", "meta.rank": "3", "vector": NOT_KEPT}
    assert read_metadata(path).items() >= expected.items()


def test_select_fields_bounds_count_and_length():
    items = {"html": "x" * 501, "blank": " ", "null": None, "broken": "\ud800", "flag": True}
    assert select_fields(items.items()) == {"html": NOT_KEPT, "broken": NOT_KEPT, "flag": "True"}
    assert len(select_fields((str(index), index) for index in range(99))) == MAX_FIELD_COUNT
