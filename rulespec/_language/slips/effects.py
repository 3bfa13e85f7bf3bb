"""Effects that are built and never used."""

import ast
from collections.abc import Collection, Iterator

from rulespec._language.mistakes import End, end_of, looks_like_an_effect
from .syntax import Slip, Syntax, Variable

_MEND = "Put it in what the rule returns: `return when(...).then(effect, ...)`."
_FRESH = (ast.List, ast.ListComp, ast.Tuple)


class Dropped:
    """The values that a spec throws away, and the calls in them that look like effects.

    A Python set has `add` too, so a call counts only once it has been seen to make an effect.
    """

    def __init__(self, syntax: Syntax) -> None:
        self._file = syntax.file
        self._suspects = [
            (call, (value.lineno, f"{problem} {_MEND}"))
            for value, problem in self._unused(syntax)
            for call in self._origins(value, set())
        ]

    def effects(self, made: Collection[End]) -> list[Slip]:
        return [slip for call, slip in self._suspects if end_of(call) in made or self._waits(call)]

    def _unused(self, syntax: Syntax) -> Iterator[tuple[ast.expr, str]]:
        names = [node for node in syntax.nodes if isinstance(node, ast.Name)]
        for node in syntax.nodes:
            if isinstance(node, ast.Expr) and not looks_like_an_effect(node.value):
                yield node.value, "An effect is built here and never used."
        if any(name.id in ("locals", "vars", "eval") for name in names):
            return
        for variable, name in {self._file.variable(name): name.id for name in names}.items():
            if not name.startswith("_") and not self._uses(variable):
                for value in self._contents(variable):
                    yield value, f"An effect is put in `{name}`, which is never read."

    def _uses(self, variable: Variable) -> list[ast.AST]:
        """What reads the variable, other than to add to it."""
        return [self._file.parent[read] for read in variable.reads if not self._added(read)]

    def _added(self, name: ast.AST) -> ast.expr | None:
        """What is added to the list of this name here."""
        match use := self._file.parent[name]:
            case ast.AugAssign(op=ast.Add()) if use.target is name:
                return use.value
            case ast.Attribute(attr="append" | "extend" | "insert"):
                match self._file.parent[use]:
                    case ast.Call(func=called, args=[*_, value]) if called is use:
                        return value
        return None

    def _contents(self, variable: Variable) -> list[ast.expr]:
        """All that is put in a function's variable. Nothing if others may hold the same list."""
        if not isinstance(variable.scope, ast.FunctionDef):
            return []
        assigned = [self._file.assigned(n) for n in variable.bindings if not self._added(n)]
        added = [self._added(name) for name in (*variable.bindings, *variable.reads)]
        is_own = all(isinstance(value, _FRESH) for value in assigned)
        return [value for value in (*assigned, *(added if is_own else ())) if value]

    def _origins(self, node: ast.AST | None, seen: set[ast.AST]) -> Iterator[ast.AST]:
        """The calls, in a value or in the helper that gives it, that look like its effects."""
        if node is None or node in seen:
            return
        seen.add(node)
        if looks_like_an_effect(node):
            yield node
        else:
            for part in self._parts(node):
                yield from self._origins(part, seen)

    def _parts(self, node: ast.AST) -> list[ast.expr]:
        match node:
            case ast.List(elts=parts) | ast.Tuple(elts=parts) | ast.Set(elts=parts):
                return parts
            case ast.Dict(values=parts) | ast.BoolOp(values=parts):
                return parts
            case ast.ListComp(elt=part) | ast.SetComp(elt=part) | ast.GeneratorExp(elt=part):
                return [part]
            case ast.DictComp(value=part) | ast.Starred(value=part):
                return [part]
            case ast.IfExp(body=one, orelse=other) | ast.BinOp(left=one, op=ast.Add(), right=other):
                return [one, other]
            case ast.Call(func=ast.Name(id="list" | "tuple"), args=parts):
                return parts
            case ast.Call(func=helper):
                return self._results(self._file.meaning(helper))
            case ast.Name():  # a helper's list, which it builds only to return it
                variable = self._file.variable(node)
                if self._uses(variable) == [self._file.parent[node]]:
                    return self._contents(variable)
        return []

    def _results(self, helper: ast.AST) -> list[ast.expr]:
        """What a helper returns, unless it may be called for something else that it does."""
        if isinstance(helper, ast.Lambda):
            return [helper.body]
        if not isinstance(helper, ast.FunctionDef) or helper.decorator_list:
            return []
        results = []
        for node in self._file.within[helper]:
            match node:
                case ast.Return(value=value) | ast.Yield(value=value) | ast.YieldFrom(value=value):
                    results += [value] if value else []
                case ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name() as name))):
                    if not (self._added(name) and self._file.variable(name).scope is helper):
                        return []
                case ast.Expr(value=ast.Call()) | ast.Global() | ast.Nonlocal():
                    return []
        return results

    def _waits(self, node: ast.AST) -> bool:
        """Whether this is in a generator that nothing runs, so that it cannot have been seen."""
        while not isinstance(node, ast.stmt):
            node = self._file.parent[node]
            if isinstance(node, ast.GeneratorExp):
                return isinstance(self._file.parent[node], ast.Expr | ast.Assign | ast.Return)
            if isinstance(node, ast.Yield | ast.YieldFrom):
                return True
        return False
