"""Maps of synthetic counts: 8 families of 15 nouns, whose modifiers overlap with the next one's."""

import numpy as np
import pyarrow as pa
import pytest

from semmap_spark.nouns.clustering import UNLABELLED
from semmap_spark.nouns.features import select_contexts
from semmap_spark.nouns.layout import MapLayout
from semmap_spark.nouns.mapper import NounMapper
from semmap_spark.nouns.previous import PreviousMap
from semmap_spark.nouns.projection import MapProjector
from semmap_spark.nouns.unmapped import add_unmapped_nouns
from semmap_spark.numeric.sparse import find_neighbours
from semmap_spark.schemas.counts import Counts
from semmap_spark.schemas.kinds import Kind
from semmap_spark.schemas.relations import Relation

NOUNS = [f"{family}-{index:02}" for family in range(8) for index in range(15)]
WORDS = NOUNS + [f"m{index}" for index in range(400)]
UNMAPPED = NOUNS[::15]


def build_counts(kept_share=1.0):
    generator = np.random.default_rng(0)
    heads = np.arange(len(NOUNS)).repeat(60)
    dependents = len(NOUNS) + (heads // 15 * 50 + generator.integers(60, size=len(heads))) % 400
    pairs = np.column_stack([heads, dependents])[generator.random(len(heads)) < kept_share]
    keys, pair_counts = np.unique(pairs, axis=0, return_counts=True)
    columns = {"head": keys[:, 0], "dependent": keys[:, 1], "count": pair_counts}
    columns |= {"relation": np.full(len(keys), Relation.NO), "listed": np.ones(len(keys))}
    size = len(WORDS)
    words = {"id": range(size), "word": WORDS, "spelling": WORDS, "count": [60] * size}
    table = pa.table(words | {"kind": [Kind.NOUN.value] * size})
    return Counts.from_tables(table, [pa.record_batch(columns)], "id")


def select_all_pairs(counts):
    return np.ones(len(counts.pairs), bool)


def fit_mapper(counts, nouns, previous=None):
    mapper = NounMapper()
    features = mapper.build_features(counts, nouns, select_all_pairs(counts))
    products = find_neighbours(features.matrix, mapper.product_count)
    return mapper.fit(features, products, counts.words, previous), features


def index_by_noun(table):
    return table.to_pandas().set_index("noun")


@pytest.fixture(scope="module")
def fitted():
    return fit_mapper(build_counts(0.95), sorted(set(NOUNS) - set(UNMAPPED)))


def test_each_noun_lies_in_its_own_named_group_and_subgroup(fitted):
    tables = fitted[0].tables_
    nouns, groups = tables.nouns.to_pandas(), tables.groups.to_pandas().set_index("group")
    assert len(nouns.merge(tables.cells.to_pandas())) == len(nouns)
    assert groups["parent"][nouns["subgroup"]].tolist() == nouns["group"].tolist()
    assert nouns.groupby(nouns["noun"].str[0])["group"].nunique().tolist() == [1] * 8
    assert groups["id"].is_unique and groups["size"].sum() == 2 * len(nouns)
    for number, members in nouns.groupby("group")["noun"]:
        assert set(groups["name"][number].split("・")) <= set(members)


def test_map_of_more_text_and_nouns_keeps_previous_layout_and_ids(fitted):
    tables = fitted[0].tables_
    side = len(tables.cells) ** 0.5
    # A mirror image, which a map from scratch would not reproduce.
    mirrored_rows = pa.array(int(side) - 1 - tables.nouns["row"].to_numpy())
    tables = tables._replace(nouns=tables.nouns.set_column(1, "row", mirrored_rows))
    updated = fit_mapper(build_counts(), NOUNS, PreviousMap(tables))[0].tables_
    before = index_by_noun(tables.nouns)
    after = index_by_noun(updated.nouns).loc[before.index]
    distances = np.hypot(after["row"] - before["row"], after["column"] - before["column"])
    assert distances.median() < 0.1 * side
    assert after["group"].equals(before["group"])
    assert updated.groups["id"][:8] == tables.groups["id"][:8]


def test_outdated_map_gives_only_the_orientation(fitted):
    mapper, features = fitted
    tables = mapper.tables_._replace(neighbours=mapper.tables_.neighbours[:10])
    initial = PreviousMap(tables).build_initial_layout(features.nouns, mapper.tables_.neighbours)
    assert initial.is_outdated and set(initial.groups) == {UNLABELLED}
    mirrored = initial._replace(points=initial.points[:, ::-1])
    layout = MapLayout().fit(mapper.embedding, np.ones(len(features.nouns), bool), mirrored)
    points = layout.som.grid_.unit_centres[layout.som.labels_]
    assert np.median(np.linalg.norm(points - mirrored.points, axis=1)) < 0.2


def test_unmapped_nouns_get_neighbours_and_places_in_their_family(fitted):
    (mapper, features), counts = fitted, build_counts(0.95)
    tables = add_unmapped_nouns(mapper, features, counts, NOUNS, select_all_pairs(counts))
    nouns, places = index_by_noun(tables.nouns), index_by_noun(tables.estimated_places)
    assert places["group"].to_dict() == {noun: nouns["group"][f"{noun[0]}-01"] for noun in UNMAPPED}
    neighbours = index_by_noun(tables.neighbours).loc[UNMAPPED]
    assert len(neighbours) == 80 and neighbours["shared"].str.endswith("の").all()
    assert list(neighbours["other"].str[0]) == list(neighbours.index.str[0])


def test_projector_omits_excluded_noun_and_leaves_empty_row_ungrouped(fitted):
    (mapper, features), counts = fitted, build_counts(0.95)
    contexts = select_contexts(counts, [*features.nouns[:2], "m0"], select_all_pairs(counts))
    placement = MapProjector(features, mapper.tables_).predict(contexts, np.array([-1, 1, -1]))
    assert placement.nearest.others[0, 0] == 0 and placement.nearest.values[0, 0] > 0.999
    assert 1 not in placement.nearest.others[1]
    assert placement.groups.tolist() == [*mapper.tables_.nouns["group"].to_pylist()[:2], 0]
