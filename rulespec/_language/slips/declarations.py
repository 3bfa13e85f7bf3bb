"""Slips in the use of what a spec declares: a misspelt reading, and a die that never lands."""

import ast
from collections.abc import Iterator, Sequence

from rulespec._base.errors import unknown
from rulespec._core.about import UNRULED
from .syntax import File, Slip, Syntax


def strange_readings(syntax: Syntax) -> Iterator[Slip]:
    for node in syntax.nodes:
        for subject, compared in _comparisons(syntax, node):
            if names := _readings(syntax, subject):
                for text in compared:
                    match text:
                        case ast.Constant(value=str(name)) if name not in names:
                            yield text.lineno, unknown("reading", name, names)


def _comparisons(
    syntax: Syntax, node: ast.AST
) -> Iterator[tuple[ast.AST, Sequence[ast.AST | None]]]:
    """What this node tests, and against what."""
    match node:
        case ast.Compare(ops=[ast.Eq() | ast.NotEq()], left=left, comparators=[right]):
            yield from ((left, [right]), (right, [left]))
        case ast.Match(subject=subject, cases=cases):
            yield subject, [value for case in cases for value in _values(case.pattern)]
        case _ if found := _look_up(node):
            key, table = found
            meant = syntax.file.meaning(table)
            if _serves_only(syntax, table, key):
                yield key, meant.keys if isinstance(meant, ast.Dict) else getattr(meant, "elts", [])


def _look_up(node: ast.AST) -> tuple[ast.expr, ast.expr] | None:
    match node:
        case (
            ast.Compare(ops=[ast.In() | ast.NotIn()], left=key, comparators=[table])
            | ast.Subscript(value=table, slice=key, ctx=ast.Load())
            | ast.Call(func=ast.Attribute(value=table, attr="get"), args=[key, *_])
        ):
            return key, table
    return None


def _serves_only(syntax: Syntax, table: ast.expr, key: ast.expr) -> bool:
    """A table that has other uses may have other keys for them."""
    file = syntax.file
    for read in file.variable(table).reads if isinstance(table, ast.Name) else ():
        use = file.parent[read]
        found = _look_up(file.parent[use] if isinstance(use, ast.Attribute) else use)
        if not found or file.meaning(found[0]) is not file.meaning(key):
            return False
    return True


def _values(pattern: ast.pattern | None) -> list[ast.expr]:
    match pattern:
        case ast.MatchOr(patterns=patterns):
            return [value for each in patterns for value in _values(each)]
        case ast.MatchAs():
            return _values(pattern.pattern)
    return [pattern.value] if isinstance(pattern, ast.MatchValue) else []


def _readings(syntax: Syntax, node: ast.AST) -> list[str]:
    """The names that this can have, if it is a reading and they are all written out."""
    file = syntax.file
    call = syntax.declaring(file.meaning(node), "ambiguity", "gap")
    if call is None:
        return []
    given = [*call.args[1:], *(word.value for word in call.keywords if word.arg == "readings")]
    names = [name for readings in given for name in _keys(file, readings)]
    return [*names, UNRULED] if names and syntax.declaring(call, "gap") else names


def _keys(file: File, node: ast.expr) -> list[str]:
    meant = file.meaning(node)
    may_grow = isinstance(node, ast.Name) and len(file.variable(node).reads) > 1
    if may_grow or not isinstance(meant, ast.Dict):
        return []
    names = [str(key.value) for key in meant.keys if isinstance(key, ast.Constant)]
    return names if len(names) == len(meant.keys) else []


def dice_that_never_land(syntax: Syntax) -> Iterator[Slip]:
    for node in syntax.nodes:
        if (call := syntax.declaring(node, "die")) and not _may_land(syntax.file, call, set()):
            yield call.lineno, "This die never lands. Say what a throw does under @die.lands()."


def _may_land(file: File, die: ast.AST, seen: set[ast.AST]) -> bool:
    """Whether anything but `roll` may be asked of this die, or of one among these dice."""
    if die in seen:
        return False
    seen.add(die)
    match use := file.parent[die]:
        case ast.Expr() | ast.Attribute(attr="roll"):
            return False
        case ast.Assign(targets=[ast.Name() as name]) | ast.AnnAssign(target=ast.Name() as name):
            variable = file.variable(name)
            is_local = isinstance(variable.scope, ast.FunctionDef)
            return not is_local or any(_may_land(file, read, seen) for read in variable.reads)
        case ast.List() | ast.ListComp() | ast.Dict() | ast.DictComp() | ast.Subscript():
            return _may_land(file, use, seen)
    return True
