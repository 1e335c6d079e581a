"""The parser beside a bare SudachiPy loop and GiNZA, on sentences that do not repeat."""

import json
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from random import Random

import psutil
from sudachipy import Dictionary

from benchmarks.corpora import BATCH_SIZE, sample_batches
from benchmarks.measure import measure_call, print_metrics, tokenize_lines
from semmap_spark.japanese.parser import Parser

GINZA_SCRIPT = """
import json, spacy, sys, time
nlp, lines = spacy.load("ja_ginza", exclude=["ner"]), json.load(sys.stdin)
start = time.perf_counter()
print(sum(1 for _ in nlp.pipe(lines)) / (time.perf_counter() - start))
"""
STARTUP_SCRIPT = (
    "from semmap_spark.japanese.parser import Parser; Parser().analyze_text('猫が鳴く。')"
)


def compare_with_sudachi(batches):
    """Time both on each batch in turn, so that system load affects them equally."""
    tokenizer, (ours, parser), sudachi_seconds = Dictionary().tokenizer(), measure_call(Parser), 0
    for lines in batches:
        sudachi_seconds += measure_call(tokenize_lines, tokenizer, lines)[0]
        ours += measure_call(parser.analyze_text, "\n".join(lines))[0]
    count = sum(map(len, batches))
    return {
        "sentences": count,
        "ours": count / ours,
        "sudachi": count / sudachi_seconds,
        "ratio": sudachi_seconds / ours,
    }


def measure_peak_memory():
    parser, random, peak = Parser(), Random(0), 0
    for _ in range(150):
        words = (
            "".join(random.choices("abcdefghijklmnopqrstuvwxyz", k=9)) for _ in range(BATCH_SIZE)
        )
        parser.analyze_text("\n".join(f"{word}という名前の店を見つけた。" for word in words))
        peak = max(peak, psutil.Process().memory_info().rss >> 20)
    return peak


def run_in_subprocess(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def benchmark_one_core(corpus, work_directory):
    parser = Parser()
    parser.analyze_text("猫が鳴く。")  # fills the cache of compiled code
    print_metrics(
        "parser, sentences a second",
        **run_in_subprocess(compare_with_sudachi, sample_batches(corpus)),
    )
    print_metrics(
        "parser, ready",
        seconds=measure_call(subprocess.check_call, [sys.executable, "-c", STARTUP_SCRIPT])[0],
    )
    print_metrics(
        "parser, 1.5 million unknown words", peak_mb=run_in_subprocess(measure_peak_memory)
    )
    for clauses in (1000, 1000, 100_000):
        line = "猫が庭で鳴き、" * clauses
        print_metrics(
            "parser, one sentence",
            characters=len(line),
            seconds=measure_call(parser.parse_trees, [line])[0],
        )


def benchmark_ginza(corpus, work_directory):
    """Time GiNZA in a separate environment, because it pins another Sudachi version."""
    if not (python := work_directory / "ginza/bin/python").exists():
        subprocess.check_call([sys.executable, "-m", "venv", work_directory / "ginza"])
        subprocess.check_call([python, "-m", "pip", "install", "--quiet", "ginza", "ja_ginza"])
    lines = json.dumps([line for batch in sample_batches(corpus) for line in batch[:20]])
    rate = subprocess.check_output([python, "-c", GINZA_SCRIPT], input=lines, text=True)
    print_metrics("GiNZA, sentences a second", ginza=float(rate))
