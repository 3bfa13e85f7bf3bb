"""A game in which players take a win that is at hand, and do not hand one to a rival.

Random games then say far more about a game of sudden death. Taking wins without also preventing
them would mislead, so it is both or neither.
"""

from collections.abc import Mapping
from dataclasses import replace

from rulespec import System
from rulespec._core.nodes import Node, and_, const, ne, not_, or_, pick, substitute, walk
from rulespec._core.sides import side_of
from rulespec._core.system import Move

_MOST_OPERATIONS = 20_000  # that looking ahead may add


def with_tactics(game: System, exempt: Node) -> System:
    """The game stays as it is if it has secrets, chance or scores, or is too large."""
    if not game.hides_nothing or game.scores or any(move.chance for move in game.moves):
        return game
    won = [and_(game.sole_win(side), not_(game.faulty)) for side in range(len(game.sides))]
    if _is_too_much(won, game):
        return game
    side = pick(game.mover, *(const(side_of(game.sides, seat)) for seat in range(game.players)))
    wins = {move: and_(move.succeeds, pick(side, *_after(move, won))) for move in game.moves}
    threat = [or_(*wins.values()), side]
    if _is_too_much(threat, game):
        return game

    def is_safe(move: Move) -> Node:
        can_win, next_side = _after(move, threat)
        return and_(move.guard, or_(move.faulty, not_(and_(can_win, ne(next_side, side)))))

    careful = _preferring({move: is_safe(move) for move in game.moves})
    keen = _preferring(wins)
    guards = {m: and_(m.guard, or_(exempt, and_(careful[m], keen[m]))) for m in game.moves}
    return replace(game, moves=tuple(replace(m, guard=guard) for m, guard in guards.items()))


def _after(move: Move, values: list[Node]) -> list[Node]:
    return substitute(values, dict(move.updates))


def _preferring(good: Mapping[Move, Node]) -> dict[Move, Node]:
    """A move is allowed if it is good, or none is."""
    none = not_(or_(*good.values()))
    return {move: or_(is_good, none) for move, is_good in good.items()}


def _is_too_much(values: list[Node], game: System) -> bool:
    return len(walk(values)) * len(game.moves) > _MOST_OPERATIONS
