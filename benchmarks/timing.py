"""What the benchmarks share: timing rivals side by side, and printing Markdown."""

import os
import statistics
import subprocess
import time
from pathlib import Path

SHARED = Path(__file__).parents[2] / "shared" / "data"


def seconds(job):
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def side_by_side(jobs, repeats=5):
    """The median seconds of each named job. They take turns, so drift hits all alike."""
    rounds = [{name: seconds(job) for name, job in jobs.items()} for _ in range(repeats)]
    return {name: statistics.median(times[name] for times in rounds) for name in jobs}


def run(*command):
    """Run a command to its end. Returns its seconds and its peak memory in GB."""
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    _pid, status, usage = os.wait4(process.pid, 0)
    if code := os.waitstatus_to_exitcode(status):
        raise subprocess.CalledProcessError(code, command)
    return time.perf_counter() - start, usage.ru_maxrss / 1e6


def print_table(header, rows):
    for row in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(map(str, row)), "|", flush=True)
    print()
