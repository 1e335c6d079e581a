"""Common Crawl's WET files: WARC records of extracted text, cited by their URL."""

from collections.abc import Iterator

from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed

from semmap_spark.readers.fields import select_fields
from semmap_spark.readers.input_file import InputFile
from semmap_spark.readers.lines import MAX_LINE_LENGTH
from semmap_spark.schemas.documents import DATE, URL, Document
from semmap_spark.schemas.records import OTHER_LANGUAGES


def read_wet(file: InputFile) -> Iterator[Document]:
    with file.open_stream() as stream:
        try:
            for number, record in enumerate(ArchiveIterator(stream), 1):
                url = record.rec_headers.get_header("WARC-Target-URI", "")
                languages = record.rec_headers.get_header("WARC-Identified-Content-Language", "jpn")
                if record.rec_type == "response":
                    raise file.make_error("is a WARC file of responses; give the crawl's WET files")
                if record.rec_type != "conversion":
                    continue
                if "jpn" not in languages:
                    file.drop_counter.add(OTHER_LANGUAGES, url)
                elif (record.length or 0) > MAX_LINE_LENGTH:
                    file.drop_counter.add("record too long", url)
                elif len(data := record.content_stream().read()) < (record.length or 0):
                    raise EOFError(f"record {number} is incomplete")
                else:
                    date = record.rec_headers.get_header("WARC-Date")
                    fields = select_fields([(URL, url), (DATE, date)])
                    yield file.make_document(data.decode(file.encoding, "replace"), number, fields)
        except ArchiveLoadFailed as error:
            raise OSError("invalid WARC record") from error
        stream.read(1)  # warcio ignores the EOFError of a truncated compressed stream
