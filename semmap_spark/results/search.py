"""Completing a word while it is typed."""

from dataclasses import dataclass

from semmap_spark.japanese.morphology.kana import to_hiragana
from semmap_spark.japanese.morphology.spelling import MAX_WORD_LENGTH, clean_word
from semmap_spark.results.database import Database
from semmap_spark.results.words import WordFinder, WordRow
from semmap_spark.schemas.relations import CASES

_HAS_PREFIX = """FROM words WHERE looked_up AND id IN (
    SELECT id FROM words WHERE word BETWEEN ?1 AND ?1 || char(0x10FFFF)
    UNION SELECT word FROM aliases WHERE alias BETWEEN ?1 AND ?1 || char(0x10FFFF)
    UNION SELECT word FROM aliases WHERE alias BETWEEN ?2 AND ?2 || char(0x10FFFF)
) ORDER BY count DESC, word LIMIT ?3"""


@dataclass
class Phrase:
    """A verb with one dependent: 釘を打つ."""

    verb: str
    collocate: str
    relation: str | None  # None for an adverb


@dataclass
class SearchResult:
    matches: list[WordRow]  # the words that the text denotes; a look-up opens the first
    completions: list[WordRow]  # words that start with it, or else with its longest such prefix
    phrase: Phrase | None = None  # what the text is, if it is no word


def search_words(database: Database, finder: WordFinder, text: str, limit: int) -> SearchResult:
    if not (prefix := clean_word(text)[:MAX_WORD_LENGTH]):
        return SearchResult([], [])
    matches = finder.list_matches(text)
    phrase = None if matches else _split_phrase(finder, prefix)
    while True:
        rows = database.select(WordRow, _HAS_PREFIX, prefix, to_hiragana(prefix), limit)
        if rows or matches or not (prefix := prefix[:-1]):
            break
    return SearchResult(matches, [row for row in rows if row not in matches], phrase)


def _split_phrase(finder: WordFinder, text: str) -> Phrase | None:
    for start in range(1, len(text) - 1):
        dependent, verb = text[:start], finder.get_row(text[start:])
        for label in (*CASES.labels, "") if verb and verb.kind == "verb" else ():
            if dependent.endswith(label) and (row := finder.get_row(dependent.removesuffix(label))):
                is_case = bool(label) and row.kind not in ("adverb", "na-adjective")
                return Phrase(text[start:], row.word, label if is_case else None)
    return None
