"""Policies and chance making one move at a time, on the interpreter."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from rulespec import State, System
from rulespec._core.nodes import FALSE
from rulespec._core.system import Domain, Variable
from rulespec._display.secrecy import forced
from rulespec._interpreter import _programs
from rulespec._loading import with_policies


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
        values = forced(considered, _programs(self._chain).named[move])._values
        end = len(values) - len(self._dice)
        return values[end - len(self._first_memory) : end]


def pick(state: State, random: Random) -> str:
    """A legal move: by its weight for chance, and otherwise evenly."""
    if chances := state.chances:
        return random.choices(list(chances), [float(p) for p in chances.values()])[0]
    return random.choice(state.legal_moves)
