"""What induction has to rule out, as conditions on the deal or on one state."""

from collections import Counter
from collections.abc import Iterator, Mapping

from rulespec import System
from rulespec._core import nodes
from rulespec._core.nodes import FALSE, TRUE, Node, and_, const, eq, not_, substitute
from rulespec._core.system import Move

_LONG_SUM = 4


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


class Obligations:
    def __init__(self, system: System) -> None:
        self.system = system
        self._starts = {variable.node: variable.start for variable in system.variables}
        self._rerolled = {die: nodes.var(f"{die.name}'", die.low, die.high) for die in system.noise}
        self._effects = {move: _Effect(move, self._rerolled) for move in system.moves}
        self._breaks: dict[Node, list[tuple[Move, Node]]] = {}

    def fails_at_start(self, clause: Node) -> Node:
        return not_(substitute([clause], self._starts)[0])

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


class _Effect:
    """A move's updates, simplified by the values that its guard fixes."""

    def __init__(self, move: Move, rerolled: Mapping[Node, Node]) -> None:
        self._fixed = dict(_fixed_by(move.guard))
        values = substitute([new for _, new in move.updates], self._fixed)
        self.after = dict(zip((old for old, _ in move.updates), values, strict=True)) | {**rerolled}
        self._changes: dict[Node, tuple[Node, Node, Node]] = {}

    def preserves(self, clause: Node) -> Node:
        return and_(*map(self._preserves, conjuncts(clause)))

    def _preserves(self, part: Node) -> Node:
        # Summands that the move leaves alone cancel out. z3 does not notice, and times out.
        if part.op == "eq" and part.args[1].op == "const":
            subject = part.args[0]
            if _is_long_sum(subject):
                return eq(self._change(subject), FALSE)
            if subject.op == "mod" and _is_long_sum(subject.args[0]):
                total, modulus = subject.args
                if modulus.op == "const":
                    return eq(nodes.mod(self._change(total), modulus), FALSE)
        after = substitute([part], self._fixed | self.after)[0]
        return TRUE if after is part else after

    def _change(self, total: Node) -> Node:
        """By how much a sum grows. Summands that change under one condition cancel together."""
        groups: dict[Node, list[Node]] = {}
        for summand in total.args:
            written = [self.after[v] for v in nodes.support([summand]) if v in self.after]
            if written:
                condition = written[0].args[0] if written[0].op == "ite" else TRUE
                groups.setdefault(condition, []).append(summand)
        changes = []
        for condition, summands in groups.items():
            before = nodes.add(*substitute(summands, self._fixed))
            branches = (
                nodes.sub(nodes.add(*substitute(summands, self._given(condition, branch))), before)
                for branch in ((1,) if condition is TRUE else (1, 2))
            )
            changes.append(nodes.ite(condition, next(branches), next(branches, FALSE)))
        return nodes.add(*changes)

    def _given(self, condition: Node, branch: int) -> dict[Node, Node]:
        return self._fixed | {
            old: new.args[branch] if new.op == "ite" and new.args[0] is condition else new
            for old, new in self.after.items()
        }


def _is_long_sum(node: Node) -> bool:
    return node.op == "add" and len(node.args) >= _LONG_SUM


def _fixed_by(guard: Node) -> Iterator[tuple[Node, Node]]:
    for part in conjuncts(guard):
        if part.op == "var":
            yield part, TRUE
        elif part.op == "not" and part.args[0].op == "var":
            yield part.args[0], FALSE
        elif part.op == "eq" and (part.args[0].op, part.args[1].op) == ("var", "const"):
            yield part.args[0], part.args[1]
