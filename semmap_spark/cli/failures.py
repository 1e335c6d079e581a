"""One-sentence explanations of the failures that are no bug."""

import os
import re
from traceback import format_exception

from semmap_spark.errors import SemmapError

# Spark, SQLite and Arrow report these causes only in the text of their exceptions.
_CAUSES = {
    r"No space left on device|Disk quota exceeded|QuotaExceededException|disk is full": (
        "A disk is full; free some space for --out, TMPDIR and spark.local.dir, and run again."
    ),
    r"MemoryError|Cannot allocate memory|failed to map segment|can't start new thread|bad_alloc": (
        "Memory ran out; raise this process's memory limit, or Spark's driver or executor memory."
    ),
    r"JAVA_GATEWAY_EXITED": (
        "Spark's JVM did not start; check that the memory limit leaves room for its heap."
    ),
    r"Py4JNetworkError|py4j.*ConnectionRefusedError|Python worker exited unexpectedly": (
        "A Spark process was killed, usually by a memory limit; raise the limit and run again."
    ),
}


def explain_error(error: Exception) -> str | None:
    """Return the message for an error that the user can correct, or None for any other."""
    if isinstance(error, SemmapError):
        return str(error)
    trace = "".join(format_exception(error))
    for pattern, message in _CAUSES.items():
        if re.search(pattern, trace, re.DOTALL):
            return message
    if isinstance(error, OSError) and error.strerror:
        prefix = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        return f"{prefix}{error.strerror}."
    return None
