"""The process's text encoding, its log on standard error, and progress reports."""

import logging
import os
import re
import sys
import time
from io import TextIOWrapper

_TERMINAL_INTERVAL_SECONDS, _LOG_INTERVAL_SECONDS = 1, 30
_ERASE_LINE = "\x1b[K"
CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f]")  # they would act as escape sequences

logger = logging.getLogger(__name__)


def ensure_unicode() -> None:
    """Use UTF-8 where the locale cannot represent Japanese paths, arguments or output."""
    if not _encodes_japanese(sys.getfilesystemencoding()):  # fixed when Python starts
        environment = os.environ | {"PYTHONUTF8": "1"}
        os.execve(sys.executable, [sys.executable, "-Xutf8", *sys.orig_argv[1:]], environment)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            encoding = stream.encoding if _encodes_japanese(stream.encoding) else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def configure_logging() -> None:
    """Log the package's messages as plain lines, and no library's: their errors are raised."""
    handler = logging.StreamHandler()
    handler.addFilter(logging.Filter("semmap_spark"))
    prefix = _ERASE_LINE if sys.stderr.isatty() else ""  # a message replaces a progress line
    logging.basicConfig(format=f"{prefix}%(message)s", handlers=[handler], force=True)
    logging.captureWarnings(True)  # such as PySpark's about pandas, which gets no data from us
    logging.getLogger("semmap_spark").setLevel(logging.INFO)


class ProgressReporter:
    """A `ProgressCallback`: one updating line on a terminal, and else an occasional log line."""

    def __init__(self, description: str) -> None:
        self._description = description
        self._is_terminal, self._reported_at = sys.stderr.isatty(), time.monotonic()

    def __call__(self, completed: int, total: int) -> None:
        interval = _TERMINAL_INTERVAL_SECONDS if self._is_terminal else _LOG_INTERVAL_SECONDS
        if time.monotonic() - self._reported_at >= interval:
            self._reported_at = time.monotonic()
            line = f"  {self._description}: {completed:,} of {total:,}"
            if self._is_terminal:
                print(f"{_ERASE_LINE}{line}", end="\r", file=sys.stderr, flush=True)
            else:
                logger.info(line)


def _encodes_japanese(encoding: str) -> bool:
    return bool("あ".encode(encoding, "ignore"))
