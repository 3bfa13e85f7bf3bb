"""What the ends of two plays disagree on, as the interpreter sees it."""

from collections.abc import Collection, Iterable, Mapping

from rulespec import State, Trace
from rulespec._base.errors import listing
from rulespec._core.nodes import and_
from rulespec._core.sides import seats_in_words, sides_among
from rulespec._core.system import Value, spell
from rulespec._display.words import content_in_words, moves_in_words, place_in_words
from verify._results.findings import Difference

_SHOWN = 6


def differences(first: Trace, second: Trace, seen: Collection[str]) -> tuple[Difference, ...]:
    """`seen` names the things on which their views are compared."""
    a, b = first.final, second.final
    if faults := _faults(a, b):
        return faults
    found = []
    if result_in_words(a) != result_in_words(b):
        found.append(Difference("result", result_in_words(a), result_in_words(b)))
    if not (a.result or b.result):
        if _mover(a) != _mover(b):
            found.append(Difference("mover", _mover(a), _mover(b)))
        if set(a.legal_moves) != set(b.legal_moves):
            found.append(Difference("legal moves", _moves(a, b), _moves(b, a)))
        elif a.chances != b.chances:
            found.append(Difference("chances", _chances(a, b), _chances(b, a)))
        common = set(a.legal_moves) & set(b.legal_moves)
        enders = [_turn_enders(state, common) for state in (a, b)]
        if enders[0] != enders[1] and not found:
            named = map(moves_in_words, (a.game, b.game), enders, (_SHOWN, _SHOWN))
            found.append(Difference("turn", *(f"ended by {own or 'no move'}" for own in named)))
        turns = [list(trace._steps())[-1][1] for trace in (first, second)]
        if turns[0] != turns[1] and not found:
            found.append(Difference("turn", *(f"the next move is in turn {n}" for n in turns)))
    for seat in range(a.game.players):
        ours, theirs = a.view(seat), b.view(seat)
        unlike = [name for name in seen if _spelt(ours, name) != _spelt(theirs, name)]
        if found:  # these say the same again
            unlike = [name for name in unlike if name != a.game.mover.name]
        if unlike:
            return (*found, Difference("view", _sights(a, seat, unlike), _sights(b, seat, unlike)))
    return tuple(found)


def _faults(a: State, b: State) -> tuple[Difference, ...]:
    """The position has a fault under one only, or a move that is legal under both has."""
    faults = [state._first(state.game.faults) for state in (a, b)]
    if any(faults):
        return (Difference("fault", *(f"{fault}." if fault else "none" for fault in faults)),)
    for name in (name for name in a.legal_moves if name in b.legal_moves):
        faults = [state._first(state.game.named[name].faults) for state in (a, b)]
        if faults.count(None) == 1:
            move = moves_in_words(a.game, [name], 1)
            sides = (f"{fault} in {move}." if fault else f"none in {move}" for fault in faults)
            return (Difference("fault", *sides),)
    return ()


def result_in_words(state: State) -> str:
    result = state.result
    if not result:
        return "not over"
    game, seats = state.game, result.winners
    if not seats:
        winners = "drawn" if game.is_draw(result.ending) else "lost"
    elif game.team:
        winners = "won" + f", by {seats_in_words(seats)}" * (len(seats) < game.players)
    else:
        won = [seats_in_words(game.sides[side]) for side in sides_among(game.sides, seats)]
        winners = f"won by {' and by '.join(won)}"
    return f"{result.ending}: {winners}" + (
        f", scores {listing(result.scores)}" if any(result.scores) else ""
    )


def _mover(state: State) -> str:
    return "chance" if state.mover is None else f"seat {state.mover}"


def _moves(state: State, other: State) -> str:
    own = [move for move in state.legal_moves if move not in other.legal_moves]
    common = len(state.legal_moves) - len(own)
    if len(state.legal_moves) <= _SHOWN // 2:
        return moves_in_words(state.game, state.legal_moves, _SHOWN) or "none: the game is stuck"
    parts = [
        moves_in_words(state.game, own, _SHOWN // 2),
        f"the {common} in common" if common else "",
    ]
    return " and ".join(filter(None, parts))


def _turn_enders(state: State, moves: Collection[str]) -> list[str]:
    enders = (m for m in state._legal if state._holds(and_(m.succeeds, m.ends_turn)))
    return sorted(move.name for move in enders if move.name in moves)


def _chances(state: State, other: State) -> str:
    theirs = other.chances
    unlike = ((move, odds) for move, odds in state.chances.items() if theirs[move] != odds)
    return listing((f"{p} for {moves_in_words(state.game, [m], 1)}" for m, p in unlike), _SHOWN)


def _spelt(view: Mapping[str, Value], name: str) -> str | None:
    return spell(view[name]) if name in view else None


def _sights(state: State, seat: int, names: Iterable[str]) -> str:
    view = state.view(seat)
    facts = (
        f"{place_in_words(state.game, name)} is "
        + (content_in_words(view[name]) if name in view else "not seen")
        for name in names
    )
    return f"for seat {seat}, {listing(facts, 3)}"
