"""Joining the lines of hard-wrapped text. An open line is one that ends without punctuation."""

import re
from itertools import pairwise
from statistics import fmean, median

_FULL_STOPS = "。．｡！？!?」"
_CLOSING_CHARACTERS = _FULL_STOPS + ".』）)】…♪：:"
_SENTENCE_ENDING = re.compile(
    r"(?:[うくぐすつぬぶむるただいねよなわ]|ません|[すたの]か|[^\w、，,])$"
)
_STARTS_PARAGRAPH = re.compile(r"[　・■□●○◆◇※＊*#]|\s*(?:-|\d+[.．)])\s")
_MIN_WIDTH, _MAX_WIDTH = 6, 120  # characters
_WIDTH_TOLERANCE = 0.15
_MIN_FULL_LINE_SHARE, _MAX_LONG_LINE_SHARE = 0.6, 0.1
_MIN_OPEN_LINE_SHARE = 0.2
_MAX_RAGGED_LENGTH_RATIO = 3
_MAX_OPEN_LINES_PER_STOP = 10
_MAX_SENTENCE_ENDING_SHARE = 0.5  # about a quarter of random breaks look like a sentence's end


def join_wrapped_lines(text: str) -> str:
    """Return `text` with its paragraphs joined if it is hard-wrapped, and else `text` itself.

    Removed newlines are put after their paragraph, so that later lines keep their numbers.
    """
    if text.count("\n") < 2:
        return text
    lines = [line.rstrip() for line in text.split("\n")]
    is_open = [
        bool(line and next_line) and line[-1] not in _CLOSING_CHARACTERS
        for line, next_line in pairwise(lines)
    ]
    open_lines = [line for line, flag in zip(lines, is_open, strict=False) if flag]
    if (min_length := _find_min_wrapped_length(text, lines, open_lines)) is None:
        return text
    pieces, removed_count = [], 0
    for (line, next_line), flag in zip(pairwise(lines), is_open, strict=True):
        pieces.append(line.lstrip() if removed_count else line)
        has_same_indent = line[:1] == next_line[:1] == "　"
        is_continued = has_same_indent or not _STARTS_PARAGRAPH.match(next_line)
        # In a line of full width, only a full stop shows that the break is no accident.
        is_unfinished = flag or bool(min_length and next_line and line[-1:] not in _FULL_STOPS)
        if is_unfinished and len(line) >= min_length and is_continued:
            removed_count += 1
            boundary = line[-1] + next_line.lstrip()[0]
            pieces.append(" " * (boundary.isascii() and boundary.isalpha()))
        else:
            pieces.append("\n" * (removed_count + 1))
            removed_count = 0
    return "".join([*pieces, lines[-1].lstrip() if removed_count else lines[-1]])


def _find_min_wrapped_length(text: str, lines: list[str], open_lines: list[str]) -> float | None:
    """Return the length from which an open line continues, or None if `text` is not wrapped.

    In wrapped text there are full stops, and open lines seldom end like a sentence. Either they
    have one width, or they are short and most lines with a full stop are open.
    """
    stop_count = text.count("。") + text.count("．")
    min_open_count = max(2, _MIN_OPEN_LINE_SHARE * sum(map(bool, lines)))
    if not min_open_count <= len(open_lines) <= _MAX_OPEN_LINES_PER_STOP * stop_count:
        return None
    ending_count = sum(bool(_SENTENCE_ENDING.search(line[-3:])) for line in open_lines)
    lengths = list(map(len, open_lines))
    width = median(lengths)
    if ending_count > _MAX_SENTENCE_ENDING_SHARE * len(open_lines):
        return None
    if not _MIN_WIDTH <= width <= _MAX_WIDTH:
        return None
    tolerance = _WIDTH_TOLERANCE * width
    full_lengths = [length for length in lengths if abs(length - width) <= tolerance]
    long_count = sum(len(line) > width + 2 * tolerance for line in lines)
    is_uniform = len(full_lengths) >= _MIN_FULL_LINE_SHARE * len(lengths)
    if is_uniform and long_count <= _MAX_LONG_LINE_SHARE * len(lengths):
        # Lines vary in length where ASCII is half as wide, or where words are not broken.
        return width - min(2 * tolerance, 1 + 4 * fmean(abs(n - width) for n in full_lengths))
    open_stop_count = sum("。" in line for line in open_lines)
    is_mostly_open = 2 * open_stop_count >= sum("。" in line for line in lines) > 0
    is_short = max(map(len, lines)) <= _MAX_RAGGED_LENGTH_RATIO * min(lengths)
    return 0 if is_mostly_open and is_short else None
