"""Resolving one word's corrections to the senses of a run."""

from collections.abc import Sequence
from typing import NamedTuple

from semmap_spark.results.editing.anchoring import StoredSenses
from semmap_spark.review.corrections import Action, Anchors, Correction, SenseKey
from semmap_spark.schemas.records import Notice

NOT_APPLIED, NOT_UNDERSTOOD = "correction not applied", "correction not understood"
CARRIED_OVER, MATCHED_BY_WORDS = "correction carried over", "sense matched by words"
TOPICS = NOT_APPLIED, NOT_UNDERSTOOD, CARRIED_OVER, MATCHED_BY_WORDS
_ATTRIBUTE_ACTIONS = Action.NAME_SENSE, Action.LABEL_SENSE


class NoticeCollector:
    """Collects the notices about one word's corrections."""

    def __init__(self) -> None:
        self.notices: list[Notice] = []
        self.failures: dict[Correction, str] = {}  # the reason for each unapplied correction

    def add_failure(self, correction: Correction, reason: str) -> None:
        action, word, target, value = correction
        self.failures[correction] = reason
        self.notices.append(Notice(NOT_APPLIED, word, f"{action} {target} ({value}): {reason}"))

    def add_successor(self, correction: Correction, word: str, target: str) -> None:
        detail = f"{correction.action} {correction.target}: now {word}, {target}"
        self.notices.append(Notice(CARRIED_OVER, correction.word, detail))


class Move(NamedTuple):
    correction: Correction
    sense: int  # the final number


class SensePlan:
    """Adds, merges and renumbers senses.

    Stored senses keep their numbers, and added ones follow them: these are the base numbers.
    `numbers` maps each to its final number, which runs from 1 without gaps.
    """

    def __init__(
        self,
        stored: StoredSenses,
        corrections: Sequence[Correction],
        anchors: Anchors,
        collector: NoticeCollector,
    ) -> None:
        self._stored, self._anchors, self._collector = stored, anchors, collector
        additions = [item for item in corrections if item.action == Action.ADD_SENSE]
        self.added = dict(enumerate(additions, len(stored.ids) + 1))  # by base number
        self._matches: dict[SenseKey, int | None] = {
            SenseKey(item.word, item.target): base for base, item in self.added.items()
        }
        self._attributes = {(Action.NAME_SENSE, base): item for base, item in self.added.items()}
        roots = {base: base for base in [*stored.ids, *self.added]}
        moves = []
        for item in corrections:
            match item.action, self._find_senses(item):
                case Action.MERGE, [source, destination]:
                    old, new = roots[source], roots[destination]
                    roots = {base: new if root == old else root for base, root in roots.items()}
                case action, [base] if action in _ATTRIBUTE_ACTIONS:
                    self._set_attribute(item, base)
                case _, [base]:
                    moves.append((item, base))
        self.bases = dict(enumerate(sorted(set(roots.values())), 1))  # by final number
        finals = {base: final for final, base in self.bases.items()}
        self.numbers = {base: finals[root] for base, root in roots.items()}
        self.moves = [Move(item, self.numbers[base]) for item, base in moves]

    def get_attribute(self, action: Action, sense: int) -> str | None:
        """Return the name or label of `sense`, else of one merged into it; None if none is set."""
        members = [self.bases[sense], *(b for b, final in self.numbers.items() if final == sense)]
        items = filter(None, (self._attributes.get((action, base)) for base in members))
        return next((c.value for c in items if c.value or c.action != Action.ADD_SENSE), None)

    def describe_senses(self) -> dict[int, str]:
        """Return the `description` of each final sense's `SenseKey`."""
        added = {base: item.target for base, item in self.added.items()}
        descriptions = self._stored.describe_senses() | added
        return {final: descriptions[base] for final, base in self.bases.items()}

    def _set_attribute(self, correction: Correction, base: int) -> None:
        """Of two senses that the run has joined, the one that was corrected later wins."""
        if earlier := self._attributes.get((correction.action, base)):
            old_id, new_id = (SenseKey(c.word, c.target).id for c in (earlier, correction))
            is_revision = old_id == new_id if old_id else bool(new_id)  # 0.1.0 had no ids
            if earlier.value != correction.value and not is_revision:
                reason = f"a later correction ({correction.value}) applies to the same sense"
                self._collector.add_failure(earlier, reason)
        self._attributes[correction.action, base] = correction

    def _find_senses(self, correction: Correction) -> list[int]:
        """Return the base numbers of its senses, or none if one of them is missing."""
        bases = []
        for key in correction.sense_keys:
            if key not in self._matches:
                self._matches[key] = self._matches.get(key._replace(description=key.id))
                self._matches[key] = self._matches[key] or self._match_sense(key)
            if (base := self._matches[key]) is None:
                evidence = "occurrences" if key in self._anchors else "words"
                self._collector.add_failure(correction, f"no single sense has its {evidence} now")
                return []
            bases.append(base)
        return bases

    def _match_sense(self, key: SenseKey) -> int | None:
        """Find a stored sense by its id, else by its occurrences, else by words with a notice."""
        stored = self._stored
        if sense := stored.match_id(key):
            return sense
        if key in self._anchors and stored.keys:
            sense = stored.match_anchor(self._anchors[key])
            if sense or key.word == stored.word:  # a changed headword changes the keys
                return sense
        if (sense := stored.match_words(key)) and (key.id or stored.keys):
            detail = f"{key.description}: now sense {sense}; check its corrections"
            self._collector.notices.append(Notice(MATCHED_BY_WORDS, key.word, detail))
        return sense
