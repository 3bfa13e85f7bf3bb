"""Monte Carlo tree search, on all lanes at once."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from rulespec import System
from rulespec._core import nodes
from rulespec._core.nodes import FALSE, TRUE, const
from rulespec._core.sides import side_of
from verify._engines.native.backends import Chain, Routine
from verify._engines.native.circuit import LANES, Wire
from verify._engines.native.machine import int64s, zeros
from verify._engines.native.subset import Compiled, compiled
from . import tree
from .lanes import Frame, Lanes, Positions
from .seen import WORD, Sights
from .tactics import with_tactics
from .worth import worth

HORIZON = 2000
"""A game that is tried out is cut off after so many moves."""

_MOVES_A_GAME = 500  # on average; where games are longer, fewer are tried
_DARING = 1.6  # in standard deviations of the results
_MOST_WORDS = 2**24  # in the tree; when it is full, the search goes on without growing it


class Thinking:
    """A game compiled for the search. `quick` is as for `Playouts`."""

    def __init__(self, game: System, *, quick: bool) -> None:
        clock = nodes.own("search.clock", 0, HORIZON)
        tick, is_late = nodes.add(clock, TRUE), nodes.eq(clock, const(HORIZON))
        self.worth = worth(game, clock)
        game = with_tactics(game, exempt=nodes.eq(clock, FALSE))
        self.lanes = lanes = Lanes(game, {clock: lambda _: tick}, until=is_late, quick=quick)
        self.judge, self.worths = lanes.reading(self.worth.by_side)

        if game.hides_nothing:  # the clock keeps circles out of the tree
            sights = [Sights([*game.nodes, clock])]
        else:
            sights = [Sights.of_seat(game, seat) for seat in range(game.players)]
        mover = nodes.ite(game.chance_to_move, const(game.players), game.mover)
        choices = nodes.add(*(move.guard for move in game.moves))
        marks = [
            FALSE if move.chance else nodes.mul(move.guard, const(1 << index % WORD))
            for index, move in enumerate(game.moves)
        ]
        legal = [nodes.add(*marks[first : first + WORD]) for first in range(0, len(marks), WORD)]
        numbers = [mover, choices, *legal, *(word for each in sights for word in each.words)]
        reading, wires = lanes.reading(numbers)
        at = dict(zip(numbers, wires, strict=True))
        self.mover, self.choices, self.legal = at[mover], at[choices], [at[word] for word in legal]
        self.views = [each.digest(lanes.circuit, [at[w] for w in each.words]) for each in sights]
        self.look = Chain(reading, Routine(lanes.circuit, self.views, quick=quick))


class Thinker:
    """The memory for one search after another, each of `strength` games."""

    def __init__(self, thinking: Thinking, strength: int, pause: Callable[[], object]) -> None:
        lanes, game = thinking.lanes, thinking.lanes.game
        self.frame = frame = Frame(lanes)
        self._thinking, self._strength, self._pause = thinking, strength, pause
        self._hidden = hidden = not game.hides_nothing
        growth = game.players if hidden else 1  # so that a game can reach the seat's next choice
        self._table = np.zeros(1 << (2 * (growth + 1) * strength).bit_length(), np.uint32)
        self._masks = np.zeros(tree.MASKS, np.int64)
        self._counts = int64s([0] * 7)
        self._tree = zeros("q", _MOST_WORDS)
        times = np.arange(strength + 1).clip(1)
        tapes = thinking.look, lanes.move_as_wished, lanes.move
        bound = partial(
            Compiled.bind,
            tapes=int64s([word for tape in tapes for word in (tape.function, tape.tape)]),
            numbers=frame.memory, columns=frame.memory, games=int64s([0] * LANES * tree.GAME),
            paths=zeros("I", 2 * LANES * tree.LONGEST_PATH), masks=self._masks.data,
            counts=self._counts, tree=self._tree, room=_MOST_WORDS, table=self._table.data,
            slots=len(self._table), recalled=int64s([0] * LANES * game.players),
            logs=(np.sqrt(np.log(times + 1)) * 2**8).astype(np.uint32).data,
            roots=(2 ** (tree.FINE - 8) / np.sqrt(times)).astype(np.uint32).data,
            hidden=hidden, growth=growth, players=game.players, side_count=len(game.sides),
            sides=int64s([*(side_of(game.sides, seat) for seat in range(game.players)), 0]),
            mover=thinking.mover.offset // 4, choices=thinking.choices.offset // 4,
            views=_places(thinking.views), legal=_places(thinking.legal),
            words=len(thinking.legal), worths=_places(thinking.worths), won=thinking.worth.won,
            playing=lanes.round.playing.offset // 8, fresh=lanes.round.fresh.offset // 8,
            wishes=lanes.wishes.offset // 4, any_move=lanes.any_move,
        )  # fmt: skip
        self._descend, self._play_on, self._back_up = (
            bound(compiled(loop)) for loop in (tree.descend, tree.play_on, tree.back_up)
        )
        self._restart, self._judge = frame.bind(lanes.round.begin), frame.bind(thinking.judge)

    def best_move(self, positions: Positions, random: np.random.RandomState) -> int:
        """The index of a move. The mover has a choice, and cannot tell the positions apart."""
        self.frame.start_from(positions.take(random.permutation(LANES), axis=1))
        self.frame.seed(random)
        self._table[:] = self._masks[:] = self._tree[tree.ROOT + tree.PROOF] = 0
        self._counts[:] = int64s([0, 0, 0, 0, tree.ROOT, self._strength, 0])
        stragglers = min(self._strength, LANES) // 32  # the longest games are not waited for
        moves_left = _MOVES_A_GAME * self._strength
        while self._back_up() > stragglers and not self._tree[tree.ROOT + tree.PROOF]:
            self._pause()
            if self._hidden:  # or the positions with short games would be played the most
                self.frame.pass_starts_on()
            self._counts[tree.SPREAD] = round(_DARING * self._deviation()) + 1
            self._restart()
            for loop in (self._descend, self._play_on):
                while not loop():
                    self._pause()
                    if (moves_left := moves_left - tree.STRETCH * LANES) < 0:
                        self._counts[tree.LEFT] = 0
            self._judge()
        return self._verdict(random)

    def _deviation(self) -> int:
        results, total, squares = self._counts[: tree.SPREAD]
        return math.isqrt(results * squares - total**2 << 2 * tree.COARSE) // max(results, 1)

    def _verdict(self, random: np.random.RandomState) -> int:
        """A proved win comes first and a proved loss last. An estimate counts less its error."""
        words, worth, deviation = self._tree, self._thinking.worth, self._deviation()
        side = words[tree.ROOT + tree.SIDE]

        def merit(edge: int) -> tuple[int, float]:
            if proof := words[edge + tree.PROOF]:
                value = words[proof + side]
                return (value > worth.won) - (value < worth.lost), value
            done = words[edge + tree.DONE]
            return 0, words[edge + tree.MEAN] - deviation / math.sqrt(done) if done else 0

        edges = range(tree.ROOT + tree.NODE, words[tree.ROOT + tree.END], tree.EDGE)
        best: int = max(random.permutation(edges).tolist(), key=merit)
        return words[best + tree.MOVE]


def _places(columns: list[Wire]) -> memoryview:
    return int64s([column.offset // (column.bits // 8) for column in columns])
