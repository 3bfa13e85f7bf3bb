"""Refusing an author's mistake at the line where it is made."""

import ast
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from itertools import islice
from types import CodeType, FrameType

from rulespec._base.errors import SpecError
from rulespec._core.source import Source

_PACKAGE = os.path.dirname(os.path.dirname(__file__))
_LIBRARY = os.path.join(_PACKAGE, "_")

PARENTHESES = "Put each comparison in parentheses: (a == 1) & (b == 2)."


def is_library(file: str) -> bool:
    return file.startswith((_LIBRARY, "<frozen"))


def here() -> Source:
    """The innermost place on the stack that the spec's author wrote."""
    frame = _authors_frame()
    return _place(frame.f_code.co_filename, frame.f_code, frame.f_lasti, frame.f_lineno)


def _authors_frame() -> FrameType:
    frame = sys._getframe(2)
    while frame.f_back and is_library(frame.f_code.co_filename):
        frame = frame.f_back
    return frame


@lru_cache(maxsize=4096)
def _place(file: str, code: CodeType, offset: int, line: int) -> Source:
    _, end_line, _, end_column = next(islice(code.co_positions(), offset // 2, None))
    return Source(file, line, (end_line, end_column))


def mistake(problem: str, mend: str = "", source: Source | None = None) -> SpecError:
    source = source or here()
    lines = [f"{source}: {problem}", f"    {source.text}" if source.text else "", mend]
    return SpecError("\n".join(line for line in lines if line))


_MAKES_AN_EFFECT = {
    "add", "clear", "commit", "draw", "end_turn", "gather", "give", "give_all", "give_top",
    "go_again", "look", "otherwise", "put", "remove", "reverse", "roll", "roll_again", "set",
    "shuffle", "skip", "swap", "then", "turn_to", "weighted",
}  # fmt: skip


End = tuple[int | None, int | None]
Makers = set[tuple[str, End]]
"""The expressions that have made an effect, by their file and where they end."""

_MADE: ContextVar[Makers] = ContextVar("made")


@contextmanager
def noting_effects() -> Iterator[Makers]:
    token = _MADE.set(set())
    try:
        yield _MADE.get()
    finally:
        _MADE.reset(token)


def looks_like_an_effect(node: ast.AST | None) -> bool:
    match node:
        case ast.Call(func=ast.Attribute(attr=name)) | ast.Attribute(attr=name):
            return name in _MAKES_AN_EFFECT
    return False


def refuse_forgotten_effect() -> None:
    """An effect is being made. Written as a statement, it would silently do nothing."""
    frame = _authors_frame()
    file = frame.f_code.co_filename
    end, is_statement = _making(file, frame.f_code, frame.f_lasti, frame.f_lineno)
    _MADE.get(set()).add((file, end))
    if is_statement:
        raise mistake(
            "This effect is made and then forgotten, so it would never happen.",
            "Put it in what the rule returns: `return when(...).then(effect, ...)`.",
        )


@lru_cache(maxsize=4096)
def _making(file: str, code: CodeType, offset: int, line: int) -> tuple[End, bool]:
    place = _place(file, code, offset, line)
    return place.end, looks_like_an_effect(place.statement())


# Python's own complaints about beginners' mistakes, by a pattern in "line: complaint".
_MENDS = {
    r"^@[\w.]*spec\b.*: TypeError": "Write @spec(players=2), with the number of players.",
    r"^(@[\w.]+)(\s+#.*)?: TypeError": r"Write \1(), with parentheses.",
    r"'(Expr|Cell|Effect)' object is not callable": "Leave out the () after its name.",
    r"'(Array|Board|Dice|Grid|Track|Pile|Hand)' object does not support item": (
        "Put a[key].set(x) in then(...)."
    ),
    r"unexpected keyword argument 'cites'": 'Put game.cite("the phrase") on the line before.',
    r"'(Pile|Hand|Deck|Discards)' has no len": "Use its `size`.",
    r"'(Hand|Deck|Discards)' object is not (iterable|subscriptable)": (
        "Loop over all that it might hold: some(hand.has(card) for card in CARDS if ...)."
    ),
    r"'(Array|Board|Dice|Grid|Track)' object has no attribute '(clear|set|add)'": (
        "Change each cell: [cell.set(x) for cell in array]."
    ),
    r"[-+]?= .*: UnboundLocalError": "To change x, put x.set(...) or x.add(...) in then(...).",
    r"of 'Game' object has no setter": "To pass the move, put game.turn_to(seat) in then(...).",
}


def python_error(error: BaseException, source: Source) -> SpecError:
    problem = f"{type(error).__name__}: {error}"
    found = ((re.search(p, f"{source.text}: {problem}"), mend) for p, mend in _MENDS.items())
    mend = next((match.expand(mend) for match, mend in found if match), "")
    return mistake(problem, mend or _names_on_offer(error), source)


def _names_on_offer(error: BaseException) -> str:
    """For a name that a part of the game lacks, the nearest that it has, or else all of them."""
    from difflib import get_close_matches

    if not (isinstance(error, AttributeError) and error.name):
        return ""
    if not type(error.obj).__module__.startswith("rulespec._"):
        return ""
    names = [name for name in dir(error.obj) if not name.startswith("_")]
    if nearest := get_close_matches(error.name, names, n=1, cutoff=0.7):
        return f"Did you mean {nearest[0]}?"
    return f"It has {', '.join(names)}." if names else ""


def counted_too_early() -> SpecError:
    """Python asked for an expression as a plain number or a key."""
    source = here()
    mend = "Use x.map(a_list_or_function), x.among(...), or an array of the game."
    for node in source.syntax():
        match node:
            case ast.Call(func=ast.Name(id="range")) if end_of(node) == source.end:
                mend = "Loop up to the most that x can be, and make each round depend on i < x."
    return mistake(
        "This has no value until the game is played, so Python cannot count or look up by it.",
        mend,
        source,
    )


def tested_too_early() -> SpecError:
    """Python asked whether an expression is true. Work out which construct did."""
    source = here()
    syntax = source.syntax()
    exact = [node for node in syntax if end_of(node) == source.end]
    for node in [*reversed(exact), *reversed(syntax)]:
        if found := _construct(node):
            construct, subject, mend = found
            problem = f"{construct} cannot test `{ast.unparse(subject)}`"
            return mistake(f"{problem}: it has no value until the game is played.", mend, source)
    return mistake("This expression has no value until the game is played.", _USE_WHEN, source)


_USE_WHEN = "Put it in the rule's when(...), or use choose(condition, a, b)."
_INSTEAD = {"all": "every", "any": "some", "max": "largest", "min": "smallest"}


def end_of(node: ast.AST) -> End:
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
        case ast.Call(
            func=ast.Name(id="max" | "min" as name), keywords=[ast.keyword(arg="key", value=key)]
        ):
            subject = key.body if isinstance(key, ast.Lambda) else key
            return f"`{name}`", subject, f"Use {_INSTEAD[name]}(..., key=...)."
        case ast.Call(func=ast.Name(id=name), args=[first, *_]) if name in _INSTEAD:
            return f"`{name}`", first, f"Use {_INSTEAD[name]}(...)."
        case ast.If() | ast.IfExp():
            return "`if`", node.test, _USE_WHEN
        case ast.Assert():
            return "`assert`", node.test, "Declare it with game.always(name, condition)."
        case ast.While():
            return "`while`", node.test, "Loop a fixed number of times, with choose(...) inside."
    return None
