from types import SimpleNamespace

import pyarrow as pa
import pytest

from semmap_spark.nouns.sense_positions import place_senses
from semmap_spark.pipeline.outputs import StageOutputs
from semmap_spark.pipeline.stages import STAGES
from semmap_spark.pipeline.stages.nouns import build_features
from semmap_spark.pipeline.workspace import open_workspace
from semmap_spark.schemas.noun_senses import NOUN_SENSE_SCHEMAS
from semmap_spark.schemas.nouns import NounTables
from semmap_spark.schemas.relations import Relation
from semmap_spark.settings import load_settings

FEELINGS = ["気分", "思い", "感情", "心境", "心地", "感覚", "心持ち", "胸中", "感慨"]
VIEWPOINTS = ["観点", "見地", "視点", "立場", "側面", "意味合い", "角度", "枠組み", "見方", "発想"]


@pytest.fixture(scope="module")
def arguments(out):
    """Those of `place_senses` after `contexts`."""
    with open_workspace(str(out)) as workspace:
        outputs = StageOutputs({s.name: workspace.store.list_stages(s)[0] for s in STAGES}, {})
        return (
            build_features(outputs, load_settings(["small"]), SimpleNamespace(struck_out=[])),
            NounTables._make(outputs.read_table("map", name) for name in NounTables._fields),
            outputs.load_counts().words.index,
        )


def build_contexts(rows):
    return pa.table(list(map(list, zip(*rows, strict=True))), schema=NOUN_SENSE_SCHEMAS.contexts)


def test_each_sense_lies_among_other_nouns_with_its_contexts(arguments):
    rows = [
        *(("気持ち", 1, partner, Relation.I, True) for partner in ("嬉しい", "悲しい")),
        *(("気持ち", 2, partner, Relation.NA, True) for partner in ("歴史的", "科学的")),
        ("気持ち", 3, "嬉しい", Relation.MADE, False),  # no noun has this context
        ("unmapped", 1, "嬉しい", Relation.I, True),
    ]
    contexts = build_contexts(rows)
    positions, neighbours = (table.to_pylist() for table in place_senses(contexts, *arguments))
    groups = {row["noun"]: row["group"] for row in arguments[1].nouns.to_pylist()}
    feeling, viewpoint, unplaced = (row["group"] for row in positions)
    assert feeling in {groups[noun] for noun in FEELINGS}
    assert viewpoint in {groups[noun] for noun in VIEWPOINTS}
    assert unplaced == groups["気持ち"]
    first, second = (row["other"] for row in neighbours if row["rank"] == 1)
    assert first in FEELINGS and second in VIEWPOINTS
    assert "気持ち" not in {row["other"] for row in neighbours}


def test_commonest_sense_leaves_its_noun_only_if_no_neighbour_is_in_that_group(arguments):
    modifiers = "歴史的", "科学的", "経済的"
    rows = [(noun, 1, word, Relation.NA, True) for noun in ("林檎", "観点") for word in modifiers]
    moved, kept = place_senses(build_contexts(rows), *arguments).sense_positions.to_pylist()
    nouns = {row["noun"]: row for row in arguments[1].nouns.to_pylist()}
    assert moved["group"] in {nouns[noun]["group"] for noun in VIEWPOINTS}
    assert (kept["row"], kept["column"]) == (nouns["観点"]["row"], nouns["観点"]["column"])


def test_no_split_noun_gives_empty_tables(arguments):
    tables = place_senses(NOUN_SENSE_SCHEMAS.contexts.empty_table(), *arguments)
    assert list(map(len, tables)) == [0, 0]
