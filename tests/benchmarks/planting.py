"""Faults such as a porter makes, planted one at a time in the source of a spec.

This works on Python's syntax, so it knows nothing of the expressions by which plays are chosen.
"""

import ast
import copy
import sys
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

from rulespec import RulespecError, load
from rulespec._loading import find_spec

KINDS = ("guard dropped", "bound off by one", "effect lost", "endings swapped")

_NO_RULES = {"always", "sometimes", "ranking", "phrase", "assume", "cite", "intended", "policy"}
_STRICTNESS = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}


@dataclass(frozen=True)
class Fault:
    kind: str
    line: int
    change: str
    tree: ast.Module

    def __str__(self):
        return f"line {self.line}, {self.kind}: {self.change}"


def faults(name):
    """Every fault that the edits below can make in this shipped game's spec."""
    tree = ast.parse(Path(find_spec(name).file).read_text(encoding="utf-8"))
    places = {id(node): place for place, node in enumerate(ast.walk(tree))}
    for node in _of_the_rules(tree):
        for kind, change, edit in _edits(node):
            changed = copy.deepcopy(tree)
            edit(list(ast.walk(changed))[places[id(node)]])
            yield Fault(kind, node.lineno, change, ast.fix_missing_locations(changed))


def built(name, fault):
    """The game with the fault, or None if the spec no longer loads."""
    spec = find_spec(name)
    scope = dict(vars(sys.modules[spec.define.__module__]))
    try:
        exec(compile(fault.tree, spec.file, "exec"), scope)
        return load(replace(spec, define=scope[spec.define.__name__].define))
    except RulespecError:
        return None


def _of_the_rules(node):
    for child in ast.iter_child_nodes(node):
        is_policy = any(_called(d) == "policy" for d in getattr(child, "decorator_list", ()))
        is_type = any(child is getattr(node, field, None) for field in ("annotation", "returns"))
        if _called(child) not in _NO_RULES and not (is_policy or is_type):
            yield child
            yield from _of_the_rules(child)


def _called(node):
    node = node.value if isinstance(node, ast.Expr | ast.Assign) else node
    function = getattr(node, "func", None)
    return getattr(function, "attr", None) or getattr(function, "id", None)


def _edits(node):
    """Each kind of fault, what it is in words, and a function that makes it in a copy."""
    if isinstance(node, ast.Call) and _called(node) == "when":
        yield from _removals("guard dropped", node, "args")
    if isinstance(node, ast.Call) and _called(node) in ("then", "otherwise", "in_order"):
        yield from _removals("effect lost", node, "args")
    if isinstance(node, ast.List) and any(_called(e) in ("set", "add") for e in node.elts):
        yield from _removals("effect lost", node, "elts")
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitAnd | ast.BitOr):
        for lost, kept in (("left", "right"), ("right", "left")):
            words = f"without {ast.unparse(getattr(node, lost))}"
            yield "guard dropped", words, _setting(lost, getattr(node, kept))
    if isinstance(node, ast.Compare) and len(node.ops) == 1:
        yield from _bounds(node)
    if isinstance(node, ast.Expr) and _called(node) in ("never", "must", "may"):
        yield "guard dropped", ast.unparse(node)[:70], _setting("value", ast.Constant(None))
    if isinstance(node, ast.FunctionDef):
        yield from _swaps(node)


def _setting(field, value):
    return lambda node: setattr(node, field, value)


def _removals(kind, node, field):
    parts = getattr(node, field)
    for part in parts:
        rest = [other for other in parts if other is not part]
        yield kind, f"without {ast.unparse(part)[:70]}", _setting(field, rest)


def _bounds(node):
    [operator], [bound], was = node.ops, node.comparators, ast.unparse(node)
    is_number = isinstance(bound, ast.Constant) and type(bound.value) is int
    is_size = any(word in was for word in ("len(", "size", "count", "total"))
    if type(operator) in _STRICTNESS or (isinstance(operator, ast.Eq) and (is_number or is_size)):
        for sign, words in ((ast.Add(), "+ 1"), (ast.Sub(), "- 1")):
            moved = ast.BinOp(bound, sign, ast.Constant(1))
            yield "bound off by one", f"{was} {words}", _setting("comparators", [moved])


def _swaps(function):
    """Two endings are tested in the other order, or each is given the other's condition."""
    body = function.body
    endings = [n for n, statement in enumerate(body) if _called(statement) == "ending"]
    for first, second in combinations(endings, 2):
        names = " and ".join(ast.unparse(body[n].value.args[0]) for n in (first, second))
        later = [*body[:first], *body[first + 1 : second + 1], body[first], *body[second + 1 :]]
        yield "endings swapped", f"the order of {names}", _setting("body", later)
        crossed = copy.deepcopy(later)
        a, b = (
            next(k for k in crossed[n].value.keywords if k.arg == "when")
            for n in (second - 1, second)
        )
        a.value, b.value = b.value, a.value
        yield "endings swapped", f"the conditions of {names}", _setting("body", crossed)
