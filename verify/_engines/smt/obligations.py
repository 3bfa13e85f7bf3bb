"""What induction has to rule out, as conditions on the deal or on one state."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

from rulespec import System
from rulespec._core import nodes
from rulespec._core.evaluate import Program
from rulespec._core.nodes import FALSE, TRUE, Node, and_, const, eq, not_, substitute
from rulespec._core.system import Deal, Move
from .changes import Change, conjuncts, in_each_case, reads, tabulated

_LONG_SUM = 5


def dealt_fairly(system: System) -> list[Node]:
    """What the slots hold after any deal that the set-up allows."""
    facts = []
    for deal in system.deals:
        copies = Counter(deal.cards)
        compare = eq if len(deal.slots) == len(deal.cards) else nodes.le
        for code in range(deal.domain.low, deal.domain.high + 1):
            times = nodes.add(*(eq(slot, const(code)) for slot in deal.slots))
            facts.append(compare(times, const(copies[code])))
        facts.append(deal.condition)
    return facts


def counts(condition: Node) -> bool:
    """Whether it compares a long sum, as a law of conservation does."""
    return bool(_comparisons(condition))


class Obligations:
    def __init__(self, system: System) -> None:
        self.system = system
        self.effort = 0
        """How many nodes have been rewritten for steps, roughly."""
        self._starts = {variable.node: variable.start for variable in system.variables}
        self._rerolled = {die: nodes.own(f"{die.name}'", die.low, die.high) for die in system.noise}
        self._changes = {move: Change(move, self._rerolled) for move in system.moves}
        self._breaks: dict[tuple[Node, Move], Node] = {}

    def fails_at_start(self, clause: Node) -> Node:
        at_start = substitute([clause], self._starts)[0]
        totals = {node: node for node in nodes.walk([at_start]) if node.op == "add"}
        for deal in self.system.deals:
            totals = {old: _whatever_the_order(new, deal) for old, new in totals.items()}
        tables = ((old, tabulated(new)) for old, new in totals.items())
        totals |= {old: table for old, table in tables if table.op == "const"}
        return not_(substitute([at_start], {a: b for a, b in totals.items() if a is not b})[0])

    def breaks(self, clause: Node) -> Iterator[tuple[Move, Node]]:
        """Each move that might break the clause, and when it does, given that the clause holds."""
        size = len(nodes.walk([clause]))
        for move, change in self._changes.items():
            if change.touches(clause):
                if (clause, move) not in self._breaks:
                    self.effort += size
                    kept = and_(*(_preserves(change, part) for part in conjuncts(clause)))
                    self._breaks[clause, move] = and_(move.succeeds, not_(kept))
                if self._breaks[clause, move] is not FALSE:
                    yield move, self._breaks[clause, move]

    def lowers(self, move: Move, measures: Sequence[Node], cancelling: bool) -> Node:
        """A condition under which the move, if it is legal, lowers the measures in their order.

        A sum falls if one summand does and none rises, which is quick to state and to prove.
        `cancelling` also allows for some that rise while others fall.
        """
        change, falls = self._changes[move], FALSE
        for measure in reversed(measures):
            ways = [change.growths(measure), *([[change.growth(measure)]] if cancelling else [])]
            falls = nodes.or_(*(_falls(growths, falls) for growths in ways))
        return nodes.implies(move.guard, falls)


def _falls(growths: Sequence[Node], otherwise: Node) -> Node:
    rises = (in_each_case(growth, partial(nodes.lt, FALSE)) for growth in growths)
    falls = (in_each_case(growth, lambda case: nodes.lt(case, FALSE)) for growth in growths)
    return and_(not_(nodes.or_(*rises)), nodes.or_(*falls, otherwise))


def _whatever_the_order(total: Node, deal: Deal) -> Node:
    """Summands that score each slot of a full deal alike add up to the score of its cards."""
    if total.op != "add" or not len(total.args) >= len(deal.slots) == len(deal.cards) > 1:
        return total
    by_slot: dict[Node, list[Node]] = {slot: [] for slot in deal.slots}
    rest: list[Node] = []
    for summand in total.args:
        read = reads(summand)
        (by_slot.get(read[0], rest) if len(read) == 1 else rest).append(summand)
    first = deal.slots[0]
    score = nodes.add(*by_slot[first])
    if any(substitute([nodes.add(*own)], {s: first})[0] is not score for s, own in by_slot.items()):
        return total
    worth = Program([score], [first])
    return nodes.add(*rest, const(sum(worth([card])[0] for card in deal.cards)))


def _preserves(change: Change, part: Node) -> Node:
    known = {part.args[0]: FALSE} if part.op == "not" else {part: TRUE}
    rewritten = {
        atom: _compare_again(change, atom, known.get(atom, atom), *compared)
        for atom, compared in _comparisons(part)
    }
    if part in rewritten:
        return rewritten[part]
    after = change.after(part, rewritten)
    return TRUE if after is part else after


def _compare_again(
    change: Change, atom: Node, before: Node, total: Node, modulus: Node | None
) -> Node:
    """A comparison's value after the move, by way of its value before."""
    growth = change.growth(total)
    if modulus is not None:
        growth = nodes.mod(growth, modulus)
    unchanged = in_each_case(growth, partial(eq, FALSE))
    if unchanged is TRUE or (before is TRUE and atom.op != "lt"):
        return and_(unchanged, before)
    if atom.op == "mod":
        return eq(unchanged, before)
    after = change.after(atom)
    if atom.op == "lt":
        stays_true = and_(before, nodes.le(growth, FALSE))
        stays_false = and_(not_(before), nodes.le(FALSE, growth))
        return nodes.or_(stays_true, and_(not_(stays_false), after))
    return nodes.ite(unchanged, before, and_(not_(before), after))


@lru_cache(maxsize=256)
def _comparisons(condition: Node) -> list[tuple[Node, tuple[Node, Node | None]]]:
    """Each `a == b`, `a < b`, `a % m == k` or `a % 2` on a long sum, with the sum and modulus."""
    found = []
    for node in nodes.walk([condition]):
        remainder = node.args[0] if node.op == "eq" and node.args[1].op == "const" else node
        modulus = None
        if remainder.op == "mod" and (remainder is not node or node.args[1] is const(2)):
            total, modulus = remainder.args
        elif node.op in ("eq", "lt") and any(arg.op == "add" for arg in node.args):
            total = nodes.sub(*node.args)
        else:
            continue
        is_long = total.op == "add" and len(total.args) >= _LONG_SUM
        if is_long and (modulus is None or modulus.op == "const"):
            found.append((node, (total, modulus)))
    return found
