"""A spec's rules in the author's own words, less the punctuation that Python makes them use."""

import ast
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy

from rulespec import System
from rulespec._core.about import RestrictionInfo, RuleInfo
from rulespec._core.source import syntax_of

_INDENT = "    "


def rule_text(rule: RuleInfo) -> str:
    """Empty for a rule that the author did not write, such as the steps of a shuffle."""
    function = _function(rule)
    return "\n".join(_statements(function.body)) if function else ""


def ending_text(game: System, name: str) -> str:
    return "\n".join(_options(_ending(game, name)))


def restriction_text(sentence: RestrictionInfo) -> str:
    call = _restriction(sentence)
    where = (
        [f"where {_words(getattr(test, 'body', test))}" for test in call.args[1:]] if call else []
    )
    return "\n".join([*where, *_options(call)])


def _options(call: ast.Call | None) -> list[str]:
    given = call.keywords if call else ()
    return [f"{k.arg} {_words(k.value)}" for k in given if k.arg not in ("cites", None)]


def terms(game: System) -> dict[str, str]:
    """What the spec's own names for conditions and effects stand for, as far as rules use them."""
    spec = game.about.spec
    define = next(iter(_functions(spec.file, spec.name.replace("-", "_"))), None)
    values: dict[str, list[ast.expr]] = {}
    for name, value in _assignments(define.body if define else []):
        values.setdefault(name, []).append(value)
    pending: list[ast.AST | None] = [_function(rule) for rule in game.about.rules]
    pending += [_ending(game, ending.name) for ending in game.endings]
    pending += map(_restriction, game.about.restrictions)
    used = set()
    while pending:
        tree = pending.pop()
        for node in ast.walk(tree) if tree else ():
            if isinstance(node, ast.Name) and node.id in values and node.id not in used:
                used.add(node.id)
                pending += values[node.id]
    return {
        name: ", and later ".join(map(_words, options))
        for name, options in values.items()
        if name in used and not any(_declares(option, define) for option in options)
    }


def _declares(value: ast.expr, define: ast.FunctionDef | None) -> bool:
    """Whether this is a call such as `game.pile(...)`, which the tables cover."""
    match value:
        case ast.Call(func=ast.Attribute(value=ast.Name(id=owner))) if define:
            return [owner] == [argument.arg for argument in define.args.args]
        case ast.Call(args=[ast.Name(id=first), *_]) if define:
            return [first] == [argument.arg for argument in define.args.args]
        case ast.IfExp(body=body):
            return _declares(body, define)
    return False


def _assignments(body: Iterable[ast.stmt]) -> Iterator[tuple[str, ast.expr]]:
    for statement in body:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                yield name, value
            case ast.Assign(targets=[ast.Tuple(elts=names)], value=ast.Tuple(elts=values)):
                yield from zip(map(ast.unparse, names), values, strict=False)
            case ast.If():
                yield from _assignments([*statement.body, *statement.orelse])


def _statements(body: Sequence[ast.stmt]) -> Iterator[str]:
    for place, statement in enumerate(body, 1):
        match statement:
            case ast.Expr(value=ast.Constant()):
                pass  # the docstring
            case ast.Return(value=ast.expr() as value):
                yield from _rule(value)
            case ast.If(test=test, body=[*_, ast.Return()] as then, orelse=otherwise):
                yield from _branches(
                    test, _statements(then), _statements([*otherwise, *body[place:]])
                )
                return
            case ast.If(test=test, body=then, orelse=otherwise):
                yield from _branches(test, _statements(then), _statements(otherwise))
            case _:
                yield from _words(statement).splitlines()


def _rule(node: ast.expr) -> Iterator[str]:
    match node:
        case ast.Call(func=ast.Attribute(value=rule, attr="weighted"), args=[weight]):
            yield from _rule(rule)
            yield f"with weight {_words(weight)}"
        case ast.Call(func=ast.Attribute(value=ast.Call(args=tests), attr="then"), args=effects):
            yield from _block("when", map(_words, tests))
            yield from _block("then", _effects(effects))
        case _:
            yield from _effects([node])


