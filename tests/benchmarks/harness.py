"""What the benchmarks share. Each `bench_NAME.py` has a `run()` that yields rows."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

MODELS = Path(__file__).parent / "models"
REPEATS = 3

# Users have cached bytecode, so the measured commands must be allowed to write it.
ENVIRONMENT = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}


@dataclass(frozen=True)
class Row:
    """One line of a table. The cells are text, with their units."""

    work: str
    ours: str
    peer: str = ""
    ratio: str = ""
    target: str = ""


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_bytes: int
    output: str

    @property
    def json(self):
        return json.loads(self.output)


def timed(*commands, folder=None, codes=(0,)):
    """Run commands one after another: their wall time, their peak memory and the last's output."""
    began, peak = time.perf_counter(), 0
    for command in commands:
        with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as errors:
            words = [str(word) for word in command]
            process = subprocess.Popen(
                words, cwd=folder, env=ENVIRONMENT, stdout=out, stderr=errors
            )
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            peak = max(peak, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
            out.seek(0)
            errors.seek(0)
            output = out.read()
            if process.returncode not in codes:
                raise SystemExit(f"{' '.join(words)} failed:\n{output}{errors.read()}")
    return Timing(time.perf_counter() - began, peak, output)


def best(*commands, repeats=REPEATS, **options):
    """The quickest of several runs, as noise only ever adds time."""
    return min((timed(*commands, **options) for _ in range(repeats)), key=lambda t: t.seconds)


def rulespec(*words):
    """The installed command, asked for JSON."""
    return [shutil.which("rulespec", path=Path(sys.executable).parent), *words, "--json"]


def require(*programs):
    if missing := [program for program in programs if not shutil.which(program)]:
        raise SystemExit(f"This benchmark needs {' and '.join(missing)}.")
