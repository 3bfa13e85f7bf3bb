"""A play from the set-up, and the file that stores it."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from random import Random
from typing import Any

from rulespec._base.errors import FaultError, IllegalMoveError, RulespecError, listing
from rulespec._base.files import MEGABYTE, StrPath, read_document, read_source, write_text
from rulespec._base.notebook import Shown
from rulespec._base.shipped import SHIPPED
from rulespec._core import deals
from rulespec._core.system import System
from rulespec._interpreter.state import Clock, State, start
from rulespec._language.lowering import lower
from rulespec._loading import LARGEST_SPEC, GameRef, drafted, is_shipped, split_reference

FORMAT = "rulespec-trace"
VERSION = 1
SEMANTICS = 2
"""Of the rules of play. A stored file that does not say has the first."""
LARGEST_TRACE = 20 * MEGABYTE
MOST_MOVES = 200_000

_STORED = "This file was stored"
_IMPORTS_RULESPEC = re.compile(r"^\s*(from|import) rulespec\b", re.MULTILINE)


def random_deal(game: System, seed: int = 0) -> deals.Dealt:
    """The deal that `start(game, seed=seed)` uses."""
    return deals.decode(game, deals.draw(game, Random(seed)))


@dataclass(frozen=True, repr=False)
class Trace(Shown):
    """A play: the game, the moves, and the deal if the game has one."""

    game: System
    moves: Sequence[str] = ()
    deal: deals.Dealt = field(default_factory=dict)
    _outdated: bool = field(default=False, compare=False)  # a correction changed its meaning

    def __post_init__(self) -> None:
        object.__setattr__(self, "moves", tuple(self.moves))
        object.__setattr__(self, "deal", {name: tuple(cards) for name, cards in self.deal.items()})

    def __hash__(self) -> int:
        return hash((self.game, self.moves))

    def __repr__(self) -> str:
        return f"Trace({self.game!r}, moves={list(self.moves)}, deal={self.deal})"

    def states(self) -> Iterator[State]:
        """The position after the set-up, and after each move."""
        return (state for state, _ in self._steps())

    def _up_to(self, moves: int | None) -> "Trace":
        """The play's first so many moves."""
        return Trace(self.game, self.moves[:moves], self.deal)

    def _sound_states(self) -> Iterator[State]:
        """The witness of a fault may end with a move that leads nowhere."""
        with suppress(FaultError):
            yield from self.states()

    def _legal_states(self) -> Iterator[State]:
        """The positions, for as long as the play can be followed."""
        with suppress(RulespecError):
            yield from self.states()

    @property
    def final(self) -> State:
        """The position after the last move."""
        state, _, fault = self._played
        if fault:
            raise fault
        return state

    @property
    def turns(self) -> int:
        """The number of the turn in which the last move is made."""
        return self._played[1]

    def save(self, path: StrPath, *, overwrite: bool = False) -> None:
        """Write the trace as JSON."""
        document = {
            "format": FORMAT,
            "version": VERSION,
            **describe_game(self.game, beside=path),
            "deal": self.deal,
            "moves": self.moves,
        }
        write_text(
            path, json.dumps(document, indent=1, ensure_ascii=False) + "\n", overwrite=overwrite
        )

    @classmethod
    def load(cls, path: StrPath, *, game: GameRef | None = None) -> "Trace":
        """Read a saved trace. This runs the spec file that it names, unless `game` replaces it."""
        document = read_document(path, FORMAT, VERSION, LARGEST_TRACE)
        moves, deal = document.get("moves"), document.get("deal")
        if not (isinstance(moves, list) and all(isinstance(move, str) for move in moves)):
            raise RulespecError(f"{path} is damaged: `moves` must be a list of names.")
        if not deals.is_dealt(deal):
            raise RulespecError(f"{path} is damaged: `deal` must hold a list for each deal.")
        if len(moves) > MOST_MOVES:
            raise RulespecError(f"{path} has {len(moves):,} moves; the limit is {MOST_MOVES:,}.")
        trace = cls(rebuild_game(document, path, game), moves, deal)
        flaws = corrected(document, trace)
        return cls(noting(trace.game, flaws), moves, deal, bool(flaws))

    def _steps(self) -> Iterator[tuple[State, int]]:
        """Each position, with the number of the turn that its next move belongs to."""
        state, clock = start(self.game, deal=self.deal), Clock()
        yield state, clock.turn
        for number, move in enumerate(self.moves, 1):
            try:
                state, ended = state._step(move)
            except IllegalMoveError as error:
                why = [note for note in self.game.notes if note.startswith(_STORED)]
                raise IllegalMoveError(" ".join([f"Move {number}: {error}", *why])) from None
            clock = clock.after(state, ended)
            yield state, clock.turn

    @cached_property
    def _played(self) -> tuple[State, int, FaultError | None]:
        steps = self._steps()
        state, turn = next(steps)
        last_turn = 0
        try:
            for _ in self.moves:
                last_turn = turn
                state, turn = next(steps)
        except FaultError as fault:
            return state, last_turn, fault
        return state, last_turn, None


