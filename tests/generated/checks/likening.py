"""`compare` with names ignored, against writing out all that can follow."""

from tests.generated.changes import disguised, planted, with_a_step
from tests.generated.declaring import build
from tests.generated.oracles.likeness import result_of, soonest_difference
from verify import compare
from .case import graph_of, replayed


def disguise(case):
    other = disguised(case.recipe, case.random())
    pair = _compared(case, other)
    assert pair.verdict == "same", pair.summary
    moves = [row for row in pair.matching if row.kind == "move"]
    assert {name for row in moves for name in row.first} <= case.game.named.keys()
    assert all(row.second for row in moves)
    assert soonest_difference(case.graph, graph_of(other))[0] is None


def change(case):
    random = case.random()
    other = case.recipe.edited(planted(case.recipe, random))
    other = disguised(with_a_step(other, random) if random.random() < 0.3 else other, random)
    graph = graph_of(other)
    soonest, circles = soonest_difference(case.graph, graph)
    pair = _compared(case, other)
    assert _face_up(pair) == ("same" if soonest is None else "differ"), pair.summary
    if not pair.witness:
        return
    ours, our_turn = replayed(case.graph, pair.witness.trace)
    theirs, their_turn = replayed(graph, pair.witness.twin)
    [found] = pair.differences
    assert found.first != found.second
    if found.aspect in ("result", "fault"):
        assert result_of(ours) != result_of(theirs), pair.summary
    elif found.aspect == "mover":
        assert ours.mover != theirs.mover, pair.summary
    elif found.aspect == "legal moves":
        assert len(ours.steps) != len(theirs.steps), pair.summary
    assert circles or max(our_turn, their_turn) <= soonest, pair.summary


def _face_up(pair):
    """Where something is hidden, one matching must also fit. The oracle does not ask that."""
    return "same" if "who see everything" in pair.summary and any(pair.hidden) else pair.verdict


def _compared(case, other):
    [pair] = compare(case.game, against=build(other), ignore_names=True).pairs
    return pair
