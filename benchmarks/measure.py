"""Timing a command, with the peak memory of each kind of process under it."""

import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from threading import Event, Thread

import psutil
from sudachipy import Dictionary

SEMMAP = Path(sys.executable).with_name("semmap")
_BURST_STRIDE, _BURST_INTERVAL_SECONDS = 4, 8  # takes 2% of one core


def print_metrics(name, **metrics):
    rounded = {k: round(v, 3) if isinstance(v, float) else v for k, v in metrics.items()}
    print(json.dumps({"benchmark": name, **rounded}, ensure_ascii=False), flush=True)


def measure_call(function, *arguments):
    started_at = time.perf_counter()
    result = function(*arguments)
    return time.perf_counter() - started_at, result


def run_semmap(*arguments):
    """Seconds, each kind of process's CPU seconds and peak megabytes, and the output."""
    peaks, cpu, started_at = Counter(), {}, time.perf_counter()
    with tempfile.TemporaryFile("w+") as stdout:
        driver = psutil.Popen([SEMMAP, *map(str, arguments)], stdout=stdout)
        while driver.poll() is None:
            with suppress(psutil.Error):
                for process in [driver, *driver.children(recursive=True)]:
                    kind = {driver.pid: "driver"}.get(process.pid, "worker")
                    kind = "jvm" if process.name() == "java" else kind
                    peaks[kind] = max(peaks[kind], process.memory_info().rss >> 20)
                    cpu[kind, process.pid] = sum(process.cpu_times()[:2])
            time.sleep(min(0.5, (time.perf_counter() - started_at) / 50))
        if driver.returncode:
            raise subprocess.CalledProcessError(driver.returncode, arguments)
        stdout.seek(0)
        totals = {kind: round(sum(cpu[key] for key in cpu if key[0] == kind), 1) for kind in peaks}
        metrics = {"seconds": time.perf_counter() - started_at, "cpu_seconds": totals}
        return metrics | {"peak_mb": dict(peaks)}, stdout.read()


class LoopMeter(Thread):
    """Times a bare SudachiPy loop in short bursts, because the machine's speed drifts."""

    def __init__(self, batches):
        super().__init__(daemon=True)
        self._batches, self._stopped, self._seconds, self._count = batches, Event(), 0, 0

    def run(self):
        tokenizer = Dictionary().tokenizer()
        for lines in cycle(self._batches):
            started_at = time.thread_time()
            tokenize_lines(tokenizer, lines[::_BURST_STRIDE])
            self._seconds += time.thread_time() - started_at
            self._count += len(lines[::_BURST_STRIDE])
            if self._stopped.wait(_BURST_INTERVAL_SECONDS):
                return

    def stop(self):
        """Return the CPU seconds for one sentence."""
        self._stopped.set()
        self.join()
        return self._seconds / self._count


def tokenize_lines(tokenizer, lines):
    for line in lines:
        tokenizer.tokenize(line)
