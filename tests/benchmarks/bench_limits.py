"""How far past its limits each command goes, on games that are far too large."""

import subprocess
import sys
import time
from contextlib import suppress
from tempfile import TemporaryDirectory

import psutil
from harness import MODELS, Row, rulespec

SECONDS, MEGABYTES = 5, 300

GAMES = [f"{MODELS / 'too_large.py'}:{name}" for name in ("five-in-a-row", "shedding")]
COMMANDS = {
    "audit": [],
    "check": [],
    "compare": ["opener"],
    "conform": ["--", sys.executable, "-c", "import time; time.sleep(600)"],
    "explore": ["--seed", "0"],
    "export": ["--to", "smtlib", "--out", "out"],
    "odds": [],
    "path": ["--seed", "0", "--goal", "exhausted"],
    "simulate": ["--games", str(10**12)],
    "vectors": ["--effort", "1000", "--out", "out"],
}


def measured(command):
    """The wall time, and the most resident memory that all its processes had at one time."""
    began, peak, quiet = time.perf_counter(), 0, subprocess.DEVNULL
    with TemporaryDirectory() as folder:
        process = psutil.Popen(command, cwd=folder, stdout=quiet, stderr=quiet)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.01)
    if process.returncode != 3:
        raise SystemExit(f"{' '.join(command)} exited with {process.returncode}.")
    return time.perf_counter() - began, peak / 2**20


def run():
    limits = ["--time-limit", str(SECONDS), "--memory-limit", f"{MEGABYTES}M"]
    for name, words in COMMANDS.items():
        runs = [measured([*rulespec(name, game, *limits), *words]) for game in GAMES]
        seconds, megabytes = map(max, zip(*runs, strict=True))
        yield Row(
            f"`{name}`",
            f"{seconds:.1f} s, {megabytes:.0f} MB",
            target=f"{SECONDS + 2} s, {MEGABYTES + 200} MB",
        )
