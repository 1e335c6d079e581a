"""The record types of reviewers' corrections, whether from a sheet or from an edit."""

import json
import re
from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, Self

from semmap_spark.schemas.records import Notice

LABELS = ("known sense", "new sense", "antonym", "unsuitable")  # the paper's labels 1 to 4
KNOWN_SENSE, NEW_SENSE, ANTONYM, UNSUITABLE = LABELS
YES, NO = "yes", "no"
_SENSE_ID = re.compile(r"s[0-9a-f]{10}\b")


class Action(StrEnum):
    """The ledger stores these values. Comments give the `target` and `value` of a correction."""

    LABEL = "label"  # an expression; one of LABELS
    MOVE = "move"  # an expression, which is added if absent; a sense
    LABEL_SENSE = "label sense"  # a sense; one of LABELS
    NAME_SENSE = "name sense"  # a sense; its name
    ADD_SENSE = "add sense"  # a new sense id; its name
    MERGE = "merge"  # a sense; the sense that absorbs it
    MOVE_ARGUMENT = "move argument"  # a relation and a word; a sense
    MOVE_SENTENCE = "move sentence"  # a sentence; a sense
    EXAMPLE = "example"  # a sentence; NO, or the word's start, its end and the source
    STRIKE_OUT = "strike out"  # a relation and a modifier; YES or NO
    NAME_GROUP = "name group"  # the group's nouns, with its id as `word`; its name
    UNREADABLE = "unreadable"  # a filled cell with an invalid value


_SENSE_TARGETS = Action.NAME_SENSE, Action.LABEL_SENSE, Action.MERGE
_SENSE_VALUES = Action.MOVE, Action.MERGE, Action.MOVE_ARGUMENT, Action.MOVE_SENTENCE


class CellKey(NamedTuple):
    """Identifies an editable cell, independently of its position in a sheet."""

    action: Action
    word: str
    target: str


class SenseKey(NamedTuple):
    """Refers to a sense as a reviewer saw it, since its number may change."""

    word: str
    description: str  # the sense's id if it had one, and its first words, separated by spaces

    @property
    def id(self) -> str:
        return match[0] if (match := _SENSE_ID.match(self.description)) else ""

    @property
    def words(self) -> list[str]:
        return self.description.removeprefix(self.id).split()


type Anchors = dict[SenseKey, bytes]  # occurrence keys; see senses/alignment.py


class Correction(NamedTuple):
    """A sense in `target` or `value` is given as the `description` of a `SenseKey`."""

    action: Action
    word: str
    target: str
    value: str

    @classmethod
    def decode(cls, row: Sequence[str]) -> Self:
        return cls(Action(row[0]), *row[1:])

    @property
    def key(self) -> CellKey:
        return CellKey(self.action, self.word, self.target)

    @property
    def sense_keys(self) -> list[SenseKey]:
        descriptions = [self.target] * (self.action in _SENSE_TARGETS)
        descriptions += [self.value] * (self.action in _SENSE_VALUES)
        return [SenseKey(self.word, description) for description in descriptions]


@dataclass(frozen=True)
class Corrections:
    in_force: Sequence[Correction] = ()  # in ascending order of precedence
    notices: Sequence[Notice] = ()  # one for each damaged review sheet
    # Not in the repr, which identifies a run: a new anchor only pins an existing match.
    anchors: Anchors = field(default_factory=dict, repr=False)
    version: int = field(default=0, repr=False)  # of the ledger; 0 if there is none

    @property
    def is_empty(self) -> bool:
        """Whether there is no ledger version, no correction and no notice."""
        return not (self.version or self.in_force or self.notices)

    @property
    def struck_out(self) -> list[tuple[str, str, str]]:
        """The noun, relation label and modifier of each pair that the map leaves out."""
        items = (c for c in self.in_force if (c.action, c.value) == (Action.STRIKE_OUT, YES))
        return sorted((item.word, *item.target.partition(" ")[::2]) for item in items)

    def encode(self) -> bytes:
        rows = self.in_force, self.notices, encode_anchors(self.anchors), self.version
        return json.dumps(rows).encode()

    @classmethod
    def decode(cls, content: bytes) -> Self:
        in_force, notices, anchors, version = json.loads(content)
        corrections = list(map(Correction.decode, in_force))
        return cls(corrections, list(map(Notice._make, notices)), decode_anchors(anchors), version)


def encode_anchors(anchors: Anchors) -> list[tuple[SenseKey, str]]:
    return [(key, b64encode(keys).decode()) for key, keys in anchors.items()]


def decode_anchors(rows: Sequence[tuple[Sequence[str], str]]) -> Anchors:
    return {SenseKey(*key): b64decode(keys) for key, keys in rows}
