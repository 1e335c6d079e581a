"""The SOM beside MiniSom, the join of blocks beside a plain self-join, and a very large map."""

import json
import shutil
import tempfile

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from minisom import MiniSom
from pyspark.sql import functions as F
from scipy.sparse import csr_array

from benchmarks.measure import measure_call, print_metrics, run_semmap
from semmap_spark import Results
from semmap_spark.corpus.overlaps import join_rows, read_neighbours
from semmap_spark.corpus.session import start_spark
from semmap_spark.nouns.embedding import JaccardEmbedding
from semmap_spark.nouns.online_som import Phase, build_schedule, train_online
from semmap_spark.nouns.som import find_best_matching_units
from semmap_spark.numeric.grid import HexGrid
from semmap_spark.numeric.sparse import find_neighbours
from semmap_spark.schemas.corpus import PRODUCT_BLOCKS
from semmap_spark.storage.filesystem import LocalFileSystem
from semmap_spark.storage.tables import StoredTable


def load_modifier_matrix(output_directory, count):
    """The mapped nouns with the most modifiers, as rows of ones."""
    pairs = Results(output_directory).table("modifier-counts").to_pandas()
    pairs = pairs[pairs["noun"].isin(pairs["noun"].value_counts().index[:count])]
    cells = pairs["noun"].factorize()[0], (pairs["relation"] + pairs["modifier"]).factorize()[0]
    return csr_array((np.ones(len(pairs), np.float32), cells))


def train_minisom(inputs, side, schedule):
    """The same phases, with the same linear fall of rate and radius."""
    nodes = np.random.default_rng(0).random((side, side, inputs.shape[1]))
    decays = {
        "decay_function": "linear_decay_to_zero",
        "sigma_decay_function": "linear_decay_to_one",
    }
    for steps, rate, radius in schedule:
        model = MiniSom(*nodes.shape, radius, rate, topology="hexagonal", random_seed=0, **decays)
        model.get_weights()[:] = nodes
        model.train(inputs, steps, random_order=True)
        nodes = model.get_weights()
    return nodes.reshape(side * side, -1)


def compare_with_minisom(corpus, work_directory):
    train_online(np.eye(2), HexGrid(2), [Phase(1, 1, 1)], 0)  # loads the compiled code
    for count, side, share in ((60, 13, 1), (1000, 24, 0.1)):
        products = find_neighbours(load_modifier_matrix(work_directory / "whole", count), None)
        inputs = JaccardEmbedding().fit(products).vectors_
        schedule = [p._replace(steps=int(share * p.steps)) for p in build_schedule(HexGrid(side))]
        seconds, weights = measure_call(train_online, inputs, HexGrid(side), schedule, 0)
        baseline_seconds, baseline_weights = measure_call(train_minisom, inputs, side, schedule)
        fits = [
            nodes[find_best_matching_units(inputs, nodes)] for nodes in (weights, baseline_weights)
        ]
        errors = [round(float(np.linalg.norm(inputs - fit, axis=1).mean()), 4) for fit in fits]
        print_metrics(
            "SOM",
            nouns=count,
            seconds=seconds,
            minisom=baseline_seconds,
            ratio=baseline_seconds / seconds,
            errors=errors,
        )


def benchmark_large_map(corpus, work_directory):
    output_directory = shutil.copytree(work_directory / "whole", work_directory / "large-map")
    options = "--set", "nouns.count=20000", "--set", "verbs.enabled=false"
    metrics, _ = run_semmap("run", corpus, "--out", output_directory, *options)
    record = json.loads((Results(output_directory).folder / "run.json").read_bytes())
    print_metrics("map of 20,000 nouns", **metrics, stages=record["stages"])


def run_self_join(spark, matrix, directory):
    nouns, modifiers = matrix.nonzero()
    rows = spark.createDataFrame(pa.table({"noun": nouns, "modifier": modifiers}))
    pairs = rows.join(rows.toDF("other", "modifier"), "modifier").where(F.expr("noun <= other"))
    pairs.groupBy("noun", "other").count().write.parquet(directory)


def compare_with_self_join(corpus, work_directory):
    spark, matrix = start_spark(), load_modifier_matrix(work_directory / "large-map", 5000)
    with tempfile.TemporaryDirectory(dir=work_directory) as directory:
        for name, submatrix in (("warm-up", matrix[:1500]), ("timed", matrix)):
            table = StoredTable(
                LocalFileSystem(), f"{directory}/ours-{name}", PRODUCT_BLOCKS, work_directory
            )
            seconds, _ = measure_call(join_rows, spark, submatrix, None, table)
            baseline_seconds, _ = measure_call(
                run_self_join, spark, submatrix, f"{directory}/plain-{name}"
            )
        overlaps = read_neighbours(table, None).values
        noun, other, count = (
            c.to_numpy() for c in pq.read_table(f"{directory}/plain-timed").columns
        )
    same = (overlaps[noun, other] == count).all() and np.count_nonzero(np.triu(overlaps)) == len(
        count
    )
    metrics = {
        "seconds": seconds,
        "self_join": baseline_seconds,
        "ratio": baseline_seconds / seconds,
        "same": bool(same),
    }
    print_metrics("overlaps", nouns=matrix.shape[0], **metrics)
