"""Timing calls and whole processes."""

import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.commands import COMMAND, environment

# A child's peak memory starts from its parent's, so a small process launches the measured one.
_LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000)
"""


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def median_seconds(work, repeats=5):
    work()
    return statistics.median(seconds(work) for _ in range(repeats))


def process(arguments, repeats=5, **variables):
    """The median seconds and peak megabytes of a process, and the sizes of the files it wrote."""
    runs = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as folder:
            launch = [sys.executable, "-c", _LAUNCHER, *arguments]
            output = subprocess.check_output(launch, cwd=folder, env=environment(**variables))
            runs.append(tuple(map(float, output.split())))
            sizes = {entry.name: Path(entry).stat().st_size for entry in os.scandir(folder)}
    return *map(statistics.median, zip(*runs, strict=True)), sizes


def command(line, repeats=5, **variables):
    return process([*COMMAND, *shlex.split(line)], repeats, **variables)
