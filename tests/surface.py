"""All that a program can rely on, one line for each thing.

For a release, write it down with `python -m tests.surface > tests/samples/surface-VERSION.txt`.
"""

import dataclasses
import importlib
import inspect
import io
import json
import sys
import tempfile
from contextlib import chdir, redirect_stdout

import click

import rulespec
import verify
from rulespec.games import SHIPPED
from verify._cli import COMMANDS, application, main

MODULES = ("rulespec", "verify", "verify.testing")
MODULES_WITH_EXTRAS = ("verify.sphinx", "verify.openspiel", "verify.pettingzoo")
CONSTRUCTED_BY_USERS = ("Column", "Field", "Panel", "Tile", "Trace")
OPERATORS = {
    f"__{side}{name}__"
    for side in ("", "r")
    for name in ("add", "sub", "mul", "floordiv", "mod", "and", "or", "xor")
} | {f"__{name}__" for name in ("getitem", "iter", "len", "neg", "abs", "invert")}

SPEC = """
from rulespec import spec, when

@spec(players=2)
def tiny(game):
    step = game.ambiguity("step", {"one": "One.", "two": "Two."})
    tie = game.gap("tie", {"draw": "A draw."})
    x = game.variable("x", of=range(5))

    @game.rule(over={"n": [1, 2]})
    def go(n):
        return when(x == 0).then(x.add(n * (1 if step == "one" else 2)), game.end_turn)

    game.ending("won", when=x > 1, winners=0, scores=[1, 0])
    if tie == "draw":
        game.ending("drawn", when=x == 1)
    game.always("small", x < 2)
"""
COMMAND_LINES = [
    "list",
    "audit tiny.py --jobs 1 --out report",
    "check tiny.py",
    "compare tiny.py step --jobs 1",
    "explore tiny.py --structure",
    "path tiny.py --goal won --save won.json",
    "replay won.json",
    "simulate tiny.py --jobs 1",
    "odds tiny.py --exact --policy best",
    "odds mummy",
    "vectors tiny.py --out vectors.json",
    "conform tiny.py --vectors vectors.json -- {serve}",
    "conform tiny.py -- {serve} --reading step=two",
    "export tiny.py --to dot",
    "tables gizeh",
]


def python_names(modules):
    for module in map(importlib.import_module, modules):
        for name in module.__all__:
            thing, path = getattr(module, name), f"python {module.__name__}.{name}"
            yield path
            if not inspect.isclass(thing) or name in CONSTRUCTED_BY_USERS:
                yield from _arguments(path, thing)
            if inspect.isclass(thing):
                yield from _members(path, thing)


def _members(path, kind):
    ours = [base for base in kind.__mro__ if base.__module__.startswith(("rulespec", "verify"))]
    if issubclass(kind, Exception):
        yield from (f"{path} is a {base.__name__}" for base in kind.__mro__[1:])
    names = {name for base in ours for name in vars(base)}
    names |= {f.name for f in dataclasses.fields(kind)} if dataclasses.is_dataclass(kind) else set()
    for name in names:
        if not name.startswith("_") or name in OPERATORS or name == "_repr_html_":
            yield f"{path}.{name}"
            member = getattr(kind, name, None)
            if name[0] != "_" and (inspect.isfunction(member) or inspect.ismethod(member)):
                yield from _arguments(f"{path}.{name}", member)


def _arguments(path, function):
    parameters = list(inspect.signature(function).parameters.values())
    for place, p in enumerate(parameters):
        if p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD):
            yield f"{path} takes {'*' if p.kind is p.VAR_POSITIONAL else '**'}"
            continue
        yield f"{path} takes {p.name}"
        if p.kind is not p.KEYWORD_ONLY:
            yield f"{path} takes {p.name} in place {place}"
        if isinstance(p.default, int | float | str | tuple | None):
            yield f"{path} has the default {p.name}={p.default!r}"
    variadic = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
    needed = [p.name for p in parameters if p.default is p.empty and p.kind not in variadic]
    yield f"{path} needs only ({', '.join(needed)})"


def flags():
    for name in COMMANDS:
        yield f"command {name}"
        for option in application.get_command(click.Context(application), name).params:
            yield from (f"command {name} {flag}" for flag in option.opts)
            for choice in getattr(option.type, "choices", ()):
                yield f"command {name} {option.opts[0]} {choice}"


def json_keys():
    serve = [sys.executable, "-m", "verify", "serve", "tiny.py"]
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        with open("tiny.py", "w") as file:
            file.write(SPEC)
        for line in COMMAND_LINES:
            command, *rest = line.split()
            words = [word for part in rest for word in (serve if part == "{serve}" else [part])]
            with redirect_stdout(io.StringIO()) as printed:
                code = main([command, "--json", *words])
            yield f"json {line} exits with {code}"
            yield from _keys(f"json {command} ", json.loads(printed.getvalue()))
        for name in ("won.json", "vectors.json", "report/report.json"):
            with open(name) as file:
                yield from _keys(f"json {name} ", json.load(file))
    yield from _keys("json play ", verify.play("tic-tac-toe").to_json())
    yield from _keys("json best_play ", verify.best_play("tic-tac-toe").to_json())


def _keys(path, value):
    if isinstance(value, dict):
        for key, part in value.items():
            inner = f"{path}.{'N' if key.isdecimal() else key}"
            yield inner
            yield from _keys(inner, part)
    elif isinstance(value, list):
        for part in value:
            yield from _keys(path, part)


def shipped_names(games=SHIPPED):
    for usual in map(rulespec.load, games):
        game = rulespec.load(usual, players=usual.about.spec.players[-1])
        others = [{a.name: reading} for a in game.ambiguities for reading in list(a.readings)[1:]]
        for variant in [game, *(rulespec.load(game, readings=other) for other in others)]:
            named = {
                "move": variant.moves,
                "state": variant.sights,
                "deal": variant.deals,
                "ending": variant.endings,
                "property": variant.properties,
            }
            for kind, things in named.items():
                yield from (f"game {game.name} {kind} {thing.name}" for thing in things)
        yield from (f"game {game.name} reading {a}={r}" for o in others for a, r in o.items())
        yield from (f"game {game.name} default {a.name}={a.default}" for a in game.ambiguities)
        yield from (f"game {game.name} parameter {name}" for name in game.parameters)
        yield from (f"game {game.name} policy {name}" for name in game.about.policies)


if __name__ == "__main__":
    lines = {*python_names(MODULES + MODULES_WITH_EXTRAS), *flags(), *json_keys(), *shipped_names()}
    print("\n".join(sorted(lines)))
