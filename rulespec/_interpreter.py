"""The reference interpreter. What it does is what a spec means."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from random import Random
from typing import TYPE_CHECKING, Any

from rulespec._core import deals
from rulespec._core.evaluate import Program
from rulespec._core.nodes import Node
from rulespec._core.system import Fault, Move, System, Value, Values, spell
from rulespec._errors import FaultError, IllegalMoveError, RulespecError, unknown

if TYPE_CHECKING:
    from rulespec._display.picture import Picture


@dataclass(frozen=True)
class Result:
    """How a game ended."""

    ending: str
    winners: tuple[int, ...]
    """Seats. Several share the win; none means a draw, or a team's loss."""
    scores: tuple[int, ...]
    """By seat, or empty if the game keeps no score."""


def start(game: System, *, seed: int = 0, deal: deals.Dealt | None = None) -> "State":
    """The position after the set-up: shuffled by `seed`, or dealt as given."""
    slots = deals.draw(game, Random(seed)) if deal is None else deals.encode(game, deal)
    return State(game, tuple(_programs(game).start(slots)))


@dataclass(frozen=True, repr=False)
class State:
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
        self._refuse(self.game.faults)
        for ending in self.game.endings if self._evaluate(self.game.over)[0] else ():
            if self._evaluate(ending.condition)[0]:
                winners = [seat for seat, won in enumerate(self._evaluate(*ending.winners)) if won]
                return Result(ending.name, tuple(winners), tuple(self._evaluate(*ending.scores)))
        return None

    def view(self, seat: int | None = None) -> dict[str, Value]:
        """What a seat sees, by name. Without a seat, everything, hidden or not."""
        if seat is not None and seat not in range(self.game.players):
            raise RulespecError(unknown("seat", seat, map(str, range(self.game.players))))
        sights = self.game.sights
        codes = self._evaluate(*[sight.value for sight in sights])
        seen = None if seat is None else self._evaluate(*[sight.seen[seat] for sight in sights])
        return {
            sight.name: sight.domain.decode(codes[i])
            for i, sight in enumerate(sights)
            if seen is None or seen[i]
        }

    def apply(self, move: str) -> "State":
        """The position after a move. Raises :class:`IllegalMoveError` or :class:`FaultError`."""
        return self._step(move)[0]

    def draw(self, seat: int | None = None) -> "Picture":
        """What a seat sees, as a picture. Without a seat, everything, with hidden things marked."""
        from rulespec._display.picture import draw
        from rulespec._display.view import View

        return draw(View(self, None if seat is None else [seat]))

    def __getitem__(self, name: str) -> Value:
        for variable, code in zip(self.game.variables, self._values, strict=True):
            if variable.name == name:
                return variable.domain.decode(code)
        raise RulespecError(unknown("variable", name, (v.name for v in self.game.variables)))

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}={spell(value)}" for name, value in self.view().items())
        return f"<{self.game.name}: {shown}>"

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(repr(self))  # or Hypothesis would print every field

    def _repr_html_(self) -> str:
        from rulespec._display.overview import state_html

        return state_html(self)

    @cached_property
    def _legal(self) -> dict[Move, int]:
        """Each legal move and its weight."""
        self._refuse(self.game.faults)
        answers = _programs(self.game).moves(self._values)
        guards, weights = answers[::2], answers[1::2]
        return {move: weights[i] for i, move in enumerate(self.game.moves) if guards[i]}

    def _step(self, name: str) -> tuple["State", bool]:
        """The next position, and whether the move ended a turn."""
        programs = _programs(self.game)
        move = programs.named.get(name)
        if move is None:
            raise IllegalMoveError(unknown("move", name, self.legal_moves or programs.named))
        if move not in self._legal:
            raise IllegalMoveError(self._why_not(move))
        self._refuse(move.faults, f" in {name}")
        ends_turn, *codes = self._evaluate(move.ends_turn, *[new for _, new in move.updates])
        values = list(self._values)
        for (variable, _), code in zip(move.updates, codes, strict=True):
            values[programs.place[variable]] = code
        return State(self.game, tuple(values)), bool(ends_turn)

    def _why_not(self, move: Move) -> str:
        if self.result:
            return f"{move.name} is not legal: the game is over."
        failed = [c for c in move.conditions if not self._evaluate(c.node)[0]]
        otherwise = "its weight is 0" if move.chance else "chance is to move"
        reason = f"`{failed[0].text}` does not hold" if failed else otherwise
        cites = next(rule.cites for rule in self.game.about.rules if rule.name == move.rule)
        phrase = f' The rulebook says "{cites[0]}".' if cites else ""
        return f"{move.name} is not legal: {reason}.{phrase}"

    def _refuse(self, faults: Sequence[Fault], where: str = "") -> None:
        if faults and any(hits := self._evaluate(*[fault.condition for fault in faults])):
            fault = faults[hits.index(1)]
            raise FaultError(f"{fault.source}: {fault.problem}{where}.")

    def _evaluate(self, *nodes: Node) -> list[int]:
        return _programs(self.game).reading(nodes)(self._values)


class _Programs:
    """A system's expressions, put in evaluation order once."""

    def __init__(self, system: System) -> None:
        self.start = Program([variable.start for variable in system.variables], system.slots)
        self.moves = Program([n for m in system.moves for n in (m.guard, m.weight)], system.nodes)
        self.reading: Callable[[tuple[Node, ...]], Program] = lru_cache(maxsize=4096)(
            lambda nodes: Program(nodes, system.nodes)
        )
        self.place = {node: i for i, node in enumerate(system.nodes)}
        self.named = {move.name: move for rule in system.about.rules for move in rule.moves}
        self.named |= {move.name: move for move in system.moves}  # a derived system has its own


_programs = lru_cache(maxsize=64)(_Programs)
