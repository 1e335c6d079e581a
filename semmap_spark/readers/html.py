"""HTML pages: the visible text, with a line for each block element."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser

from semmap_spark.readers.fields import select_fields
from semmap_spark.readers.input_file import InputFile
from semmap_spark.readers.lines import read_line_batches
from semmap_spark.schemas.documents import TITLE, Document

_MAX_PAGE_LENGTH = 64_000_000
_INVISIBLE = [
    "script",
    "style",
    "noscript",
    "template",
    "svg",
    "select",
    "textarea",
    "iframe",
    "rt",
    "rp",
    "title",
]
_BLOCKS = (
    "address,article,aside,blockquote,br,button,caption,center,dd,details,div,dl,dt,fieldset,"
    "figcaption,figure,footer,form,h1,h2,h3,h4,h5,h6,header,hr,li,main,nav,ol,p,pre,section,"
    "summary,table,td,th,tr,ul"
)
_BREAK = "\u2029"  # marks a block's boundary until the source's own newlines are gone
_WHITESPACE = re.compile(r"[ \t\n\f]+")
_SOFT_BREAK = re.compile(r"(?<=[^\x00-\x7f])[ \t]*\n[ \t\n]*(?=[^\x00-\x7f])")


def read_html(file: InputFile) -> Iterator[Document]:
    batches, length = [], 0
    for _, batch in read_line_batches(file):
        batches.append(batch)
        if (length := length + len(batch)) > _MAX_PAGE_LENGTH:
            raise file.make_error(f"is a page of over {_MAX_PAGE_LENGTH:,} characters; split it")
    page = LexborHTMLParser("".join(batches))
    title = page.css_first("title")
    fields = select_fields([(TITLE, title.text() if title else None)])
    page.strip_tags(_INVISIBLE)
    for node in page.css("pre:not(pre pre)"):
        node.replace_with(f"\n{node.text()}\n".replace("\n", _BREAK))
    for node in page.css(_BLOCKS):
        node.insert_before(_BREAK)
        node.insert_after(_BREAK)
    text = _WHITESPACE.sub(" ", _SOFT_BREAK.sub("", page.body.text() if page.body else ""))
    for line in filter(None, map(str.strip, text.split(_BREAK))):
        yield file.make_document(line, 1, fields)
