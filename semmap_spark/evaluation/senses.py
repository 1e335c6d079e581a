"""Scoring the sense tagger against a user's labelled sentences."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from math import comb
from pathlib import Path
from typing import NamedTuple

from semmap_spark.errors import SemmapError
from semmap_spark.evaluation.agreement import PairCounts, compute_mcc
from semmap_spark.japanese.morphology.spelling import clean_word
from semmap_spark.readers.tables import VERB, read_table
from semmap_spark.results.lookup import Results

_COLUMNS = {"verb": VERB, "sense": ("sense", "語義"), "text": ("text", "sentence", "用例", "例文")}
_MIN_SENSE_SIZE = 3  # sentences
_MIN_GOLD_DOMINANCE, _MIN_PREDICTED_DOMINANCE = 0.95, 0.9  # of a monosemous verb's top sense


class LabelledSentence(NamedTuple):
    verb: str
    sense: str
    text: str
    start: int | None  # an offset inside the verb; None for its first occurrence


type Confusion = Counter[tuple[int, str]]  # one verb's sentences by predicted and gold sense


def score_senses(results: Results, path: Path) -> dict[str, float]:
    """Tag the sentences of `path`, and score those of the verbs and nouns that have senses."""
    normalize_word = cache(results.finder.normalize_word)
    targets = set(results.database.select_column("SELECT verb FROM senses", str))
    labelled = [
        s if s.verb in targets else s._replace(verb=normalize_word(s.verb, is_verb=True))
        for s in _read_gold(path)
    ]
    if not (sentences := [sentence for sentence in labelled if sentence.verb in targets]):
        raise SemmapError(f"{path} has none of the results' verbs.")
    confusions: dict[str, Confusion] = defaultdict(Counter)
    untagged_count = 0
    tagged = results.tag_lines(sentence.text for sentence in sentences)
    for sentence, occurrences in zip(sentences, tagged, strict=True):
        senses = [
            item.sense
            for item in occurrences
            if item.word == sentence.verb
            and (sentence.start is None or item.start <= sentence.start < item.end)
        ]
        untagged_count += not senses
        # An untagged sentence shares a sense with no other.
        confusions[sentence.verb][senses[0] if senses else -untagged_count, sentence.sense] += 1
    return {
        "verbs_scored": len(confusions),
        "verbs_without_senses": len({sentence.verb for sentence in labelled} - targets),
        "sentences_scored": len(sentences),
        "sentences_untagged": untagged_count,
    } | score_confusions(list(confusions.values()))


def score_confusions(confusions: Sequence[Confusion]) -> dict[str, float]:
    """Return `pair_mcc` and, where they are defined, `monosemous_accuracy` and `sense_recall`."""
    pairs: PairCounts = Counter()
    outcomes: dict[str, list[bool]] = defaultdict(list)
    for confusion in confusions:
        predicted = Counter(sense for sense, _ in confusion.elements())
        gold = Counter(sense for _, sense in confusion.elements())
        both, same_predicted, same_gold = (
            sum(comb(count, 2) for count in counts.values())
            for counts in (confusion, predicted, gold)
        )
        pairs[True, True] += both
        pairs[True, False] += same_predicted - both
        pairs[False, True] += same_gold - both
        pairs[False, False] += comb(gold.total(), 2) - same_predicted - same_gold + both
        if max(gold.values()) >= _MIN_GOLD_DOMINANCE * gold.total():
            is_whole = max(predicted.values()) >= _MIN_PREDICTED_DOMINANCE * gold.total()
            outcomes["monosemous_accuracy"].append(is_whole)
        frequent = [sense for sense, count in gold.items() if count >= _MIN_SENSE_SIZE]
        for sense in frequent if len(frequent) > 1 else ():
            doubled = {number: 2 * confusion[number, sense] for number in predicted}
            is_recalled = any(predicted[n] < size >= gold[sense] for n, size in doubled.items())
            outcomes["sense_recall"].append(is_recalled)
    means = {name: sum(values) / len(values) for name, values in sorted(outcomes.items())}
    scores = {"pair_mcc": compute_mcc(pairs)} | means
    return {name: round(score, 4) for name, score in scores.items()}


def _read_gold(path: Path) -> list[LabelledSentence]:
    if path.suffix.lower() == ".jsonl":
        return list(_read_json_lines(path))
    sentences = []
    for verb, sense, text, start in read_table(path, _COLUMNS, {"start": ("start",)}):
        if not (verb and sense and text) or (start and not start.isdecimal()):
            raise SemmapError(
                f"{path}: the row {verb}, {sense}, {text[:20]} needs a verb, a sense, a text and "
                "a whole number or nothing as its start."
            )
        sentences.append(
            LabelledSentence(verb, clean_word(sense), text, int(start) if start else None)
        )
    return sentences


def _read_json_lines(path: Path) -> Iterator[LabelledSentence]:
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        try:
            entry = json.loads(line) if line.strip() else {"examples": ()}
            for example in entry["examples"]:
                start = int(example["start"]) if "start" in example else None
                verb, sense, text = map(str, (entry["word"], example["sense"], example["text"]))
                yield LabelledSentence(verb, sense, text, start)
        except ValueError, LookupError, TypeError:
            raise SemmapError(
                f'{path}:{number}: expected {{"word", "examples": [{{"text", "sense"}}]}}.'
            ) from None
