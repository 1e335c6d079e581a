"""The rule by which merges and moves give each occurrence of a word its final sense."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from semmap_spark.results.database import Record
from semmap_spark.schemas.relations import LABELS

_ACTIVE_LABELS = {"が(受身)": "を", "は(受身)": "を", "も(受身)": "を", "によって(受身)": "が"}


def get_active_label(relation: int) -> str:
    """Return the label under which a sense lists an argument: を for a passive's subject."""
    return _ACTIVE_LABELS.get(LABELS[relation]) or LABELS[relation].partition("(")[0]


@dataclass(frozen=True)
class Reassignment:
    numbers: dict[int, int]  # the final number of each base number; see `SensePlan`
    # The final sense of a sentence, or of an argument such as "を 釘". A later item wins.
    moves: dict[str, int]

    @property
    def merged_senses(self) -> set[int]:
        return {final for final, count in Counter(self.numbers.values()).items() if count > 1}

    def assign_sense(self, sense: int, targets: Iterable[str]) -> int:
        """`targets` are the sentence and the arguments of an occurrence of the stored `sense`."""
        if matches := self.moves.keys() & targets:
            return next(self.moves[target] for target in reversed(self.moves) if target in matches)
        return self.numbers[sense]


@dataclass
class Reassigned:
    """The outcome of a `Reassignment` in a run's concordance, which is cached as JSON."""

    # The rows that replace a word's evidence, by table; empty if no occurrence changed its sense.
    tables: dict[str, list[Record]] = field(default_factory=dict)
    # The final senses that gained or lost occurrences. The others keep their stored evidence.
    changed_senses: list[int] = field(default_factory=list)
    # The sentence, start and final sense of each occurrence that a move took from its sense.
    exceptions: list[tuple[int, int, int]] = field(default_factory=list)
    # For each move that matched an occurrence, the final sense of that occurrence.
    matches: dict[str, int] = field(default_factory=dict)
