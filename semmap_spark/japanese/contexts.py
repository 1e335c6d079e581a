"""Finding the occurrences of verbs, phrases and nouns in parsed text, with their contexts.

A context is a dependent, a surrounding word, a verb's ending, or a noun's head or conjunct. The
last part of a compound is no occurrence. Sampling and tagging share this code.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pandas import Index

from semmap_spark.numeric.arrays import Array, get_columns
from semmap_spark.numeric.hashing import hash_strings, mix_hashes
from semmap_spark.numeric.jit import inline_kernel, kernel
from semmap_spark.schemas.keys import HEAD_FLAG, Slot, encode_context, encode_pair
from semmap_spark.schemas.occurrences import LOCATED_SCHEMA
from semmap_spark.schemas.relations import CASES, Relation, Usage, VerbFeature

WINDOW_SIZE = 4  # mentions on each side
MAX_ARGUMENT_DISTANCE = 16  # mentions
_MAX_CONTEXT_SIZE = MAX_ARGUMENT_DISTANCE + 2 * WINDOW_SIZE + 4  # head, conjunct, BEFORE, AFTER
_MAX_KEY = (1 << 63) - 1
_FIRST_CASE, _LAST_CASE, _PASSIVE = int(CASES.first), int(CASES.last), VerbFeature.PASSIVE.value


class OccurrenceFinder(NamedTuple):
    word_hashes: Index  # a word's index here is its number in contexts
    expression_keys: Index  # `encode_pair` of the word, and a phrase's relation and partner
    rates: Array  # (expressions,) probability of keeping an occurrence
    nouns: Array | tuple[()] = ()  # the word numbers that are nouns; the others are verbs

    @classmethod
    def from_words(
        cls, hashes: Array, words: Array, nouns: Array, rates: Array | None = None
    ) -> OccurrenceFinder:
        """Return a finder of `words`, which like `nouns` index `hashes`. It has no phrases."""
        rates = np.ones(len(words)) if rates is None else rates
        return cls(Index(hashes), Index(encode_pair(words, 0, 0)), rates, nouns)

    def find_occurrences(
        self, sentences: pa.RecordBatch, words: pa.RecordBatch, mentions: pa.RecordBatch
    ) -> pa.RecordBatch:
        """Return the occurrences with key <= rate * 2 ** 63, as a batch of `LOCATED_SCHEMA`."""
        hashes = hash_strings(words["word"])
        numbers = self.word_hashes.get_indexer(hashes)
        word_rows, base_rows, ending_rows = get_columns(mentions, "word", "base", "ending")
        sentence, relation, target, conjunct = get_columns(
            mentions, "sentence", "relation", "target", "conjunct"
        )
        expressions, heads, lengths = self._match_expressions(mentions, numbers)
        sentence_hashes = sentences["hash"].to_numpy()
        keys = _compute_keys(heads, lengths, sentence, sentence_hashes, hashes[word_rows])
        is_kept = keys / _MAX_KEY <= self.rates[expressions]
        heads, lengths = heads[is_kept], lengths[is_kept]
        start, end, features = get_columns(mentions, "start", "end", "features")
        relations, active_relation = _collect_cases(relation, target, features)
        offsets, members, slots = _gather_contexts(
            heads, lengths, ending_rows > 0, sentence, active_relation, target, conjunct
        )
        word, base = numbers[word_rows[members]], numbers[base_rows[members]]
        context_words = np.where(base >= 0, base, word)  # 条件 for 気象条件
        is_ending = slots == Slot.ENDING
        context_words[is_ending] = numbers[ending_rows[members[is_ending]]]
        is_known = context_words >= 0
        offsets = np.append(0, np.cumsum(is_known))[offsets]
        contexts, starts, ends = (
            pa.ListArray.from_arrays(offsets, values[is_known])
            for values in (encode_context(context_words, slots), start[members], end[members])
        )
        columns = expressions[is_kept], keys[is_kept], features[heads], contexts
        spans = relations[heads], sentence[heads], start[heads], end[heads], starts, ends
        return pa.record_batch([*columns, *spans], LOCATED_SCHEMA.names).cast(LOCATED_SCHEMA)

    def _match_expressions(
        self, mentions: pa.RecordBatch, numbers: Array
    ) -> tuple[Array, Array, Array]:
        """Return each match's expression, last mention and number of mentions; phrases last."""
        rows, ending_rows, usage, relation, target = get_columns(
            mentions, "word", "ending", "use", "relation", "target"
        )
        word_expressions = self.expression_keys.get_indexer(encode_pair(numbers, 0, 0))
        heads = np.flatnonzero((word_expressions >= 0)[rows] & (usage != Usage.GRAMMATICAL))
        is_verb = ending_rows[heads] > 0
        heads = heads[is_verb != np.isin(numbers, self.nouns)[rows[heads]]]
        phrases = heads[(ending_rows[heads] > 0) & (heads > 0) & (target[heads - 1] == 1)]
        phrases = phrases[usage[phrases] == Usage.PLAIN]
        phrase_expressions = self.expression_keys.get_indexer(
            encode_pair(numbers[rows[phrases]], relation[phrases - 1], numbers[rows[phrases - 1]])
        )
        is_listed = phrase_expressions >= 0
        return (
            np.append(word_expressions[rows[heads]], phrase_expressions[is_listed]),
            np.append(heads, phrases[is_listed]),
            np.repeat([1, 2], [len(heads), is_listed.sum()]),
        )


