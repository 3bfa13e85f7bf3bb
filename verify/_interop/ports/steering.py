"""Choosing the plays: random ones, and ones steered to whatever those would miss."""

from collections.abc import Iterable, Sequence
from random import Random
from weakref import WeakKeyDictionary

from rulespec import RulespecError, State, System, Trace, random_deal, start
from rulespec._core.about import Choice
from rulespec._core.deals import Dealt
from rulespec._core.nodes import FALSE, Node
from verify._runtime.budget import Budget
from .coverage import parting
from .goals import Goal, cases, main_goals
from .plays import Play, rivals, wander

_RANDOM_MOVES = 3000  # for each unit of effort
_LONGEST_RANDOM_PLAY = 500
_MOST_HUNTED_CASES = 300
_SHORT = 60  # moves; for a longer play, other ways of playing are tried too
_SCOUTS = 20
_SCOUTING_MOVES = 30
_TAIL = 12  # moves after a goal, for its consequences to show
_MOST_REFUSALS = 32  # in one position
_STRAY_REFUSALS = 0.2  # for each position

_planned: WeakKeyDictionary[System, dict[tuple[int, int], list[Play]]] = WeakKeyDictionary()


def plan(game: System, seed: int, effort: int, budget: Budget) -> list[Play]:
    """The plays, shortest first. They depend only on the game, the seed and the effort."""
    if effort < 1:
        raise RulespecError("The effort must be 1 or more.")
    known = _planned.setdefault(game, {})
    if (seed, effort) not in known:
        known[seed, effort] = _Planner(game, seed, effort, budget).plan()
    return known[seed, effort]


def partings(game: System, rival: System, seed: int, effort: int, budget: Budget) -> list[Trace]:
    """Short plays to where two readings part: one for each aspect that turns up."""
    from verify._search.sampling.guiding import Guide
    from verify._search.sampling.hunting import samples
    from verify._transforms.playable import Playable
    from verify._transforms.product import Product

    pair = Product(game, rival)
    aspects = {name: node for name, node in pair.aspects.items() if node is not FALSE}
    found: dict[str, Trace] = {}
    if aspects:
        both = Playable.of(game).changed(pair.attached_to)
        for sample in samples(both, list(aspects.values()), seed, effort, budget):
            for name, node in aspects.items():
                if trace := sample.shortest(node):
                    ours = pair.split(trace)[0]
                    found[name] = min(found.get(name, ours), ours, key=lambda t: len(t.moves))
            short = {name for name, trace in found.items() if len(trace.moves) <= _SHORT}
            if short - {"view"} or short == aspects.keys():  # a port may offer no views
                break
        if not found and (trace := Guide(both.system, seed, effort, budget).play_to(pair.parted)):
            return [pair.split(trace)[0]]
    return list(found.values())


def with_refusals(game: System, trace: Trace) -> Play:
    """A play that tries every illegal move in every position of a trace."""
    names = list(game.named)
    attempts: list[str] = []
    for move, _, state in Play(trace.deal, tuple(trace.moves)).steps(game):
        legal = set(state.legal_moves)
        attempts += [*([move] if move else []), *(name for name in names if name not in legal)]
    return Play(trace.deal, tuple(attempts))


