"""What a test of a port should reach, and the report names if it does not."""

from itertools import combinations

from rulespec import System
from rulespec._core.nodes import FALSE, TRUE, Node, add, and_, lt, not_, or_, walk
from rulespec._core.sides import win_in_words
from rulespec._core.system import Ending, Variable
from rulespec._display.conditions import node_in_words


def overlaps(game: System) -> dict[str, Node]:
    """For each two endings, that both hold, so that their order decides."""
    pairs = combinations(game.about.endings, 2)
    return _possible([(f"{a.name} with {b.name}", and_(a.holds, b.holds)) for a, b in pairs])


def results(game: System) -> dict[str, Node]:
    """Each way for each ending to come out: who wins, and which way the scores are counted."""
    return _possible(
        [
            (f"{ending.name}: {name}", and_(ending.condition, case))
            for ending in game.endings
            for name, case in (*_winners(game, ending), *_scorings(game, ending))
            if case is not TRUE
        ]
    )


def numbers(game: System) -> list[Variable]:
    """The spec's own variables that have a least and a greatest value."""
    declared = {sight.value for sight in game.sights}
    counting = (v for v in game.variables if v.domain.kind == "int" and v.node in declared)
    return [variable for variable in counting if variable.node.low < variable.node.high]


def _winners(game: System, ending: Ending) -> list[tuple[str, Node]]:
    won = [or_(*(ending.winners[seat] for seat in side)) for side in game.sides]
    alone = zip(map(win_in_words, game.sides), ending.won_by(game.sides), strict=True)
    return [*alone, ("nobody wins", not_(or_(*won))), ("the win is shared", lt(TRUE, add(*won)))]


def _scorings(game: System, ending: Ending) -> list[tuple[str, Node]]:
    """A score branches where it chooses between values, or counts something only if it is so."""
    stops = {node for node in walk(ending.scores) if node.op in ("eq", "lt", "not", "and", "or")}
    tests: dict[Node, None] = {}
    for node in walk(ending.scores, stops):
        if node.op == "ite":
            tests[node.args[0]] = None
        elif node.op == "mul":
            tests |= dict.fromkeys(arg for arg in node.args if arg in stops)
    return [
        (node_in_words(game, case) or f"branch {number} of the scores is {taken}", case)
        for number, test in enumerate(tests, 1)
        for case, taken in ((test, "taken"), (not_(test), "not taken"))
    ]


def _possible(cases: list[tuple[str, Node]]) -> dict[str, Node]:
    """Several endings may have one name."""
    named: dict[str, Node] = {}
    for name, case in cases:
        if case is not FALSE:
            named[name] = or_(named.get(name, FALSE), case)
    return named
