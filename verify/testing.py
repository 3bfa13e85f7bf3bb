"""Hypothesis strategies and a ready-made stateful test, for your own pytest suite."""

import sys
from collections.abc import Collection
from random import Random
from typing import Any, ClassVar

from hypothesis import HealthCheck, note, settings
from hypothesis import strategies as st
from hypothesis.errors import HypothesisException
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from rulespec import RulespecError, State, System, Trace, load, start
from rulespec._base.errors import unknown
from rulespec._base.files import StrPath
from rulespec._core.deals import Dealt, decode, draw_one
from rulespec._core.nodes import TRUE, Node
from rulespec._core.system import Deal
from rulespec._loading import GameRef
from verify._analyses.breaches import breach, breaches
from verify._runtime.shell import quoted
from verify._search.shortening import cut_down

__all__ = ["BrokenProperty", "GameMachine", "deals", "game_machine", "plays", "states"]

_STEPS_TO_SHORTEN = 200


class BrokenProperty(AssertionError):
    """A play reached a position in which a property does not hold."""

    def __init__(self, name: str, trace: Trace, reason: str) -> None:
        super().__init__(name, trace, reason)
        self.name = name
        """The property's name."""
        self.trace = trace
        """The play."""

    def __str__(self) -> str:
        return f"{self.name}: {self.args[2]}"


def deals(game: GameRef) -> st.SearchStrategy[Dealt]:
    """Deals that the set-up can give, for :func:`rulespec.start` or a :class:`rulespec.Trace`."""
    system = load(game)
    return st.tuples(*map(_orders, system.deals)).map(
        lambda orders: decode(system, [code for order in orders for code in order])
    )


def plays(game: GameRef, *, max_moves: int = 100) -> st.SearchStrategy[Trace]:
    """Legal plays from the set-up, finished or not. None of their moves has a fault."""
    system = load(game)

    @st.composite
    def play(draw: st.DrawFn) -> Trace:
        deal = draw(deals(system))
        state, moves = start(system, deal=deal), []
        for choice in draw(_choice_lists(system, max_moves)):
            if state._holds(system.faulty):
                break
            sound = [move.name for move in state._legal if not state._holds(move.faulty)]
            if not sound:
                break
            moves.append(sound[choice % len(sound)])
            state = state.apply(moves[-1])
        return Trace(system, moves, deal)

    return play()


def states(game: GameRef, *, max_moves: int = 100) -> st.SearchStrategy[State]:
    """Reachable positions: where the :func:`plays` end."""
    return plays(game, max_moves=max_moves).map(lambda trace: trace.final)


class GameMachine(RuleBasedStateMachine):
    """Plays a game, and checks every position. :func:`game_machine` makes one for your game.

    A subclass may add Hypothesis invariants, and extend :meth:`begin` and :meth:`play` to keep
    an implementation of its own in step.
    """

    game: ClassVar[System]
    """The game being played."""
    state: State
    """The position now."""

    _breaches: ClassVar[dict[str, Node]]
    _max_moves: ClassVar[int]
    _save_to: ClassVar[StrPath | None]

    def __init_subclass__(cls) -> None:
        cls.TestCase.settings = settings(
            stateful_step_count=cls._max_moves + 1,  # the deal is a step
            deadline=None,
            suppress_health_check=list(HealthCheck),
            report_multiple_bugs=False,
        )

    def __init__(self) -> None:
        super().__init__()
        self._deal: Dealt | None = None
        self._moves: list[str] = []
        self._chosen: list[int] = []
        self._steps = 0

    @property
    def trace(self) -> Trace:
        """The play so far."""
        return Trace(self.game, self._moves, self._deal or {})

    def begin(self, deal: Dealt) -> None:
        """Set the game up."""
        self._deal = deal
        self.state = start(self.game, deal=deal)
        self._check()

    def play(self, move: str) -> None:
        """Make a legal move, a player's or chance's."""
        self.state = self.state.apply(move)
        self._moves.append(move)
        self._check()

    def teardown(self) -> None:
        """After a failure, report the play. Hypothesis runs the shortest one last."""
        failure = sys.exception()
        if not isinstance(failure, Exception) or isinstance(failure, HypothesisException):
            return
        if self._deal is not None:
            trace = failure.trace if isinstance(failure, BrokenProperty) else self.trace
            note(f"The play: {trace!r}")
            if self._save_to is not None:
                trace.save(self._save_to, overwrite=True)
                note(f"See it: rulespec replay {quoted(self._save_to)}")

    def _choose(self, choice: int) -> None:
        self._chosen.append(choice)
        if len(self._moves) < self._max_moves and (legal := self.state.legal_moves):
            self.play(legal[choice % len(legal)])

    def _check(self) -> None:
        broken = self.state._evaluate(*self._breaches.values())
        if any(broken):
            name = list(self._breaches)[broken.index(1)]
            # Hypothesis shrinks choices, whose meaning shifts when an earlier move is left out.
            shorter = cut_down(self.trace, self._breaches[name], _STEPS_TO_SHORTEN)
            raise BrokenProperty(name, *breach(name, shorter))


