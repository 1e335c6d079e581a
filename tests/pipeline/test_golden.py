"""Each stage's output on the sample corpus may change only with its version or an input's.

After raising a version, run this file with UPDATE_GOLDEN=1. Delete golden/ first if the sample or
the preset changed instead.
"""

import json
import os
from hashlib import sha256
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from semmap_spark.corpus.overlaps import read_neighbours
from semmap_spark.corpus.serialization import concat_cells
from semmap_spark.nouns.embedding import GraphEmbedding
from semmap_spark.pipeline.outputs import StageOutputs
from semmap_spark.pipeline.stages import STAGES
from semmap_spark.pipeline.stages.verbs import read_vectors
from semmap_spark.pipeline.workspace import open_workspace
from semmap_spark.schemas.concordance import FILE_COLUMNS

GOLDEN = Path(__file__).with_name("golden")
SPECS = {spec.name: spec for spec in STAGES}
MIN_AGREEMENT = 0.9  # floating-point stages round differently on other processors


def hash_rows(table):
    """Hash the rows in any order, and those of serialised cells."""
    if cells := [field.name for field in table.schema if field.type == pa.binary()]:
        return " ".join(hash_rows(concat_cells(table[name])) for name in cells)
    return sha256(repr(sorted(map(repr, table.to_pylist()))).encode()).hexdigest()[:12]


def list_rows(table, *columns):
    return [" ".join(map(str, row.values())) for row in table.select(columns).to_pylist()]


def describe_output(name, outputs, parser, corpus):
    """Return strings that do not depend on how Spark partitioned the work."""
    stage = outputs.stages[name]
    match name:
        case "parse":
            lines = (GOLDEN.parents[1] / "japanese/cases/relations.jsonl").read_bytes().splitlines()
            texts = [(corpus / "sample.txt").read_text("utf-8")]
            texts += [json.loads(line)["text"] for line in lines]
            return list(map(hash_rows, parser.analyze_text("\n".join(texts))))
        case "subcorpora" | "duplicates":
            return [json.dumps(stage.manifest.metadata, ensure_ascii=False)]
        case "concordance":
            (bucket,) = stage.tables["buckets"].read().to_pylist()
            return [hash_rows(pq.read_table(pa.BufferReader(bucket[c]))) for c in FILE_COLUMNS]
        case "overlaps":
            products = read_neighbours(stage.tables["products"], GraphEmbedding().product_count)
            return [f"{row} {total:.2f}" for row, total in enumerate(products.values.sum(axis=1))]
        case "occurrences" | "noun_occurrences":  # citations hold the corpus's temporary path
            return [hash_rows(stage.tables["occurrences"].read().select(["shuffled"]))]
        case "vectors":
            vectors = read_vectors(outputs)
            return [
                f"{row} {x:.1f}" for row, x in enumerate(abs(vectors @ vectors.T).mean(axis=1) * 10)
            ]
        case "senses":
            synonyms = outputs.read_table(name, "synonyms")
            synonyms = synonyms.filter(pa.compute.field("relation") != "candidate")
            shares = list_rows(outputs.read_table(name, "senses"), "verb", "sense", "share")
            return shares + list_rows(synonyms, "verb", "sense", "expression", "relation")
        case "noun_senses":
            return list_rows(outputs.read_table(name, "senses"), "verb", "sense", "share")
        case "map":
            nouns = outputs.read_table(name, "nouns")
            groups, names = nouns["group"].to_numpy(), np.array(nouns["noun"])
            neighbours = outputs.read_table(name, "neighbours").filter(
                pa.compute.field("rank") == 1
            )
            members = [" ".join(names[groups == group]) for group in np.unique(groups)]
            return members + list_rows(neighbours, "noun", "relation", "other")
    return [f"{table_name} {hash_rows(table.read())}" for table_name, table in stage.tables.items()]


def collect_versions(name):
    versions = {name: SPECS[name].version}
    for input_name in SPECS[name].inputs:
        versions |= collect_versions(input_name)
    return versions


@pytest.mark.parametrize("name", SPECS)
def test_stage_output_changes_only_with_a_version(name, out, parser, corpus):
    with open_workspace(str(out)) as workspace:
        stages = {spec.name: workspace.store.list_stages(spec)[0] for spec in STAGES}
        actual = describe_output(name, StageOutputs(stages, {}), parser, corpus)
    path, versions = GOLDEN / f"{name}.json", collect_versions(name)
    golden = json.loads(path.read_bytes()) if path.exists() else {"versions": None}
    if golden["versions"] != versions and os.environ.get("UPDATE_GOLDEN"):
        golden = {"versions": versions, "output": actual}
        GOLDEN.mkdir(exist_ok=True)
        path.write_text(json.dumps(golden, ensure_ascii=False) + "\n", "utf-8")
    assert golden["versions"] == versions, "run with UPDATE_GOLDEN=1"
    expected = set(golden["output"])
    agreement = len(expected.intersection(actual)) / len(expected.union(actual))
    assert agreement >= MIN_AGREEMENT, f"raise the version of the stage {name}"
