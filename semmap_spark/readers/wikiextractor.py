"""WikiExtractor's output: <doc> elements, or JSON Lines."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, islice

from semmap_spark.readers.fields import select_fields
from semmap_spark.readers.input_file import InputFile
from semmap_spark.readers.lines import Line, read_lines
from semmap_spark.readers.records import parse_json_lines
from semmap_spark.schemas.documents import TITLE, Document

_TAG = re.compile(r"</?[a-zA-Z][^<>]{0,500}>")
_ATTRIBUTE = re.compile(r' (\w{1,20})="([^"]*)"')
_LINK = re.compile(r"\[\[(?:[^\[\]|]{0,200}\|)?([^\[\]]{0,200})\]\]")


def read_wikiextractor(file: InputFile) -> Iterator[Document]:
    lines = dropwhile(lambda line: line[1].isspace(), read_lines(file))
    first_lines = list(islice(lines, 1))
    is_json = any(line.lstrip().startswith("{") for _, line in first_lines)
    parse_lines = parse_json_lines if is_json else _parse_doc_elements
    for document in parse_lines(file, chain(first_lines, lines)):
        yield document._replace(text=_LINK.sub(r"\1", _TAG.sub("", html.unescape(document.text))))


def _parse_doc_elements(file: InputFile, lines: Iterable[Line]) -> Iterator[Document]:
    fields: dict[str, str] = {}
    for number, line in lines:
        if line.startswith("<doc "):
            attributes, _, title = line.partition(' title="')  # it is last, and may have quotes
            items = [*_ATTRIBUTE.findall(attributes), (TITLE, title.rpartition('"')[0])]
            fields = select_fields((name, html.unescape(value)) for name, value in items)
        elif html.unescape(line.strip()) not in ("</doc>", fields.get(TITLE)):  # a repeated title
            yield file.make_document(line, number, fields)
