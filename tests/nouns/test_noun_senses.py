import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from occurrences import MemorySource
from pandas import DataFrame

from semmap_spark.nouns.senses import NounSenseBuilder, list_noun_expressions
from semmap_spark.schemas.keys import HEAD_FLAG, encode_context
from semmap_spark.schemas.kinds import Kind
from semmap_spark.schemas.relations import Relation

ASPECTS, MASKS = (
    ["側面", "点", "観点", "分野", "領域", "立場"],
    ["仮面", "覆面", "笠", "兜", "冠", "頭巾"],
)
NOUNS = ["面", *ASPECTS, *MASKS]
WORDS = [*NOUNS, "精神的", "経済的", "鬼", "木", "強調する", "重視する", "被る", "外す"]
KINDS = [Kind.NOUN] * len(NOUNS) + [Kind.OTHER] * 8


def draw_contexts(is_mask, random):
    modifier, verb = len(NOUNS) + 2 * is_mask + random.integers(2, size=2) + [0, 4]
    relation = Relation.NO if is_mask else Relation.NA
    return [encode_context(modifier, relation), encode_context(verb, HEAD_FLAG + Relation.WO)]


@pytest.fixture(scope="module")
def builder():
    """面 has the contexts of `ASPECTS` in two thirds of its occurrences, else those of `MASKS`."""
    vocabulary = DataFrame({"spelling": WORDS, "kind": KINDS, "count": 300}, WORDS)
    random, rows = np.random.default_rng(0), np.tile(np.arange(len(NOUNS)), 300)
    contexts = [
        draw_contexts(NOUNS[row] in MASKS or (row == 0 and index % 3 == 0), random)
        for index, row in enumerate(rows)
    ]
    expressions = list_noun_expressions(vocabulary, ["面", "点", "仮面"], 10**6, 1000)
    sample = MemorySource.from_contexts(rows, contexts)
    return NounSenseBuilder().fit(expressions, sample, vocabulary)


def test_only_noun_with_two_sets_of_substitutes_is_split(builder):
    senses = builder.tables_.senses.to_pylist()
    assert [(row["verb"], row["count"]) for row in senses] == [
        *(("仮面", 300), ("点", 300)),
        *(("面", 200), ("面", 100)),
    ]
    whole, _, aspect, mask = (row["gloss"].partition("（")[0] for row in senses)
    assert (whole, aspect in ASPECTS, mask in MASKS) == ("仮面", True, True)
    assert builder.model_.list_targets(Kind.NOUN).tolist() == [0, 2, 7]


def test_collocations_and_contexts_of_sense_have_their_direction(builder):
    def list_pairs(table, *columns):
        rows = table.filter(pa.compute.field("verb") == "面").to_pylist()
        return {tuple(row[name] for name in columns) for row in rows if row["sense"] == 2}

    assert list_pairs(builder.tables_.arguments, "noun", "case", "is_head") == {
        *(("鬼", "の", True), ("木", "の", True)),
        *(("被る", "を", False), ("外す", "を", False)),
    }
    contexts = builder.tables_.contexts
    assert list_pairs(contexts, "relation", "is_head") == {
        (Relation.NO, True),
        (Relation.WO, False),
    }
    assert contexts["verb"].to_pylist() == ["面"] * 600


@given(st.lists(st.integers(1, 5000), min_size=1, max_size=30), st.integers(100, 20_000))
def test_rates_respect_both_bounds(counts, max_occurrences):
    words = list(map(str, range(len(counts))))
    vocabulary = DataFrame({"spelling": words, "kind": Kind.NOUN, "count": counts}, words)
    table = list_noun_expressions(vocabulary, words[::2], max_occurrences, 1000)
    sizes = table["rate"].to_numpy() * counts
    assert 0 < sizes.max() <= 1000.001 and sizes.sum() <= max_occurrences + 0.001
    assert table.filter(table["target"])["expression"].to_pylist() == words[::2]
