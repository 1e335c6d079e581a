import bz2
import csv
import gzip
import io
import json
import lzma
import os

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semmap_spark.errors import SemmapError
from semmap_spark.readers import lines
from semmap_spark.readers.aozora import remove_markup
from semmap_spark.readers.documents import read_documents
from semmap_spark.readers.input_file import DropCounter, InputFile
from semmap_spark.readers.sources import list_sources
from semmap_spark.settings import Input
from semmap_spark.storage.filesystem import LocalFileSystem

TEXTS = ["猫が鳴く。", '彼は"本"を、1,000円で買った。', "雨が降る。"]
PLAIN = "\n".join(TEXTS)
COMPRESSORS = {
    "": bytes,
    ".gz": gzip.compress,
    ".bz2": bz2.compress,
    ".xz": lzma.compress,
    ".zst": lambda data: pa.compress(data, "zstd", asbytes=True),
}
RULE = "-" * 55


def format_table(delimiter, header=("id", "Text")):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([header, *enumerate(TEXTS)])
    return file.getvalue()


def list_files(path, **options):
    return list_sources([str(path)], Input(**options), lambda _: LocalFileSystem())


def read_file(path, data, **options):
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    drop_counter, (source,) = DropCounter(), list_files(path, **options).sources
    result = "\n".join(document.text for document in read_documents(source, path, drop_counter))
    return list(filter(None, map(str.strip, result.split("\n")))), dict(drop_counter.counts)


@pytest.mark.parametrize("suffix", COMPRESSORS)
@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("a.txt", PLAIN, {}),
        ("A.TXT", "\ufeff" + PLAIN.replace("\n", "\r\n\r\n"), {}),
        ("a.txt", PLAIN, {"encoding": "euc-jp"}),
        ("a.txt", PLAIN, {"encoding": "utf-16"}),
        ("a.json", "\n".join(json.dumps({"text": text}) for text in TEXTS), {}),
        ("a.jsonl", "\n".join(json.dumps({"本文": text}) for text in TEXTS), {"column": "本文"}),
        ("a.csv", format_table(","), {"encoding": "cp932"}),
        ("a.csv", format_table(";"), {}),
        ("a.tsv", format_table("\t"), {}),
        ("a.tsv", "\n".join(f"1\tjpn\t{text}" for text in TEXTS), {"column": 3}),
        ("wiki_00", f'<doc id="1" title="題">\n題\n\n{PLAIN}\n</doc>\n', {}),
    ],
)
def test_every_format_yields_same_text(tmp_path, name, text, options, suffix):
    data = COMPRESSORS[suffix](text.encode(options.get("encoding", "utf-8")))
    assert read_file(tmp_path / f"{name}{suffix}", data, **options) == (TEXTS, {})


def test_parquet_counts_null_records(tmp_path):
    pq.write_table(pa.table({"text": [*TEXTS, None]}), file := tmp_path / "a.parquet")
    assert read_file(file, file.read_bytes()) == (TEXTS, {"record without text": 1})


def test_aozora_removes_ruby_notes_header_and_colophon(tmp_path):
    work = (
        f"題名\r\n作者\r\n\r\n{RULE}\r\n【テキスト中に現れる記号について】\r\n{RULE}\r\n"
        "［＃２字下げ］一匹の｜子猫《こねこ》が※［＃「てへん＋劣」、第3水準1-84-77］る。\r\n\r\n"
        "底本：「全集」\r\n入力：誰か\r\n"
    )
    result = read_file(tmp_path / "a.txt", work.encode("cp932"), format="aozora")
    assert result == (["一匹の子猫が挘る。"], {"Aozora header or colophon": 7})


def test_csv_skips_title_and_keeps_stray_quote(tmp_path):
    text = '記事の一覧\n\nid,text\n1,"閉じない。\n2,雨が降る。\n'
    result = read_file(tmp_path / "a.csv", text)
    assert result == (['"閉じない。', "雨が降る。"], {"line above the header": 1})


def test_invalid_lines_are_counted(tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "MAX_LINE_LENGTH", 100)
    data = f"{PLAIN}\n{'あ' * 350}\n".encode() + b"\xff\xfe broken\n"
    assert read_file(tmp_path / "a.txt", data) == (
        TEXTS,
        {"line too long": 1, "undecodable line": 1},
    )


