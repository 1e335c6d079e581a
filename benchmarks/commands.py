"""Every command that starts no Spark, the Python API, the server and the report, on each run."""

import shutil
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks import corpora
from benchmarks.measure import measure_call, print_metrics, run_semmap
from semmap_spark import Results
from semmap_spark.web.server import create_app

ROUTES = (
    *("overview", "search?text={0}", "entry?word={0}", "concordance?word={0}"),
    *("sense-counts?word={0}", "comparison?first={0}&second={1}"),
)


def measure_command(*arguments, times=5):
    return median(run_semmap(*arguments)[0]["seconds"] for _ in range(times))


def load_page(page, address):
    page.goto(address)
    page.wait_for_selector("article h1")


def list_words(results):
    return (
        results.table(f"{kind}s").sort_by([("count", "descending")])[kind].to_pylist()
        for kind in ("noun", "verb")
    )


def measure_calls(name, function, arguments):
    """The first call, which loads libraries, is reported apart."""
    first, *others = (1000 * measure_call(function, argument)[0] for argument in arguments)
    print_metrics(name, first_ms=first, median_ms=median(others), slowest_ms=max(others))


def benchmark_lookups(size, output_directory, text_path):
    """Time what must not slow down with the corpus: commands, the API and the server's routes."""
    results, client = Results(output_directory), create_app(str(output_directory)).test_client()
    nouns, verbs = list_words(results)
    for name, *arguments in (
        ("noun", nouns[0]),
        ("verb", verbs[0]),
        ("compare", *nouns[:2]),
        ("concordance", verbs[0]),
        ("tag", text_path),
    ):
        seconds = measure_command(name, *arguments, "--results", output_directory, times=3)
        print_metrics(f"{name}, {size}", seconds=seconds)
    measure_calls(f"API noun, {size}", results.noun, nouns[::20])
    measure_calls(f"API verb, {size}", results.verb, verbs[::50])

    def request_route(route, word):
        response = client.get(f"/api/{route.format(word, nouns[0])}")
        assert response.status_code == 200, response.text

    for route in ROUTES:
        words = nouns[1::100] + verbs[::300] * ("comparison" not in route)
        measure_calls(f"/api/{route}, {size}", partial(request_route, route), words)


def benchmark_results(size, output_directory, scratch):
    results = Results(output_directory)
    nouns, _ = list_words(results)
    print_metrics(f"API table, {size}", seconds=measure_call(results.table, "modifier-counts")[0])
    print_metrics(f"history, {size}", seconds=measure_command("history", "list", output_directory))
    copy = shutil.copytree(results.folder, scratch / "run")
    print_metrics(
        f"export, {size}", seconds=measure_command("export", copy, "--to", scratch, times=1)
    )
    (word_list := scratch / "nouns.txt").write_text("\n".join(nouns[::16]), "utf-8")
    for name, arguments in {
        "export tei": ("export", copy, "--to", scratch, "--format", "tei"),
        "figure": ("figure", "--results", copy, "--to", scratch / "figure.pdf"),
        "map of a list": (
            "map",
            "--results",
            copy,
            "--nouns",
            word_list,
            "--out",
            scratch / "list",
        ),
        "map of a table": ("map", scratch / "modifier-counts.csv", "--out", scratch / "map"),
    }.items():
        print_metrics(f"{name}, {size}", seconds=measure_command(*arguments, times=1))
    for name, table in (("map", "nouns.csv"), ("synonyms", "synonyms.csv")):
        arguments = "evaluate", name, scratch / table, "--results", output_directory
        print_metrics(f"evaluate {name}, {size}", seconds=measure_command(*arguments, times=1))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        address = f"{(results.folder / 'report.html').as_uri()}#noun/{nouns[0]}"
        times = [measure_call(load_page, browser.new_page(), address)[0] for _ in range(3)]
    print_metrics(f"report, {size}", seconds=median(times))


def benchmark_commands(corpus, work_directory):
    print_metrics("--help", seconds=measure_command("--help"))
    with tempfile.TemporaryDirectory(dir=work_directory) as scratch:
        print_metrics("demo", seconds=measure_command("demo", "--out", f"{scratch}/demo", times=1))
        for size in (100, 4_000_000):
            (text := Path(scratch, "text.txt")).write_text(
                next(corpora.read_texts(corpus))[:size], "utf-8"
            )
            for name in ("parse", "relations"):
                print_metrics(
                    f"{name}, {size:,} characters", seconds=measure_command(name, text, times=1)
                )
        text.write_text(text.read_text("utf-8")[:400_000], "utf-8")
        for size in ("small", "whole", "large"):
            if (work_directory / size).exists():
                benchmark_lookups(size, work_directory / size, text)
                benchmark_results(size, work_directory / size, Path(scratch, size))
