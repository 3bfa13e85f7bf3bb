"""Playing scripts in native code, and holding them against what one seat has seen."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from rulespec import System
from rulespec._core import nodes
from rulespec._core.nodes import FALSE, TRUE, ite
from verify._engines.native.circuit import LANES, Expressions, bits_for
from verify._engines.native.playouts import LARGEST_CAP
from .lanes import Frame, Lanes
from .scripts import Chosen, Genes, Scripts
from .seen import Seen, Sights
from .shuffles import Shuffles

HOPELESS = 2**30
"""The misfits of a script that went wrong before its last position."""


class Replaying:
    """A game compiled for one seat's guesses."""

    def __init__(self, game: System, seat: int) -> None:
        self.lanes = lanes = Lanes(game, LARGEST_CAP)
        c, variables = lanes.circuit, lanes.step.variables
        self.shuffles = Shuffles(game)
        self.sights = Sights.of_seat(game, seat)
        self.words, self.digest = self.sights.wires(lanes)
        self.look = lanes.routine([*self.words, self.digest])
        self.restart = lanes.restart(lanes.starts)

        self.slots = {slot: c.column(64, slot.low) for slot in game.slots}
        dealt = Expressions(c, self.slots)
        starts = [dealt.number(v.start, bits_for(v.node.low, v.node.high)) for v in game.variables]
        self.misdeals = dealt.number(nodes.add(*(nodes.not_(d.condition) for d in game.deals)), 32)
        self.deal = lanes.restart(starts, [self.misdeals])

        weights = [move.weight for move in game.moves]
        made = Expressions(c, {**variables, lanes.wish: lanes.step.latches[variables[lanes.wish]]})
        index = nodes.sub(lanes.wish, nodes.const(lanes.any_move + 1))
        self.weight = made.number(nodes.pick(index, *weights, TRUE), 64)
        total = nodes.add(*(ite(move.guard, move.weight, FALSE) for move in game.moves))
        self.total = lanes.expressions.number(total, 64)
        self.move = lanes.moving([self.digest, self.weight, self.total])


class Replayer:
    """The memory to do it in."""

    def __init__(self, replaying: Replaying, pause: Callable[[], object]) -> None:
        self.game, self.any_move = replaying.lanes.game, replaying.lanes.any_move
        self.frame = frame = Frame(replaying.lanes)
        self.shuffles, self._pause = replaying.shuffles, pause
        self._look, self._restart, self._deal, self._move = map(
            frame.bind, (replaying.look, replaying.restart, replaying.deal, replaying.move)
        )
        self._digests, self._misdeals = frame[replaying.digest], frame[replaying.misdeals]
        self._weights, self._totals = frame[replaying.weight], frame[replaying.total]
        self._words = [frame[word].view(np.uint32) for word in replaying.words]
        pieces = [piece for some in replaying.sights.packing.pieces.values() for piece in some]
        self._word_of = np.array([piece.word for piece in pieces], np.intp)
        self._masks = np.array([(1 << p.size) - 1 << p.shift for p in pieces], np.uint32)[:, None]

        deals = self.game.deals
        self.cards = sum(len(deal.cards) for deal in deals)
        self._faces = np.array([0] * (self.any_move + 1) + [c for d in deals for c in d.cards])
        slots = [slot for d in deals for slot in [*d.slots, *[None] * len(d.cards)][: len(d.cards)]]
        self._slots = {row: frame[replaying.slots[s]] for row, s in enumerate(slots) if s}

    def attempt(self, wishes: Genes | int, seen: Seen) -> tuple[Genes, Chosen]:
        """One move from where the frame starts. Gives the moves made, and which look right."""
        self._pause()
        self._restart()
        self.frame.wishes[:] = wishes
        self._move()
        self._look()
        made = self.frame.wishes.astype(np.int32) - (self.any_move + 1)
        return made, (made >= 0) & (self._digests == seen.digest)

    @property
    def odds(self) -> NDArray[np.float32]:
        """Of the last attempt's moves."""
        return _logarithm(self._weights, self._totals)

    def replay(self, genes: Genes, history: Sequence[Seen]) -> Scripts:
        """Play from the deal on. A move that is not legal gives way to a random one."""
        for row, column in self._slots.items():
            column[:] = self._faces[genes[row]]
        self._deal()
        made, wishes = genes.copy(), self.frame.wishes
        weights, totals, digests = np.ones((3, *genes.shape), np.int64)
        for row in range(self.cards, len(genes)):
            self._pause()
            wishes[:] = genes[row]
            self._move()
            made[row], digests[row] = wishes, self._digests
            weights[row], totals[row] = self._weights, self._totals
        self._look()
        moves = made[self.cards :]
        moves -= self.any_move + 1
        expected = np.array([seen.digest for seen in history[:-1]], np.int64)[:, None]
        astray = ((moves < 0) | (digests[self.cards :] != expected)).any(axis=0)
        astray |= (self._misdeals > 0) & (len(history) > 1)
        misfits = np.where(astray, HOPELESS, self.misfits(history[-1]) + self._misdeals)
        return Scripts(made, _logarithm(weights, totals), self.frame.positions(), misfits)

    def misfits(self, seen: Seen) -> NDArray[np.int64]:
        """How many things look wrong in each lane."""
        wrong = np.array(self._words) ^ np.array(seen.words, np.uint32)[:, None]
        counts: NDArray[np.int64] = ((wrong[self._word_of] & self._masks) != 0).sum(axis=0)
        return counts

    def shuffled(self, random: np.random.RandomState) -> Genes:
        """Scripts without moves."""
        sizes = [len(deal.cards) for deal in self.game.deals]
        keys = np.repeat(range(len(sizes)), sizes)[:, None] + random.rand(self.cards, LANES)
        return np.array(keys.argsort(axis=0) + self.any_move + 1, np.int32)


def _logarithm(weights: NDArray[np.int64], totals: NDArray[np.int64]) -> NDArray[np.float32]:
    odds: NDArray[np.float32] = np.log(np.maximum(weights, 1) / np.maximum(totals, 1), dtype="f4")
    return odds
