"""Runs the checks on many seeds: `python -m tests.generated 20000 --first 1000`."""

import argparse
import os
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from .checks import CHECKS, outcomes


def main(arguments=None):
    parser = argparse.ArgumentParser(description="Hold rulespec against brute force.")
    parser.add_argument("specs", type=int, nargs="?", default=2000)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--check", action="append", choices=CHECKS, help="run it on every seed")
    given = parser.parse_args(arguments)
    seeds, totals = range(given.first, given.first + given.specs), Counter()
    run = partial(outcomes, names=given.check)
    with ProcessPoolExecutor(given.jobs) as pool:
        results = map(run, seeds) if given.jobs == 1 else pool.map(run, seeds, chunksize=20)
        for seed, found in zip(seeds, results, strict=True):
            for name, (status, why) in found.items():
                totals[name, status] += 1
                if status == "failed":
                    print(f"Seed {seed} fails {name}: {why}", flush=True)
    statuses = "checked", "skipped", "failed"
    print(f"{'':20}", *(f"{status:>8}" for status in statuses))
    for name in given.check or CHECKS:
        print(f"{name:20}", *(f"{totals[name, status]:8,}" for status in statuses))
    return int(any(status == "failed" for _, status in totals))


if __name__ == "__main__":
    sys.exit(main())
