import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from semmap_spark.senses.alignment import (
    assign_sense_ids,
    decode_keys,
    encode_keys,
    find_anchored_sense,
    select_anchor,
)


def encode_range(start, stop):
    return encode_keys(np.arange(start, stop))


PREVIOUS = {"first": encode_range(0, 60), "second": encode_range(100, 150)}


def test_ids_follow_occurrences_when_senses_are_renumbered():
    senses = {1: encode_range(95, 300), 2: encode_range(10, 70)}
    assert assign_sense_ids(senses, PREVIOUS) == {1: "second", 2: "first"}


def test_dominant_part_of_split_sense_keeps_id():
    ids = assign_sense_ids({1: encode_range(10, 60), 2: encode_range(0, 10)}, PREVIOUS)
    assert ids[1] == "first" and ids[2] not in PREVIOUS


def test_even_split_and_even_merge_get_new_ids():
    split = assign_sense_ids({1: encode_range(0, 30), 2: encode_range(30, 60)}, PREVIOUS)
    merged = assign_sense_ids({1: encode_range(0, 150)}, PREVIOUS)
    assert len({*split.values(), *merged.values(), *PREVIOUS}) == 5


def test_anchor_without_enough_remaining_occurrences_has_no_sense():
    assert find_anchored_sense(encode_range(58, 90), PREVIOUS) is None
    assert find_anchored_sense(encode_range(57, 90), PREVIOUS) == "first"
    assert find_anchored_sense(b"", PREVIOUS) is None


def test_select_anchor_returns_lowest_hundred_keys():
    anchor = select_anchor(encode_keys(np.arange(500)[::-1]))
    assert decode_keys(anchor).tolist() == list(range(100))


@given(st.lists(st.integers(1, 4), min_size=1, max_size=50))
def test_unchanged_senses_keep_distinct_ids(labels):
    senses = {label: encode_keys(np.flatnonzero(np.equal(labels, label))) for label in labels}
    ids = assign_sense_ids(senses, {})
    assert len(set(ids.values())) == len(senses)
    renamed = {f"old{number}": keys for number, keys in senses.items()}
    assert assign_sense_ids(senses, renamed) == {number: f"old{number}" for number in senses}