class _Planner:
    def __init__(self, game: System, seed: int, effort: int, budget: Budget) -> None:
        self._game, self._seed, self._effort, self._budget = game, seed, effort, budget
        self._random = Random(seed)
        self._plays: list[Play] = []
        self._cases = cases(game)
        self._reached: set[Goal] = set()
        self._watched: dict[str | None, dict[Goal, Node]] = {}
        for goal in self._cases:
            for move, condition in goal.ways.items():
                self._watched.setdefault(move, {})[goal] = condition
        self._refusals = _Refusals(game, self._random)

    def plan(self) -> list[Play]:
        self._play_at_random()
        self._steer_to_goals()
        for label, rival in rivals(self._game).items():
            self._budget.keep_going(f"choosing plays: looking for where {label} differs")
            self._steer_apart(label, rival)
        self._budget.keep_going("choosing plays")
        distinct = {(repr(p.deal), p.attempts, p.purpose): p for p in self._plays}
        return sorted(distinct.values(), key=lambda play: len(play.trace(self._game).moves))

    def _play_at_random(self) -> None:
        left = _RANDOM_MOVES * self._effort
        while left > 0:
            self._budget.keep_going("choosing plays: random games")
            deal = random_deal(self._game, self._random.getrandbits(64))
            left -= 1 + self._add("random", deal, [], tail=_LONGEST_RANDOM_PLAY, thorough=False)

    def _steer_to_goals(self) -> None:
        from verify._search.sampling.hunting import hunt

        main = main_goals(self._game)
        rest = [goal for goal in self._cases if goal not in self._reached]
        rest = self._random.sample(rest, min(len(rest), _MOST_HUNTED_CASES * self._effort))
        conditions = [goal.condition for goal in main + rest]
        traces = hunt(
            self._game, conditions, seed=self._seed, effort=self._effort, budget=self._budget
        )
        found = [(goal, trace) for goal, trace in zip(main + rest, traces, strict=True) if trace]
        # Long plays come first, as they meet many other goals on their way.
        for goal, trace in sorted(found, key=lambda pair: -len(pair[1].moves)):
            if goal not in self._reached:
                way = next(move for move, node in goal.ways.items() if trace.final._holds(node))
                self._add(goal.purpose, trace.deal, trace.moves, then=way)

    def _steer_apart(self, label: Choice, rival: System) -> None:
        # Most readings part soon in any game, which saves compiling the pair.
        for play in self._plays[:_SCOUTS]:
            moves = tuple(play.trace(self._game).moves[:_SCOUTING_MOVES])
            made = parting(self._game, rival, Play(play.deal, moves), offer=False)
            if made is not None:
                self._add(str(label), play.deal, moves[:made])
                return
        for trace in partings(self._game, rival, self._seed, self._effort, self._budget):
            self._add(str(label), trace.deal, trace.moves)

    def _add(
        self,
        purpose: str,
        deal: Dealt,
        route: Iterable[str],
        *,
        then: str | None = None,
        tail: int = _TAIL,
        thorough: bool = True,
    ) -> int:
        """Follow the route, try the illegal moves there, and play on. Returns the moves made."""
        game, moves = self._game, list(route)
        arrival = len(moves)
        moves += [then] if then else []
        moves += wander(Trace(game, moves, deal)._played[0], self._random, tail)
        attempts: list[str] = []
        before = start(game, deal=deal)
        for made, (move, _, state) in enumerate(Play(deal, tuple(moves)).steps(game)):
            if move:
                attempts.append(move)
                self._note(before, move)
            self._note(state, None)
            attempts += self._refusals.at(state, thorough=thorough and made == arrival)
            before = state
        self._plays.append(Play(deal, tuple(attempts), purpose))
        for goals in self._watched.values():
            for goal in self._reached.intersection(goals):
                del goals[goal]
        return len(moves)

    def _note(self, state: State, move: str | None) -> None:
        goals = self._watched.get(move, {})
        met = state._evaluate(*goals.values())
        self._reached.update(goal for goal, is_met in zip(goals, met, strict=True) if is_met)


class _Refusals:
    """Picks illegal moves to try: each move once for each new set of reasons against it."""

    def __init__(self, game: System, random: Random) -> None:
        self._random = random
        self._moves = game.named.values()
        self._possible = {move.name for move in game.moves}
        self._tests = [condition.node for move in self._moves for condition in move.conditions]
        self._tried: set[tuple[object, ...]] = set()

    def at(self, state: State, *, thorough: bool) -> Sequence[str]:
        legal, truths = set(state.legal_moves), state._evaluate(*self._tests)
        stage = (state.result is None, state.mover is None)
        illegal: list[str] = []
        novel: list[str] = []
        place = 0
        for move in self._moves:
            reasons = (move.name, *stage, *truths[place : place + len(move.conditions)])
            place += len(move.conditions)
            if move.name not in legal:
                if move.name in self._possible:
                    illegal.append(move.name)
                if reasons not in self._tried and len(novel) < _MOST_REFUSALS:
                    self._tried.add(reasons)
                    novel.append(move.name)
        strays = _MOST_REFUSALS if thorough else self._random.random() < _STRAY_REFUSALS
        return list(dict.fromkeys(novel + self._random.sample(illegal, min(strays, len(illegal)))))
