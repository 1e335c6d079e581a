"""The callback through which long computations report progress."""

from collections.abc import Callable

type ProgressCallback = Callable[[int, int], None]  # completed steps, total steps
type ProgressFactory = Callable[[str], ProgressCallback]  # from a description of the work


def ignore_progress(completed: int, total: int) -> None:
    """Discard a progress report."""
