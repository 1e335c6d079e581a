import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from semmap_spark.schemas.keys import Slot, decode_pair, encode_pair
from semmap_spark.schemas.relations import LABELS, Relation

WORDS = st.integers(0, 2**28 - 1)


@given(st.lists(st.tuples(WORDS, st.sampled_from([*Relation, *Slot]), WORDS), min_size=1))
def test_pair_keys_round_trip_and_sort_like_tuples(triples):
    keys = np.sort(encode_pair(*np.array(triples).T))
    assert list(zip(*decode_pair(keys), strict=True)) == sorted(triples)


def test_every_relation_has_a_label_and_collides_with_no_slot():
    assert list(Relation) == list(range(len(LABELS)))
    assert max(Relation) < min(Slot)
