"""The audit's questions against brute force: none is false, and none is missed."""

from tests.generated.declaring import INTENDED, spec_of
from tests.generated.oracles import questions as truth
from verify import audit
from verify._analyses.audit.questions.wording import is_contest
from .case import replayed


def questions(case):
    graph, recipe = case.graph, case.recipe
    plain = recipe.under(recipe.players, {})
    [found] = audit(spec_of(plain), jobs=1).games
    assert all(question.kind != INTENDED for question in found.questions)
    assert all(question.kind == INTENDED and question.reason for question in found.settled)
    raised = {}
    for question in (*found.questions, *found.settled):
        raised.setdefault(question.kind, []).append(question)
        assert question.witness or question.frequency
        assert not question.witness or replayed(graph, question.witness.trace)[0]

    def about(kind):
        return {question.about for question in raised.get(kind, ())}

    clashes = truth.clashing_endings(graph)
    assert about("endings-clash") == clashes
    dead = truth.dead_endings(graph) - {loser for _, loser in clashes}
    assert about("dead-ending") == {(name,) for name in dead}
    assert set(map(frozenset, about("same-moves"))) == truth.twin_rules(graph)
    if len(recipe.sides) > 1:
        _stalling(graph, raised.get("stalling", ()), found.game.hides_nothing)
    if is_contest(found.game):
        _forced(graph, raised.get("forced-result", ()), found.game.hides_nothing)


def _stalling(graph, raised, hides_nothing):
    assert bool(raised) == truth.can_stall(graph, range(graph.recipe.players))
    for question in raised:
        told = "whoever objects" in question.summary
        alone = any(truth.can_stall(graph, side) for side in graph.recipe.sides)
        assert told == alone if hides_nothing else told <= alone


def _forced(graph, raised, hides_nothing):
    sides = [(side, side if hides_nothing else ()) for side in graph.recipe.sides]
    is_won = any(truth.can_force_a_win(graph, *side) for side in sides)
    is_held = all(truth.can_avoid_losing(graph, *side) for side in sides)
    can_end = any(node.result for node in graph.nodes)
    assert bool(raised) == (is_won or (is_held and can_end))
    assert all(("keep from losing" in question.summary) != is_won for question in raised)
