"""A system that starts in a given position."""

from dataclasses import replace

from rulespec import RulespecError, State, System
from rulespec._core.nodes import const


def starting_at(game: System, position: State | None) -> System:
    if position is None:
        return game
    check_same_game(game, position)
    pairs = zip(game.variables, position._values, strict=True)
    return replace(game, deals=(), variables=tuple(replace(v, start=const(c)) for v, c in pairs))


def check_same_game(game: System, state: State) -> None:
    def identity(game: System) -> tuple[object, ...]:
        return game.name, game.nodes, game.readings, game.parameters

    if state.game is not game and identity(state.game) != identity(game):
        raise RulespecError(
            f"The position is not one of {game.name} with these players, parameters and readings."
        )
