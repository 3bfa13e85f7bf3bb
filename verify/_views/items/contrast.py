"""What differs at the ends of two plays, in the game's words."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from math import inf
from typing import NamedTuple

from rulespec import RulespecError, State, Trace
from rulespec._display.steps import standing
from rulespec._display.words import content_in_words, moves_in_words, place_in_words, series
from verify._analyses.compare.differences import differences
from verify._results.findings import Difference
from verify._results.witness import Witness

_MOST_NAMED = 3
_MOST_ADDED = 60
_PLAINEST = ("result", "mover", "legal moves")  # beside these, what a seat sees only distracts


class Side(NamedTuple):
    trace: Trace
    """It goes on past the witness, if the difference shows only then."""
    facts: tuple[str, ...]
    """What is true at its end, and not at the other's."""


def contrast(witness: Witness, found: Sequence[Difference] = ()) -> list[Side]:
    """A side for each play of the witness. `found` is what they differ in, if that is known."""
    if witness.twin is None:
        return [Side(witness.trace, ())]
    first, second = witness.trace, witness.twin
    is_comparison = bool(found)
    found = found or differences(first, second, [sight.name for sight in first.game.sights])
    if any(difference.aspect == "turn" for difference in found):
        first, second = _played_on(first, second)
        seen = [name for name in first.final.view() if name in second.final.view()]
        found = differences(first, second, seen) or found
    if is_comparison and any(difference.aspect in _PLAINEST for difference in found):
        found = [difference for difference in found if difference.aspect != "view"]
    ours, theirs = first.final, second.final
    return [
        Side(first, tuple(_facts(ours, theirs, ((d.aspect, d.first) for d in found)))),
        Side(second, tuple(_facts(theirs, ours, ((d.aspect, d.second) for d in found)))),
    ]


def _played_on(first: Trace, second: Trace) -> tuple[Trace, Trace]:
    """Both with a move that ends the turn in one only, and all that follows it unasked."""
    a, b = first.final, second.final
    with suppress(RulespecError):
        for move in (move for move in a.legal_moves if move in b.legal_moves):
            if a._step(move)[1] != b._step(move)[1]:
                moves = [move, *_unasked(a.apply(move), b.apply(move))]
                first, second = (replace(t, moves=[*t.moves, *moves]) for t in (first, second))
                break
    return first, second


def _unasked(a: State, b: State) -> Iterator[str]:
    for _ in range(_MOST_ADDED):
        common = [move for move in a.chances if move in b.chances]
        if not common:
            return
        yield common[0]
        a, b = a.apply(common[0]), b.apply(common[0])


def _facts(state: State, other: State, aspects: Iterable[tuple[str, str]]) -> Iterator[str]:
    for aspect, as_found in aspects:
        if aspect in ("result", "mover"):
            kind, outcome = standing(state)
            if kind != "open":
                yield outcome
            elif aspect == "result":
                yield "The game goes on."
            else:
                yield outcome.replace(" to move", " is to move")
        elif aspect == "legal moves":
            yield _options(state, other)
        elif aspect == "view":
            told = _sights(state, other) or _whose_turn(state, other)
            yield told or f"{as_found[0].upper()}{as_found[1:]}."
        elif aspect == "fault" and as_found.partition(" in ")[0] == "none":
            yield f"There is no fault{as_found.removeprefix('none')}."
        elif aspect == "fault":
            yield f"There is a fault at {as_found}"
        else:
            yield f"{aspect.capitalize()}: {as_found.removesuffix('.')}."


def _options(state: State, other: State) -> str:
    own = [move for move in state.legal_moves if move not in other.legal_moves]
    if not state.legal_moves:
        return "No move is allowed."
    by_chance = state.game.named[state.legal_moves[0]].chance
    who = "Chance" if by_chance else f"Seat {state.mover}"
    if own:
        return f"{who} may {moves_in_words(state.game, own, _MOST_NAMED)}."
    lacking = [move for move in other.legal_moves if move not in state.legal_moves]
    return f"{who} may not {moves_in_words(other.game, lacking, _MOST_NAMED)}."


def _whose_turn(state: State, other: State) -> str:
    """While chance or a step is due, nobody is to move, but it is still some seat's turn."""
    ours, theirs = (each._evaluate(each.game.mover)[0] for each in (state, other))
    return f"It is seat {ours}'s turn." * (ours != theirs)


def _sights(state: State, other: State) -> str:
    """For the seat that has the least to tell the two apart by: it knows none of the secrets."""
    game = state.game
    unlike = {seat: _unlike(state, other, seat) for seat in range(game.players)}
    seat = min(unlike, key=lambda seat: len(unlike[seat]) or inf)
    view = state.view(seat)
    seen = [
        f"{place_in_words(game, n)} is {content_in_words(view[n])}"
        for n in unlike[seat]
        if n in view
    ]
    unseen = [place_in_words(game, name) for name in unlike[seat] if name not in view]
    told = [f"Seat {seat} sees that {series(seen, _MOST_NAMED)}."] * bool(seen)
    told += [f"Seat {seat} cannot see {series(unseen, _MOST_NAMED)}."] * bool(unseen)
    return " ".join(told)


def _unlike(state: State, other: State, seat: int) -> list[str]:
    ours, theirs = state.view(seat), other.view(seat)
    names = (name for name in {**ours, **theirs} if name != state.game.mover.name)
    return [name for name in names if ours.get(name, ...) != theirs.get(name, ...)]
