"""The time, shuffle and memory of each step of a run."""

import logging
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from resource import RUSAGE_SELF, getrusage

import pyarrow as pa

from semmap_spark.corpus.session import count_shuffled_bytes

_RSS_UNIT_BYTES = 1 if sys.platform == "darwin" else 1024

logger = logging.getLogger(__name__)


@contextmanager
def measure_step(
    description: str, metrics: dict[str, int | float], uses_spark: bool = False
) -> Iterator[None]:
    """Log `description`, and add the block's figures to `metrics`."""
    logger.info(description)
    started_at, shuffled_bytes = time.monotonic(), count_shuffled_bytes() if uses_spark else 0
    yield
    pa.default_memory_pool().release_unused()  # NumPy cannot reuse memory that Arrow holds
    metrics["seconds"] = round(time.monotonic() - started_at, 3)
    metrics["shuffled_bytes"] = count_shuffled_bytes() - shuffled_bytes if uses_spark else 0
    metrics["driver_peak_bytes"] = getrusage(RUSAGE_SELF).ru_maxrss * _RSS_UNIT_BYTES
