"""Translating an edit, which refers to what a reviewer sees, into durable corrections."""

from collections.abc import Iterator
from uuid import uuid4

from semmap_spark.errors import SemmapError
from semmap_spark.japanese.morphology.spelling import clean_word
from semmap_spark.results.collocations import encode_relation
from semmap_spark.results.editing.overlay import Overlay
from semmap_spark.results.editing.reassignment import get_active_label
from semmap_spark.results.nouns import GroupRow
from semmap_spark.results.words import WordFinder, WordRow
from semmap_spark.review import edits
from semmap_spark.review.corrections import (
    ANTONYM,
    KNOWN_SENSE,
    NEW_SENSE,
    NO,
    UNSUITABLE,
    YES,
    Action,
    Correction,
    SenseKey,
)
from semmap_spark.schemas.relations import MODIFIERS

type _Cell = tuple[Action, str, str]  # a correction without its word


def translate_edit(edit: edits.Edit, overlay: Overlay, finder: WordFinder) -> list[Correction]:
    if isinstance(edit, edits.NameGroup):
        clause = 'FROM "groups" WHERE ?1 IN (id, CAST("group" AS TEXT))'
        for group in overlay.stored.select(GroupRow, clause, str(edit.group)):
            return [Correction(Action.NAME_GROUP, group.id, group.nouns, edit.name)]
        raise SemmapError(f"The map has no group {edit.group}.")
    if isinstance(edit, edits.StrikeOut):
        if edit.relation not in MODIFIERS.labels:
            raise SemmapError(f"A modifier's relation is い, な or の, not {edit.relation!r}.")
        target = f"{edit.relation} {finder.require_partner(edit.modifier).word}"
        noun = finder.require_word(edit.word, is_verb=False).word
        return [Correction(Action.STRIKE_OUT, noun, target, YES if edit.struck_out else NO)]
    word = finder.require_word(edit.word)
    cells = _SenseTranslator(word, overlay, finder).translate_edit(edit)
    return [Correction(action, word.word, target, value) for action, target, value in cells]


class _SenseTranslator:
    def __init__(self, word: WordRow, overlay: Overlay, finder: WordFinder) -> None:
        self._word, self._overlay, self._finder = word, overlay, finder
        self._descriptions = overlay.describe_senses(word.word)
        if not self._descriptions:
            raise SemmapError(f"{word.word} has no senses to edit, since it was no target.")

    def translate_edit(self, edit: edits.SenseEdit) -> Iterator[_Cell]:
        match edit:
            case edits.NameSense():
                yield Action.NAME_SENSE, self._describe_sense(edit.sense), edit.name
            case edits.LabelSense():
                yield Action.LABEL_SENSE, self._describe_sense(edit.sense), edit.label
            case edits.MergeSenses():
                source, destination = map(self._describe_sense, (edit.sense, edit.into))
                if source == destination:
                    raise SemmapError(f"Sense {edit.sense} cannot be merged into itself.")
                yield Action.MERGE, source, destination
            case edits.AddSense():
                if not (edit.name or edit.arguments or edit.sentences):
                    raise SemmapError("A new sense needs a name, an argument or a sentence.")
                yield Action.ADD_SENSE, (sense := f"s{uuid4().hex[:10]}"), edit.name
                for relation, argument in edit.arguments:
                    yield Action.MOVE_ARGUMENT, self._format_argument(relation, argument), sense
                yield from ((Action.MOVE_SENTENCE, text, sense) for text in edit.sentences)
            case edits.MoveArgument():
                target = self._format_argument(edit.relation, edit.argument)
                yield Action.MOVE_ARGUMENT, target, self._describe_sense(edit.sense)
            case edits.MoveSentence():
                yield Action.MOVE_SENTENCE, edit.text, self._describe_sense(edit.sense)
            case edits.AcceptSynonym():
                expression, label = self._find_expression(edit.expression)
                label = NEW_SENSE if label == NEW_SENSE else KNOWN_SENSE
                yield Action.MOVE, expression, self._describe_sense(edit.sense)
                yield Action.LABEL, expression, ANTONYM if edit.relation == ANTONYM else label
            case edits.RejectSynonym():
                yield Action.LABEL, self._find_expression(edit.expression)[0], UNSUITABLE
            case edits.AcceptExample():
                yield Action.MOVE_SENTENCE, edit.text, self._describe_sense(edit.sense)
                yield Action.EXAMPLE, edit.text, self._cite_sentence(edit.text, edit.source)
            case edits.RejectExample():
                yield Action.EXAMPLE, edit.text, NO

    def _describe_sense(self, reference: edits.SenseReference) -> str:
        for number, description in self._descriptions.items():
            if str(reference) in (str(number), SenseKey(self._word.word, description).id or None):
                return description
        raise SemmapError(
            f"{self._word.word} has no sense {reference}; it has {list(self._descriptions)} now."
        )

    def _format_argument(self, relation: str, argument: str) -> str:
        label = get_active_label(encode_relation(relation))
        return f"{label} {self._finder.require_partner(argument).word}"

    def _find_expression(self, text: str) -> tuple[str, object]:
        """Return the headword of `text`, or `text` itself for a phrase, and its current label."""
        statement = """SELECT expression, label FROM synonyms
            WHERE verb = ?1 AND ?2 IN (expression, spelling) ORDER BY expression != ?2"""
        for row in self._overlay.database.fetch_records(statement, self._word.word, text):
            return row["expression"], row["label"]
        match = self._finder.find_word(text, self._word.kind == "verb")
        if match == self._word:
            raise SemmapError(f"{text} cannot be a synonym or antonym of itself.")
        return match.word if match else clean_word(text), None

    def _cite_sentence(self, text: str, source: str) -> str:
        """Return the value of an EXAMPLE correction. The corpus's own source overrides `source`."""
        for table in ("sense_examples", "arguments"):
            statement = f"SELECT * FROM {table} WHERE verb = ? AND text = ?"
            for row in self._overlay.database.fetch_records(statement, self._word.word, text):
                new_source = source if row.get("accepted") else ""
                return f"{row['head_start']} {row['head_end']} {new_source or row['source']}"
        store = self._overlay.corrector.occurrences
        for item in store.list_occurrences(self._word) if store.has_senses(self._word.word) else ():
            if item.text == text:
                return f"{item.start} {item.end} {item.source}"
        stem = self._word.spelling[:-1] if self._word.kind == "verb" else self._word.spelling
        start = max(0, text.find(stem))
        return f"{start} {start + len(self._word.spelling) * (stem in text)} {source}"