@given(
    file_lines=st.lists(
        st.sampled_from(["猫。", "", "長" * 9, "a\udcff", "\0\0", "あ" * 70]), max_size=20
    ),
    batch_length=st.integers(1, 30),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_line_numbers_are_independent_of_batch_length(
    tmp_path, monkeypatch, file_lines, batch_length, ending
):
    monkeypatch.setattr(lines, "_BATCH_LENGTH", batch_length)
    monkeypatch.setattr(lines, "MAX_LINE_LENGTH", 32)
    file_lines = ["犬。"] * 20 + file_lines
    text = "".join(line + ending for line in file_lines)
    (file := tmp_path / "a.txt").write_bytes(text.encode(errors="surrogateescape"))
    input_file = InputFile(list_files(file).sources[0], file, DropCounter())
    expected = [(n, f"{line}\n") for n, line in enumerate(file_lines, 1) if line[-1:] in "。長"]
    assert list(lines.read_lines(input_file)) == expected
    assert input_file.drop_counter.counts.total() == len(file_lines) - len(expected)


@pytest.mark.parametrize(
    ("name", "data", "remedy"),
    [
        ("a.pdf", PLAIN, "PDF.*--exclude"),
        ("a.tar.gz", PLAIN, "TAR"),
        ("a.txt", '<?xml version="1.0"?><a>猫</a>', "XML"),
        ("a.zip", b"PK\x03\x04" + bytes(40), "damaged"),
        ("a.json", json.dumps([{"text": PLAIN}] * 2)[:-9], "JSON array"),
        ("a.txt", bytes(range(256)) * 20, "binary"),
        ("a.csv", format_table(",", ("id", "body")), "--column"),
        ("a.json", json.dumps({"text": PLAIN}, indent=2), "JSON Lines"),
        ("a.parquet", PLAIN, "damaged"),
        *(
            (f"a{suffix}", compress(PLAIN.encode() * 9)[:-12], "truncated")
            for suffix, compress in list(COMPRESSORS.items())[1:]
        ),
    ],
)
def test_unreadable_file_error_names_file_and_remedy(tmp_path, name, data, remedy):
    with pytest.raises(SemmapError, match=f"{name}.*{remedy}"):
        read_file(tmp_path / name, data)


def test_markers_are_skipped_and_rules_apply_by_glob(tmp_path):
    for name in ("_SUCCESS", ".a.crc", ".DS_Store", "_a.txt", "b[1].txt", "青空 文庫.txt"):
        (tmp_path / name).write_text("x")
    sources, skipped = list_files(tmp_path, rules=[{"glob": "青空*", "format": "aozora"}])
    assert skipped == {"marker": 3}
    assert [source.format.name for source in sources] == ["auto", "auto", "aozora"]


def test_unknown_format_error_lists_formats(tmp_path):
    with pytest.raises(SemmapError, match=r"'txt'.*aozora"):
        list_files(tmp_path, rules=[{"glob": "*.x", "format": "txt"}])


def test_source_key_changes_with_reader_version(tmp_path):
    (tmp_path / "a.txt").write_text("x")
    (source,) = list_files(tmp_path).sources
    assert source.key != source._replace(format=source.format._replace(version=99)).key


def test_incomplete_copies_are_skipped_and_counted(tmp_path):
    for name in ("a.txt", "b.txt._COPYING_"):
        (tmp_path / name).write_text("x")
    assert list_files(tmp_path).skipped == {"incomplete copy": 1}


@pytest.mark.parametrize("suffix", [".txt", ".parquet"])
def test_shift_jis_file_name_is_read_and_cited(tmp_path, suffix):
    path = tmp_path / os.fsdecode(f"小説の表{suffix}".encode("cp932"))
    pq.write_table(pa.table({"text": TEXTS}), buffer := io.BytesIO())
    assert read_file(path, PLAIN if suffix == ".txt" else buffer.getvalue()) == (TEXTS, {})
    assert list(list_files(tmp_path).get_citation_names().values()) == [f"小説の表{suffix}"]
    with pytest.raises(SemmapError, match="小説の表"):
        read_file(path, b"\0" * 99)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('1\t"開く。\n2\t雨だ。\n3\t閉じる。"\n', ['"開く。', "雨だ。", '閉じる。"']),
        ('"1\t雨だ。"\n2\t"猫"だ。\n', ['雨だ。"', '"猫"だ。']),
        ('1\t"二行の\n""セル""だ。"\n2\t"タブ\tだ。"\n', ["二行の", '"セル"だ。', "タブ\tだ。"]),
    ],
)
def test_tsv_quotes_never_merge_rows(tmp_path, text, expected):
    assert read_file(tmp_path / "a.tsv", "id\ttext\n" + text) == (expected, {})


