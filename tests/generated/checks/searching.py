"""The policy `search`: it plays any spec, and finds the wins that brute force does."""

from rulespec import random_deal, start
from tests.generated.model.graph import Unfit
from verify._engines.bots import pick
from verify._engines.player.seats import Player, Players
from .case import start_of

_MOVES = 12
_DEEPEST = 4  # moves to a forced win


def player(case):
    game, random = case.game, case.random()
    players = Players(game)
    seats = [Player(players, seat, 1000, str(case.seed)) for seat in range(game.players)]
    states, moves = [start(game, deal=random_deal(game, case.seed))], []
    node = start_of(case.graph, states[0])
    if not node.steps:
        raise Unfit
    while node and node.steps and not node.is_faulty and len(moves) < _MOVES:
        if node.mover is None:
            move = pick(states[-1], random)
        else:
            move = seats[node.mover].choose(states, moves)
            assert move in node.steps, moves
            _knows_and_wins(case, seats[node.mover], states, moves, node, move)
            if random.random() < 0.3 and not case.game.team and node.mover:
                move = pick(states[-1], random)  # rivals need not play as it expects
        if node := node.steps[move].to:
            moves.append(move)
            states.append(states[-1].apply(move))


def _knows_and_wins(case, player, states, moves, node, move):
    if not case.game.hides_nothing:
        if len(node.steps) > 1:
            assert player.belief(states, moves).positions() is not None, moves
    elif case.recipe.payoff == "win":
        [side] = [side for side in case.recipe.sides if node.mover in side]
        if _is_won(node, side, _DEEPEST, {}):
            assert _is_won(node.steps[move].to, side, 30, {}), (moves, move)


def _is_won(node, side, moves, known):
    """The side can force a sole win within so many moves, and no dice are thrown on the way."""
    if node is None or node.is_faulty:
        return False
    if node.result:
        return bool(node.result[1]) and set(node.result[1]) <= set(side)
    if not moves or not node.steps or (node.mover is None and len(node.steps) > 1):
        return False
    if (node, moves) not in known:
        after = (_is_won(step.to, side, moves - 1, known) for step in node.steps.values())
        known[node, moves] = any(after) if node.mover in side else all(after)
    return known[node, moves]
