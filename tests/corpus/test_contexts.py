from collections import Counter

import numpy as np
import pyarrow as pa
from blocks import parse_lines
from pandas import Index

from semmap_spark.corpus.contexts import list_cell_keys, select_strongest
from semmap_spark.japanese.contexts import OccurrenceFinder
from semmap_spark.numeric.hashing import hash_strings
from semmap_spark.schemas.corpus import CELL_COUNTS
from semmap_spark.schemas.keys import decode_pair, encode_pair
from semmap_spark.schemas.occurrences import PROFILE_FEATURES
from semmap_spark.schemas.relations import Relation


def test_cells_count_passives_as_active_and_profiles_count_every_case(parser):
    lines = ["荷物を運ぶ。机を部屋に運んでいる。荷物が運ばれた。弟に荷物を運ばせない。"]
    vocabulary = Index(hash_strings(pa.array(["運ぶ", "荷物"])))  # 机 and 部屋 are too rare
    finder = OccurrenceFinder(vocabulary, Index(encode_pair(np.zeros(1), 0, 0)), np.ones(1))
    contexts, profiles = list_cell_keys(finder, parse_lines(parser, lines))
    assert (contexts == encode_pair(np.zeros(1), Relation.WO, 1)).sum() == 2
    assert Counter(PROFILE_FEATURES[index] for index in decode_pair(profiles)[1]) == {
        **{"total": 4, "active": 2, "passive": 1, "causative": 1, "negated": 1, "progressive": 1},
        **{"を": 2, "に": 1},
    }


def test_select_strongest_discounts_frequent_words_within_each_expression():
    keys = encode_pair(np.array([0, 0, 0, 1]), Relation.WO, np.array([0, 1, 2, 0]))
    cells = pa.record_batch([keys, [9, 3, 1, 1]], CELL_COUNTS)
    kept = select_strongest(cells, word_frequencies=np.array([9999, 15, 0]), k=2)
    assert kept["key"].to_pylist() == keys[1:].tolist()  # strengths 0.9, 1.5 and 1; and 0.1


def test_run_publishes_profiles_that_agree_with_word_counts(results):
    entry = results.verb("打ち込む")
    assert entry.profile["active"] == entry.count > entry.profile["を"] > 0
