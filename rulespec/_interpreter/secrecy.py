"""What a seat may be told about a move, without learning anything hidden."""

from collections.abc import Collection, Sequence

from rulespec._core.nodes import FALSE, Node, const, substitute
from rulespec._core.system import Move
from .state import State
from .view import View

SECRET_MOVE = "(a hidden move)"


def as_seen(state: State, name: str, seats: Collection[int]) -> str:
    """The move's name, less whatever these seats could not tell from watching it."""
    move = state.game.named[name]
    if not move.chance and set(seats) == {state.mover}:
        return name
    after = View(state._forced(move), seats)
    if not after._hidden and not View(state, seats)._hidden:
        return name
    others = [
        other for other in state.game.moves if other is not move and other.chance == move.chance
    ]
    variables = [variable.name for variable in state.game.variables]

    def looks_alike(other: Move) -> bool:
        view = View(state._forced(other), seats)
        if other in state._legal:
            return view == after
        # Derived values, such as a hand's size, mean nothing after a move that cannot be made.
        return all(view.get(v, ...) == after.get(v, ...) for v in variables)

    guards = known(state, seats, [other.guard for other in others])
    rivals = {
        other.rule
        for other, guard in zip(others, guards, strict=True)
        if guard is not FALSE and looks_alike(other)
    }
    return name if not rivals else f"{move.rule}(?)" if rivals == {move.rule} else SECRET_MOVE


def known(state: State, seats: Collection[int], conditions: Sequence[Node]) -> list[Node]:
    """The conditions with all that the seats see filled in. FALSE means visibly false."""
    view = View(state, seats)
    codes = state._evaluate(*[sight.value for sight in state.game.sights])
    seen = zip(state.game.sights, codes, strict=True)
    return substitute(conditions, {s.value: const(code) for s, code in seen if s.name in view})
