"""Refusing an author's mistake at the line where it is made."""

import ast
import os
import sys
from functools import lru_cache
from itertools import islice
from types import CodeType, FrameType

from rulespec._core.source import Source
from rulespec._errors import SpecError

_PACKAGE = os.path.dirname(os.path.dirname(__file__))
_LIBRARY = os.path.join(_PACKAGE, "_")

PARENTHESES = "Put each comparison in parentheses: (a == 1) & (b == 2)."


def is_library(file: str) -> bool:
    return file.startswith((_LIBRARY, "<frozen"))


def here() -> Source:
    """The innermost place on the stack that the spec's author wrote."""
    frame: FrameType = sys._getframe(1)
    while frame.f_back and is_library(frame.f_code.co_filename):
        frame = frame.f_back
    return _place(frame.f_code.co_filename, frame.f_code, frame.f_lasti, frame.f_lineno)


@lru_cache(maxsize=4096)
def _place(file: str, code: CodeType, offset: int, line: int) -> Source:
    _, end_line, _, end_column = next(islice(code.co_positions(), offset // 2, None))
    return Source(file, line, (end_line, end_column))


def mistake(problem: str, mend: str = "", source: Source | None = None) -> SpecError:
    source = source or here()
    lines = [f"{source}: {problem}", f"    {source.text}" if source.text else "", mend]
    return SpecError("\n".join(line for line in lines if line))


def tested_too_early() -> SpecError:
    """Python asked whether an expression is true. Work out which construct did."""
    source = here()
    syntax = source.syntax()
    exact = [node for node in syntax if _end(node) == source.end]
    for node in [*reversed(exact), *reversed(syntax)]:
        if found := _construct(node):
            construct, subject, mend = found
            problem = f"{construct} cannot test `{ast.unparse(subject)}`"
            return mistake(f"{problem}: it has no value until the game is played.", mend, source)
    return mistake("This expression has no value until the game is played.", _USE_WHEN, source)


_USE_WHEN = "Put it in the rule's when(...), or use choose(condition, a, b)."
_INSTEAD = {"all": "every", "any": "some", "max": "largest", "min": "smallest"}


def _end(node: ast.AST) -> tuple[int | None, int | None]:
    return getattr(node, "end_lineno", None), getattr(node, "end_col_offset", None)


def _construct(node: ast.AST) -> tuple[str, ast.AST, str] | None:
    match node:
        case ast.Compare(ops=[ast.In() | ast.NotIn()]):
            return "`in`", node.left, "Use x.among(a, b, ...), or a pile's or hand's has(x)."
        case ast.Compare(
            ops=[_, _, *_], comparators=[ast.BinOp(op=ast.BitAnd() | ast.BitOr()), *_]
        ):
            return "A chained comparison", node, PARENTHESES
        case ast.Compare(ops=[_, _, *_]):
            return "A chained comparison", node, "Write (a < b) & (b < c)."
        case ast.BoolOp(op=ast.And()):
            return "`and`", node.values[0], "Write a & b, or give when(...) both."
        case ast.BoolOp():
            return "`or`", node.values[0], "Write a | b."
        case ast.UnaryOp(op=ast.Not()):
            return "`not`", node.operand, "Write ~a."
        case ast.Call(func=ast.Name(id=name), args=[first, *_]) if name in _INSTEAD:
            return f"`{name}`", first, f"Use {_INSTEAD[name]}(...)."
        case ast.If() | ast.IfExp():
            return "`if`", node.test, _USE_WHEN
        case ast.While():
            return "`while`", node.test, "Loop a fixed number of times, with choose(...) inside."
    return None
