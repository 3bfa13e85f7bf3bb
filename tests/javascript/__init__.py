"""Holds exported modules against the interpreter, many of them in one run of node."""

import json
import subprocess
from pathlib import Path
from random import Random

from rulespec import FaultError, Trace, random_deal, start
from verify import export


def exported(game, file):
    export(game, to="javascript", out=file, overwrite=True)
    return file


def node(*words, given=""):
    done = subprocess.run(
        ["node", *map(str, words)], input=given, capture_output=True, encoding="utf-8", check=False
    )
    assert done.returncode == 0, done.stderr[-2000:]
    return done.stdout


def type_errors(files):
    """What `tsc --strict` says of these modules, declarations and programs."""
    options = "--strict --noEmit --allowJs --checkJs --skipDefaultLibCheck --target es2022"
    command = ["tsc", *options.split(), "--module", "node16", *map(str, files)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert bool(done.returncode) == bool(done.stdout), done.stderr
    return done.stdout.splitlines()


def disagreements(modules, *, plays=3, length=60):
    """For a game for each module's file: the first thing in which each module is wrong.

    A module need not notice each of a spec's faults, but it must not raise one that is none.
    """
    games = {
        file: [_play(game, seed, length) for seed in range(plays)] for file, game in modules.items()
    }
    asked = [{"module": str(file), "plays": [p for p, _ in own]} for file, own in games.items()]
    answers = json.loads(node(Path(__file__).with_name("follow.mjs"), given=json.dumps(asked)))
    found = {}
    for (file, own), answered in zip(games.items(), answers, strict=True):
        for (play, expected), positions in zip(own, answered, strict=True):
            for n, (right, given) in enumerate(zip(expected, positions, strict=False)):
                if right != "fault" and (wrong := _wrong(right, given)):
                    found.setdefault(Path(file).name, f"After {play['moves'][:n]}: {wrong}")
    return found


def _wrong(right, given):
    if isinstance(given, str):
        return given
    differing = (key for key in right if json.dumps(right[key]) != json.dumps(given[key]))
    return next((f"{key} is {given[key]}, not {right[key]}" for key in differing), "")


def random_play(game, length=60):
    play, _ = _play(game, 1, length)
    return Trace(game, play["moves"], play["deal"])


def _play(game, seed, length):
    """A random play, and what the interpreter says of each of its positions."""
    random, deal = Random(seed), random_deal(game, seed)
    state, expected = start(game, deal=deal), []
    play = {"deal": deal, "moves": [], "refused": []}
    try:
        while True:
            illegal = [m for m in game.named.values() if not m.chance and m not in state._legal]
            refused = random.choice(illegal) if illegal and state.mover is not None else None
            expected.append(_position(state, refused))
            play["refused"].append(refused and refused.name)
            if not state.legal_moves or len(play["moves"]) == length:
                break
            play["moves"].append(random.choice(state.legal_moves))
            state = state.apply(play["moves"][-1])
    except FaultError:
        expected.append("fault")
    return play, expected


def _position(state, refused):
    result, about = state.result, state.game.about
    position = {
        "moves": [[move.name, move.rule, move.arguments] for move in state._legal],
        "weights": [weight for move, weight in state._legal.items() if move.chance],
        "mover": state.mover,
        "result": result and vars(result),
        "views": [state.view(seat) for seat in (None, *range(state.game.players))],
    }
    failed = refused and state._failed(refused)
    if failed and (failed.restriction or failed.source.arguments()):
        cites = failed.restriction.cites if failed.restriction else about.cites_of(refused.rule)
        position["refusal"] = {"reason": failed.failure, "sentences": about.quoting(cites)}
    return position
