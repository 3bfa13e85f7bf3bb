"""The reference interpreter. What it does is what a spec means."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property, lru_cache, partial
from itertools import compress
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from rulespec._base.errors import FaultError, IllegalMoveError, RulespecError, require, unknown
from rulespec._base.notebook import Shown
from rulespec._core import deals
from rulespec._core.evaluate import Program, after
from rulespec._core.nodes import FALSE, TRUE, Node, and_, lt
from rulespec._core.system import Condition, Fault, Move, Sight, System, Value, Values, spell

if TYPE_CHECKING:
    from rulespec._display.picture import Picture


@dataclass(frozen=True)
class Result:
    """How a game ended."""

    ending: str
    winners: tuple[int, ...]
    """Seats. Those of several sides share the win; none means a draw, or a team's loss."""
    scores: tuple[int, ...]
    """By seat, or empty if the game keeps no score."""


def start(game: System, *, seed: int = 0, deal: deals.Dealt | None = None) -> "State":
    """The position after the set-up: shuffled by `seed`, or dealt as given."""
    slots = deals.draw(game, Random(seed)) if deal is None else deals.encode(game, deal)
    return State(game, deals.set_up(game, slots))


@dataclass(frozen=True, repr=False)
class State(Shown):
    """A position: immutable and hashable. `state["board[a1]"]` reads a variable."""

    game: System
    _values: Values

    @property
    def legal_moves(self) -> tuple[str, ...]:
        """The moves open to the mover, or the outcomes open to chance."""
        return tuple(move.name for move in self._legal)

    @property
    def chances(self) -> dict[str, Fraction]:
        """The probability of each legal move if chance is to move; otherwise empty."""
        weights = {move.name: weight for move, weight in self._legal.items() if move.chance}
        total = sum(weights.values())
        return {name: Fraction(weight, total) for name, weight in weights.items()}

    @property
    def mover(self) -> int | None:
        """The seat to move, from 0. None if chance is to move or the game is over."""
        if self.result or any(move.chance for move in self._legal):
            return None
        return self._evaluate(self.game.mover)[0]

    @cached_property
    def result(self) -> Result | None:
        """None until the game is over."""
        if vars(self).get("_legal"):  # some move is known to be legal, which saves the endings
            return None
        _refuse(self._own_fault)
        for ending in self.game.endings if self._holds(self.game.over) else ():
            if self._holds(ending.condition):
                winners = [seat for seat, won in enumerate(self._evaluate(*ending.winners)) if won]
                return Result(ending.name, tuple(winners), tuple(self._evaluate(*ending.scores)))
        return None

    def view(self, seat: int | None = None) -> dict[str, Value]:
        """What a seat sees, by name. Without a seat, everything, hidden or not."""
        require("seat", [] if seat is None else [seat], range(self.game.players))
        sights, looking = _programs(self.game).sights(seat)
        answers = looking(self._values)
        shown = compress(zip(sights, answers[::2], strict=True), answers[1::2])
        return {sight.name: sight.domain.decode(code) for sight, code in shown}

    def apply(self, move: str) -> "State":
        """The position after a move. Raises :class:`IllegalMoveError` or :class:`FaultError`."""
        return self._step(move)[0]

    def draw(self, seat: int | None = None) -> "Picture":
        """What a seat sees, as a picture. Without a seat, everything, with hidden things marked."""
        from rulespec._display.picture import draw

        return draw(self, None if seat is None else [seat])

    def __getitem__(self, name: str) -> Value:
        for variable, code in zip(self.game.variables, self._values, strict=True):
            if variable.name == name:
                return variable.domain.decode(code)
        raise RulespecError(unknown("variable", name, (v.name for v in self.game.variables)))

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}={spell(value)}" for name, value in self.view().items())
        return f"<{self.game.name}: {shown}>"

    @cached_property
    def _legal(self) -> dict[Move, int]:
        """Each legal move and its weight."""
        _refuse(self._own_fault)
        answers = _programs(self.game).moves(self._values)
        guards, weights = answers[::2], answers[1::2]
        return dict(zip(compress(self.game.moves, guards), compress(weights, guards), strict=True))

    def _step(self, name: str) -> tuple["State", bool]:
        """The next position, and whether the move ended a turn."""
        move = self.game.named.get(name)
        if move is None:
            raise IllegalMoveError(unknown("move", name, self.legal_moves or self.game.named))
        if move not in self._legal:
            about = self.game.about
            cites = () if self.result else about.cites_of(move.rule)
            phrase = f' {about.spec.says} "{cites[0]}".' if cites else ""
            if forbidding := self._forbidding(move):
                phrase = f" {about.spec.says}: {' '.join(forbidding)}"
            raise IllegalMoveError(self._why_not(move) + phrase)
        _refuse(self._first(move.faults), f" in {name}")
        return self._forced(move), self._holds(move.ends_turn)

    def _forced(self, move: Move) -> "State":
        """The position that the move would give, legal or not."""
        return State(self.game, after(self.game, move, self._values))

    def _why_not(self, move: Move) -> str:
        if self.result:
            return f"{move.name} is not legal: the game is over."
        failed = self._failed(move)
        otherwise = self._why_not_chance(move) if move.chance else "chance is to move"
        reason = failed.failure if failed else otherwise
        return f"{move.name} is not legal: {reason}."

    def _why_not_chance(self, move: Move) -> str:
        return (
            "something else comes first"
            if self._holds(lt(FALSE, move.weight))
            else "its weight is 0"
        )

    def _failed(self, move: Move) -> Condition | None:
        return next((c for c in move.conditions if not self._holds(c.node)), None)

    def _forbidding(self, move: Move) -> tuple[str, ...]:
        """The sentences of the `must` or `never` that rules the move out, if one does."""
        failed = None if self.result else self._failed(move)
        return (
            self.game.about.quoting(failed.restriction.cites)
            if failed and failed.restriction
            else ()
        )

    @cached_property
    def _own_fault(self) -> Fault | None:
        return self._first(self.game.faults)

    def _first(self, faults: Sequence[Fault]) -> Fault | None:
        hits = self._evaluate(*[fault.condition for fault in faults]) if faults else []
        return faults[hits.index(1)] if any(hits) else None

    @property
    def _faulty_move(self) -> Move | None:
        return next((m for m in self.game.moves if self._holds(and_(m.guard, m.faulty))), None)

    @property
    def _fault(self) -> str | None:
        """What is wrong with this position, or else with the first legal move that has a fault."""
        if move := self._faulty_move:
            return f"{self._first(move.faults)} in {move.name}."
        return f"{self._own_fault}." if self._own_fault else None

    def _holds(self, condition: Node) -> bool:
        return bool(self._evaluate(condition)[0])

    def _evaluate(self, *nodes: Node) -> list[int]:
        return _programs(self.game).reading(nodes)(self._values)


