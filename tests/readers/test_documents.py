"""Files as crawls and archives have them, read with no option given."""

import gzip
import io
import json
import zipfile
from compression import zstd
from pathlib import Path

import pytest
from helpers import run_semmap
from hypothesis import given
from hypothesis import strategies as st

from semmap_spark.errors import SemmapError
from semmap_spark.readers.documents import read_documents
from semmap_spark.readers.input_file import DropCounter
from semmap_spark.readers.sources import list_sources
from semmap_spark.readers.wrapping import join_wrapped_lines
from semmap_spark.settings import Input
from semmap_spark.storage.filesystem import LocalFileSystem

CASES = Path(__file__).with_name("cases")
TEXTS = ["旅人が重い荷物を宿に持ち込んだ。", "子供が古い手紙を受け取った。"]


def list_files(path, **options):
    return list_sources([str(path)], Input(**options), lambda _: LocalFileSystem())


def read_file(path, data=None, **options):
    if data is not None:
        path.write_bytes(data.encode() if isinstance(data, str) else data)
    (source,), drops = list_files(path, **options).sources, DropCounter()
    documents = list(read_documents(source, path, drops))
    lines = [line.strip() for document in documents for line in document.text.split("\n")]
    return list(filter(None, lines)), documents, dict(drops.counts)


@pytest.mark.parametrize("name", ["1_ruby_1.zip", "aozora-utf8.txt", "utf16-bom.txt", "array.json"])
def test_case_files_yield_two_sentences(name):
    assert read_file(CASES / name)[0] == TEXTS


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("page.html", ["持ち込む を 荷物", "受け取る を 手紙", "行く へ 本屋"]),
        ("wrapped.txt", ["持ち込む を 荷物", "実施する を 計画"]),
    ],
)
def test_relations_command_uses_readers(name, expected):
    assert set(expected) <= set(
        run_semmap("relations", CASES / name).replace("\t", " ").splitlines()
    )


@pytest.mark.parametrize("name", ["aozora-utf8.txt", "array.json", "page.html", "wrapped.txt"])
@pytest.mark.parametrize(
    ("encoding", "detected"),
    [
        ("utf-8-sig", "utf-8"),
        ("utf-16", "utf-16"),
        ("cp932", "cp932"),
        ("euc_jp", "euc_jis_2004"),
        ("iso2022_jp", "iso2022_jp_2"),
    ],
)
def test_encoding_is_detected_and_recorded(tmp_path, name, encoding, detected):
    data = (CASES / name).read_text("utf-8").replace("\n", "\r\n").encode(encoding)
    lines, documents, _ = read_file(tmp_path / name, data)
    assert lines == read_file(CASES / name)[0] and documents[0].metadata["encoding"] == detected


def test_wrong_explicit_encoding_is_refused(tmp_path):
    with pytest.raises(SemmapError, match="not in utf-8"):
        read_file(tmp_path / "a.txt", TEXTS[0].encode("cp932"), encoding="utf-8")


def test_html_yields_visible_text_by_block(tmp_path):
    page = (
        "<html><title>題</title><script>let a = '式だ。'</script><!-- 注だ。 --><h1>見出し</h1>"
        "<p>猫が\n  <ruby>鳴<rp>(<rt>な<rp>)</ruby>く&amp;走る。<td>表<pre>一行\n二行</pre>"
    )
    lines, documents, _ = read_file(tmp_path / "no-extension", page)
    assert lines == ["見出し", "猫が鳴く&走る。表", "一行", "二行"] and documents[0].title == "題"


def format_wet_record(record_type, text, language="jpn"):
    headers = {
        "WARC-Type": record_type,
        "WARC-Target-URI": "https://example.com/a",
        "WARC-Identified-Content-Language": language,
        "Content-Length": len(text.encode()),
    }
    lines = ["WARC/1.0", *(f"{name}: {value}" for name, value in headers.items()), "", text, "", ""]
    return gzip.compress("\r\n".join(lines).encode())


def test_wet_yields_japanese_pages_with_urls(tmp_path):
    records = [
        ("warcinfo", "a: b"),
        ("conversion", "A cat.", "eng"),
        ("conversion", "\n".join(TEXTS)),
    ]
    data = b"".join(format_wet_record(*record) for record in records)
    lines, (document,), drops = read_file(tmp_path / "a.warc.wet.gz", data)
    assert (lines, document.metadata["url"]) == (TEXTS, "https://example.com/a")
    assert drops == {"page in another language": 1}
    for cut in (4, 30, 120):
        with pytest.raises(SemmapError, match="truncated"):
            read_file(tmp_path / "a.warc.wet.gz", data[:-cut])