def test_unquoted_delimiter_in_last_column_is_text(tmp_path):
    assert read_file(tmp_path / "a.csv", "id,text\n1,1,000円だ。,\n") == (["1,000円だ。"], {})


@pytest.mark.parametrize("legend", ["", f"{RULE}\n【テキスト中に現れる記号について】\n{RULE}\n"])
@pytest.mark.parametrize(
    "colophon",
    [
        "底本：「全集」\n",
        "底本：「全集」\n　　1950年発行\n表記を改めました。\n\n入力：誰か\n2000年1月1日公開\n"
        "青空文庫作成ファイル：\nこのファイルは、インターネットの図書館、青空文庫で作られました。\n",
    ],
)
def test_aozora_reads_every_concatenated_work(tmp_path, legend, colophon):
    works = [f"題{n}\n作者\n\n{legend}{text}\n\n{colophon}" for n, text in enumerate(TEXTS)]
    (path := tmp_path / "a.txt").write_text("".join(works), "cp932")
    (source,) = list_files(path, format="aozora").sources
    documents = read_documents(source, path, DropCounter())
    titled_texts = [(d.title, d.text.strip()) for d in documents if d.text.strip()]
    assert titled_texts == [(f"題{n}", text) for n, text in enumerate(TEXTS)]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            "彼《かれ》は※［＃始め二重山括弧、1-1-52］永遠の春※［＃終わり二重山括弧、1-1-53］を見た",
            "彼は《永遠の春》を見た",
        ),
        ("甲※［＃縦線、1-1-35］乙［＃「※［＃縦線、1-1-35］乙」に傍点］", "甲｜乙"),
        ("いろ／＼な話をしみ／″＼と、しゃあ／＼聞く", "いろいろな話をしみじみと、しゃあしゃあ聞く"),
        ("本［＃割り注］古い［＃改行］もの［＃割り注終わり］を読む", "本（古いもの）を読む"),
    ],
)
def test_aozora_markup_is_resolved(line, expected):
    assert remove_markup(line) == expected


MARKUP_TOKENS = [
    *'猫。\n\r《》｜］※">|{},\t',
    *[
        "［＃",
        "U+",
        "D800",
        "1-84-77",
        "2-0-0",
        "／″＼",
        "底本：",
        "</doc>",
        "[[",
        "]]",
        "&#xD800;",
        "&lt;",
        "\\ud800",
        "text",
    ],
    *(RULE, "<doc ", ' title="', '"text":'),
]
# The header and a record of each format. Fuzzed text follows the records.
TEMPLATES = {
    "aozora": ("題\n\n", "{}\n"),
    "wikiextractor": ('<doc id="1" title="題">\n', "{}\n"),
    "jsonl": ("", '{{"text": "{}"}}\n'),
    "csv": ("id,text\n", "1,{}\n"),
    "tsv": ("id\ttext\n", "1\t{}\n"),
    "text": ("", "{}\n"),
}


@pytest.mark.parametrize("format_name", TEMPLATES)
@given(tokens=st.lists(st.sampled_from(MARKUP_TOKENS), min_size=1, max_size=40))
def test_valid_records_survive_fuzzed_markup(tmp_path, format_name, tokens):
    header, template = TEMPLATES[format_name]
    expected = [f"{number}匹の犬が走る。" for number in range(70)]
    text = header + "".join(map(template.format, expected)) + "".join(tokens)
    texts, _ = read_file(tmp_path / "fuzzed", text, format=format_name, encoding="utf-8")
    assert texts[: len(expected)] == expected
    assert len("".join(texts[len(expected) :]).encode().decode()) <= len("".join(tokens))
