"""What each of two specs of one game calls the other's moves, endings and state."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from math import inf
from typing import Literal, NamedTuple

import numpy as np

from rulespec._core.system import Move
from verify._engines.likeness.charts import FAULT, STUCK, Positions, Sort, Spot
from verify._engines.likeness.futures import Futures
from verify._results.likeness import Counterparts
from verify._runtime.budget import Budget
from .routes import Route, passing


class Fork(NamedTuple):
    """Where a move of the first leads, and the moves of the second that lead to the like."""

    target: Spot
    rivals: Mapping[Move, Spot]
    is_telling: bool  # a card that can be chosen is not named by where it has to be played
    is_crowded: bool  # the first has more moves here, so some must share a partner


class Matcher:
    """Plays both games together, in every way.

    On a symmetric board several moves fit one. So moves are paired one at a time, the surest first,
    and play goes on only through those that are paired, which narrows down the others.
    """

    def __init__(
        self, games: Sequence[Positions], starts: Sequence[Spot], futures: Futures, budget: Budget
    ) -> None:
        self._games, self._futures, self._budget = games, futures, budget
        self._real = set(futures.real_choices())
        self._chosen = {move for spot in self._real for move in spot.moves}
        self._seen: set[Spot] = set()
        self._positions: dict[bool, list[tuple[int, int]]] = {True: [], False: []}  # if real
        self._endings: dict[str, dict[str, None]] = {}
        self._fits: dict[Move, dict[Move, bool]] = {}  # wherever both were legal so far
        self._forks: dict[Move, list[Fork]] = {}  # of the moves that are not yet paired
        self._partners: dict[Move, list[Move]] = {}
        self._taken: set[Move] = set()
        self._stand_ins: dict[Move, Move] = {}  # for each move of the second, one that fits it
        self._waiting = [(starts[0], starts[1])]
        self._order = {move: n for game in games for n, move in enumerate(game.game.moves)}
        while self._waiting:
            self._budget.keep_going("matching the names")
            while self._waiting:
                self._meet(*self._waiting.pop())
            if self._forks:
                self._pair(min(self._forks, key=lambda move: len(self._fitting(move)) or inf))

    @property
    def is_tangled(self) -> bool:
        """Whether some move that can be chosen has different partners in different positions."""
        return any(len(self._partners.get(move, ())) > 1 for move in self._chosen)

    @property
    def has_spare_moves(self) -> bool:
        """Whether one offers a seat more moves than the other, for as many different futures."""
        spots = [spot for spot in self._futures.graph.spots if spot.sort is Sort.CHOICE]
        ours, theirs = (
            {(len(s.moves), len(self._futures.options(s))) for s in spots if s.moves[0] in moves}
            for moves in (set(game.game.moves) for game in self._games)
        )
        return ours != theirs

    def counterparts(self) -> tuple[Counterparts, ...]:
        """A move that is never a real choice is left out, unless it has just one partner."""
        partners = {move: list(own) for move, own in self._partners.items()}
        for spare in self._stand_ins.keys() - self._taken:
            partners[self._stand_ins[spare]].append(spare)
        place = self._order.__getitem__
        moves = {
            move.name: [other.name for other in sorted(partners[move], key=place)]
            for move in sorted(partners, key=place)
            if len(partners[move]) == 1 or (partners[move] and move in self._chosen)
        }
        endings = {name: list(others) for name, others in self._endings.items()}
        return (*_grouped("move", moves), *self._state(), *_grouped("ending", endings))

    def _meet(self, a: Spot, b: Spot) -> None:
        """The two have the same future."""
        if a in self._seen and b in self._seen:
            return
        if a.sort is b.sort is Sort.END:
            if a.label not in (FAULT, STUCK):
                ours, theirs = map(Positions.ending, self._games, (a.position, b.position))
                self._endings.setdefault(ours, {})[theirs] = None
        elif a.sort is b.sort is Sort.TURN:
            self._waiting.append((a.after[0], b.after[0]))
        elif self._are_alike(a, b):
            self._fork(a, b)
        elif skipped := next((s for s in (a, b) if self._is_idle(s)), None):
            self._seen.add(skipped)
            self._waiting.append((a.after[0], b) if skipped is a else (a, b.after[0]))
            return
        else:
            theirs_by_future = self._ahead(b)
            for future, spots in self._ahead(a).items():
                rivals = theirs_by_future[future]
                longer = range(max(len(spots), len(rivals)))
                self._waiting += [(spots[n % len(spots)], rivals[n % len(rivals)]) for n in longer]
            self._seen.update(filter(self._futures.is_passed, (a, b)))
            return
        self._seen.update((a, b))

    def _is_idle(self, spot: Spot) -> bool:
        is_single = spot.sort is Sort.CHANCE and len(spot.after) == 1
        return is_single and spot not in self._seen

    def _are_alike(self, a: Spot, b: Spot) -> bool:
        """Whether their moves can be paired, unlike those of two dice and of their sum."""
        if not (a.moves and b.moves) or a.moves[0].chance != b.moves[0].chance:
            return False
        is_even = not a.moves[0].chance or len(a.moves) == len(b.moves)
        return is_even and self._futures.options(a) == self._futures.options(b)

    def _ahead(self, spot: Spot) -> dict[int, list[Spot]]:
        ahead: dict[int, list[Spot]] = {}
        for route in passing(Route(spot), self._futures):
            if not self._futures.is_passed(route.end):
                ahead.setdefault(self._futures.of(route.end), []).append(route.end)
        return ahead

    def _fork(self, a: Spot, b: Spot) -> None:
        is_real = a in self._real
        self._positions[is_real].append((a.position, b.position))

        def kind(move: Move, target: Spot) -> Hashable:
            return self._futures.of(target), is_real and self._futures.labels.get(move)

        kinds: dict[Hashable, dict[Move, Spot]] = {}
        for move, target in zip(b.moves, b.after, strict=True):
            kinds.setdefault(kind(move, target), {})[move] = target
        for move, target in zip(a.moves, a.after, strict=True):
            rivals, fits = kinds[kind(move, target)], self._fits.setdefault(move, {})
            is_telling = is_real or move not in self._chosen
            if is_telling:
                self._stand_ins |= {r: move for r in rivals if r not in self._stand_ins}
                fits |= {rival: rival in rivals and fits.get(rival, True) for rival in b.moves}
            fork = Fork(target, rivals, is_telling, len(a.moves) > len(b.moves))
            if move in self._partners:
                self._follow(move, fork)
            else:
                self._forks.setdefault(move, []).append(fork)

    def _fitting(self, move: Move) -> list[Move]:
        return [rival for rival, fits in self._fits[move].items() if fits]

    def _pair(self, move: Move) -> None:
        self._partners[move] = []
        if fitting := self._fitting(move):
            self._take(move, fitting)
        for fork in self._forks.pop(move):
            self._follow(move, fork)

    def _follow(self, move: Move, fork: Fork) -> None:
        partners = self._partners[move]
        known = next((rival for rival in partners if rival in fork.rivals), None)
        if not known and (not fork.is_telling or (partners and fork.is_crowded)):
            known = next(iter(fork.rivals))
        self._waiting.append((fork.target, fork.rivals[known or self._take(move, fork.rivals)]))

    def _take(self, move: Move, rivals: Iterable[Move]) -> Move:
        def unlikeness(rival: Move) -> tuple[int, ...]:
            return (
                rival.name != move.name,
                rival in self._taken,
                rival.arguments != move.arguments,
                self._order[rival],
            )

        partner = min(rivals, key=unlikeness)
        self._partners[move].append(partner)
        self._taken.add(partner)
        return partner

    def _state(self) -> Iterator[Counterparts]:
        """Variables of which each tells the other, in all the positions that were paired."""
        positions = self._positions[True] or self._positions[False]
        patterns: dict[bytes, tuple[list[str], list[str]]] = {}
        for side, game in enumerate(self._games if positions else ()):
            shown = {sight.value for sight in game.game.sights}
            variables = [variable for variable in game.system.variables if variable.node in shown]
            rows = game.found.evaluate([v.node for v in variables]) if variables else ()
            paired = np.array(positions)[:, side]
            for variable, row in zip(variables, rows, strict=True):
                _, first, kinds = np.unique(row[paired], return_index=True, return_inverse=True)
                if len(first) > 1:
                    names = patterns.setdefault(first[kinds].tobytes(), ([], []))
                    names[side].append(variable.name)
        for ours, theirs in patterns.values():
            if ours and theirs:
                yield Counterparts("state", tuple(ours), tuple(theirs))


def _grouped(
    kind: Literal["move", "ending"], partners: Mapping[str, Sequence[str]]
) -> Iterator[Counterparts]:
    """Names that have the same partners share a row."""
    rows: dict[tuple[str, ...], list[str]] = {}
    for name, others in partners.items():
        rows.setdefault(tuple(others), []).append(name)
    return (Counterparts(kind, tuple(names), others) for others, names in rows.items())
