"""Run each peer beside rulespec and print Markdown tables: `run.py [NAME...]`."""

import importlib
import os
import platform
import re
import sys
from dataclasses import astuple
from pathlib import Path


def processor():
    details = Path("/proc/cpuinfo")
    found = details.exists() and re.search(r"model name\s*: (.*)", details.read_text())
    return found[1] if found else platform.machine()


def main(names):
    modules = sorted(Path(__file__).parent.glob("bench_*.py"))
    known = [module.stem.removeprefix("bench_") for module in modules]
    if set(names) - set(known):
        raise SystemExit(f"Choose from: {', '.join(known)}.")
    print(f"{processor()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for name in names or known:
        print(f"\n## {name}\n")
        print("| Work | rulespec | Peer | Ratio | Target |\n| --- | --- | --- | --- | --- |")
        for row in importlib.import_module(f"bench_{name}").run():
            print(f"| {' | '.join(astuple(row))} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
