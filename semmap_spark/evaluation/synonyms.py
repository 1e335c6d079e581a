"""Scoring one-word synonyms against a user's thesaurus."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from functools import cache, partial
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from semmap_spark.errors import SemmapError
from semmap_spark.evaluation.agreement import PairCounts, compute_mcc
from semmap_spark.japanese.morphology.spelling import get_kanji
from semmap_spark.readers.tables import VERB, read_table
from semmap_spark.results.database import Database
from semmap_spark.results.lookup import Results

_PRECISION_CUTOFF, _RECALL_CUTOFF = 10, 24  # ranks

type Ranking = dict[str, int]  # each synonym's sense number, in rank order
type GoldSenses = dict[str, set[str]]  # synonyms by sense name, which may be empty


class _SynonymRow(NamedTuple):
    verb: str
    expression: str
    sense: int


def score_synonyms(results: Results, path: Path, antonyms_path: Path | None) -> dict[str, float]:
    normalize_verb = cache(partial(results.finder.normalize_word, is_verb=True))
    rankings = _read_rankings(results.database)
    thesaurus = _read_thesaurus(path, normalize_verb, rankings)
    scores = _score_rankings(rankings, thesaurus)
    if antonyms_path:
        rows = read_table(antonyms_path, {"verb": VERB, "antonym": ("antonym", "反義語")})
        pairs = {(normalize_verb(verb), normalize_verb(antonym)) for verb, antonym in rows}
        scores["antonyms_at_10"] = sum(
            antonym in list(rankings.get(verb, ()))[:_PRECISION_CUTOFF] for verb, antonym in pairs
        )
    return {name: round(score, 4) for name, score in scores.items()}


def _read_rankings(database: Database) -> dict[str, Ranking]:
    verbs = database.select_column("SELECT verb FROM verbs", str)
    rankings: dict[str, Ranking] = {verb: {} for verb in verbs}
    clause = "FROM synonyms WHERE kind = 'word' AND relation = 'synonym' ORDER BY rank"
    for row in database.select(_SynonymRow, clause):
        rankings[row.verb][row.expression] = row.sense
    return rankings


def _read_thesaurus(
    path: Path, normalize_verb: Callable[[str], str], rankings: Mapping[str, Ranking]
) -> dict[str, GoldSenses]:
    thesaurus: dict[str, GoldSenses] = defaultdict(lambda: defaultdict(set))
    columns = {"verb": VERB, "synonym": ("synonym", "expression", "類義語")}
    for verb, synonym, sense in read_table(path, columns, {"sense": ("sense", "語義")}):
        if normalize_verb(verb) in rankings:
            thesaurus[normalize_verb(verb)][sense].add(normalize_verb(synonym))
    if not thesaurus:
        raise SemmapError(f"{path} has none of the results' verbs.")
    return thesaurus


def _score_rankings(
    rankings: Mapping[str, Ranking], thesaurus: Mapping[str, GoldSenses]
) -> dict[str, float]:
    hit_count = unrelated_hit_count = sense_count = recalled_count = 0
    pairs: PairCounts = Counter()
    for verb, gold_senses in thesaurus.items():
        ranking, gold = rankings[verb], set().union(*gold_senses.values())
        unrelated = [word for word in ranking if get_kanji(verb).isdisjoint(word)]
        hit_count += len(gold.intersection(list(ranking)[:_PRECISION_CUTOFF]))
        unrelated_hit_count += len(gold.intersection(unrelated[:_PRECISION_CUTOFF]))
        senses = [words for name, words in gold_senses.items() if name]
        retrieved = list(ranking)[:_RECALL_CUTOFF]
        sense_count += len(senses)
        recalled_count += sum(not words.isdisjoint(retrieved) for words in senses)
        judged = [word for word in retrieved if any(word in words for words in senses)]
        for a, b in combinations(judged, 2):
            pairs[ranking[a] == ranking[b], any({a, b} <= words for words in senses)] += 1
    scores = {
        "verbs_scored": len(thesaurus),
        "precision_at_10": hit_count / _PRECISION_CUTOFF / len(thesaurus),
        "unrelated_form_precision": unrelated_hit_count / _PRECISION_CUTOFF / len(thesaurus),
    }
    if sense_count:
        scores["sense_recall"] = recalled_count / sense_count
        scores["sense_agreement"] = compute_mcc(pairs)
    return scores
