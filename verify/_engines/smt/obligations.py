"""What induction has to rule out, as conditions on the deal or on one state."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache

from rulespec import System
from rulespec._core import nodes
from rulespec._core.evaluate import Program
from rulespec._core.nodes import FALSE, TRUE, Node, and_, const, eq, not_, substitute
from rulespec._core.system import Deal, Move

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


def conjuncts(condition: Node) -> list[Node]:
    """Conditions that together say the same."""
    found: dict[Node, None] = {}
    seen, stack = set(), [condition]
    while stack:
        node = stack.pop()
        if node in seen:
            continue
        seen.add(node)
        if node.op == "and":
            stack += reversed(node.args)
        elif node.op == "not" and node.args[0].op == "or":
            stack += map(not_, reversed(node.args[0].args))
        elif node is not TRUE:
            found[node] = None
    return list(found)


def counts(condition: Node) -> bool:
    """Whether it compares a long sum, as a law of conservation does."""
    return bool(_comparisons(condition))


class Obligations:
    def __init__(self, system: System) -> None:
        self.system = system
        self._starts = {variable.node: variable.start for variable in system.variables}
        self._rerolled = {die: nodes.own(f"{die.name}'", die.low, die.high) for die in system.noise}
        self._effects = {move: _Effect(move, self._rerolled) for move in system.moves}
        self._breaks: dict[Node, list[tuple[Move, Node]]] = {}

    def fails_at_start(self, clause: Node) -> Node:
        at_start = substitute([clause], self._starts)[0]
        totals = {node: node for node in nodes.walk([at_start]) if node.op == "add"}
        for deal in self.system.deals:
            totals = {old: _whatever_the_order(new, deal) for old, new in totals.items()}
        return not_(substitute([at_start], {a: b for a, b in totals.items() if a is not b})[0])

    def breaks(self, clause: Node) -> list[tuple[Move, Node]]:
        """Each move that might break the clause, and when it does, given that the clause holds."""
        if clause not in self._breaks:
            reads = set(nodes.support([clause]))
            broken = (
                (move, and_(move.succeeds, not_(effect.preserves(clause))))
                for move, effect in self._effects.items()
                if not reads.isdisjoint(effect.after)
            )
            self._breaks[clause] = [(move, when) for move, when in broken if when is not FALSE]
        return self._breaks[clause]


def _whatever_the_order(total: Node, deal: Deal) -> Node:
    """Summands that score each slot of a full deal alike add up to the score of its cards."""
    if total.op != "add" or not len(total.args) >= len(deal.slots) == len(deal.cards) > 1:
        return total
    by_slot: dict[Node, list[Node]] = {slot: [] for slot in deal.slots}
    rest: list[Node] = []
    for summand in total.args:
        reads = _reads(summand)
        (by_slot.get(reads[0], rest) if len(reads) == 1 else rest).append(summand)
    first = deal.slots[0]
    score = nodes.add(*by_slot[first])
    if any(substitute([nodes.add(*own)], {s: first})[0] is not score for s, own in by_slot.items()):
        return total
    worth = Program([score], [first])
    return nodes.add(*rest, const(sum(worth([card])[0] for card in deal.cards)))


class _Effect:
    """A move's updates, simplified by the values that its guard fixes."""

    def __init__(self, move: Move, rerolled: Mapping[Node, Node]) -> None:
        self._fixed = dict(_fixed_by(move.guard))
        values = substitute([new for _, new in move.updates], self._fixed)
        self.after = dict(zip((old for old, _ in move.updates), values, strict=True)) | {**rerolled}
        self._cases: dict[tuple[Node, bool], tuple[dict[Node, Node], dict[Node, Node]]] = {}

    def preserves(self, clause: Node) -> Node:
        return and_(*map(self._preserves, conjuncts(clause)))

    def _preserves(self, part: Node) -> Node:
        known = {part.args[0]: FALSE} if part.op == "not" else {part: TRUE}
        rewritten = {
            atom: self._compare_again(atom, known.get(atom, atom), *compared)
            for atom, compared in _comparisons(part)
        }
        if part in rewritten:
            return rewritten[part]
        after = substitute([part], self._fixed | self.after | rewritten)[0]
        return TRUE if after is part else after

    def _compare_again(self, atom: Node, before: Node, total: Node, modulus: Node | None) -> Node:
        """A comparison's value after the move, by way of its value before.

        Summands that the move leaves alone cancel out. z3 does not notice, and times out.
        """
        change = self._change(total)
        if modulus is not None:
            change = nodes.mod(change, modulus)
        unchanged = eq(change, FALSE)
        if unchanged is TRUE or (before is TRUE and atom.op != "lt"):
            return and_(unchanged, before)
        if atom.op == "mod":
            return eq(unchanged, before)
        after = substitute([atom], self._fixed | self.after)[0]
        if atom.op == "lt":
            stays_true = and_(before, nodes.le(change, FALSE))
            stays_false = and_(not_(before), nodes.le(FALSE, change))
            return nodes.or_(stays_true, and_(not_(stays_false), after))
        return nodes.ite(unchanged, before, and_(not_(before), after))

    def _change(self, total: Node) -> Node:
        """By how much a sum grows. Summands that change under one condition cancel together."""
        groups: dict[Node, list[Node]] = {}
        for summand in total.args:
            written = [self.after[v] for v in _reads(summand) if v in self.after]
            if written:
                condition = written[0].args[0] if written[0].op == "ite" else TRUE
                groups.setdefault(condition, []).append(summand)
        changes = []
        for condition, summands in groups.items():
            growth = self._growth(summands, condition, True)
            if condition is not TRUE:
                growth = nodes.ite(condition, growth, self._growth(summands, condition, False))
            changes.append(growth)
        return nodes.add(*changes)

    def _growth(self, summands: list[Node], condition: Node, holds: bool) -> Node:
        old, new = (nodes.add(*substitute(summands, at)) for at in self._case(condition, holds))
        return nodes.sub(new, old)

    def _case(self, condition: Node, holds: bool) -> tuple[dict[Node, Node], dict[Node, Node]]:
        """What is fixed if the condition holds, or does not, and the values after the move."""
        if (condition, holds) not in self._cases:
            fixed = self._fixed | dict(_fixed_by(condition if holds else not_(condition)))
            known = fixed if condition is TRUE else fixed | {condition: const(holds)}
            values = substitute(list(self.after.values()), known)
            later = fixed | dict(zip(self.after, values, strict=True))
            self._cases[condition, holds] = fixed, later
        return self._cases[condition, holds]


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


@lru_cache(maxsize=1 << 14)
def _reads(node: Node) -> tuple[Node, ...]:
    return (node,) if node.op == "var" else tuple(nodes.support([node]))


def _fixed_by(guard: Node) -> Iterator[tuple[Node, Node]]:
    for part in conjuncts(guard):
        if part.op == "var":
            yield part, TRUE
        elif part.op == "not" and part.args[0].op == "var":
            yield part.args[0], FALSE
        elif part.op == "eq" and (part.args[0].op, part.args[1].op) == ("var", "const"):
            yield part.args[0], part.args[1]
