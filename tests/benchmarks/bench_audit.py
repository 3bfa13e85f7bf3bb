"""The whole audit of the four rulebook games, beside that of an earlier release."""

import io
import os
import subprocess
import sys
import tarfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil
from harness import ENVIRONMENT, Row

EARLIER = "4a6af97"
ROOT = Path(__file__).parents[2]
_SECONDS_BETWEEN_LOOKS = 0.1


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # the most that all its processes held at once
    first_finding: float


def audited(source, *options):
    """Audit with the packages in this folder."""
    python = {"cwd": source, "env": {**ENVIRONMENT, "PYTHONPATH": str(source)}}
    subprocess.run([sys.executable, "-m", "compileall", "-q", "rulespec", "verify"], **python)
    with TemporaryDirectory() as folder, ThreadPoolExecutor(1) as watcher:
        command = [sys.executable, "-m", "verify", "audit", "--out", f"{folder}/report", *options]
        began, before = time.perf_counter(), _cpu_of_children()
        process = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, **python
        )
        peak = watcher.submit(_peak_bytes, process)
        lines = [(time.perf_counter() - began, line) for line in process.stderr]
        if process.wait():
            raise SystemExit(f"The audit failed:\n{''.join(line for _, line in lines)}")
        seconds = time.perf_counter() - began
        first = next(moment for moment, line in lines if line.startswith("Found in"))
        return Run(seconds, _cpu_of_children() - before, peak.result() / 1e6, first)


def _cpu_of_children():
    times = os.times()
    return times.children_user + times.children_system


def _peak_bytes(process):
    parent, peak = psutil.Process(process.pid), 0
    while process.returncode is None:
        with suppress(psutil.NoSuchProcess):
            family = [parent, *parent.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(_SECONDS_BETWEEN_LOOKS)
    return peak


def unpack(commit, folder):
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True)
    if archive.returncode:
        raise SystemExit(f"This benchmark needs git's history, back to {commit}.")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")


def run(*options):
    with TemporaryDirectory() as folder:
        unpack(EARLIER, folder)
        old, new = audited(folder, *options), audited(ROOT, *options)
    measures = [
        ("Wall time", "{:.0f} s", "at most 0.5"),
        ("CPU time", "{:.0f} s", ""),
        ("Peak memory of all processes", "{:.0f} MB", "under 1,000 MB"),
        ("Time to the first finding", "{:.1f} s", "within 5 s"),
    ]
    for (work, form, target), ours, theirs in zip(measures, new, old, strict=True):
        peer = f"{form.format(theirs)} ({EARLIER})"
        yield Row(work, form.format(ours), peer, f"{ours / theirs:.2f}", target)
