"""Run all benchmarks, or the named ones, on a directory of text files. Each prints JSON lines."""

import argparse
import os
import platform
from pathlib import Path

from benchmarks import commands, maps, parser, scale
from benchmarks.measure import print_metrics

# Later ones use the runs that earlier ones leave in the work directory.
BENCHMARKS = {
    "parser": parser.benchmark_one_core,
    "ginza": parser.benchmark_ginza,
    "small": scale.benchmark_small_corpus,
    "whole": scale.benchmark_whole_corpus,
    "som": maps.compare_with_minisom,
    "large-map": maps.benchmark_large_map,
    "join": maps.compare_with_self_join,
    "changes": scale.benchmark_changes,
    "large": lambda corpus, work_directory: scale.benchmark_large_corpus(
        corpus, work_directory, arguments.copies
    ),
    "commands": commands.benchmark_commands,
}

command = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
command.add_argument("corpus", type=Path)
command.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
command.add_argument("--work", type=Path, default=Path("out/benchmarks"), help="an empty directory")
command.add_argument("--copies", type=int, default=6, help="synthetic, in the large run")
arguments = command.parse_intermixed_args()
if unknown := set(arguments.names) - set(BENCHMARKS):
    command.error(f"there is no benchmark {min(unknown)}")
arguments.work.mkdir(parents=True, exist_ok=True)
print_metrics("machine", cores=os.cpu_count(), python=platform.python_version())
for name in arguments.names or BENCHMARKS:
    BENCHMARKS[name](arguments.corpus.resolve(), arguments.work.resolve())
