import numpy as np
import pyarrow as pa
import pytest
from pandas import Index

from semmap_spark.japanese.contexts import OccurrenceFinder
from semmap_spark.numeric.hashing import hash_strings
from semmap_spark.schemas.keys import HEAD_FLAG, Slot, decode_slot, decode_word, encode_pair
from semmap_spark.schemas.occurrences import Occurrences
from semmap_spark.schemas.relations import VERB_DEPENDENTS, Relation

WORDS = ["打つ", "釘", "父", "壁", "音", "雨", "〜た音"]
HIT, NAIL, FATHER, WALL, SOUND, RAIN, ENDING = range(len(WORDS))


def find_occurrences(parser, text):
    """Find the verb 打つ (expression 0) and the phrase 釘を打つ (1)."""
    keys = encode_pair(np.array([HIT, HIT]), np.array([0, Relation.WO]), np.array([0, NAIL]))
    finder = OccurrenceFinder(Index(hash_strings(pa.array(WORDS))), Index(keys), np.ones(2))
    sentences, _, words, mentions = parser.analyze_text(text)
    return finder.find_occurrences(sentences, words, mentions)


def list_contexts(row):
    return sorted((decode_word(key), decode_slot(key)) for key in row["contexts"])


def test_contexts_of_verb_and_phrase_stay_in_sentence_and_vocabulary(parser):
    verb, phrase = find_occurrences(parser, "雨だ。壁に金槌で釘を打った音。雨だ。").to_pylist()
    shared = [
        *((WALL, Relation.NI), (WALL, Slot.NEARBY), (ENDING, Slot.ENDING)),
        *((SOUND, Slot.NEARBY), (SOUND, Slot.AFTER)),
    ]
    # 釘 is a context of 打つ, but part of the phrase 釘を打つ.
    verb_only = [(NAIL, Relation.WO), (NAIL, Slot.NEARBY), (NAIL, Slot.BEFORE)]
    assert list_contexts(verb) == sorted(shared + verb_only)
    assert list_contexts(phrase) == sorted(shared)
    assert (verb["head_start"], verb["context_starts"][:2]) == (7, [0, 5])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("釘が壁に打たれた。", [(NAIL, Relation.WO), (WALL, Relation.NI)]),
        ("釘は父によって打たれた。", [(NAIL, Relation.WO), (FATHER, Relation.GA)]),
        ("父が釘を打たれた。", [(NAIL, Relation.WO), (FATHER, Relation.GA)]),
    ],
)
def test_passive_arguments_have_active_cases(parser, text, expected):
    batch = find_occurrences(parser, text)
    (row,) = batch.to_pylist()
    assert [pair for pair in list_contexts(row) if VERB_DEPENDENTS.contains(pair[1])] == expected
    assert len(Occurrences.from_batch(batch).select_active().keys) == 0


def test_keys_are_distinct_and_independent_of_position_and_width(parser):
    sentence = "3本の釘を打ち、壁を打つ。"
    keys, moved = (
        find_occurrences(parser, text)["key"].to_pylist()
        for text in (sentence, f"雨だ。\n{sentence.replace('3', '３')}")
    )
    assert keys == moved
    assert len(set(keys)) == 3 and min(keys) >= 0


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("父の釘を打った。", [[(HIT, HEAD_FLAG + Relation.WO), (FATHER, Relation.NO)]]),
        ("釘が打たれた。", [[(HIT, HEAD_FLAG + Relation.WO)]]),
        ("壁や釘の音だ。", [[(WALL, Relation.CONJUNCT), (SOUND, HEAD_FLAG + Relation.NO)]]),
        ("金属釘を打った。", []),
    ],
)
def test_noun_has_its_dependents_head_and_conjuncts_as_contexts(parser, text, expected):
    nouns = np.array([NAIL])
    finder = OccurrenceFinder.from_words(hash_strings(pa.array(WORDS)), nouns, nouns)
    sentences, _, words, mentions = parser.analyze_text(text)
    rows = finder.find_occurrences(sentences, words, mentions).to_pylist()
    assert [[c for c in list_contexts(row) if c[1] <= Slot.ENDING] for row in rows] == expected
