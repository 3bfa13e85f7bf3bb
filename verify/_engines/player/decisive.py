"""A game in which whoever can win at once does so. That makes random games far more telling."""

from dataclasses import replace

from rulespec import System
from rulespec._core.nodes import Node, and_, not_, or_, pick, substitute, walk
from rulespec._core.sides import side_of

_MOST_OPERATIONS = 4000  # that looking ahead may add


def decisive(game: System, exempt: Node) -> System:
    """It stays as it is if anything is hidden, or if looking ahead would cost too much."""
    by_side = [
        or_(*(and_(e.condition, e.won_by(game.sides)[side]) for e in game.endings if e.winners))
        for side in range(len(game.sides))
    ]
    won = [and_(side, not_(game.faulty)) for side in by_side]
    choices = [move for move in game.moves if not move.chance]
    if not game.hides_nothing or len(walk(won)) * len(choices) > _MOST_OPERATIONS:
        return game
    wins = {}
    for move in choices:
        after = substitute(won, dict(move.updates))
        by_seat = (after[side_of(game.sides, seat)] for seat in range(game.players))
        wins[move] = and_(move.succeeds, pick(game.mover, *by_seat))
    free = or_(exempt, not_(or_(*wins.values())))
    moves = (
        replace(move, guard=and_(move.guard, or_(wins[move], free))) if move in wins else move
        for move in game.moves
    )
    return replace(game, moves=tuple(moves))
