"""Finding a spec and building its transition system."""

import importlib
import io
import linecache
import os
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, redirect_stdout
from threading import RLock
from types import ModuleType
from typing import TypeVar

from rulespec._base.errors import RulespecError, listing, one_or_more, unknown
from rulespec._base.files import MEGABYTE, StrPath, read_source
from rulespec._base.neighbours import beside
from rulespec._base.shipped import SHIPPED
from rulespec._core.source import Source
from rulespec._core.spec import Spec
from rulespec._core.system import System
from rulespec._language.draft import Draft
from rulespec._language.game import Game
from rulespec._language.lowering import lower
from rulespec._language.mistakes import is_library, mistake, noting_effects, python_error
from rulespec._language.policy import UNIFORM, follow
from rulespec._language.slips import warnings

T = TypeVar("T")
GameRef = StrPath | Spec | System

LARGEST_SPEC = 2 * MEGABYTE

_ONE_AT_A_TIME = RLock()  # all threads share standard output and the imported modules


def load(
    game: GameRef,
    *,
    players: int | None = None,
    parameters: Mapping[str, object] | None = None,
    readings: Mapping[str, str] | None = None,
) -> System:
    """Build a game: a shipped name, a spec file (`my_game.py` or `my_game.py:name`) or a spec.

    `players` defaults to the fewest allowed. Given a game that is already built, this makes a
    variant of it, which keeps whatever is not changed here.
    """
    parameters, readings = parameters or {}, readings or {}
    if (
        isinstance(game, System)
        and players in (None, game.players)
        and not (parameters or readings)
    ):
        return game
    draft = drafted(game, players, parameters, readings)
    for kind, names, declared in (
        ("parameter", parameters, [parameter.name for parameter in draft.parameters]),
        ("ambiguity", readings, [ambiguity.name for ambiguity in draft.ambiguities]),
    ):
        for name in names:
            if name not in declared:
                raise RulespecError(f"{draft.spec.name}: {unknown(kind, name, declared)}")
    return lower(draft)


def drafted(
    game: GameRef,
    players: int | None,
    parameters: Mapping[str, object],
    readings: Mapping[str, str],
) -> Draft:
    """A parameter or an ambiguity that the spec does not declare is ignored."""
    if not isinstance(game, System):
        return _run(find_spec(game), players, parameters, readings)
    given = {**game.parameters, **parameters}, {**game.readings, **readings}
    return _run(game.about.spec, game.players if players is None else players, *given)


def with_players(game: System, players: int, kept: Collection[str] = ()) -> System:
    """A parameter that was left alone gets its default for so many players, unless it is `kept`."""
    if players == game.players:
        return game
    about = game.about
    given = {p.name: p.value for p in about.parameters if p.value != p.default or p.name in kept}
    return lower(_run(about.spec, players, given, about.rival_readings))


def redraft(system: System, readings: Mapping[str, str] | None = None) -> Draft:
    """Run the spec again, for the functions that a system does not keep or for other readings.

    A reading whose ambiguity the others do away with is ignored.
    """
    readings = {**system.readings, **(readings or {})}
    return _run(system.about.spec, system.players, system.parameters, readings)


def with_policies(
    system: System, policies: str | Sequence[str], draft: Draft | None = None
) -> System:
    """The Markov chain in which the seats follow these policies: one for all, or one each.

    This uses up the system's `draft`, or else makes another.
    """
    names = by_seat(one_or_more(policies), system)
    if set(names) == {UNIFORM}:
        return system
    with authors_code(system.about.spec):
        return follow(system, draft or redraft(system), names)


