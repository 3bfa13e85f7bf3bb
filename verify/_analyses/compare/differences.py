"""What two positions disagree on, as the interpreter sees it."""

from collections.abc import Callable, Collection

from rulespec import State
from rulespec._base.errors import listing
from rulespec._core.system import spell
from verify._results.findings import Difference
from verify._transforms.product import essence

_SHOWN = 6


def differences(a: State, b: State, seen: Collection[str]) -> tuple[Difference, ...]:
    """`seen` names the things on which their views are compared."""
    found = []
    if set(map(essence, a.game.deals)) != set(map(essence, b.game.deals)):
        found.append(Difference("set-up", _deals(a, b), _deals(b, a)))
    if a._holds(a.game.any_fault) != b._holds(b.game.any_fault):
        return (*found, Difference("fault", a._fault or "none", b._fault or "none"))
    if _result(a) != _result(b):
        found.append(Difference("result", _result(a), _result(b)))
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
            found.append(
                Difference("turn", *(f"ended by {listing(e, _SHOWN) or 'none'}" for e in enders))
            )
    for seat in range(a.game.players):
        ours, theirs = _view(a, seat), _view(b, seat)
        unlike = [name for name in seen if ours(name) != theirs(name)]
        if found:  # these say the same again
            unlike = [name for name in unlike if name != a.game.mover.name]
        if unlike:
            sides = (f"seat {seat}: {listing(map(view, unlike), 3)}" for view in (ours, theirs))
            return (*found, Difference("view", *sides))
    return tuple(found)


def _deals(state: State, other: State) -> str:
    own = [deal for deal in state.game.deals if essence(deal) not in map(essence, other.game.deals)]
    return listing(f"{len(d.slots)} of {len(d.cards)} to {d.name}" for d in own) or "no such deal"


def _result(state: State) -> str:
    result = state.result
    if not result:
        return "not over"
    winners = f"won by seat {' and '.join(map(str, result.winners))}" if result.winners else "drawn"
    if state.game.team:
        winners = "won" if result.winners else "lost"
    return f"{result.ending}: {winners}" + (
        f", scores {listing(result.scores)}" if any(result.scores) else ""
    )


def _mover(state: State) -> str:
    return "chance" if state.mover is None else f"seat {state.mover}"


def _moves(state: State, other: State) -> str:
    own = [move for move in state.legal_moves if move not in other.legal_moves]
    common = len(state.legal_moves) - len(own)
    if len(state.legal_moves) <= _SHOWN // 2:
        return listing(state.legal_moves) or "none: the game is stuck"
    parts = [listing(own, _SHOWN // 2), f"the {common} in common" if common else ""]
    return " and ".join(filter(None, parts))


def _turn_enders(state: State, moves: Collection[str]) -> list[str]:
    return sorted(m.name for m in state.game.moves if m.name in moves and state._holds(m.ends_turn))


def _chances(state: State, other: State) -> str:
    theirs = other.chances
    return listing((f"{m} {p}" for m, p in state.chances.items() if theirs[m] != p), _SHOWN)


def _view(state: State, seat: int) -> Callable[[str], str]:
    view = state.view(seat)
    return lambda name: f"{name} is {spell(view[name]) if name in view else 'not seen'}"
