"""Moves in words."""

import re
from collections.abc import Iterable, Iterator, Sequence

from rulespec._core.system import Move, System
from .english import (
    PREPOSITIONS,
    as_words,
    fields_of,
    filled,
    is_plural,
    joined,
    ordinal,
    quoted,
    series,
    spaced,
)
from .places import place_in_words

_SOURCES = {"source", "src", "origin", "start", "from", "frm"}
_TARGETS = {"target", "dst", "dest", "destination", "end", "to"}
_QUANTITIES = {"amount", "count", "number", "num", "quantity", "value", "how many", "face", "which"}


def move_in_words(game: System, name: str) -> str:
    """`put_back(cat)` is `put back cat`, and `slide(b2, c2)` may be `slide from b2 to c2`."""
    return run_in_words(game, [game.named[name]])


def rule_in_words(game: System, name: str) -> str:
    """In quotes: its one move, or else its name."""
    moves = [move.name for move in game.moves if move.rule == name]
    return quoted(move_in_words(game, moves[0]) if len(moves) == 1 else spaced(name))


def moves_in_words(game: System, names: Iterable[str], most: int) -> str:
    """A list of quoted moves, each with its name if its phrase would fit another move too."""

    def told(name: str) -> str:
        rule = game.named[name].rule
        phrase = game.about.phrases.get(("rule", rule))
        is_vague = bool(phrase and set(_parameters(game, rule)) - fields_of(phrase))
        return quoted(move_in_words(game, name)) + f" [{name}]" * is_vague

    return series([told(name) for name in names], most)


def run_in_words(game: System, moves: Sequence[Move]) -> str:
    """One move, or all the moves of one shuffle, draw or throw."""
    first = moves[0]
    rule, parameters = first.rule, _parameters(game, first.rule)
    columns = zip(*(move.arguments for move in moves), strict=True)
    values = [joined(list(map(argument_in_words, column))) for column in columns]
    if phrase := game.about.phrases.get(("rule", rule)):
        return filled(phrase, dict(zip(parameters, values, strict=False)))
    match game.about.chores.get(rule):
        case "draw", deck:
            return f"draw {values[0]} from {place_in_words(game, deck)}"
        case "run out", deck:
            return f"{place_in_words(game, deck)} is empty"
        case "refill", deck:
            return f"refill {place_in_words(game, deck)} if possible"
        case "throw", dice:
            return f"a throw of {place_in_words(game, dice)} gives {values[0]}"
        case "shuffle", mixed:
            what = f"shuffle {place_in_words(game, mixed)}" if mixed else spaced(rule)
            return what if moves[1:] else f"{what}, {_swap(first)}"
    return spaced(rule) + "".join(_details(rule, parameters, first.arguments))


def argument_in_words(value: int | str) -> str:
    """A tuple of numbers is spelt `0-2` in a name, which would read as a range."""
    is_numbers = re.fullmatch(r"\d+(-\d+)+", text := str(value))
    return f"({text.replace('-', ', ')})" if is_numbers else spaced(text)


def _parameters(game: System, rule: str) -> tuple[str, ...]:
    return next(info.parameters for info in game.about.rules if info.name == rule)


def _swap(move: Move) -> str:
    place, other = (ordinal(int(argument) + 1) for argument in move.arguments)
    return f"leaving the {place}" if place == other else f"swapping the {other} and the {place}"


def _details(rule: str, parameters: Sequence[str], values: Sequence[int | str]) -> Iterator[str]:
    """Each value, after its parameter's name unless it speaks for itself."""
    names = list(map(as_words, parameters))
    if len(_SOURCES.intersection(names)) == len(_TARGETS.intersection(names)) == 1:
        names = ["from" if n in _SOURCES else "to" if n in _TARGETS else n for n in names]
    for position, (name, value) in enumerate(zip(names, values, strict=False)):
        word, gap = argument_in_words(value), ", " if position else " "
        if value in ("true", "false"):
            yield f" {'with' if value == 'true' else 'without'} {name}"
        elif name.split()[0] in PREPOSITIONS:
            yield f" {name} {word}"
        elif value == "none" and len(name) > 1:
            yield f"{gap}no {name}"
        elif not position and f" {spaced(rule)}".endswith(f" {name}"):
            yield f" {word}"
        elif isinstance(value, int) and is_plural(name):
            yield f"{gap}{word} {name.removesuffix('s') if value == 1 else name}"
        elif position or _needs_name(name, word, is_alone=not values[1:]):
            yield f"{gap}{name} {word}"
        else:
            yield f" {word}"


def _needs_name(name: str, word: str, *, is_alone: bool) -> bool:
    return word[:1].isdigit() and name not in _QUANTITIES and not (is_alone and len(name) == 1)
