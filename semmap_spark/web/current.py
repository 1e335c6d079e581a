"""The results that the server shows, which change when a run is published."""

from threading import Lock

from semmap_spark.results.lookup import Results, find_run_directory


class CurrentResults:
    def __init__(self, location: str) -> None:
        self._location, self._lock = location, Lock()
        self._results = _open_results(location)

    def get_results(self) -> Results:
        """Return the current run. Requests in progress keep the instance that they have."""
        with self._lock:
            if find_run_directory(self._location, None) != self._results.folder:
                self._results = _open_results(self._location)
            return self._results


def _open_results(location: str) -> Results:
    """Load the dictionary and the concordance's metadata, so that no request waits for them."""
    results = Results(location)
    for row in results.search("こ").completions[:1]:
        results.entry(row.word)
    return results
