"""A play told move by move: who did what, what changed, and how it stands."""

from collections import Counter, deque
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from rulespec._base.errors import FaultError, listing
from rulespec._core.sides import seats_in_words, sides_among, win_in_words
from rulespec._core.system import System, Value, spell
from rulespec._interpreter.secrecy import SECRET_MOVE, as_seen
from rulespec._interpreter.state import Result, State
from rulespec._interpreter.view import Holder, View, holders
from rulespec._trace import Trace
from .words import AUTOMATICALLY, BY_CHANCE, actor_in_words, content_in_words, place_in_words

Standing = Literal["open", "over", "stuck", "fault"]

_MOST_CHANGES = 12


@dataclass(frozen=True)
class Step:
    """One move of a play."""

    number: int
    turn: int
    seat: int | None
    """Who made it. None is chance."""
    move: str
    """For a seat that could not tell which move it was, `rule(?)` or `(a hidden move)`."""
    changes: Mapping[str, Value]
    """The values that changed or came into view."""
    out_of_view: tuple[str, ...]
    summary: str
    """The changes in a line."""
    state: State = field(repr=False)
    """The position after the move, or before it if the move has a fault."""
    _who: str = field(default="", repr=False)  # for people: an automatic step is not chance

    @property
    def actor(self) -> str:
        """`seat 0`, or `chance`."""
        return "chance" if self.seat is None else f"seat {self.seat}"


@dataclass(frozen=True)
class Story:
    start: State
    """The position before the first of the steps."""
    steps: tuple[Step, ...]
    standing: Standing
    """How the play ends: `over`, `stuck`, `fault`, or `open` if it could go on."""
    outcome: str
    """The same in a sentence."""

    @property
    def final(self) -> State:
        """The last position that was reached."""
        return self.steps[-1].state if self.steps else self.start

    @property
    def skipped(self) -> int:
        """How many moves came before the steps."""
        return self.steps[0].number - 1 if self.steps else 0


def tell(
    trace: Trace,
    last: int,
    seats: Collection[int] | None = None,
    progress: Callable[[str], None] | None = None,
    *,
    worded: bool = False,
) -> Story:
    """Play the whole trace, and describe its last moves as these seats see them.

    If `worded`, the summaries call places by their phrases for people.
    """
    kept: deque[tuple[int, State, int]] = deque(maxlen=last + 1)
    with suppress(FaultError):
        for made, (state, turn) in enumerate(trace._steps()):
            kept.append((made, state, turn))
            if progress and made % 1000 == 0:
                progress(f"Move {made:,} of {len(trace.moves):,}")
    steps = []
    made, state, turn = kept[0]
    view = View(state, seats)
    for _, after, next_turn in list(kept)[1:]:
        made, before, view = made + 1, view, View(after, seats)
        move = trace.moves[made - 1]
        steps.append(step(made, turn, state, move, after, seats, (before, view), worded))
        state, turn = after, next_turn
    kind, outcome = standing(state)
    if (
        made < len(trace.moves) and kind != "fault"
    ):  # the position is sound, so the next move is at fault
        steps.append(step(made + 1, turn, state, trace.moves[made], state, seats, (view, view)))
        fault = state._first(state.game.named[trace.moves[made]].faults)
        kind, outcome = "fault", f"Fault at {fault} in {steps[-1].move}."
    return Story(kept[0][1], tuple(steps), kind, outcome)


def step(
    number: int,
    turn: int,
    state: State,
    move: str,
    after: State,
    seats: Collection[int] | None,
    views: tuple[View, View] | None = None,
    worded: bool = False,
) -> Step:
    old, new = views or (View(state, seats), View(after, seats))
    chance = state.game.named[move].chance
    seen = move if seats is None else as_seen(state, move, seats)
    who = actor_in_words(state, move, sees_all=seats is None or not old._hidden)
    changes = {name: value for name, value in new._shown.items() if old.get(name, ...) != value}
    return Step(
        number,
        turn,
        None if chance else state._evaluate(state.game.mover)[0],
        seen,
        changes,
        tuple(name for name in old if name not in new._shown),
        listing(_in_words(changes, old, new, worded), _MOST_CHANGES),
        after,
        BY_CHANCE if chance and seen == SECRET_MOVE else who,
    )


def standing(state: State) -> tuple[Standing, str]:
    try:
        result, legal = state.result, state.legal_moves
    except FaultError as fault:
        return "fault", f"Fault at {fault}"
    if not result:
        if not legal:
            return "stuck", "Stuck: the game is not over, yet no rule applies."
        if actor_in_words(state, legal[0], sees_all=False) == AUTOMATICALLY:
            return "open", "An automatic step comes next."
        return "open", f"{'Chance' if state.mover is None else f'Seat {state.mover}'} to move."
    scores = f" Scores: {listing(result.scores)}." if result.scores else ""
    return "over", f"Game over ({result.ending}): {_verdict(state.game, result)}.{scores}"


def _verdict(game: System, result: Result) -> str:
    if game.team:
        who = "the team" if game.players > 1 else "the player"
        without_a_win = "draws" if game.is_draw(result.ending) else "loses"
        return f"{who} {'wins' if result.winners else without_a_win}"
    if len(sides_among(game.sides, result.winners)) > 1:
        return f"{seats_in_words(result.winners)} share the win"
    return win_in_words(result.winners) if result.winners else "nobody wins"


def _in_words(changes: Mapping[str, Value], old: View, new: View, worded: bool) -> Iterator[str]:
    """A pile or hand is told by what it gains and loses, not place by place."""
    game = new._game
    call = partial(place_in_words, game) if worded else str
    say: Callable[[Value], str] = content_in_words if worded else spell
    told = {c.name for c in game.about.components if c.kind == "internal"}
    for name, holder in holders(game).items():
        touched = any(variable in changes for variable in holder.names)
        if touched and all(v in old._shown and v in new._shown for v in holder.names):
            before, after = _items(old, holder), _items(new, holder)
            lost = [f"−{spell(item)}" for item in (before - after).elements()]
            gained = [f"+{spell(item)}" for item in (after - before).elements()]
            told.update(holder.names)
            yield f"{call(name)} {' '.join([*lost, *gained]) or 'reordered'}"
        elif touched and all(variable in new._shown for variable in holder.names):
            told.update(holder.names)
            held = " ".join(map(spell, _items(new, holder).elements()))
            yield f"{call(name)} holds {held or 'none'}"
    for name, value in changes.items():
        if name not in told:
            yield f"{call(name)} {f'{say(old[name])} →' if name in old else 'is'} {say(value)}"


def _items(view: View, holder: Holder) -> Counter[Value]:
    return Counter(item for _, items in view._contents(holder) for item in items or ())
