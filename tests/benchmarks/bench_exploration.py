"""Whole commands against SPIN and Rumur, each checking one invariant in every state."""

import re
import tempfile
from math import factorial
from pathlib import Path
from string import Template

from harness import MODELS, Row, best, require, rulespec

ROWS, COLS = 2, 5
PEGS, DISCS = 4, 12
# `discs-conserved` follows from the variables' types, so a compiler may drop it.
HANOI_INVARIANT = "enough-moves"


def ours(states, game, invariant, **parameters):
    settings = [word for item in parameters.items() for word in ("--set", "{}={}".format(*item))]
    timing = best(rulespec("explore", game, "--property", invariant, *settings))
    assert timing.json["states"] == states and timing.json["complete"]
    return timing


def peer(model, fields, commands, count, states, **options):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, model).write_text(Template((MODELS / model).read_text()).substitute(fields))
        timing = best(*(command.split() for command in commands), folder=folder, **options)
    # SPIN exits with 0 even when it is cut short.
    assert int(re.search(count, timing.output)[1]) == states, timing.output
    return timing


def spin(model, fields, states, **options):
    commands = [
        f"spin -a {model}",
        "gcc -O2 -DSAFETY -DNOFAIR -DNOCOMP -DMEMLIM=8000 -DBFS -o pan pan.c",
        f"./pan -n -w{states.bit_length() + 1}",
    ]
    return peer(model, fields, commands, r"(\d+) states, stored", states, **options)


def rumur(model, fields, states):
    commands = [
        "rumur --threads 2 --pack-state off --deadlock-detection stuck"
        f" --set-capacity {128 * states} --output checker.c {model}",
        "gcc -std=c11 -O3 -march=native -mcx16 -fwhole-program -o checker checker.c -lpthread",
        "./checker",
    ]
    return peer(model, fields, commands, r"(\d+) states, \d+ rules fired", states)


def against(work, mine, name, theirs, target):
    ratio = theirs.seconds / mine.seconds
    peer_time = f"{name} {theirs.seconds:.2f} s"
    return Row(work, f"{mine.seconds:.2f} s", peer_time, f"{ratio:.1f}", f"{target} or more")


def seconds_searching(discs):
    """Without start-up and compiling, which would flatter the smaller search."""
    from time import perf_counter

    from rulespec import load, start
    from verify._engines.native.explorer import Explorer
    from verify._runtime.budget import Budget

    game = load("hanoi", parameters={"pegs": PEGS, "discs": discs})
    invariant = [claim.holds for claim in game.properties if claim.name == HANOI_INVARIANT]
    explorer, times = Explorer(game, invariant), []
    for _ in range(3):
        began = perf_counter()
        assert explorer.run(Budget.of(), [start(game)._values]).states == PEGS**discs
        times.append(perf_counter() - began)
    return min(times)


def run():
    require("spin", "rumur", "gcc")
    yield from sliding_puzzle()
    yield from hanoi()


def sliding_puzzle():
    size, gap = ROWS * COLS, ROWS // 2 * COLS + COLS // 2
    tiles = [*range(1, gap + 1), 0, *range(gap + 1, size)]
    puzzle = {
        "cols": COLS,
        "size": size,
        "gap": gap,
        "tiles": ", ".join(map(str, tiles)),
        "assignments": " ".join(f"tile[{i}] := {tile};" for i, tile in enumerate(tiles)),
        "sum": " + ".join(f"tile[{i}]" for i in range(size)),
    }
    states = factorial(size) // 2
    work = f"{ROWS}x{COLS} sliding puzzle, {states:,} states"
    mine = ours(states, "sliding-board", "permutation", rows=ROWS, cols=COLS)
    yield against(work, mine, "SPIN", spin("puzzle.pml", puzzle, states), 5)
    yield against(work, mine, "Rumur", rumur("puzzle.m", puzzle, states), 3)


def hanoi():
    states = PEGS**DISCS
    mine = ours(states, "hanoi", HANOI_INVARIANT, pegs=PEGS, discs=DISCS)
    theirs = spin("hanoi.pml", {"tower": 2**DISCS - 1}, states, repeats=1)
    yield against(f"Hanoi, {PEGS} pegs, {states:,} states", mine, "SPIN", theirs, 5)
    yield Row(
        "The same: peak memory for each state",
        f"{mine.peak_bytes / states:.0f} bytes",
        f"SPIN {theirs.peak_bytes / states:.0f} bytes",
        f"{theirs.peak_bytes / mine.peak_bytes:.1f}",
        "36 bytes or less",
    )
    small, large = (seconds_searching(discs) / PEGS**discs * 1e9 for discs in (DISCS - 2, DISCS))
    yield Row(
        "Hanoi: time for each state, at 1 M and at 16 M states",
        f"{small:.0f} ns, {large:.0f} ns",
        ratio=f"{large / small:.2f}",
        target="under 2",
    )
