"""Guided search: its distances against the goals themselves, and its plays against the model."""

from rulespec import random_deal, start
from rulespec._core.nodes import FALSE, and_, not_, or_
from tests.generated.changes import planted
from tests.generated.declaring import build
from tests.generated.oracles import properties as truth
from verify._analyses.check.properties import safety_claims
from verify._runtime.budget import Budget
from verify._search.sampling.guiding import Guide
from verify._transforms.distances import Distances
from verify._transforms.product import Product
from .case import replayed


def distances(case):
    """In a game, and in its product with a changed version."""
    game, random = case.game, case.random()
    product = Product(game, build(case.recipe.edited(planted(case.recipe, random))))
    goals = [*_named_goals(game).values(), *_events(game)]
    for system, sought in ((game, goals), (product.system, product.aspects.values())):
        measures, states = Distances(system), list(_some_states(system, random))
        for goal in (goal for each in sought for goal in (each, not_(each))):
            by_any_way, distance = or_(*measures.ways(goal)), measures.to(goal)
            for state in states:
                holds, reached, far = state._evaluate(goal, by_any_way, distance)
                assert far >= 0
                assert holds == reached == (far == 0), (goal, state)


def plays(case):
    graph, guide = case.graph, Guide(case.game, case.seed, 1, Budget.of())
    for name, goal in _named_goals(case.game).items():
        if play := guide.play_to(goal, share=0.02):
            assert truth.showing(graph, name)(replayed(graph, play)[0]), (name, play.moves)
    for goal in _events(case.game):
        if play := guide.play_to(goal, share=0.02):
            assert replayed(graph, play)[0], play.moves
            *earlier, last = (state._holds(goal) for state in play.states())
            assert last, play.moves
            assert not any(earlier), play.moves


def _named_goals(game):
    claims = safety_claims(game).items()
    return {name: not_(and_(*(node for _, node in c))) for name, c in claims} | game.goals


def _events(game):
    """Each ending holds, and each rule applies."""
    applies = [or_(*(move.guard for move in rule.moves)) for rule in game.about.rules]
    return [goal for goal in (*(e.condition for e in game.endings), *applies) if goal is not FALSE]


def _some_states(system, random):
    for _ in range(4):
        state = start(system, deal=random_deal(system, random.getrandbits(32)))
        for _ in range(10):
            yield state
            moves = [move.name for move in system.moves if state._holds(move.succeeds)]
            if not moves:
                break
            state = state.apply(random.choice(moves))
