"""Tests the module of every shipped game and reading: `python -m tests.javascript [GAME...]`.

Each has to pass `conform` and `tsc --strict`.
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
from . import exported, random_play, type_errors


def variants(name):
    """The game as it comes, for the most players, and under each rival reading."""
    game = load(name)
    yield name, None, {}
    if (most := game.about.spec.players[-1]) != game.players:
        yield name, most, {}
    for ambiguity in game.ambiguities:
        yield from ((name, None, {ambiguity.name: r}) for r in list(ambiguity.readings)[1:])


def failure(folder, quick, numbered):
    number, (name, players, readings) = numbered
    game = load(name, players=players, readings=readings)
    module = exported(game, Path(folder, f"{name}-{number}.mjs"))
    is_quick = quick and bool(players or readings)
    found = conform(game, ["node", str(module)], plays=random_play(game) if is_quick else None)
    return "" if found.conforms else str(found), found.passed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=SHIPPED)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--quick", action="store_true", help="one play for all but the defaults")
    given = parser.parse_args()
    cases, failed = [variant for name in given.games for variant in variants(name)], 0
    with TemporaryDirectory() as folder, ProcessPoolExecutor(given.jobs) as pool:
        results = pool.map(partial(failure, folder, given.quick), enumerate(cases))
        for (name, players, readings), (why, passed) in zip(cases, results, strict=True):
            print(name, players or readings or "", why or f"passed {passed} plays", flush=True)
            failed += bool(why)
        errors = type_errors(Path(folder).iterdir())
    print(*errors, f"{len(cases)} modules, {failed} failed, {len(errors)} type errors", sep="\n")
    return int(bool(failed or errors))


if __name__ == "__main__":
    sys.exit(main())
