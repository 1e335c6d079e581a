"""The user's table of headwords to merge, split or exclude."""

from pathlib import Path

from semmap_spark.errors import SemmapError
from semmap_spark.japanese.morphology.kana import to_hiragana
from semmap_spark.japanese.morphology.spelling import MAX_WORD_LENGTH, clean_word
from semmap_spark.readers.tables import read_table
from semmap_spark.schemas.headwords import HeadwordRule

MAX_RULES = 10_000
_REQUIRED = {"action": ("action", "操作", "処理"), "word": ("word", "語", "単語")}
_OPTIONAL = {
    "spelling": ("spelling", "表記"),
    "reading": ("reading", "読み"),
    "headword": ("headword", "見出し語", "見出し"),
}
_ACTIONS = {"統合": "merge", "分割": "split", "除外": "exclude"}


def read_headword_rules(path: Path) -> tuple[HeadwordRule, ...]:
    """Return the rules in the table at `path`. A headword that is itself merged is followed."""
    if not path.is_file():
        raise SemmapError(f"words.headwords names {path}, which is not a file.")
    rows = read_table(path, _REQUIRED, _OPTIONAL)
    if len(rows) > MAX_RULES:
        raise SemmapError(f"{path} has {len(rows):,} rules; the limit is {MAX_RULES:,}.")
    rules: dict[tuple[str, ...], HeadwordRule] = {}
    for row in filter(any, rows):
        rule = _parse_rule(path, *map(clean_word, row))
        if rules.setdefault(rule[:-1], rule) != rule:
            raise SemmapError(f"{path} has two different rules for {rule}; keep one.")
    merges = {r.word: r.headword for r in rules.values() if not (r.spelling or r.reading)}
    return tuple(
        rule._replace(headword=_follow_merges(path, rule.headword, merges))
        for rule in rules.values()
    )


def _parse_rule(
    path: Path, action: str, word: str, spelling: str, reading: str, headword: str
) -> HeadwordRule:
    rule = HeadwordRule(word, spelling, to_hiragana(reading), headword)
    action = _ACTIONS.get(action, action.lower())
    problems = {
        f"the action {action!r} is not merge, split or exclude": action not in _ACTIONS.values(),
        "the word is empty": not word,
        f"{action} needs a headword other than the word": action != "exclude"
        and headword in ("", word),
        "exclude takes no headword": action == "exclude" and headword,
        "split needs a spelling or a reading": action == "split" and not (spelling or reading),
        f"the headword is over {MAX_WORD_LENGTH} characters": len(headword) > MAX_WORD_LENGTH,
    }
    if problem := next((message for message, applies in problems.items() if applies), None):
        raise SemmapError(f"In the row of {path} for {str(rule) or headword or action}, {problem}.")
    return rule


def _follow_merges(path: Path, headword: str, merges: dict[str, str]) -> str:
    chain = [headword]
    while chain[-1] in merges:
        chain.append(merges[chain[-1]])
        if chain[-1] in chain[:-1]:
            raise SemmapError(f"{path} merges words in a cycle: {' → '.join(chain)}.")
    return chain[-1]
