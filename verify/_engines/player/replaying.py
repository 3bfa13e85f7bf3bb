"""Playing scripts in native code, and holding them against what one seat has seen."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from rulespec import System
from rulespec._core import nodes
from rulespec._core.nodes import FALSE, ite
from verify._engines.native.backends import Chain, Routine
from verify._engines.native.circuit import LANES
from .lanes import Frame, Lanes
from .scripts import Chosen, Genes, Scripts
from .seen import Seen, Sights
from .shuffles import Shuffles

HOPELESS = 2**30
"""The misfits of a script that went wrong before its last position."""


class Replaying:
    """A game compiled for one seat's guesses."""

    def __init__(self, game: System, seat: int) -> None:
        total = nodes.add(*(ite(move.guard, move.weight, FALSE) for move in game.moves))
        odds = [nodes.own(f"search.{name}", 0, max(total.high, 1)) for name in ("weight", "total")]
        self.lanes = lanes = Lanes(game, {odds[0]: lambda m: m.weight, odds[1]: lambda _: total})
        self.shuffles, self.sights = Shuffles(game), Sights.of_seat(game, seat)
        seeing, self.words = lanes.reading(self.sights.words)
        self.digest = self.sights.digest(lanes.circuit, self.words)
        noting, self.notes = lanes.reading([lanes.wish, *odds], 64 if total.high >> 31 else 32)
        self.look = Chain(seeing, noting, Routine(lanes.circuit, [self.digest], quick=True))
        self.step = Chain(lanes.move_as_wished, self.look)
        misdeals = nodes.add(*(nodes.not_(deal.condition) for deal in game.deals))
        dealing, self.slots, self.misdeals = lanes.dealing(misdeals)
        self.deal = Chain(dealing, lanes.round.begin, self.look)


class Replayer:
    """The memory to do it in."""

    def __init__(self, replaying: Replaying, pause: Callable[[], object]) -> None:
        self.game, self.any_move = replaying.lanes.game, replaying.lanes.any_move
        self.frame = frame = Frame(replaying.lanes)
        self._replaying, self.shuffles, self._pause = replaying, replaying.shuffles, pause
        self._restart, self._deal, self._step = map(
            frame.bind, (replaying.lanes.round.begin, replaying.deal, replaying.step)
        )
        self._digests, self._misdeals = frame[replaying.digest], frame[replaying.misdeals]
        self._made, self._weights, self._totals = (frame[note] for note in replaying.notes)
        self._words = [frame[word].view(np.uint32) for word in replaying.words]
        fields = np.array(replaying.sights.fields, np.uint32).reshape(-1, 2)
        self._word_of, self._masks = fields[:, 0], fields[:, 1:]

        deals = self.game.deals
        self.cards = sum(len(deal.cards) for deal in deals)
        self._faces = np.array([0] * (self.any_move + 1) + [c for d in deals for c in d.cards])
        is_dealt = [place < len(deal.slots) for deal in deals for place in range(len(deal.cards))]
        rows = np.flatnonzero(is_dealt).tolist()
        self._slots = {row: frame[at] for row, at in zip(rows, replaying.slots, strict=True)}

    def attempt(self, wishes: Genes | int, seen: Seen) -> tuple[Genes, Chosen]:
        """One move from where the frame starts. Gives the moves made, and which look right."""
        self._pause()
        self._restart()
        self.frame.wishes[:] = wishes
        self._step()
        made = self._made.astype(np.int32) - (self.any_move + 1)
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
            digests[row], wishes[:] = self._digests, genes[row]
            self._step()
            made[row], weights[row], totals[row] = self._made, self._weights, self._totals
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
