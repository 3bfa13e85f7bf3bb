"""`endings-clash` and `rules-clash`: two sentences that apply at once, and disagree."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations

from rulespec import System
from rulespec._core.about import Clash, RestrictionInfo
from rulespec._core.nodes import FALSE, Node, and_, const, ne, not_, or_
from rulespec._core.system import Ending
from verify._results.questions import Question
from .scene import Scene, Suspicion
from .wording import asked, on_endings, result_in_words


def endings_that_clash(system: System) -> Iterator[Suspicion]:
    holds = {ending.name: ending.holds for ending in system.about.endings}
    for first, second in combinations(system.endings, 2):
        both = and_(first.condition, holds[second.name], _differ(first, second))
        if both is not FALSE:
            yield Suspicion([both], partial(_endings, first, second, both))


def rules_that_clash(system: System) -> Iterator[Suspicion]:
    for clash in system.about.clashes:
        yield Suspicion([clash.condition], partial(_rules, clash))


def _differ(a: Ending, b: Ending) -> Node:
    """Scores count only if both keep them."""
    scores = zip(a.scores, b.scores, strict=False)
    drawn = and_(const(a.draw != b.draw), not_(or_(*a.winners, *b.winners)))
    return or_(*map(ne, a.winners, b.winners), *(ne(x, y) for x, y in scores), drawn)


def _endings(first: Ending, second: Ending, both: Node, scene: Scene) -> Question | None:
    if not (witness := scene.witness(both)):
        return None
    one, other = (result_in_words(witness.trace.final, ending) for ending in (first, second))
    question = asked(
        scene.system,
        "endings-clash",
        [first.name, second.name],
        f"The endings “{first.name}” and “{second.name}” can both apply at once, with different "
        f"results: by the first {one}, and by the second {other}.",
        "Which ending counts when both apply?",
        [f"“{first.name}” counts, so {one}.", f"“{second.name}” counts, so {other}."],
        on_endings(scene.system, first.name, second.name),
    )
    order = f"“{first.name}” counts now only because the spec declares it first."
    return scene.with_frequency(replace(question, witness=witness, details=(order,)), both)


def _rules(clash: Clash, scene: Scene) -> Question | None:
    if not (witness := scene.witness(clash.condition)):
        return None
    demand, other = clash.demand, clash.other
    legal = witness.trace.final.legal_moves
    rules = {scene.system.named[move].rule for move in legal}
    sentences = [demand, other] if rules & set(demand.rules) or not legal else [other, demand]
    answers = [f"{_called(a)} overrides {_called(b)}." for a, b in (sentences, sentences[::-1])]
    question = asked(
        scene.system,
        "rules-clash",
        list(dict.fromkeys([*demand.rules, *other.rules])),
        f"{_called(demand)} and {_called(other)} can both apply at once, and no move obeys both.",
        "Which sentence gives way?",
        answers if legal else ["Neither gives way, and the game is stuck.", *answers],
        [*demand.cites, *other.cites],
    )
    order = ("Only their order in the spec decides which move is allowed.",) * bool(legal)
    return scene.with_frequency(replace(question, witness=witness, details=order), clash.condition)


def _called(sentence: RestrictionInfo) -> str:
    return f"“{sentence.cites[0]}”" if sentence.cites else f"`{sentence.name}` ({sentence.source})"
