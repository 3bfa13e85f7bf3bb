"""The interpreter against the model, in every position."""

from collections import Counter

from rulespec import FaultError, Trace, start
from rulespec._core.deals import decode, every_deal
from tests.generated.oracles.properties import follow
from .case import start_of


def interpreter(case):
    game, graph = case.game, case.graph
    chances, plays = Counter(), {}
    for codes, chance in every_deal(game, 1000):
        deal = decode(game, codes)
        state = start(game, deal=deal)
        node = start_of(graph, state)
        chances[node] += chance
        plays[node, state] = node, deal, ()
    assert chances == graph.starts
    waiting = list(plays)
    for node, state in waiting:
        first, deal, moves = plays[node, state]
        for move, pair in _successors(node, state):
            if pair not in plays:
                plays[pair] = first, deal, (*moves, move)
                waiting.append(pair)
    for first, deal, moves in (plays[waiting[-1]], plays[case.random().choice(waiting)]):
        assert Trace(game, moves, deal).turns == follow(first, moves)[1], moves


def _successors(node, state):
    assert _faults(lambda: state.result) == node.is_faulty, state
    assert _faults(lambda: state.legal_moves) == node.is_faulty, state
    if node.is_faulty:
        return
    result = state.result and (state.result.ending, state.result.winners, state.result.scores)
    assert (result, state.mover) == (node.result, node.mover), state
    assert set(state.legal_moves) == set(node.steps), state
    assert state.chances == {m: step.chance for m, step in node.steps.items() if step.chance}, state
    assert node.stored.items() <= state.view().items(), state
    shuffles = tuple(f"{name}." for name in node.recipe.shuffles)
    for seat, view in enumerate(node.views):
        seen = {n: held for n, held in state.view(seat).items() if not n.startswith(shuffles)}
        seen = {n: held for n, held in seen.items() if held or not n.startswith("tile.seen-by")}
        assert seen == view, (state, seat)
    for move, step in node.steps.items():
        if step.to:
            after, ends_turn = state._step(move)
            assert ends_turn == step.ends_turn, (state, move)
            yield move, (step.to, after)
        else:
            assert _faults(lambda move=move: state.apply(move)), (state, move)


def _faults(ask):
    try:
        ask()
    except FaultError:
        return True
    return False