def _effects(nodes: Iterable[ast.expr]) -> Iterator[str]:
    for node in nodes:
        match node:
            case ast.List(elts=parts) | ast.Tuple(elts=parts):
                yield from _effects(parts)
            case ast.IfExp(test=test, body=then, orelse=otherwise):
                yield from _branches(test, _effects([then]), _effects([otherwise]))
            case ast.Call(func=ast.Name(id="in_order"), args=parts):
                for place, part in enumerate(parts):
                    yield from _block("next:" if place else "first:", _effects([part]))
            case ast.Starred(value=value):
                yield from _effects([value])
            case ast.ListComp() | ast.GeneratorExp():
                loops = " ".join(_words(loop).strip() for loop in node.generators)
                yield from _block(f"{loops}:", _effects([node.elt]))
            case ast.Call(func=ast.Attribute(value=ast.Call(args=tests), attr="then")) if tests:
                test = tests[0] if len(tests) == 1 else ast.BoolOp(ast.And(), tests)
                yield from _block(f"if {_words(test)}:", _effects(node.args))
            case ast.Call(func=ast.Attribute(value=rule, attr="otherwise")):
                yield from _effects([rule])
                yield from _block("else:", _effects(node.args))
            case ast.Call(func=ast.Attribute(value=cell, attr="set"), args=[value]):
                yield f"{_words(cell)} ← {_words(value)}"
            case _:
                yield _words(node)


def _branches(test: ast.expr, then: Iterable[str], otherwise: Iterable[str]) -> list[str]:
    yes = _block(f"if {_words(test)}:", list(then) or ["nothing"])
    return yes + _block("else:", otherwise)


def _block(head: str, body: Iterable[str]) -> list[str]:
    lines = [_INDENT + line for line in body]
    return [head, *lines] if lines else []


def _words(node: ast.AST) -> str:
    return ast.unparse(_Plain().visit(deepcopy(node)))


class _Plain(ast.NodeTransformer):
    def visit(self, node: ast.AST) -> ast.AST:
        match node := self.generic_visit(node):
            case ast.UnaryOp(op=ast.Invert(), operand=ast.Compare(ops=[ast.Eq()]) as equal):
                return ast.Compare(equal.left, [ast.NotEq()], equal.comparators)
            case ast.UnaryOp(op=ast.Invert(), operand=operand):
                return ast.UnaryOp(ast.Not(), operand)
            case ast.BinOp(left=left, op=ast.BitAnd() | ast.BitOr() as op, right=right):
                joint = ast.And() if isinstance(op, ast.BitAnd) else ast.Or()
                flat = isinstance(left, ast.BoolOp) and type(left.op) is type(joint)
                return ast.BoolOp(joint, [*(left.values if flat else [left]), right])  # type: ignore[attr-defined]
            case ast.Call(func=ast.Name(id="choose"), args=[test, then, otherwise]):
                return ast.IfExp(test, then, otherwise)
            case ast.Call(func=function, args=[ast.GeneratorExp() as items], keywords=[]):
                return ast.Name(ast.unparse(function) + ast.unparse(items))  # one pair of brackets
        return node


def _function(rule: RuleInfo) -> ast.FunctionDef | None:
    if (source := rule.effects) is None:
        return None
    # A spec may define a rule twice, for two readings. The decorators come before `lineno`.
    return min(
        _functions(source.file, rule.name),
        key=lambda f: max(f.lineno - source.line, source.line - (f.end_lineno or 0), 0),
        default=None,
    )


def _ending(game: System, name: str) -> ast.Call | None:
    calls = []
    for node in syntax_of(game.about.spec.file):
        match node:
            case ast.Call(func=ast.Attribute(attr="ending"), args=[ast.Constant(value=found)]):
                calls += [node] * (found == name)
    return calls[0] if len(calls) == 1 else None


def _restriction(sentence: RestrictionInfo) -> ast.Call | None:
    for node in syntax_of(sentence.source.file):
        match node:
            case ast.Call(func=ast.Attribute(attr=sentence.kind)):
                if node.lineno <= sentence.source.line <= (node.end_lineno or 0):
                    return node
    return None


def _functions(file: str, name: str) -> list[ast.FunctionDef]:
    return [n for n in syntax_of(file) if isinstance(n, ast.FunctionDef) and n.name == name]