def by_seat(policies: Sequence[T], system: System) -> list[T]:
    if len(policies) not in (1, system.players):
        raise RulespecError(f"Give one policy, or one for each of the {system.players} seats.")
    return list(policies) * (system.players // len(policies))


def find_spec(game: StrPath | Spec) -> Spec:
    if isinstance(game, Spec):
        return game
    if not isinstance(game, str | os.PathLike):
        raise RulespecError(f"{game!r} is not a game. Mark a function with @spec(players=...).")
    reference = os.fspath(game)
    if reference in SHIPPED:
        name = reference.replace("-", "_")
        shipped: Spec = getattr(importlib.import_module(f"rulespec.games._{name}"), name)
        return shipped
    path, name = split_reference(reference)
    if not path.lower().endswith(".py"):
        raise RulespecError(
            f"{unknown('game', reference, SHIPPED)} A spec file's name ends in .py."
        )
    specs = _specs_in(os.path.abspath(path), read_source(path, LARGEST_SPEC))
    if name:
        if name.replace("_", "-") not in specs:
            raise RulespecError(f"{path}: {unknown('game', name, specs)}")
        return specs[name.replace("_", "-")]
    if not specs:
        raise RulespecError(f"{path} defines no game. Mark a function with @spec(players=...).")
    if len(specs) > 1:
        raise RulespecError(
            f"{path} defines {listing(specs)}. Name one: {path}:{next(iter(specs))}"
        )
    return next(iter(specs.values()))


def split_reference(reference: str) -> tuple[str, str]:
    """`my_game.py:name` as its path and its name, which may be empty."""
    path, _, name = reference.rpartition(":")
    return (path, name) if path.lower().endswith(".py") else (reference, "")


def _specs_in(path: str, text: str) -> dict[str, Spec]:
    module = ModuleType(f"rulespec_spec_{abs(hash(path))}")
    module.__file__ = path
    linecache.cache[path] = (len(text), None, io.StringIO(text).readlines(), path)
    sys.modules[module.__name__] = module  # dataclasses and enums look their module up
    with _running(path), _authors_errors(path):
        sys.path.insert(0, os.path.dirname(path))  # as for a script, neighbours come first here
        try:
            exec(compile(text, path, "exec"), vars(module))
        finally:
            sys.path.remove(os.path.dirname(path))
    specs = [value for value in vars(module).values() if isinstance(value, Spec)]
    return {s.name: s for s in [s for s in specs if s.file == path] or specs}


def _run(
    spec: Spec, players: int | None, parameters: Mapping[str, object], readings: Mapping[str, str]
) -> Draft:
    if spec.define is None:  # it came from another process
        spec = find_spec(spec.name if is_shipped(spec) else f"{spec.file}:{spec.name}")
    count = spec.players[0] if players is None else players
    if count not in spec.players:
        allowed = " or ".join(listing(spec.players).rsplit(", ", 1))
        raise RulespecError(f"{spec.name} is for {allowed} player(s), not {count}.")
    draft = Draft(spec, count, parameters, readings)
    with authors_code(spec), noting_effects() as made:
        if spec.define:
            spec.define(Game(draft))
        for finish in draft.finishers:
            finish()
    draft.notes += warnings(spec, made)
    return draft


def is_shipped(spec: Spec) -> bool:
    return spec.name in SHIPPED and "rulespec/games/_" in spec.file.replace(os.sep, "/")


@contextmanager
def authors_code(spec: Spec, file: str = "") -> Iterator[None]:
    """Run a function of the spec's, which is in `file` if not in the spec's own."""
    with _running(None if is_shipped(spec) else spec.file), _authors_errors(file or spec.file):
        yield


@contextmanager
def _running(file: str | None) -> Iterator[None]:
    """Standard output may be carrying JSON or the protocol, so a spec prints to standard error."""
    neighbours = beside(os.path.dirname(os.path.abspath(file))) if file else nullcontext()
    with _ONE_AT_A_TIME, neighbours, redirect_stdout(sys.stderr):
        yield


@contextmanager
def _authors_errors(file: str) -> Iterator[None]:
    """Report a Python error in a spec at the author's line, without our stack."""
    try:
        yield
    except RulespecError:
        raise
    except SyntaxError as error:
        source = Source(error.filename or file, error.lineno or 1)
        raise mistake(f"SyntaxError: {error.msg}", source=source) from error
    except (Exception, SystemExit) as error:
        places, step = [], error.__traceback__
        while step:
            places.append(Source(step.tb_frame.f_code.co_filename, step.tb_lineno))
            step = step.tb_next
        theirs = [
            p for p in places if p.file.startswith(os.path.dirname(file)) and not is_library(p.file)
        ]
        own = [place for place in theirs if place.file == file] or theirs or [Source(file, 1)]
        raise python_error(error, own[-1]) from error
