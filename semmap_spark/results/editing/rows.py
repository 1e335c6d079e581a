"""Correcting the rows that one word has in the tables of senses."""

from collections import Counter
from collections.abc import Callable, Sequence

from semmap_spark.results.database import Database, Record
from semmap_spark.results.editing.occurrences import OccurrenceStore
from semmap_spark.results.editing.plan import NoticeCollector, SensePlan
from semmap_spark.results.editing.reassignment import Reassigned, Reassignment
from semmap_spark.results.words import WordRow
from semmap_spark.review.corrections import ANTONYM, NO, UNSUITABLE, Action, Correction

type ListSuccessors = Callable[[str], list[str]]  # the headwords that a word may have become

_MAP_TABLES = "sense_positions", "sense_neighbours"  # of a noun with several senses
# The tables that have rows for each `sense` of a word, with the column of that word.
SENSE_TABLES = dict.fromkeys(
    ["senses", "arguments", "frames", "sense_examples", "synonyms"], "verb"
) | dict.fromkeys(_MAP_TABLES, "noun")
_RELATION_ORDER = "synonym", ANTONYM, UNSUITABLE
_SENSE_COLUMNS = {Action.NAME_SENSE: "name", Action.LABEL_SENSE: "label"}


class WordRows:
    """`tables` starts with the stored rows of `word`, under the final sense numbers of `plan`."""

    def __init__(
        self, stored: Database, word: WordRow, plan: SensePlan, collector: NoticeCollector
    ) -> None:
        self._stored, self._word, self.plan, self._collector = stored, word, plan, collector
        self.rule, self.outcome = Reassignment(plan.numbers, {}), Reassigned()
        self.rejected_texts = set[str]()
        self.tables = {name: self._read_rows(name, key) for name, key in SENSE_TABLES.items()}
        self._merge_senses()

    def reassign_occurrences(self, store: OccurrenceStore, example_texts: set[str]) -> None:
        """Apply the moves of arguments and sentences. The corpus may lack `example_texts`."""
        examples = self.tables["sense_examples"] + self.tables["arguments"]
        senses = {row["text"]: row["sense"] for row in examples}
        moves = [move for move in self.plan.moves if move.correction.action != Action.MOVE]
        if all(item.action == Action.MOVE_SENTENCE for item, _ in moves):
            moves = [move for move in moves if senses.get(move.correction.target) != move.sense]
        example_texts = example_texts | {row["text"] for row in self.tables["sense_examples"]}
        self.rule.moves.update((item.target, sense) for item, sense in moves)
        reason = "no occurrence in the concordance has it"
        if not store.has_senses(self._word.word):
            reason = "the run has no concordance with senses"
        elif moves or self.rule.merged_senses:
            texts = {row["text"] for row in self.tables["sense_examples"]}
            self.outcome = store.reassign(self._word, self.rule, texts)
        for item, _ in moves:
            if item.target not in self.outcome.matches and item.target not in example_texts:
                self._collector.add_failure(item, reason)
        changed = self.outcome.changed_senses
        for name, rows in self.outcome.tables.items():
            if name != "senses":
                kept = [row for row in self.tables[name] if row["sense"] not in changed]
                self.tables[name] = kept + [row for row in rows if row["sense"] in changed]
                continue
            for row in self.tables[name]:
                new = next((other for other in rows if other["sense"] == row["sense"]), {})
                row.update(share=new.get("share", 0.0), count=new.get("count", 0))
                if new and row["sense"] in changed:
                    row["gloss"] = new["gloss"]

    def correct_examples(self, corrections: Sequence[Correction]) -> None:
        """List the accepted examples first, and drop the rejected ones."""
        moves = {item.target: sense for item, sense in self.plan.moves} | self.outcome.matches
        accepted = []
        for item in corrections:
            if item.value == NO:
                self.rejected_texts.add(item.target)
            elif item.target in moves:
                start, end, source = item.value.split(" ", 2)
                row = {"verb": self._word.word, "sense": moves[item.target], "accepted": True}
                span = {"head_start": int(start), "head_end": int(end)}
                accepted.append(row | span | {"text": item.target, "source": source})
        texts = self.rejected_texts | {row["text"] for row in accepted}
        others = [
            row | {"sense": moves.get(row["text"], row["sense"])}
            for row in self.tables["sense_examples"]
            if row["text"] not in texts
        ]
        self.tables["sense_examples"] = _assign_ranks(accepted + others, "sense")
        for row in self.tables["arguments"]:
            if row["text"] in self.rejected_texts:
                row["text"] = None

    def correct_synonyms(
        self, corrections: Sequence[Correction], list_successors: ListSuccessors
    ) -> None:
        """Apply the moves, which add what is not listed, and then the labels in `corrections`."""
        listed = {row["expression"]: row for row in self.tables["synonyms"]}
        moves = [move for move in self.plan.moves if move.correction.action == Action.MOVE]
        candidates = self._read_rows("candidates", "verb") if moves or corrections else []
        proposed = {row["expression"]: row | {"relation": "synonym"} for row in candidates} | listed

        def find_row(item: Correction) -> Record | None:
            expression = item.target
            if expression not in proposed and not self._find_spelling(expression):
                successors = filter(proposed.__contains__, list_successors(expression))
                if (expression := next(successors, expression)) != item.target:
                    self._collector.add_successor(item, self._word.word, expression)
            if row := proposed.get(expression):
                listed[expression] = row
            return row

        for item, sense in moves:
            row = find_row(item) or self._create_synonym(item.target)
            listed[row["expression"]] = proposed[row["expression"]] = row | {"sense": sense}
        for item in corrections:
            if labelled := find_row(item):
                relation = item.value if item.value in _RELATION_ORDER else "synonym"
                labelled.update(label=item.value, relation=relation)
            else:
                self._collector.add_failure(item, "the expression is no longer proposed")
        rows = sorted(listed.values(), key=lambda row: _RELATION_ORDER.index(row["relation"]))
        self.tables["synonyms"] = _assign_ranks(rows, "verb")
        for row in self.tables["senses"]:
            best = [s for s in rows if (s["sense"], s["relation"]) == (row["sense"], "synonym")]
            if self._word.kind != "verb" and len(self.tables["senses"]) > 1:
                best = [{"spelling": row["synonym"]}] if row.get("synonym") else []
            if row["gloss"] or (best and row["count"] is not None):
                suffix = "".join((row["gloss"] or "").partition("（")[1:])
                row["gloss"] = (best[0]["spelling"] if best else self._word.spelling) + suffix

    def _read_rows(self, table: str, key: str) -> list[Record]:
        rows = self._stored.fetch_records(f"SELECT * FROM {table} WHERE {key} = ?", self._word.word)
        rows.sort(key=lambda row: row.get("rank", 0))
        return [
            row | {"sense": self.plan.numbers[row["sense"]], "base": row["sense"]} for row in rows
        ]

    def _merge_senses(self) -> None:
        """Join the rows of merged senses, as far as that needs no occurrences."""
        stored, senses = {row["base"]: row for row in self.tables["senses"]}, []
        for sense, base in self.plan.bases.items():
            row = dict(stored.get(base) or {"id": self.plan.added[base].target, "gloss": None})
            synonym = (row["gloss"] or "").partition("（")[0]  # a noun's is only in its gloss
            row |= {"verb": self._word.word, "sense": sense, "synonym": synonym}
            for name in ("share", "count"):
                values = (other[name] for other in stored.values() if other["sense"] == sense)
                row[name] = None if stored[1][name] is None else round(sum(values), 3)
            for action, name in _SENSE_COLUMNS.items():
                if (value := self.plan.get_attribute(action, sense)) is not None:
                    row[name] = value or None
            senses.append(row)
        arguments = {(r["sense"], r["case"], r["noun"]): r for r in self.tables["arguments"]}
        self.tables |= {
            "senses": senses,
            "arguments": _assign_ranks([*arguments.values()], "sense"),
        }
        for name in _MAP_TABLES:
            rows = self.tables[name] if len(senses) > 1 else []
            self.tables[name] = [r for r in rows if r["base"] == self.plan.bases[r["sense"]]]

    def _find_spelling(self, word: str) -> str | None:
        statement = "SELECT spelling FROM words WHERE word = ?"
        return next(iter(self._stored.select_column(statement, str, word)), None)

    def _create_synonym(self, expression: str) -> Record:
        spelling = self._find_spelling(expression)
        return {
            "verb": self._word.word,
            "expression": expression,
            "spelling": spelling or expression,
            "kind": "word" if spelling else "phrase",
            "relation": "synonym",
        }


def _assign_ranks(rows: list[Record], group_column: str) -> list[Record]:
    """Number `rows` from 1 within each value of `group_column`."""
    counts = Counter[object]()
    for row in rows:
        counts[row[group_column]] += 1
        row["rank"] = counts[row[group_column]]
    return rows
