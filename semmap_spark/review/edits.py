"""The edits that `Editor.apply` takes. In JSON, `action` names the type of each."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Literal

from pydantic import (
    AfterValidator,
    ConfigDict,
    Field,
    StringConstraints,
    TypeAdapter,
    ValidationError,
    with_config,
)

from semmap_spark.errors import SemmapError

_MAX_NAME_LENGTH, _MAX_SENTENCE_LENGTH = 200, 2000
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0a-\x1f]")


def _check_line(text: str) -> str:
    if _CONTROL_CHARACTER.search(text):
        raise ValueError("it must be one line, without control characters")
    return text


type SenseReference = str | int  # a sense's id or, less durably, its number
type Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, max_length=_MAX_NAME_LENGTH),
    AfterValidator(_check_line),
]
type Word = Annotated[Name, Field(min_length=1)]
type Text = Annotated[str, Field(max_length=_MAX_SENTENCE_LENGTH), AfterValidator(_check_line)]
type Sentence = Annotated[Text, Field(min_length=1)]


@with_config(ConfigDict(extra="forbid", revalidate_instances="always"))
@dataclass(frozen=True)
class _Edit:
    pass


@dataclass(frozen=True)
class NameSense(_Edit):
    word: Word
    sense: SenseReference
    name: Name  # empty to clear it
    action: Literal["name_sense"] = "name_sense"


@dataclass(frozen=True)
class LabelSense(_Edit):
    word: Word
    sense: SenseReference
    label: Literal["known sense", "new sense", "antonym", "unsuitable", ""]
    action: Literal["label_sense"] = "label_sense"


@dataclass(frozen=True)
class MergeSenses(_Edit):
    word: Word
    sense: SenseReference
    into: SenseReference
    action: Literal["merge_senses"] = "merge_senses"


@dataclass(frozen=True)
class AddSense(_Edit):
    """Add a sense. With `arguments` or `sentences`, which move to it, this splits another."""

    word: Word
    name: Name = ""
    arguments: tuple[tuple[Word, Word], ...] = ()  # each a relation and a word
    sentences: tuple[Sentence, ...] = ()
    action: Literal["add_sense"] = "add_sense"


@dataclass(frozen=True)
class MoveArgument(_Edit):
    """Move every occurrence of `word` that has this argument to `sense`."""

    word: Word
    relation: Word
    argument: Word
    sense: SenseReference
    action: Literal["move_argument"] = "move_argument"


@dataclass(frozen=True)
class MoveSentence(_Edit):
    word: Word
    text: Sentence
    sense: SenseReference
    action: Literal["move_sentence"] = "move_sentence"


@dataclass(frozen=True)
class AcceptSynonym(_Edit):
    """List `expression` under `sense`, moving or adding it if necessary."""

    word: Word
    expression: Word
    sense: SenseReference
    relation: Literal["synonym", "antonym"] = "synonym"
    action: Literal["accept_synonym"] = "accept_synonym"


@dataclass(frozen=True)
class RejectSynonym(_Edit):
    word: Word
    expression: Word  # a synonym or an antonym
    action: Literal["reject_synonym"] = "reject_synonym"


@dataclass(frozen=True)
class AcceptExample(_Edit):
    """List `text` as an example of `sense`, moving or adding it if necessary."""

    word: Word
    text: Sentence
    sense: SenseReference
    source: Text = ""  # of a sentence that is not in the corpus
    action: Literal["accept_example"] = "accept_example"


@dataclass(frozen=True)
class RejectExample(_Edit):
    word: Word
    text: Sentence
    action: Literal["reject_example"] = "reject_example"


@dataclass(frozen=True)
class StrikeOut(_Edit):
    word: Word
    relation: Word
    modifier: Word
    struck_out: bool = True
    action: Literal["strike_out"] = "strike_out"


@dataclass(frozen=True)
class NameGroup(_Edit):
    group: str | int  # the id or number of a group or subgroup
    name: Name  # empty to restore the automatic name
    action: Literal["name_group"] = "name_group"


type SenseEdit = (
    NameSense
    | LabelSense
    | MergeSenses
    | AddSense
    | MoveArgument
    | MoveSentence
    | AcceptSynonym
    | RejectSynonym
    | AcceptExample
    | RejectExample
)
type Edit = Annotated[SenseEdit | StrikeOut | NameGroup, Field(discriminator="action")]


@cache
def _get_adapter() -> TypeAdapter[list[Edit]]:
    return TypeAdapter(list[Edit])


def parse_edits(content: bytes | str) -> list[Edit]:
    """Return the edits in a JSON object, or in an array of them."""
    data = (content if isinstance(content, bytes) else content.encode(errors="replace")).strip()
    try:
        return _get_adapter().validate_json(data if data.startswith(b"[") else b"[%b]" % data)
    except ValidationError as error:
        raise _describe_error(error) from None


def validate_edits(edits: object) -> list[Edit]:
    """Return `edits`, a sequence of records or of mappings like their JSON form, as records."""
    try:
        return _get_adapter().validate_python(edits)
    except ValidationError as error:
        raise _describe_error(error) from None


def _describe_error(error: ValidationError) -> SemmapError:
    first = error.errors()[0]
    # The location is an index, an action, its class and a field, as far as they are known.
    names = [str(name) for name in first["loc"][1:] if not str(name)[:1].isupper()]
    subject = ".".join(names) or "edit"
    return SemmapError(f"Invalid {subject}: {first['msg'].removeprefix('Value error, ')}.")
