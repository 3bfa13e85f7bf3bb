"""Random play on the interpreter, by policies and by chance."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from rulespec import FaultError, State, System
from rulespec._core.nodes import FALSE, Node
from rulespec._core.system import Domain, Variable
from rulespec._loading import with_policies

Chooser = Callable[[State, Random], str]


class Bots:
    """Follows a game beside the interpreter. `memory` is what the policies recall so far."""

    def __init__(self, game: System, policies: Sequence[str]) -> None:
        chain = with_policies(game, policies)
        self._first_memory = tuple(v.start.low for v in chain.variables[len(game.variables) :])
        self._dice = chain.noise
        dice = (Variable(die, Domain("int", die.low, die.high), FALSE) for die in chain.noise)
        self._chain = replace(chain, variables=(*chain.variables, *dice), noise=())

    def consider(self, state: State, memory: tuple[int, ...] | None, random: Random) -> State:
        """The position as the policies have it, dice rolled: only their choices are legal."""
        recalled = self._first_memory if memory is None else memory
        rolls = (random.randint(die.low, die.high) for die in self._dice)
        return State(self._chain, (*state._values, *recalled, *rolls))

    def remember(self, considered: State, move: str) -> tuple[int, ...]:
        """The policies' memory after a move, even one that they would not have made."""
        values = considered._forced(self._chain.named[move])._values
        end = len(values) - len(self._dice)
        return values[end - len(self._first_memory) : end]

    def chooser(self, others: Mapping[int | None, Chooser]) -> Chooser:
        """For one game. Some seats may choose in other ways."""
        memory = None

        def choose(state: State, random: Random) -> str:
            nonlocal memory
            considered = self.consider(state, memory, random)
            other = others.get(state.mover)
            move = other(state, random) if other else pick(considered, random)
            memory = self.remember(considered, move)
            return move

        return choose


def pick(state: State, random: Random) -> str:
    """A legal move: by its weight for chance, and otherwise evenly."""
    if chances := state.chances:
        return random.choices(list(chances), [float(p) for p in chances.values()])[0]
    return random.choice(state.legal_moves)


def pick_evenly(state: State, random: Random) -> str:
    """Outcomes of chance are all as likely, so rare ones come too."""
    return random.choice(state.legal_moves)


class Played(NamedTuple):
    before: State
    move: str
    after: State | None  # None if the move has a fault
    ends_turn: bool


def play_on(
    state: State,
    choose: Chooser,
    random: Random,
    most: int,
    *,
    until: Node | None = None,
    step: Callable[[State, str], tuple[State, bool]] = State._step,
) -> Iterator[Played]:
    """Up to so many moves. It stops where `until` holds, by default at a state with a fault."""
    for _ in range(most):
        if state._holds(until or state.game.faulty) or not state.legal_moves:
            return
        move = choose(state, random)
        try:
            after, ends_turn = step(state, move)
        except FaultError:
            yield Played(state, move, None, False)
            return
        yield Played(state, move, after, ends_turn)
        state = after