def _refuse(fault: Fault | None, where: str = "") -> None:
    if fault:
        raise FaultError(f"{fault}{where}.")


class _Programs:
    """A system's expressions, put in evaluation order once."""

    def __init__(self, system: System) -> None:
        self.moves = Program([n for m in system.moves for n in (m.guard, m.weight)], system.nodes)
        self.reading: Callable[[tuple[Node, ...]], Program] = lru_cache(maxsize=4096)(
            lambda nodes: Program(nodes, system.nodes)
        )
        self.sights = cache(partial(_sights, system))


def _sights(system: System, seat: int | None) -> tuple[list[Sight], Program]:
    """What the seat may ever see, and a program for the value of each and whether it is seen."""
    seen = [TRUE if seat is None else sight.seen[seat] for sight in system.sights]
    pairs = [pair for pair in zip(system.sights, seen, strict=True) if pair[1] is not FALSE]
    roots = [node for sight, when in pairs for node in (sight.value, when)]
    return [sight for sight, _ in pairs], Program(roots, system.nodes)


_programs = lru_cache(maxsize=16)(_Programs)


class Clock(NamedTuple):
    """Counts turns along a play."""

    turn: int = 1  # that the next move belongs to
    ended: int = 0

    def after(self, state: State, ends_turn: bool) -> "Clock":
        """After a move that led to this position."""
        ended = self.ended + ends_turn
        is_same_turn = self.turn > ended or state._holds(state.game.settling)
        return Clock(self.turn if is_same_turn else ended + 1, ended)
