"""Conditions in words: the spec's phrase, else what they compare, else the author's own text."""

import ast
from contextlib import suppress

from rulespec._core.nodes import Node, not_, support
from rulespec._core.system import Condition, System, spell
from rulespec._interpreter.state import State
from rulespec._interpreter.view import holders
from .words import holding_in_words, place_in_words, spaced

_MOST_PARTS = 4
_COMPARISONS = {  # if it holds, and if it does not
    ast.Eq: ("is", "is not"),
    ast.NotEq: ("is not", "is"),
    ast.Lt: ("is less than", "is at least"),
    ast.GtE: ("is at least", "is less than"),
    ast.Gt: ("is more than", "is at most"),
    ast.LtE: ("is at most", "is more than"),
}


class _Intricate(Exception):
    """Words for this would be harder to read than none."""


def condition_in_words(game: System, condition: Condition, *, holds: bool = True) -> str:
    """A clause that says that it holds, or that it does not."""
    node = condition.node if holds else not_(condition.node)
    return node_in_words(game, node) or as_written(condition, holds=holds)


def failure_in_words(state: State, node: Node) -> str | None:
    """Why it is false here. A long condition is cut down to the parts that decide that."""
    game = state.game
    if not game.about.phrases.keys().isdisjoint([node, not_(node)]):
        return node_in_words(game, not_(node))
    negated = node.op == "not"
    inner = node.args[0] if negated else node
    if inner.op not in ("and", "or"):
        return node_in_words(game, not_(node))
    parts = [not_(part) if negated else part for part in inner.args]
    told = [failure_in_words(state, part) for part in parts if not state._holds(part)]
    if (inner.op == "and") != negated:  # any one false part is reason enough
        return next(filter(None, told), None)
    clauses = list(dict.fromkeys(filter(None, told)))
    return " and ".join(clauses) if all(told) and len(clauses) <= _MOST_PARTS else None


def node_in_words(game: System, node: Node) -> str | None:
    with suppress(_Intricate):
        return _clause(game, node, True)
    return None


def as_written(condition: Condition, *, holds: bool = True) -> str:
    """From the author's text, which is the same for all the moves of a rule."""
    if bar := condition.restriction:
        rule = f"the rule “{bar.cites[0]}”" if bar.cites else f"the spec's `{bar.name}`"
        return f"{rule} {'does not bar' if holds else 'bars'} it"
    with suppress(_Intricate, SyntaxError):
        return _written_clause(ast.parse(condition.text, mode="eval").body, holds)
    return f"the spec's condition `{condition.text}` {'holds' if holds else 'does not hold'}"


def value_in_words(game: System, variable: Node, code: int, *, holds: bool = True) -> str:
    is_any_or_none = code == 0 or variable.high == 1
    if is_any_or_none and (held := holding_in_words(game, variable.name, has=bool(code) == holds)):
        return held
    value = next(v.domain for v in game.variables if v.node is variable).decode(code)
    if isinstance(value, bool):
        return f"{place_in_words(game, variable.name)} is {spell(value == holds)}"
    word = "empty" if value is None else spaced(value) if isinstance(value, str) else value
    return f"{place_in_words(game, variable.name)} {'is' if holds else 'is not'} {word}"


def _clause(game: System, node: Node, holds: bool) -> str:
    said, opposite = (node, not_(node)) if holds else (not_(node), node)
    if phrase := game.about.phrases.get(said):
        return phrase.format()
    if phrase := game.about.phrases.get(opposite):
        return f"it is not so that {phrase.format()}"
    if node.op == "not":
        return _clause(game, node.args[0], not holds)
    if node.op == "var":
        return value_in_words(game, node, 1, holds=holds)
    if node.op in ("and", "or") and len(node.args) <= _MOST_PARTS:
        parts = [_clause(game, part, holds) for part in node.args]
        if not any(" and " in part or " or " in part for part in parts):
            return (" and " if (node.op == "and") == holds else " or ").join(parts)
    if node.op not in ("eq", "lt"):
        raise _Intricate
    left, right = node.args
    flipped = left.op == "const"
    if flipped:
        left, right = right, left
    if node.op == "eq" and (left.op, right.op) == ("var", "const"):
        return value_in_words(game, left, right.low, holds=holds)
    verb = _COMPARISONS[ast.Eq if node.op == "eq" else ast.Gt if flipped else ast.Lt][not holds]
    coded = {v.node for v in game.variables if v.domain.kind == "enum"}
    plain_equality = node.op == "eq" and left.op == right.op == "var"
    if not (plain_equality or coded.isdisjoint(support([node]))):  # codes mean nothing to people
        raise _Intricate
    return f"{_term(game, left)} {verb} {_term(game, right)}"


def _term(game: System, node: Node) -> str:
    if node.op == "const":
        return str(node.low)
    if node.op == "var":
        return place_in_words(game, node.name)
    if holder := _counted(game, node):
        return f"the size of {place_in_words(game, holder)}"
    if node.op == "add" and len(node.args) <= _MOST_PARTS:
        return " plus ".join(_term(game, part) for part in node.args).replace("plus -", "minus ")
    raise _Intricate


def _counted(game: System, node: Node) -> str | None:
    """The hand whose counts this adds up."""
    names = {part.name for part in node.args} if node.op == "add" else None
    return next((h for h, held in holders(game).items() if set(held.names) == names), None)


def _written_clause(syntax: ast.expr, holds: bool) -> str:
    match syntax:
        case ast.UnaryOp(ast.Invert(), operand):
            return _written_clause(operand, not holds)
        case ast.Attribute(owner, "is_empty"):
            return f"{_written_term(owner)} {'is' if holds else 'is not'} empty"
        case ast.Call(ast.Attribute(owner, "has"), [item]):
            return f"{_written_term(owner)} {'holds' if holds else 'lacks'} {_written_term(item)}"
        case ast.Compare(ast.Attribute(owner, "size"), [ast.Gt()], [ast.Constant(0)]):
            return f"{'something' if holds else 'nothing'} is left in {_written_term(owner)}"
        case ast.Compare(left, [operator], [right]) if type(operator) in _COMPARISONS:
            verb = _COMPARISONS[type(operator)][not holds]
            return f"{_written_term(left)} {verb} {_written_term(right)}"
    raise _Intricate


def _written_term(syntax: ast.expr) -> str:
    match syntax:
        case ast.Constant(value):
            return "empty" if value is None else str(value)
        case ast.Name(name) if name.isupper():
            return name
        case ast.Name(name) | ast.Attribute(ast.Name("game"), name):
            return f"the {spaced(name)}"
        case ast.Attribute(owner, "top" | "size" as part):
            return f"the {part} of {_written_term(owner)}"
        case ast.Subscript(ast.Name(name), ast.Attribute(_, "mover")):
            return f"the mover's {spaced(name)}"
        case ast.Subscript(owner, key):
            return f"{_written_term(owner)} at {_written_term(key)}"
        case ast.BinOp(left, ast.Add() | ast.Sub() as sign, right) if type(right) is not ast.BinOp:
            word = "plus" if isinstance(sign, ast.Add) else "minus"
            return f"{_written_term(left)} {word} {_written_term(right)}"
    raise _Intricate