@kernel
def _collect_cases(relation: Array, target: Array, features: Array) -> tuple[Array, Array]:
    """Return a bit set of each mention's dependents' cases, and its relation in the active voice.

    A passive's が, は and も read as を unless it has an object, and its によって as が.
    """
    cases, active = np.zeros(len(target), np.uint32), relation.copy()
    for index, label in enumerate(relation):
        cases[index + target[index]] |= 1 << label * (_FIRST_CASE <= label <= _LAST_CASE)
    for index, label in enumerate(relation):
        head = index + target[index]
        if features[head] & _PASSIVE:
            is_subject = label in (Relation.GA.value, Relation.WA.value, Relation.MO.value)
            if is_subject and not cases[head] >> Relation.WO.value & 1:
                active[index] = Relation.WO.value
            elif label == Relation.NIYOTTE:
                active[index] = Relation.GA.value
    return cases, active


@kernel
def _compute_keys(
    heads: Array, lengths: Array, sentence: Array, sentence_hashes: Array, word_hashes: Array
) -> Array:
    """Hash each occurrence's sentence, word, length and the word's earlier occurrences there."""
    keys = np.empty(len(heads), np.int64)
    for occurrence, head in enumerate(heads):
        ordinal, index = 0, head - 1
        while index >= 0 and sentence[index] == sentence[head]:
            ordinal += word_hashes[index] == word_hashes[head]
            index -= 1
        key = mix_hashes(sentence_hashes[sentence[head]], word_hashes[head])
        keys[occurrence] = mix_hashes(mix_hashes(key, ordinal), lengths[occurrence]) & _MAX_KEY
    return keys


@kernel
def _gather_contexts(
    heads: Array,
    lengths: Array,
    is_verb: Array,
    sentence: Array,
    relation: Array,
    target: Array,
    conjunct: Array,
) -> tuple[Array, Array, Array]:
    """Return the (occurrences + 1,) offsets of the contexts, and each one's mention and slot.

    Occurrence i covers `lengths[i]` mentions (1 for a word, 2 for a phrase) up to `heads[i]`.
    """
    contexts = np.empty((2, len(heads) * _MAX_CONTEXT_SIZE), np.int32)
    offsets, size = np.zeros(len(heads) + 1, np.int32), 0
    for occurrence, head in enumerate(heads):
        previous = head - lengths[occurrence]
        for index in range(max(0, head - MAX_ARGUMENT_DISTANCE), previous + 1):
            if index + target[index] == head:
                size = _append_context(contexts, size, index, relation[index])
            elif index + conjunct[index] == head and not is_verb[head]:
                size = _append_context(contexts, size, index, Relation.CONJUNCT.value)
        if is_verb[head]:
            size = _append_context(contexts, size, head, Slot.ENDING.value)
        elif target[head]:
            size = _append_context(contexts, size, head + target[head], HEAD_FLAG + relation[head])
        if conjunct[head] and not is_verb[head]:
            slot = HEAD_FLAG + Relation.CONJUNCT.value
            size = _append_context(contexts, size, head + conjunct[head], slot)
        window_end = min(len(sentence), head + WINDOW_SIZE + 1)
        for index in range(max(0, previous + 1 - WINDOW_SIZE), window_end):
            if sentence[index] == sentence[head] and not previous < index <= head:
                size = _append_context(contexts, size, index, Slot.NEARBY.value)
                if index in (previous, head + 1):
                    slot = Slot.BEFORE.value if index == previous else Slot.AFTER.value
                    size = _append_context(contexts, size, index, slot)
        offsets[occurrence + 1] = size
    return offsets, contexts[0, :size], contexts[1, :size]


@inline_kernel
def _append_context(contexts: Array, size: int, mention: int, slot: int) -> int:
    contexts[0, size], contexts[1, size] = mention, slot
    return size + 1
