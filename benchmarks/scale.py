"""The whole pipeline on a tenth of a corpus, on all of it, and with synthetic copies added."""

import json
import shutil

from benchmarks import corpora
from benchmarks.measure import LoopMeter, print_metrics, run_semmap
from semmap_spark import Results


def measure_run(name, corpus, *arguments):
    """Print a run's metrics, with the seconds that the bare loop would take for one sentence."""
    (meter := LoopMeter(corpora.sample_batches(corpus))).start()
    metrics, _ = run_semmap("run", *arguments)
    print_metrics(name, **metrics, loop_microseconds=1e6 * meter.stop())


def print_record(name, inputs, output_directory):
    record = json.loads((Results(output_directory).folder / "run.json").read_bytes())
    print_metrics(
        name,
        sentences=record["corpus"]["sentences"],
        repeats=record["corpus"]["repeats"],
        stages=record["stages"],
        estimate=json.loads(run_semmap("estimate", *inputs)[1]),
    )


def benchmark_small_corpus(corpus, work_directory):
    corpora.sample_corpus(corpus, tenth := work_directory / "tenth", 0.1)
    measure_run("run, a tenth", corpus, tenth, "--out", work_directory / "small")
    print_record("stages, a tenth", [tenth], work_directory / "small")


def benchmark_whole_corpus(corpus, work_directory):
    arguments = corpus, "--out", work_directory / "whole"
    measure_run("run, whole", corpus, *arguments)
    print_record("stages, whole", [corpus], work_directory / "whole")
    measure_run("run, nothing changed", corpus, *arguments)


def benchmark_changes(corpus, work_directory):
    """Remove the last file from a copy of the whole run, and then add 5% to what remains."""
    output_directory = shutil.copytree(work_directory / "whole", work_directory / "changed")
    last_file = max(path for path in corpus.rglob("*") if path.is_file()).relative_to(corpus)
    arguments = corpus, "--out", output_directory, "--exclude", last_file
    measure_run("run, one file removed", corpus, *arguments)
    print_record("stages, one file removed", [corpus], output_directory)
    corpora.synthesize_copies(corpus, added := work_directory / "added", 1, seed=1, share=0.034)
    measure_run("spark half, 5% added", corpus, added, *arguments, "--half", "spark")


def benchmark_large_corpus(corpus, work_directory, copies):
    inputs = corpus, work_directory / "synthetic"
    if not inputs[1].exists():
        corpora.synthesize_copies(*inputs, copies)
    measure_run("run, large", corpus, *inputs, "--out", work_directory / "large")
    print_record("stages, large", inputs, work_directory / "large")
