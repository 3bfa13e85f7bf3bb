"""Terms from the core's own expressions, for what no author wrote or no tree can hold.

These never fault, as the core's do not. An enumeration's codes become its labels where they can.
"""

from collections import Counter
from collections.abc import Callable, Mapping

from rulespec._core.nodes import Node, ne, substitute, walk
from rulespec._core.nodes import const as constant
from rulespec._core.system import EMPTY, Domain
from .layout import Layout
from .terms import NOW, NULL, Term, Variable, call, const, method, require_exact, table, term, var

TRUTH, NUMBER = Domain("bool", 0, 1), Domain("int", 0, 0)

_CONDITIONS = {"and": "&&", "or": "||", "not": "!", "eq": "===", "lt": "<"}
_DEEPEST, _MOST_REPEATED = 12, 4


class Core:
    def __init__(
        self, layout: Layout, stand_ins: Mapping[Node, Node], apart: Callable[[Term], Term]
    ) -> None:
        """`apart` makes a function of some statements, and gives its call."""
        self._layout, self._stand_ins, self._apart = layout, stand_ins, apart
        self._terms: dict[Node, Term] = {}
        self._values: dict[tuple[Node, Domain], Term] = {}

    def value(self, node: Node, domain: Domain) -> Term:
        if (node, domain) not in self._values:
            self._values[node, domain] = self._value(node, domain)
        return self._values[node, domain]

    def _value(self, node: Node, domain: Domain) -> Term:
        if self._stand_ins:
            [node] = substitute([node], self._stand_ins)
        nodes = walk([node])
        self._terms = {}
        for part in nodes:
            self._terms[part] = self._term(part)
        operands = sum(len(part.args) for part in nodes)
        if node.depth <= _DEEPEST and self._terms[node].size <= 200 + 6 * _MOST_REPEATED * operands:
            return self._as(domain, node)
        uses, depths = Counter(arg for part in nodes for arg in part.args), Counter[Node]()
        lines: list[Term] = []
        for part in (part for part in nodes if part.args):
            self._terms[part] = self._term(part)
            depths[part] = 1 + max(depths[arg] for arg in part.args)
            if uses[part] > 1 or depths[part] > _MOST_REPEATED:
                name = var(Variable(f"v{len(lines) + 1}"))
                lines.append(term("let", name, self._terms[part]))
                self._terms[part], depths[part] = name, 0
        return self._apart(term("block", *lines, term("return", self._as(domain, node))))

    def _domain(self, node: Node) -> Domain:
        """What the node's own term stands for."""
        if node.op == "var":
            return self._layout.variables[node].domain
        return TRUTH if node.op in _CONDITIONS else NUMBER

    def _as(self, wanted: Domain, node: Node) -> Term:
        found, own = self._terms[node], self._domain(node)
        if node.op == "const":
            is_member = wanted.kind != "enum" or EMPTY <= node.low < len(wanted.labels)
            return const(wanted.decode(node.low)) if is_member else NULL
        if (own.kind, own.labels) == (wanted.kind, wanted.labels):
            return found
        if wanted.kind == "bool":
            return term("===", found, const(own.decode(1) if node.high > 0 else None))
        if wanted.kind == "int" and own.kind == "bool":
            return call("Number", found)
        if wanted.kind == "int":
            return method("indexOf", const(own.labels), found)
        if node.op == "ite" and found.op == "?:":
            return found.with_args([found.args[0], *(self._as(wanted, a) for a in node.args[1:])])
        member = term("index", const(table(dict(enumerate(wanted.labels)))), self._as(NUMBER, node))
        return member if node.low >= 0 else term("??", member, NULL)

    def _term(self, node: Node) -> Term:
        require_exact(max(node.high, -node.low))
        op, args = node.op, node.args
        if not args:
            return const(node.low) if op == "const" else self._layout.place(node, NOW)
        if op == "not" and (own := self._domain(args[0])).kind != "bool":
            return term("===", self._terms[args[0]], const(own.decode(0)))
        if op == "and":
            pinned = [a.args[0] for a in args if a.op == "eq" and a.args[1].low > EMPTY]
            implied = [ne(subject, constant(EMPTY)) for subject in pinned]
            args = tuple(arg for arg in args if arg not in implied)
        if op in ("and", "or", "not"):
            return term(_CONDITIONS[op], *(self._as(TRUTH, arg) for arg in args))
        if op == "eq":
            own, other = map(self._domain, args)
            is_alike = (args[1].op == "const" and args[0].op == "var") or own == other
            return term("===", *(self._as(own if is_alike else NUMBER, arg) for arg in args))
        numbers = [self._as(NUMBER, arg) for arg in args]
        if op == "ite":
            return term("?:", self._as(TRUTH, args[0]), *numbers[1:])
        if op == "pick":
            return call("pickFrom", numbers[0], term("array", *numbers[1:]))
        if op in ("div", "mod"):
            result = call("floorDivide" if op == "div" else "modulo", *numbers)
            if args[1].low <= 0 <= args[1].high:
                return term("?:", term("===", numbers[1], const(0)), const(0), result)
            return result
        if op == "add":
            require_exact(sum(max(arg.high, -arg.low) for arg in args))
        return term({"add": "+", "mul": "*", "lt": "<"}[op], *numbers)