def describe_game(game: System, beside: StrPath | None = None) -> dict[str, Any]:
    """The keys by which a stored file names its game. A spec's path starts from that file."""
    spec = game.about.spec
    reference = spec.name
    if not is_shipped(spec):
        folder = os.path.dirname(os.path.abspath(beside)) if beside else os.curdir
        file = os.path.abspath(spec.file)
        with suppress(ValueError):  # no relative path leads to another drive
            file = os.path.relpath(file, folder)
        reference = f"{file.replace(os.sep, '/')}:{spec.name}"
    return {
        "game": reference,
        "players": game.players,
        "parameters": dict(game.parameters),
        "readings": dict(game.readings),
        "semantics": SEMANTICS,
    }


def rebuild_game(document: Mapping[str, Any], path: StrPath, game: GameRef | None = None) -> System:
    """The game that `describe_game` described in the file at `path`."""
    for key, kind in (("game", str), ("players", int), ("parameters", dict), ("readings", dict)):
        if type(document.get(key)) is not kind:
            raise RulespecError(f"{path} is damaged: `{key}` is missing or of the wrong kind.")
    if not all(isinstance(reading, str) for reading in document["readings"].values()):
        raise RulespecError(f"{path} is damaged: each reading must be a name.")
    players, parameters, readings = (document[key] for key in ("players", "parameters", "readings"))
    built = lower(drafted(game or _locate(document["game"], path), players, parameters, readings))
    # Once the rulebook settles an ambiguity, the spec loses it. Its plays are still worth having.
    gone = [f"the parameter {name}" for name in parameters if name not in built.parameters]
    gone += [f"the reading {n}={r}" for n, r in readings.items() if n not in built.readings]
    if not gone:
        return built
    return _noted(
        built,
        f"with {listing(gone)}, which the spec no longer has. It is played by the present rules.",
    )


def corrected(document: Mapping[str, Any], play: Trace) -> list[str]:
    """The flaws of an earlier semantics that bore on a stored play."""
    corrections = () if "semantics" in document else play.game.about.corrections
    states = play._legal_states() if corrections else ()
    flaws: list[str] = []  # of a move, and of the position that it leads to
    for state, move in zip(states, [*play.moves, ""], strict=False):
        flaws = [c.flaw for c in corrections if not c.move and state._holds(c.condition)] + flaws
        if flaws:
            break
        flaws = [c.flaw for c in corrections if c.move == move and state._holds(c.condition)]
    return list(dict.fromkeys(flaws))


def noting(game: System, flaws: Sequence[str]) -> System:
    if not flaws:
        return game
    return _noted(
        game,
        f"by an earlier rulespec, in which {' and '.join(flaws)}. "
        "That is corrected, so from there on its moves go differently, or cannot be made.",
    )


def _noted(game: System, how: str) -> System:
    return replace(game, about=replace(game.about, notes=(*game.notes, f"{_STORED} {how}")))


def _locate(reference: str, beside: StrPath) -> str:
    file, name = split_reference(reference)
    if reference in SHIPPED or not file.lower().endswith(".py"):
        return reference
    folder = os.path.dirname(beside)
    for place in (
        os.path.join(folder, file),
        os.path.join(folder, os.path.basename(file)),
        os.path.basename(file),
    ):
        if os.path.isfile(place):
            # A stored file must not be a way to run just any Python program.
            if not _IMPORTS_RULESPEC.search(read_source(place, LARGEST_SPEC)):
                raise RulespecError(f"{beside} names {place}, which is not a spec. It was not run.")
            return f"{place}:{name}" if name else place
    raise RulespecError(f"{beside} needs the spec {file}, which is not there. Give it with --game.")
