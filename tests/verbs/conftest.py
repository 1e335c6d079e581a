from typing import NamedTuple

import numpy as np
import pytest
from occurrences import MemorySource
from pandas import DataFrame

from semmap_spark.numeric.arrays import normalize_l2
from semmap_spark.schemas.keys import encode_context
from semmap_spark.schemas.kinds import Kind
from semmap_spark.schemas.relations import Relation
from semmap_spark.schemas.verbs import Expression
from semmap_spark.senses.substitutes import SubstituteModel, SubstituteVectors


class ToyCorpus(NamedTuple):
    expressions: DataFrame
    vectors: np.ndarray
    occurrences: MemorySource
    vocabulary: DataFrame
    substitutes: SubstituteVectors


@pytest.fixture
def toy_corpus():
    """Four verbs take 釘を and have equal vectors; eight take 水を. The first is the target."""
    verbs = "打ち込む 叩く 打つ 刺す 飲む 汲む 注ぐ 浴びる 撒く 沸かす 零す 啜る"
    verbs = verbs.split()
    expressions = DataFrame(
        Expression(verb, verb, 100, reading=verb, verb=row, target=row == 0)
        for row, verb in enumerate(verbs)
    )
    groups = np.repeat([0, 1], [4, 8])
    rows = np.tile(np.arange(12, dtype=np.int32), 100)
    contexts = encode_context(12 + groups[rows], Relation.WO).astype(np.int32)
    words, kinds = [*verbs, "釘", "水"], [Kind.VERB] * 12 + [Kind.NOUN] * 2
    source = MemorySource.from_contexts(rows, contexts[:, None].tolist())
    return ToyCorpus(
        expressions,
        normalize_l2(np.eye(2, dtype=np.float32)[groups]),
        source,
        DataFrame({"kind": kinds, "spelling": words, "count": 100}, words),
        SubstituteModel().fit(source, len(verbs), len(words)).vectors_,
    )
