"""Turning edits into corrections, and storing them in the ledger."""

from collections.abc import Sequence

from semmap_spark.errors import EditConflictError, SemmapError
from semmap_spark.results.editing.anchoring import select_anchors
from semmap_spark.results.editing.translation import translate_edit
from semmap_spark.results.lookup import Results
from semmap_spark.review import edits
from semmap_spark.review.corrections import Correction
from semmap_spark.review.log import Version


class Editor:
    """Edits the entries of `results`. Every `Results` of its output directory shows the edits."""

    def __init__(self, results: Results) -> None:
        self._results, self._overlay = results, results.overlay

    @property
    def is_writable(self) -> bool:
        return self._overlay.source.is_writable

    def apply(self, items: Sequence[edits.Edit], revision: str | None = None) -> Version:
        """Store all of `items` as one version, or none. They refer to the senses before it.

        If `revision` is given, raise EditConflictError if the run or an edited word has changed
        since `Results.revision` had that value.
        """
        ledger, overlay = self._overlay.source.require_ledger(), self._overlay
        with overlay.lock, overlay.stored.detect_damage():
            overlay.refresh()
            base_version = None if revision is None else self._parse_revision(revision)
            corrections = self._check_edits(edits.validate_edits(items))
            keys = {key for correction in corrections for key in correction.sense_keys}
            log = ledger.append(corrections, select_anchors(overlay.stored, keys), base_version)
        return log.list_versions()[-1]

    def undo(self, number: int | None = None) -> Version:
        """Revert version `number`; by default, the last one in effect. Undoing an undo redoes."""
        self._overlay.refresh()
        return self._overlay.source.require_ledger().undo(number).list_versions()[-1]

    def list_versions(self, word: str | None = None) -> list[Version]:
        """Return the history, earliest first; with `word`, the versions that concern it."""
        self._overlay.refresh()
        ledger = self._overlay.source.ledger
        versions = ledger.read_log().list_versions() if ledger else []
        return [v for v in versions if word in (None, *(c.word for c in v.added + v.ended))]

    def _parse_revision(self, revision: str) -> int:
        run, _, version = revision.rpartition(":")[0].partition(":")
        if run != self._results.record["run"] or not version.isdecimal():
            raise EditConflictError(
                f"Revision {revision} is of another run; reload and edit again."
            )
        return int(version)

    def _check_edits(self, items: Sequence[edits.Edit]) -> list[Correction]:
        """Return the corrections of `items`, provided that every one of them applies."""
        finder = self._results.finder
        by_key = {c.key: c for item in items for c in translate_edit(item, self._overlay, finder)}
        if not (corrections := list(by_key.values())):
            raise SemmapError("There is no edit to apply.")
        for word in {correction.word for correction in corrections}:
            additions = [correction for correction in corrections if correction.word == word]
            failures = self._overlay.correct_word(word, additions).collector.failures
            for item in filter(failures.__contains__, additions):
                raise SemmapError(
                    f"Cannot {item.action} {item.target} of {word}: {failures[item]}."
                )
        return corrections
