"""The stages in which plays are chosen. The cheap ones come first, since most faults are plain."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from random import Random

from rulespec import RulespecError, System, Trace, random_deal, start
from rulespec._core.about import Choice
from rulespec._core.deals import Dealt
from rulespec._core.nodes import walk
from verify._interop.ports.coverage import Reach, parting
from verify._interop.ports.plays import Play, rivals, wander
from verify._runtime.budget import Budget
from .refusals import Refusals

# For each unit of effort. Work is in operations of the interpreter.
_WORK = 8_000_000
_FEWEST_MOVES, _MOST_MOVES = 2000, 12_000
_MOST_IN_A_TOUR = 64_000
_WORK_OF_A_TOUR = 16_000_000
_RANDOM_WORK = 1_000_000
_FINE_GOALS = 1200
_NATIVE_WORK = 20_000_000_000

_WORTH_SEARCHING = 1000  # moves; a test of fewer gets random games to the named goals only
_RANDOM_SHARE = 1 / 4  # of the moves
_LONGEST_RANDOM_PLAY = 500
_SCOUTING = 300_000  # work, for each other reading
_SCOUTING_MOVES = 60  # of one play
_TAIL = 12  # moves after two readings part


def plan(game: System, seed: int, effort: int, budget: Budget, share: float = 1) -> Iterator[Play]:
    """The plays, which depend on nothing but the arguments. Each stage is made once, if needed.

    With a `share` below 1, there is less work for each stage, and none for other readings.
    """
    if effort < 1:
        raise RulespecError("The effort must be 1 or more.")
    return _planner(game, seed, effort, share).plays(budget)


class _Planner:
    def __init__(self, game: System, seed: int, effort: int, share: float) -> None:
        self._game, self._seed, self._effort, self._share = game, seed, effort, share
        self._random = Random(seed)
        self._reach = Reach(game)
        self._stages: list[list[Play]] = []
        self._known: set[tuple[str, tuple[str, ...]]] = set()
        guards = len(walk(move.guard for move in game.moves))
        self._cost = 100 + guards + len(game.sights) * game.players * 2  # of testing one move
        moves = min(max(_WORK // self._cost, _FEWEST_MOVES), _MOST_MOVES)
        self._moves = int(moves * effort * share)
        self._is_brief = share < 1 and self._moves < _WORTH_SEARCHING
        self._refusals = Refusals(game, self._random, sparing=self._is_brief)

    def plays(self, budget: Budget) -> Iterator[Play]:
        stages = [self._at_random, self._steered, *[self._apart] * (self._share == 1)]
        for number, stage in enumerate(stages):
            if number == len(self._stages):
                try:
                    made = list(filter(None, stage(budget)))
                    budget.keep_going("choosing plays")  # or some might be missing, unseen
                except BaseException:
                    _planner.cache_clear()  # a stage cannot be taken up again
                    raise
                self._stages.append(sorted(made, key=lambda play: len(play.attempts)))
            yield from self._stages[number]

    def _at_random(self, budget: Budget) -> Iterator[Play | None]:
        most = _RANDOM_WORK * self._effort // self._cost
        left = min(int(self._moves * _RANDOM_SHARE), most)
        while left >= 0:
            budget.keep_going("choosing plays: random games")
            deal = random_deal(self._game, self._random.getrandbits(64))
            moves = wander(start(self._game, deal=deal), self._random, _LONGEST_RANDOM_PLAY)
            left -= 1 + len(moves)
            yield self._play("random", deal, moves)

    def _steered(self, budget: Budget) -> Iterator[Play | None]:
        from .touring import tour  # the engines are slow to import

        budget.keep_going("choosing plays: trying to exhaust the game")
        if self._reach.is_exhausted():
            return
        most = min(_WORK_OF_A_TOUR // self._cost, _MOST_IN_A_TOUR) * self._effort
        if whole := tour(self._game, most, budget):
            for trace in whole:
                budget.keep_going()
                yield self._play("every move", trace.deal, trace.moves)
        else:
            yield from self._briefly(budget) if self._is_brief else self._searched(budget)

    def _briefly(self, budget: Budget) -> Iterator[Play | None]:
        from .cases import named_goals
        from .covering import Covering

        covering = Covering(self._game, named_goals(self._game), self._moves, budget)
        for purpose, trace in covering.games(self._game, self._seed, 0):
            yield self._play(purpose, trace.deal, trace.moves)

    def _searched(self, budget: Budget) -> Iterator[Play | None]:
        from .cases import fine_goals, named_goals
        from .covering import Covering
        from .guided import Guided
        from .partings import playable

        game, effort = self._game, self._effort * self._share
        goals = named_goals(game) + fine_goals(game, int(_FINE_GOALS * effort))
        covering = Covering(game, goals, self._moves, budget)
        chains = [*playable(game).chains.values(), playable(game).mixed()]
        for chain in chains:
            # Uniform play meets most goals soon, and the rest go faster for not watching those.
            work = _NATIVE_WORK * effort / (8 if chain is game else len(chains) - 1)
            budget.keep_going(f"choosing plays: {len(covering.unmet):,} cases to look for")
            for purpose, trace in covering.games(chain, self._seed, work):
                yield self._play(purpose, trace.deal, trace.moves)
        guided = Guided(game, self._reach, self._seed, effort, budget)
        for found in (
            guided.to_goals(covering.unmet, self._moves // 4),
            guided.to_extremes(max(self._moves // 2, 1)),
        ):
            for purpose, trace in found:
                whole = guided.played_out(trace)
                yield self._play(purpose, trace.deal, whole.moves, arrival=len(trace.moves))

    def _apart(self, budget: Budget) -> Iterator[Play | None]:
        game = self._game
        for label, rival in rivals(game).items():
            budget.keep_going(f"choosing plays: looking for where {label} differs")
            for trace in self._partings(label, rival, budget):
                moves = [*trace.moves, *wander(trace._played[0], self._random, _TAIL)]
                yield self._play(str(label), trace.deal, moves, arrival=len(trace.moves))

    def _partings(self, label: Choice, rival: System, budget: Budget) -> list[Trace]:
        game = self._game
        # Most readings part soon in any game, which saves compiling the pair.
        left = _SCOUTING // self._cost
        for play in reversed(self._stages[0]):
            moves = tuple(play.trace(game).moves[:_SCOUTING_MOVES])
            made = parting(game, rival, Play(play.deal, moves), offer=False)
            if made is not None:
                return [Trace(game, moves[:made], play.deal)]
            if (left := left - len(moves) - 1) < 0:
                break
        from .partings import partings

        return partings(game, rival, self._seed, self._effort, budget)

    def _play(
        self, purpose: str, deal: Dealt, route: Iterable[str], arrival: int | None = None
    ) -> Play | None:
        """The route with illegal moves along it, and many on `arrival`. None if it is no news."""
        moves = tuple(route)
        if arrival is None and (repr(deal), moves) in self._known:
            return None
        self._known.add((repr(deal), moves))
        attempts: list[str] = []
        for made, (move, _, state) in enumerate(Play(deal, moves).steps(self._game)):
            attempts += [move] if move else []
            attempts += self._refusals.at(state, thorough=made == arrival)
        self._reach.note(Play(deal, moves))
        return Play(deal, tuple(attempts), purpose)


_planner = lru_cache(maxsize=8)(_Planner)
