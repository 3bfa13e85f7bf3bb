"""A function's source, fit to stand by itself."""

import ast
import copy
import dis
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType
from typing import NamedTuple

from rulespec._core.source import syntax_of

OWN_CLASS = "_own_class"


class CannotPack(Exception):
    """Its text says what the picture does that a page cannot."""


class Definition(NamedTuple):
    text: str  # defines `_function`
    outer: list[str]  # the names that it takes from around it
    attributes: set[str]  # those that it may ask any object for
    imports: list[str]


@lru_cache(maxsize=256)
def definition(
    code: CodeType, defaults: tuple[str, ...], keywords: tuple[tuple[str, str], ...]
) -> Definition:
    """Without annotations and decorators, and with these expressions as its defaults."""
    node = copy.deepcopy(_syntax(code))
    node.args.defaults = list(map(ast.Name, defaults))
    given: dict[str, ast.expr] = {name: ast.Name(value) for name, value in keywords}
    node.args.kw_defaults = [given.get(a.arg) for a in node.args.kwonlyargs]
    if isinstance(node, ast.FunctionDef):
        node.name, node.decorator_list = "_function", []
    for part in ast.walk(node):
        match part:
            case ast.Call(ast.Name("super"), []):  # outside its class it must be told which that is
                part.args = [ast.Name(OWN_CLASS), ast.Name(code.co_varnames[0])]
    text = "_function = " * isinstance(node, ast.Lambda) + ast.unparse(_Bare().visit(node))
    codes = list(_within(compile(text, "<picture>", "exec")))[1:]
    steps = (step for own in codes for step in dis.get_instructions(own))
    parts = list(ast.walk(node))
    return Definition(
        text,
        sorted({step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}),
        {part.attr for part in parts if isinstance(part, ast.Attribute)}
        | {text for own in codes for text in own.co_consts if isinstance(text, str)},
        [alias.name for part in parts if isinstance(part, ast.Import) for alias in part.names]
        + [part.module or "." for part in parts if isinstance(part, ast.ImportFrom)],
    )


def _syntax(code: CodeType) -> ast.FunctionDef | ast.Lambda:
    spans = [(line, column) for line, _, column, end in code.co_positions() if line and end]

    def is_it(node: ast.FunctionDef | ast.Lambda) -> bool:
        if isinstance(node, ast.FunctionDef):
            first = node.decorator_list[0].lineno if node.decorator_list else node.lineno
            return (node.name, first) == (code.co_name, code.co_firstlineno)
        start, end = (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)
        return node.lineno == code.co_firstlineno and all(start <= at <= end for at in spans)

    nodes = (n for n in syntax_of(code.co_filename) if isinstance(n, ast.FunctionDef | ast.Lambda))
    if found := list(filter(is_it, nodes)):
        return found[-1]  # of lambdas within each other, the innermost
    raise CannotPack(f"it uses `{code.co_name}`, whose source cannot be found")


def _within(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _within(constant)


class _Bare(ast.NodeTransformer):
    def visit_arg(self, node: ast.arg) -> ast.arg:
        node.annotation = None
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        if node.value is None:
            return ast.Pass()
        return ast.Assign([node.target], self.visit(node.value), lineno=node.lineno)

    def visit_Global(self, node: ast.Global) -> ast.AST:
        raise CannotPack(f"it changes the global variable `{node.names[0]}`")