def game_machine(
    game: GameRef,
    *,
    max_moves: int = 100,
    skip: Collection[str] = (),
    save_to: StrPath | None = None,
) -> type[GameMachine]:
    """A stateful test of `in-range`, `never-stuck` and each invariant and ranking of the game.

    Write `TestMyGame = game_machine("my_game.py").TestCase` in a test file. A failure raises
    :class:`BrokenProperty`, and replaces the file `save_to` with the shortened play. `skip`
    names properties that are known to fail.
    """
    system = load(game)
    checked = breaches(system)
    for name in {skip} if isinstance(skip, str) else set(skip):
        if name == "in-range":
            raise RulespecError("in-range cannot be skipped: no play goes on after a fault.")
        if checked.pop(name, None) is None:
            raise RulespecError(unknown("property", name, checked))

    class Machine(GameMachine):
        game = system
        _breaches = checked
        _max_moves = max_moves
        _save_to = save_to

        @initialize(deal=deals(system))
        def set_up(self, deal: Dealt) -> None:
            self.begin(deal)

        @rule(choice=_choices(system))
        def move(self, choice: int) -> None:
            self._choose(choice)

        def check_invariants(self, settings: settings, *rest: Any, **named: Any) -> None:
            """Hypothesis calls this before the first step, and after each.

            A user's own settings may allow too few steps. The play then goes on from here, at
            random, but as a function of the choices so far, so that Hypothesis can repeat it.
            """
            super().check_invariants(settings, *rest, **named)
            if self._steps == settings.stateful_step_count:
                random = Random(repr((self._deal, self._chosen)))
                for _ in range(max_moves + 1 - self._steps):
                    self._choose(random.getrandbits(32))
                    super().check_invariants(settings, *rest, **named)
            self._steps += 1

    return Machine


def _orders(deal: Deal) -> st.SearchStrategy[list[int]]:
    if deal.condition is TRUE:
        return st.permutations(deal.cards).map(lambda cards: list(cards[: len(deal.slots)]))
    # Hypothesis gives up on a filter that most orders fail.
    return st.integers(0, 2**32).map(lambda seed: draw_one(deal, Random(seed)))


def _choices(system: System) -> st.SearchStrategy[int]:
    """Places among the legal moves, counted round. Any list of them is a play, so it shrinks."""
    return st.integers(0, 4 * len(system.moves))


def _choice_lists(system: System, most: int) -> st.SearchStrategy[list[int]]:
    # Hypothesis's own lists are mostly too short to get anywhere in a game.
    return st.lists(_choices(system), max_size=most) | st.integers(0, most).flatmap(
        lambda length: st.lists(_choices(system), min_size=length, max_size=length)
    )
