"""What differs between two runs."""

from dataclasses import dataclass

from semmap_spark.results.database import Database
from semmap_spark.results.senses import ALL_WORDS, SenseIdRow, match_sense, read_sense_words


@dataclass(frozen=True)
class SenseChange:
    verb: str
    sense: int
    id: str | None
    gloss: str | None
    words: list[str]


@dataclass(frozen=True)
class Difference[Item]:
    added: list[Item]
    removed: list[Item]


@dataclass(frozen=True)
class RunComparison:
    old: str
    new: str
    words: Difference[str]
    nouns: Difference[str]
    verbs: Difference[str]
    senses: Difference[SenseChange]  # of the verbs that both runs have


def compare_runs(old: Database, new: Database) -> RunComparison:
    def compare_column(statement: str) -> Difference[str]:
        before, after = (set(run.select_column(statement, str)) for run in (old, new))
        return Difference(sorted(after - before), sorted(before - after))

    with old.detect_damage(), new.detect_damage():
        return RunComparison(
            old.record["run"],
            new.record["run"],
            words=compare_column("SELECT word FROM words WHERE looked_up"),
            nouns=compare_column("SELECT noun FROM nouns"),
            verbs=compare_column("SELECT verb FROM verbs"),
            senses=Difference(_list_unmatched(new, old), _list_unmatched(old, new)),
        )


def _list_unmatched(run: Database, other: Database) -> list[SenseChange]:
    """Match senses by id if both runs have ids, and otherwise by their words."""
    signatures, other_words = read_sense_words(run), read_sense_words(other, ALL_WORDS)
    other_senses = other.select_grouped(SenseIdRow, "verb", "FROM senses")

    def is_matched(row: SenseIdRow) -> bool:
        other_ids = {sense.id for sense in other_senses[row.verb] if sense.id}
        if row.id and other_ids:
            return row.id in other_ids
        signature = signatures[row.verb][row.sense]
        return not signature or match_sense(other_words[row.verb], signature) is not None

    return [
        SenseChange(**row._asdict(), words=signatures[row.verb][row.sense])
        for row in run.select(SenseIdRow, "FROM senses ORDER BY verb, sense")
        if row.verb in other_senses and not is_matched(row)
    ]
