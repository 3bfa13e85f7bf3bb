"""Shorthands for tests that write a game of their own."""

from collections import Counter
from random import Random

from rulespec import Trace, load, spec, start


def built(define=None, *, players=1):
    """A decorator that turns a spec's function into the built game."""
    if define is None:
        return lambda function: built(function, players=players)
    return load(spec(players=players)(define))


def play(game, *moves, deal=None):
    state = start(game, deal=deal)
    for move in moves:
        state = state.apply(move)
    return state


def random_play(game, seed, *opening):
    """A whole game, of one that has no deal."""
    state, moves, random = play(game, *opening), list(opening), Random(seed)
    while state.legal_moves:
        moves.append(random.choice(state.legal_moves))
        state = state.apply(moves[-1])
    return Trace(game, moves)


def contents(state, name):
    """What the cells of an array, grid, pile or hand hold, in order."""
    return [value for cell, value in state.view().items() if cell.startswith(f"{name}[")]


def items(state, pile):
    """A pile's items, from the top."""
    return [item for item in contents(state, pile) if item is not None]


def after_chance(state):
    """Each position in which chance has stopped, with its probability."""
    ends = Counter({} if state.chances else {state: 1})
    for move, chance in state.chances.items():
        ends.update({end: chance * p for end, p in after_chance(state.apply(move)).items()})
    return ends


def odds_of(state, look):
    odds = Counter()
    for end, chance in after_chance(state).items():
        odds[look(end)] += chance
    return odds
