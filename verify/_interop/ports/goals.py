"""What a thorough test of a port should reach, worked out from the spec."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from rulespec import System
from rulespec._core.nodes import FALSE, Node, and_, const, eq, ne, not_, or_
from rulespec._core.system import Move


@dataclass(frozen=True, eq=False)
class Goal:
    """To make one of these moves while its condition holds. None stands for just being there."""

    purpose: str
    ways: Mapping[str | None, Node]

    @property
    def condition(self) -> Node:
        return or_(*self.ways.values())


def main_goals(game: System) -> list[Goal]:
    """Each rule, and each ending."""
    rules = [Goal(rule, {m.name: m.succeeds for m in moves}) for rule, moves in _rules(game)]
    return rules + [Goal(ending.name, {None: ending.condition}) for ending in game.endings]


def cases(game: System) -> list[Goal]:
    """The finer cases. Many cannot arise, which is why they are not reported one by one."""
    goals = [Goal(move.name, {move.name: move.succeeds}) for move in game.moves]
    goals += [Goal("stuck", {None: game.stuck})]
    goals += [Goal(name, {None: holds}) for name, holds in game.goals.items()]
    for ending in game.endings:
        outcomes = [*ending.winners, *map(not_, ending.winners), *_reasons(ending.condition)]
        goals += [Goal(ending.name, {None: and_(ending.condition, case)}) for case in outcomes]
    for rule, moves in _rules(game):
        grouped: dict[object, dict[str | None, Node]] = {}
        for move in moves:
            for key, case in _cases_of(game, move):
                grouped.setdefault(key, {})[move.name] = and_(move.succeeds, case)
        goals += [Goal(rule, ways) for ways in grouped.values()]
        goals += [Goal(f"almost {rule}", {None: case}) for case in _near_misses(game, moves)]
    distinct = {tuple(goal.ways.items()): goal for goal in goals if goal.condition is not FALSE}
    return list(distinct.values())


def _rules(game: System) -> list[tuple[str, list[Move]]]:
    return [(rule, list(moves)) for rule, moves in groupby(game.moves, lambda move: move.rule)]


def _cases_of(game: System, move: Move) -> Iterator[tuple[object, Node]]:
    """Each seat makes it, for each reason; each thing that it may change changes, and does not."""
    for seat in range(game.players):
        yield seat, eq(game.mover, const(seat))
    for place, condition in enumerate(move.conditions):
        for number, reason in enumerate(_reasons(condition.node)):
            yield (place, number), reason
    for old, new in move.updates:
        yield (old, "changes"), ne(old, new)
        yield (old, "stays"), eq(old, new)
        yield (old, "to its least"), and_(ne(old, new), eq(new, const(old.low)))
        if new.op == "ite":
            yield (old, "then"), new.args[0]
            yield (old, "otherwise"), not_(new.args[0])


def _reasons(condition: Node) -> list[Node]:
    """The alternatives that can make a condition hold, such as each line on a board."""
    found: dict[Node, None] = {}
    seen, stack = set(), [condition]
    while stack:
        node = stack.pop()
        if node.op in ("and", "or") and node not in seen:
            seen.add(node)
            stack += node.args
            found.update(dict.fromkeys(node.args if node.op == "or" else ()))
    return list(found)


def _near_misses(game: System, moves: Sequence[Move]) -> list[Node]:
    """For each condition of a rule, that it alone forbids a move."""
    misses: dict[int, list[Node]] = {}
    for move in moves:
        tests = [condition.node for condition in move.conditions]
        for place, test in enumerate(tests):
            others = (*tests[:place], *tests[place + 1 :])
            misses.setdefault(place, []).append(and_(not_(test), *others))
    return [and_(not_(game.over), or_(*ways)) for ways in misses.values()]
