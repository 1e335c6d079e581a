"""Aozora Bunko's text files, without ruby, notes, headers and colophons."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile
from unicodedata import normalize

from semmap_spark.readers.fields import select_fields
from semmap_spark.readers.input_file import InputFile
from semmap_spark.readers.lines import Line, read_lines
from semmap_spark.schemas.documents import AUTHOR, TITLE, Document

_MAX_HEADER_LINES, _MAX_TITLE_LINES, _MAX_COLOPHON_LINES = 60, 6, 60
_RULE = re.compile(r"-{20,}\s*")
_LEGEND = re.compile("記号について|（例）")
_COLOPHON_START = re.compile(r"\s*(底本|翻訳の底本|底本・初出)[：:]|［＃本文終わり］")
_COLOPHON_END = re.compile("このファイルは、.*青空文庫")
_COLOPHON_LINE = re.compile(r"\s|[※＊*［]|[^。]{1,20}[：:]|\d{4}.{0,8}年\d+月|.*。")
_RUBY = re.compile(r"《[^《》]{0,200}》|[｜\ufeff]")
_INLINE_NOTE = re.compile(r"（?［＃割り注］(.{0,500}?)［＃割り注終わり］）?")
_ANNOTATION = re.compile(r"(※?)［＃((?:[^［］]|［＃[^［］]{0,200}］){0,500})］")
_JIS_CODE = re.compile(r"([12])-(\d{1,2})-(\d{1,2})")
_CODE_POINT = re.compile(r"U\+([1-9A-CF][0-9A-F]{3}|2[0-9A-F]{4})\b")
_REPEAT_MARK = re.compile(r"(\w[ゃゅょャュョ]?)?(\w[ゃゅょャュョ]?)?／([″”]?)＼")
_ROLES = {"訳": "translator", "編": "editor"}
_GETA_MARK, _VOICING_MARK = "〓", "\u3099"


def read_aozora(file: InputFile) -> Iterator[Document]:
    """Yield each body line of any number of concatenated works, with its title and author."""
    fields, header_lines_left, colophon_end, expects_header = dict[str, str](), 0, 0, True
    for window in _iterate_windows(read_lines(file)):
        number, line = window[0]
        in_colophon = number < colophon_end  # bounded, since text without a header may follow
        may_start_work = expects_header or (in_colophon and not _COLOPHON_LINE.match(line))
        if may_start_work and not line.isspace():
            header_lines_left = _count_header_lines([text for _, text in window])
            if header_lines_left or expects_header:
                fields = _read_title_block([text for _, text in window][:header_lines_left])
                colophon_end, in_colophon, expects_header = 0, False, False
        if _COLOPHON_START.match(line):
            colophon_end, in_colophon = number + _MAX_COLOPHON_LINES, True
        if not (header_lines_left or in_colophon):
            yield file.make_document(remove_markup(line), number, fields)
        elif not line.isspace():
            file.drop_counter.add("Aozora header or colophon", line)
            expects_header = in_colophon and bool(_COLOPHON_END.match(line))
        header_lines_left = max(0, header_lines_left - 1)


def _iterate_windows(lines: Iterator[Line]) -> Iterator[Sequence[Line]]:
    """Yield, for each line, a window of that line and the following ones."""
    window = deque(islice(lines, _MAX_HEADER_LINES))
    while window:
        yield window
        window.popleft()
        window.extend(islice(lines, 1))


def _count_header_lines(lines: Sequence[str]) -> int:
    """Return the length of the title block and the legend between rules that start `lines`."""
    rules = [index for index, line in enumerate(lines) if _RULE.fullmatch(line)]
    has_legend = len(rules) >= 2 and _contains(_LEGEND, lines[rules[0] : rules[1]])
    if has_legend and not _contains(_COLOPHON_START, lines[: rules[0]]):
        return rules[1] + 1
    for index, line in enumerate(lines[: _MAX_TITLE_LINES + 1]):
        if "。" in line:
            break
        if line.isspace():
            return index
    return 0


def _read_title_block(header: Sequence[str]) -> dict[str, str]:
    """The block has the title, any subtitles, the author, and then any translator or editor."""
    block = takewhile(lambda line: not (line.isspace() or _RULE.fullmatch(line)), header)
    title, *others = [remove_markup(line).strip() for line in block] or [""]
    roles = {_ROLES[line[-1]]: line[:-1] for line in others[1:] if line[-1:] in _ROLES}
    names = others[: len(others) - len(roles)]
    return select_fields({TITLE: title, AUTHOR: names[-1] if names else None, **roles}.items())


def _contains(pattern: re.Pattern[str], lines: Iterable[str]) -> bool:
    return any(map(pattern.search, lines))


def remove_markup(line: str) -> str:
    """Remove ruby first, since a gaiji note can stand for a literal 《, ｜ or ［."""
    line = _INLINE_NOTE.sub(r"（\1）", _RUBY.sub("", line))
    line = _ANNOTATION.sub(lambda match: _resolve_gaiji(match[2]) if match[1] else "", line)
    return _REPEAT_MARK.sub(_expand_repeat_mark, line) if "＼" in line else line


def _resolve_gaiji(description: str) -> str:
    """Return the character with the code in `description`, or the geta mark."""
    description = _ANNOTATION.sub("", description)
    if code := _CODE_POINT.search(description):
        return chr(int(code[1], 16))
    if code := _JIS_CODE.search(description):
        plane, row, cell = map(int, code.groups())
        if 0 < row <= 94 and 0 < cell <= 94:
            euc = b"\x8f" * (plane - 1) + bytes([0xA0 + row, 0xA0 + cell])
            return euc.decode("euc_jis_2004", "ignore") or _GETA_MARK
    return _GETA_MARK


def _expand_repeat_mark(match: re.Match[str]) -> str:
    """Repeat the last two morae: いろ／＼ is いろいろ, and しみ／″＼ is しみじみ."""
    unit = (match[1] or "") + (match[2] or "")
    voiced = normalize("NFC", unit[:1] + _VOICING_MARK + unit[1:]).replace(_VOICING_MARK, "")
    return unit + (voiced if match[3] else unit)
