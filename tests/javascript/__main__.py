"""Tests the module of every shipped game and reading: `python -m tests.javascript [GAME...]`.

Each passes `tsc --strict`, agrees with the interpreter along random plays, and passes `conform`.
"""

import argparse
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from rulespec import load
from rulespec._base.shipped import SHIPPED
from verify import conform
from . import disagreements, exported, type_errors


def variants(name):
    """The game as it comes, for the most players, and under each rival reading."""
    game = load(name)
    yield name, None, {}
    if (most := game.about.spec.players[-1]) != game.players:
        yield name, most, {}
    for ambiguity in game.ambiguities:
        yield from ((name, None, {ambiguity.name: r}) for r in list(ambiguity.readings)[1:])


def failure(folder, seconds, numbered):
    number, (name, players, readings) = numbered
    game = load(name, players=players, readings=readings)
    module = exported(game, Path(folder, f"{name}-{number}.mjs"))
    if wrong := disagreements({module: game}, plays=2):
        return str(wrong), 0
    found = conform(game, ["node", str(module)], time_limit=seconds)
    return str(found) if found.conforms is False or not found.passed else "", found.passed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=SHIPPED)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--seconds", type=float, help="cut each run of conform short")
    given = parser.parse_args()
    cases, failed = [variant for name in given.games for variant in variants(name)], 0
    with TemporaryDirectory() as folder, ProcessPoolExecutor(given.jobs) as pool:
        results = pool.map(partial(failure, folder, given.seconds), enumerate(cases))
        for (name, players, readings), (why, passed) in zip(cases, results, strict=True):
            print(name, players or readings or "", why or f"passed {passed} plays", flush=True)
            failed += bool(why)
        errors = type_errors(Path(folder).iterdir())
    print(*errors, f"{len(cases)} modules, {failed} failed, {len(errors)} type errors", sep="\n")
    return int(bool(failed or errors))


if __name__ == "__main__":
    sys.exit(main())
