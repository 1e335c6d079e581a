import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pandas import DataFrame

from semmap_spark.numeric.arrays import compute_cap
from semmap_spark.schemas.kinds import Kind
from semmap_spark.schemas.relations import Relation
from semmap_spark.schemas.verbs import EXPRESSION_SCHEMA
from semmap_spark.verbs.expressions import list_expressions


@given(st.lists(st.integers(1, 500), min_size=1, max_size=20), st.integers(20, 3000))
def test_compute_cap_returns_highest_cap_within_total(sizes, total):
    feasible = [cap for cap in range(1, 301) if np.minimum(sizes, cap).sum() <= total]
    assert compute_cap(np.array(sizes), total, 300) == max(feasible)


def test_list_expressions_keeps_targets_and_caps_sampling_rates():
    words = ["打つ", "打ち込む", "稀む", "釘"]
    vocabulary = DataFrame(
        {"spelling": words, "count": [400, 5, 5, 60], "kind": [Kind.VERB] * 3 + [Kind.NOUN]}, words
    )
    verbs = vocabulary[:3].assign(reading="", v1="", v2="", offered=True, objects=1, paths=0)
    verbs["shifted"] = [100, 0, 0]
    phrases = DataFrame(
        {"head": ["打つ"], "dependent": ["釘"], "relation": [Relation.WO], "adjacent": [50]}
    )
    limits = {"max_candidates": 10, "max_occurrences": 155, "max_occurrences_each": 1000}
    table = list_expressions(vocabulary, verbs, phrases, ["打ち込む"], min_count=10, **limits)
    assert table.schema == EXPRESSION_SCHEMA
    assert table.select(["expression", "rate", "target", "partner"]).to_pydict() == {
        "expression": ["打つ", "打ち込む", "釘を打つ"],
        "rate": [0.2, 1, 1],
        "target": [False, True, False],
        "partner": [0, 0, 3],
    }
