"""Plays in words."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rulespec._core.system import Move, Place
from rulespec._interpreter.state import State
from rulespec._trace import Trace
from .english import joined
from .moves import argument_in_words, run_in_words
from .places import place_in_words

AUTOMATICALLY, BY_CHANCE = "automatically", "by chance"

_Made = tuple[State, Move]  # a move, and the position before it


def actor_in_words(state: State, name: str, *, sees_all: bool = True) -> str:
    """`seat 0`, `by chance` or `automatically`. That chance had one outcome may be a secret."""
    move, about = state.game.named[name], state.game.about
    if not move.chance:
        return f"seat {state._evaluate(state.game.mover)[0]}"
    if chore := about.chores.get(move.rule):
        is_certain = chore.kind in ("refill", "run out")
    else:
        is_step = any(rule.kind == "step" for rule in about.rules if rule.name == move.rule)
        is_certain = is_step or (sees_all and len(state._legal) == 1)
    return AUTOMATICALLY if is_certain else BY_CHANCE


def play_in_words(trace: Trace) -> list[str]:
    """A sentence for each move."""
    return [_sentence([made]) for made in _made(trace)]


def runs_in_words(trace: Trace) -> Iterator[tuple[int, str]]:
    """The same, each with its first move's index, but a shuffle, draw or throw is one sentence."""
    start = 0
    pooled = {r.name for r in trace.game.about.rules if r.kind == "under way"}
    for rule, alike in groupby(_made(trace), key=lambda made: made[1].rule):
        for run in [list(alike)] if rule in pooled else ([made] for made in alike):
            yield start, _sentence(run)
            start += len(run)


def _made(trace: Trace) -> Iterator[_Made]:
    moves = (trace.game.named[name] for name in trace.moves)
    return zip(trace._sound_states(), moves, strict=False)


def _sentence(run: Sequence[_Made]) -> str:
    state, first = run[0]
    game = state.game
    chore = game.about.chores.get(first.rule)
    if chore and chore.kind == "draw" and ("rule", first.rule) not in game.about.phrases:
        what = _draws(run, chore.of)
    else:
        what = run_in_words(game, [move for _, move in run])
    return f"{actor_in_words(state, first.name).capitalize()}: {what}."


def _draws(run: Sequence[_Made], deck: str) -> str:
    game = run[0][0].game
    shares: list[str] = []
    for taker, own in groupby(run, key=lambda made: _taker(made, deck)):
        cards = joined([argument_in_words(move.arguments[0]) for _, move in own])
        source = "" if shares else f" from {place_in_words(game, deck)}"
        shares.append(f"{cards}{source} to {place_in_words(game, str(taker))}")
    return f"draw {'; '.join(shares)}"


def _taker(made: _Made, deck: str) -> Place:
    """The place that is owed one card less after the move."""
    state, move = made
    updates = dict(move.updates)
    owed = (v for v in state.game.variables if v.place.component == f"{deck}.owes")
    paid = next(v for v in owed if len(set(state._evaluate(v.node, updates[v.node]))) > 1)
    return Place(paid.place.keys[0], paid.place.keys[1:])
