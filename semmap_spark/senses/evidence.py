"""The arguments, case frames and examples of a word's senses, from their occurrences."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pandas import DataFrame

from semmap_spark.numeric.arrays import Array, get_columns
from semmap_spark.numeric.association import compute_log_dice
from semmap_spark.schemas.keys import HEAD_FLAG, SLOT_COUNT, decode_slot, decode_word
from semmap_spark.schemas.kinds import FORMAL_NOUNS, Kind
from semmap_spark.schemas.occurrences import Occurrences
from semmap_spark.schemas.records import BLOCKED_PENALTY
from semmap_spark.schemas.relations import CASES, LABELS, MODIFIERS, VERB_DEPENDENTS, Relation
from semmap_spark.schemas.verbs import NOUN, Argument, Example, Expression, Frame, SenseEvidence
from semmap_spark.senses.alignment import encode_keys

_MAX_ARGUMENTS, _MAX_EXAMPLES, _MAX_FRAMES, _MAX_FILLERS = 12, 5, 3, 3
_MIN_FRAME_SHARE, _MIN_FRAME_COUNT = 0.04, 2
_PROBABILITY_PRIOR = 1e-5  # added to every word's, so that a rare word has no extreme PMI
_COUNT_DISCOUNT = 0.5
_MIN_PMI = 0.1  # so that a frequent word's strength still grows with its count
_PENALTY_WEIGHT = 0.04  # of a sentence's penalty, against its cosine to the sense
_VARIANT_PENALTY = 12  # another spelling of the verb is often dated, or a tokenisation error
# The first argument maximises ln(strength) - max(penalty, _GOOD_PENALTY) / _PENALTY_SCALE.
_GOOD_PENALTY, _PENALTY_SCALE, _MIN_FIRST_STRENGTH = 14, 12, 1 / 3
_CANDIDATE_COUNT = 3 * _MAX_EXAMPLES
# Subjects and circumstances indicate the sense less than objects and goals do.
_SLOTS = np.arange(SLOT_COUNT)
_SLOT_WEIGHTS = np.where(VERB_DEPENDENTS.contains(_SLOTS), 0.25, 0.7)
_SLOT_WEIGHTS[[Relation.GA, Relation.TO, Relation.ADVERB, Relation.QUOTATION]] = 0.6
_SLOT_WEIGHTS[[Relation.WO, Relation.NI, Relation.HE, Relation.KARA]] = 1
_SLOT_WEIGHTS[[Relation.CLAUSE, HEAD_FLAG + Relation.WA, HEAD_FLAG + Relation.MO]] = 0.4
# A noun's arguments are its modifiers, the nouns that it modifies, and its predicates.
_IS_NOUN_SLOT = MODIFIERS.contains(_SLOTS % HEAD_FLAG) | CASES.contains(_SLOTS - HEAD_FLAG)
_IS_NOUN_SLOT[[Relation.CLAUSE, Relation.CONTENT]] = True
_NAME_WEIGHT, _VAGUE_WEIGHT = 0.6, 1e-3


class _Dependents(NamedTuple):
    """Dependents, or a noun's heads, in one word's occurrences; every array is (dependents,)."""

    rows: Array  # of the occurrence
    contexts: Array
    starts: Array
    ends: Array

    def select(self, indices: Array) -> _Dependents:
        return _Dependents._make(column[indices] for column in self)


class EvidenceCollector:
    """Describes senses with the words of `vocabulary`, which is indexed by word."""

    def __init__(self, vocabulary: DataFrame) -> None:
        self._words, self._spellings = vocabulary.index.tolist(), vocabulary["spelling"].tolist()
        self._frequencies = np.maximum(vocabulary["count"].to_numpy(), 1)
        self._probabilities = self._frequencies / self._frequencies.sum() + _PROBABILITY_PRIOR
        self._is_vague = vocabulary.index.isin(FORMAL_NOUNS)
        self._is_vague |= vocabulary["kind"].isin([Kind.PRONOUN, Kind.NUMBER]).to_numpy()
        is_name = vocabulary["kind"].to_numpy() == Kind.NAME
        self._word_weights = np.select([self._is_vague, is_name], [_VAGUE_WEIGHT, _NAME_WEIGHT], 1)

    def describe_senses(
        self, verb: Expression, cited: pa.RecordBatch, labels: Array, typicality: Array
    ) -> list[SenseEvidence]:
        """Describe each sense in `labels`, which like `typicality` has an item for each of `cited`.

        A sentence that has the word in two senses is an example of neither.
        """
        occurrences = Occurrences.from_batch(cited)
        spans = (cited[name].flatten().to_numpy() for name in ("context_starts", "context_ends"))
        rows = np.arange(len(labels)).repeat(occurrences.sizes)
        dependents = _Dependents(rows, occurrences.contexts, *spans)
        is_argument = _IS_NOUN_SLOT if verb.kind == NOUN else VERB_DEPENDENTS.contains(_SLOTS)
        dependents = dependents.select(is_argument[decode_slot(dependents.contexts)])
        sentences = cited["text"].dictionary_encode().indices.to_numpy()
        penalties, head_starts = get_columns(cited, "penalty", "head_start")
        is_blocked = penalties >= BLOCKED_PENALTY
        stem = verb.spelling if verb.kind == NOUN else verb.spelling[:-1]
        heads = zip(cited["text"].to_numpy(False), head_starts.tolist(), strict=True)
        is_variant = [not text.startswith(stem, start) for text, start in heads]
        penalties = penalties + _VARIANT_PENALTY * np.array(is_variant, int)
        quality = typicality - _PENALTY_WEIGHT * penalties
        senses = []
        for sense in range(labels.max(initial=0) + 1):
            is_member = labels == sense
            is_citable = is_member & ~np.isin(sentences, sentences[~is_member])
            is_citable &= ~is_blocked
            scores = np.where(is_citable, quality, -np.inf)
            members, count = dependents.select(is_member[dependents.rows]), int(is_member.sum())
            gaps = _PENALTY_WEIGHT * abs(head_starts[members.rows] - members.ends)
            members = members.select(np.argsort(gaps - scores[members.rows], kind="stable"))
            cite_rows = partial(_cite_rows, cited, is_citable)
            arguments = self._list_arguments(verb, members, count, cite_rows, penalties)
            best_rows = np.argsort(-scores, kind="stable")[:_CANDIDATE_COUNT]
            senses.append(
                SenseEvidence(
                    count,
                    encode_keys(occurrences.keys[is_member]),
                    arguments,
                    self._list_frames(verb, members, count),
                    _select_examples(arguments, cite_rows(best_rows)),
                )
            )
        return senses

    def _rank_contexts(self, contexts: Array, occurrence_count: int) -> list[Array]:
        """Return the first index, count and strength of each distinct context, strongest first.

        Strength is sqrt(count) * PMI(sense, word), weighted by case and by kind of word.
        """
        keys, indices, counts = np.unique(contexts, return_index=True, return_counts=True)
        words, discounted = decode_word(keys), counts - _COUNT_DISCOUNT
        pmi = np.log(discounted / (occurrence_count * self._probabilities[words])).clip(_MIN_PMI)
        weights = _SLOT_WEIGHTS[decode_slot(keys)] * self._word_weights[words]
        strengths = np.sqrt(discounted) * pmi * weights
        order = np.argsort(-strengths, kind="stable")
        return [indices[order], counts[order], strengths[order]]

    def _list_arguments(
        self,
        verb: Expression,
        members: _Dependents,
        count: int,
        cite_rows: Callable[[Array], list[Example | None]],
        penalties: Array,
    ) -> list[Argument]:
        """`members` must be sorted with the best example first."""
        members = members.select(~self._is_vague[decode_word(members.contexts)])
        indices, counts, strengths = self._rank_contexts(members.contexts, count)
        order = _promote_printable(strengths, penalties[members.rows[indices]])[:_MAX_ARGUMENTS]
        best, counts = members.select(indices[order]), counts[order]
        words = decode_word(best.contexts)
        dice = compute_log_dice(
            counts / verb.rate, np.array(count / verb.rate), self._frequencies[words]
        )
        columns = decode_slot(best.contexts), words, counts, dice, best.starts, best.ends
        return [
            Argument(
                LABELS[slot % HEAD_FLAG],
                self._words[word],
                self._spellings[word],
                pair_count,
                round(score, 2),
                example,
                (start, end),
                slot < HEAD_FLAG,
            )
            for slot, word, pair_count, score, start, end, example in zip(
                *(column.tolist() for column in columns), cite_rows(best.rows), strict=True
            )
        ]

    def _list_frames(self, verb: Expression, members: _Dependents, count: int) -> list[Frame]:
        """Group occurrences by their set of cases. は and も hide theirs; が counts without を."""
        slots = decode_slot(members.contexts)
        is_case = CASES.contains(slots) & (slots != Relation.WA) & (slots != Relation.MO)
        is_case &= (slots != Relation.GA) | ~np.isin(
            members.rows, members.rows[slots == Relation.WO]
        )
        members, slots = members.select(is_case), slots[is_case]
        case_sets = np.zeros(members.rows.max(initial=0) + 1, np.int64)
        np.bitwise_or.at(case_sets, members.rows, 1 << slots.astype(np.int64))
        distinct, counts = np.unique(case_sets[case_sets > 0], return_counts=True)
        frames = []
        for index in np.argsort(-counts, kind="stable")[:_MAX_FRAMES]:
            if counts[index] >= max(_MIN_FRAME_COUNT, _MIN_FRAME_SHARE * count):
                in_frame = members.select(case_sets[members.rows] == distinct[index])
                cases, pattern = self._format_frame(in_frame, counts[index])
                share = round(int(counts[index]) / count, 3)
                frames.append(Frame(cases, pattern + verb.spelling, share))
        return frames

    def _format_frame(self, members: _Dependents, count: int) -> tuple[str, str]:
        """Return the cases in their usual order, alone and with their typical fillers."""
        slots = decode_slot(members.contexts)
        ranked = members.contexts[self._rank_contexts(members.contexts, count)[0]]
        cases, pattern = [], ""
        for slot in sorted(set(slots.tolist()), key=lambda s: members.starts[slots == s].mean()):
            fillers = decode_word(ranked[decode_slot(ranked) == slot][:_MAX_FILLERS])
            fillers = fillers[self._is_vague[fillers] <= self._is_vague[fillers[0]]]
            cases.append(LABELS[slot])
            pattern += f"〈{'・'.join(self._spellings[word] for word in fillers)}〉{LABELS[slot]}"
        return " ".join(cases), pattern


def _cite_rows(cited: pa.RecordBatch, is_citable: Array, rows: Array) -> list[Example | None]:
    examples = cited.select(Example._fields).take(rows).to_pylist()
    return [Example(**e) if ok else None for e, ok in zip(examples, is_citable[rows], strict=True)]


def _promote_printable(strengths: Array, penalties: Array) -> Array:
    """Return the order of ranked arguments in which a strong one with a good sentence is first.

    Most senses are rare, and their strongest argument by a narrow margin has one or two sentences.
    """
    if len(strengths) == 0:
        return np.arange(0)
    scores = np.log(strengths) - penalties.clip(_GOOD_PENALTY) / _PENALTY_SCALE
    first = np.argmax(scores[strengths >= _MIN_FIRST_STRENGTH * strengths[0]])
    return np.argsort(np.arange(len(strengths)) != first, kind="stable")


def _select_examples(arguments: list[Argument], ranked: list[Example | None]) -> list[Example]:
    """Take the strongest argument's sentence, then the best of `ranked`, new sources first."""
    first = next((argument.example for argument in arguments if argument.example), None)
    by_text: dict[str, Example] = {}
    for example in filter(None, [first, *ranked]):
        by_text.setdefault(example.text, example)
    by_source: dict[str, Example] = {}
    for example in by_text.values():
        by_source.setdefault(example.source.rpartition(":")[0], example)  # without the line number
    return list(dict.fromkeys([*by_source.values(), *by_text.values()]))[:_MAX_EXAMPLES]