def test_zip_members_are_read_by_their_own_formats(tmp_path):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:  # uncompressed
        archive.writestr("d/XXXX.txt", TEXTS[0].encode("cp932"))
        archive.writestr("b.jsonl.gz", gzip.compress(json.dumps({"text": TEXTS[1]}).encode()))
        archive.writestr("fig1.png", b"\x89PNG")
        archive.writestr("__MACOSX/._a.txt", b"\0")
    data = buffer.getvalue().replace(b"XXXX", "表紙".encode("cp932"))
    lines, documents, drops = read_file(tmp_path / "a.zip", data)
    assert (lines, documents[0].title) == (TEXTS, "表紙.txt")
    assert drops == {"archive member without text": 2}


def test_zstd_with_long_window_is_read(tmp_path):
    compressor = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    data = compressor.compress(TEXTS[0].encode()) + compressor.flush()
    assert read_file(tmp_path / "a.txt.zst", data)[0] == TEXTS[:1]


@pytest.mark.parametrize(
    ("encoding", "misread_as"),
    [
        ("utf-8", "cp932"),
        ("utf-8", "cp1252"),
        ("euc_jp", "cp932"),
        ("cp932", "utf-8"),
        ("cp932", "latin-1"),
    ],
)
def test_mojibake_is_dropped_and_counted(tmp_path, encoding, misread_as):
    garbled = "これはひらがなの文です".encode(encoding).decode(
        misread_as, "ignore" if encoding == "utf-8" else "replace"
    )
    valid = ["糸が縺れて､ｶﾞｯｶﾘした。", "繧繝縁の畳と繧繝錦がある。", "São Pauloへ行く。"]
    lines, _, drops = read_file(tmp_path / "a.txt", "\n".join([*valid, f"{TEXTS[0]}{garbled}"]))
    assert (lines, drops) == ([*valid, TEXTS[0]], {"mojibake": 1})


@given(width=st.integers(12, 40), seed=st.randoms())
def test_wrapped_paragraphs_are_joined_and_keep_line_numbers(tmp_path, width, seed):
    paragraphs = ["".join(seed.choices(TEXTS, k=5)) + f"第{n}段落が終わる。" for n in range(120)]
    lines, expected = [], {}
    for paragraph in paragraphs:
        expected[len(lines) + 1] = paragraph
        lines += [paragraph[i : i + width] for i in range(0, len(paragraph), width)] + [""]
    _, documents, _ = read_file(tmp_path / "a.txt", "\n".join(lines))
    numbered = [line for d in documents for line in enumerate(d.text.split("\n"), d.number)]
    assert "".join(text for _, text in numbered) == "".join(paragraphs)
    assert all(text.endswith("。") for _, text in numbered if text)
    assert all(dict(numbered)[number][:width] == text[:width] for number, text in expected.items())


@pytest.mark.parametrize(
    "text",
    [
        "旅人が荷物を宿に持ち込んだ\n子供が古い手紙を受け取った\n委員会が計画を実施した\n",
        "今日は雨です。傘を持っていく\n明日は晴れだ。洗濯をしよう\n猫が鳴いている。\n",
        f"宿の歴史について\n{TEXTS[0] * 3}\n手紙の歴史と現在\n{TEXTS[1] * 3}\n",
    ],
)
def test_unwrapped_lines_stay_separate(text):
    assert join_wrapped_lines(text) == text


def test_sidecars_and_excluded_files_are_skipped_and_counted(tmp_path):
    names = "a.txt README.md dataset_info.json ja_meta.jsonl.gz a.log old/b.txt new/ja_meta.jsonl"
    for name in names.split():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("x")
    sources, skipped = list_files(tmp_path, exclude=["*.log", "old"])
    assert [Path(source.file.path).name for source in sources] == ["a.txt", "ja_meta.jsonl"]
    assert skipped == {"sidecar": 3, "excluded": 2}
    assert len(list_files(tmp_path / "README.md").sources) == 1


def test_colophon_line_in_plain_text_does_not_end_it(tmp_path):
    lines = [TEXTS[0], "底本：「全集」", *[TEXTS[1]] * 500]
    assert read_file(tmp_path / "a.txt", "\n".join(lines))[0] == lines
    assert len(read_file(tmp_path / "a.txt", format="aozora")[0]) > 400


@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_aozora_without_legend_is_detected(tmp_path, newline):
    text = newline.join(["題", "作者", "", *TEXTS, "", "底本：「全集」"])
    assert read_file(tmp_path / "a.txt", text.encode("cp932"))[0] == TEXTS
