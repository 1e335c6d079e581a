"""The words to analyse: those that the user listed, in any spelling, or an automatic selection."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import pyarrow as pa
from pandas import DataFrame

from semmap_spark.errors import SemmapError
from semmap_spark.japanese.matching import match_word
from semmap_spark.japanese.morphology.spelling import Normalizer, get_kanji
from semmap_spark.nouns.mapper import MIN_NOUNS
from semmap_spark.nouns.selection import select_nouns
from semmap_spark.schemas.corpus import NOTICES, TARGETS
from semmap_spark.schemas.kinds import Kind
from semmap_spark.schemas.records import Notice
from semmap_spark.settings import MAX_VERBS, Settings
from semmap_spark.storage.stages import Stage

TARGET_TABLES = {"targets": TARGETS, "notices": NOTICES}
_RARE_SPELLING = 20  # times rarer than its normalised form
_FREQUENT_FACTOR = 5  # times verbs.min_frequency, from which an unlisted compound is reported
_MIN_ACTIVE_SHARE = 0.25  # of verbs.min_frequency; passives and causatives may supply the rest

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Targets:
    words: list[str]
    notices: list[Notice] = field(default_factory=list)

    def write(self, stage: Stage) -> None:
        """Store these as the TARGET_TABLES of `stage`."""
        stage.tables["targets"].write(pa.table([self.words], schema=TARGETS))
        rows = [notice._asdict() for notice in self.notices]
        stage.tables["notices"].write(pa.Table.from_pylist(rows, NOTICES))


def select_target_nouns(
    vocabulary: DataFrame, listed: Sequence[str] | None, normalizer: Normalizer, settings: Settings
) -> Targets:
    if listed is None:
        nouns = select_nouns(
            vocabulary,
            noun_count=settings.nouns.count,
            min_modifier_count=settings.nouns.min_contexts,
            criterion=settings.nouns.choose,
        )
        if len(nouns) >= MIN_NOUNS:
            return Targets(nouns)
        cause = f"only {len(nouns)} nouns have {settings.nouns.min_contexts} distinct modifiers"
        return report_too_little_text("noun map", cause, "nouns.min_contexts")
    notices: list[Notice] = []
    candidates = vocabulary[vocabulary["kind"] != Kind.VERB]
    nouns = _match_words(listed, candidates, 1, "noun", normalizer, notices)
    if len(nouns) < MIN_NOUNS:
        raise SemmapError(
            f"The corpus has {len(nouns)} of the listed nouns, and a map needs {MIN_NOUNS}. Check "
            "the list, give more text, or leave the map out with --set nouns.enabled=false."
        )
    return Targets(nouns, notices)


def select_target_verbs(
    verbs: DataFrame, listed: Sequence[str] | None, normalizer: Normalizer, min_count: int
) -> Targets:
    """Select among `verbs`, which come from `analyse_verbs`; by default, the lexical compounds."""
    is_attested = verbs["count"] >= _MIN_ACTIVE_SHARE * min_count
    verbs = verbs.assign(count=verbs["count"] + verbs["shifted"] * is_attested)
    counts = verbs["count"][verbs["lexical"] & ~verbs["variant"] & is_attested]
    notices: list[Notice] = []
    if listed is None:
        if words := sorted(counts[counts >= min_count].nlargest(MAX_VERBS).index):
            return Targets(words)
        cause = f"no compound verb occurs {min_count} times"
        return report_too_little_text("verb senses or synonyms", cause, "verbs.min_frequency")
    if not (words := _match_words(listed, verbs, min_count, "verb", normalizer, notices)):
        raise SemmapError(
            f"No listed verb occurs {min_count} times. Check the list, give more text, or lower "
            "verbs.min_frequency (as --preset small does)."
        )
    unlisted = counts[counts >= _FREQUENT_FACTOR * min_count].drop(words, errors="ignore")
    for verb, count in unlisted.sort_values(ascending=False).items():
        notices.append(Notice("frequent compound not listed", verb, f"{count} uses"))
    return Targets(words, notices)


def report_too_little_text(result: str, cause: str, setting: str) -> Targets:
    detail = f"{cause}; give more text, or lower {setting} (as --preset small does)"
    logger.warning("  There will be no %s: %s.", result, detail)
    return Targets([], [Notice("too little text", f"no {result}", detail)])


def _match_words(
    listed: Sequence[str],
    words: DataFrame,
    min_count: int,
    kind: str,
    normalizer: Normalizer,
    notices: list[Notice],
) -> list[str]:
    """Return the `words` that `listed` denotes, and append a notice for each unusable item."""
    index = _VocabularyIndex(words)
    listed_as: dict[str, str] = {}
    for word in listed:
        forms = match_word(word, normalizer.list_forms(word), index)
        counts = {form: words.at[form, "count"] for form in forms}
        if forms[:1] == [word] and counts[word] * _RARE_SPELLING < max(counts.values()):
            forms = forms[1:]
        if (form := next(iter(forms), None)) is None:
            notices.append(Notice(f"{kind} not in the corpus", word))
        elif counts[form] < min_count:
            detail = f"{counts[form]} uses; {min_count} needed"
            notices.append(Notice(f"{kind} too rare", word, detail))
        elif listed_as.setdefault(form, word) != word:
            notices.append(Notice(f"{kind} listed twice", word, f"a spelling of {listed_as[form]}"))
    return sorted(listed_as)


@dataclass
class _VocabularyIndex:
    """A `WordIndex` of the rows of `words`, whose entries are normalised spellings."""

    words: DataFrame

    @cached_property
    def _word_by_reading(self) -> dict[str, str]:
        words = self.words[self.words["kind"].isin([Kind.NOUN, Kind.VERB])].sort_values("count")
        return dict(zip(words["reading"], words.index, strict=True))  # the commonest word wins

    def get_entry(self, form: str) -> str | None:
        return form if form in self.words.index else None

    def list_by_alias(self, alias: str) -> list[str]:
        word = None if get_kanji(alias) else self._word_by_reading.get(alias)
        return [word] if word else []

    def get_count(self, entry: str) -> int:
        return int(self.words.at[entry, "count"])

    def is_variant(self, entry: str) -> bool:
        return "variant" in self.words and bool(self.words.at[entry, "variant"])
