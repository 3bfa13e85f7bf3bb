"""`odds`: how a game goes under given policies, computed rather than sampled."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from rulespec import LimitError, RulespecError, State, System, load, start
from rulespec._core.nodes import Node, support
from rulespec._errors import unknown
from rulespec._language.policy import BEST, UNIFORM
from rulespec._loading import GameRef, with_policies
from verify._budget import Budget, Progress
from verify._findings import heading
from verify._notebook import Displayed
from verify._odds.best import BestPlay, solve_game, starting_at
from verify._odds.graph import ENDLESS, FAULTY, FINISHED, STUCK, Graph, explore, needed, results
from verify._odds.measures import Measures, measure
from verify._odds.strategy import Solution, solved

Number = float | Fraction

_ZERO = Fraction(0)
_FIGURES = (
    "wins", "ties", "losses", "stuck", "faulty", "unfinished", "mean_turns", "endings",
    "properties", "value", "move_values",
)  # fmt: skip


@dataclass(frozen=True)
class Odds(Displayed):
    """The result of :func:`odds`. With `exact`, its numbers are fractions, except the lengths.

    `wins`, `ties`, `losses`, `stuck`, `faulty` and `unfinished` add up to 1.
    """

    game: System
    policies: tuple[str, ...]
    """By seat."""
    exact: bool
    states: int
    """How many positions were explored, without the variables that cannot matter."""
    wins: tuple[Number, ...]
    """Each seat's chance of a sole win, or one for a team."""
    ties: Number
    """A shared win or a draw."""
    losses: Number
    """A team's or a lone player's loss."""
    stuck: Number
    faulty: Number
    unfinished: Number
    """Play goes on for ever."""
    mean_turns: Number | None
    """Over the finished games, if there are any."""
    endings: Mapping[str, Number]
    properties: Mapping[str, Number | None]
    """The chance that each `sometimes` property is ever met. None if a limit was hit first."""
    lengths: Mapping[int, float]
    """The chance to finish in each number of turns."""
    longer: float
    """The chance to finish later than the last of `lengths`."""
    error: float
    """No chance given as a float is further than this from the truth."""
    turns_error: float
    """The same for `mean_turns`."""
    value: Number | None = None
    """Under best play: as :attr:`BestPlay.value`, for the first seat that plays so."""
    value_error: float | None = None
    all_seeing: bool = False
    """Whether best play was let see what the rules hide."""
    best_moves: tuple[str, ...] = ()
    """In the first position, if that is known and all play best."""
    move_values: Mapping[str, Number] = field(default_factory=dict)
    limit: str | None = None
    """Why a property has no figure."""

    def to_json(self) -> dict[str, Any]:
        """The result as the command line's `--json` gives it."""
        figures = {name: getattr(self, name) for name in _FIGURES}
        rest = {name: value for name, value in vars(self).items() if name not in ("game", "exact")}
        document = {**heading(self.game), **rest, **_written(figures, float)}
        document["lengths"] = {str(turns): share for turns, share in self.lengths.items()}
        if self.exact:
            from verify._odds.rationals import spell

            document["exact"] = _written(figures, spell)
        return document

    def __repr__(self) -> str:  # Python will not print fractions of thousands of digits
        wins = ", ".join(f"{float(chance):.9g}" for chance in self.wins)
        return f"<odds of {self.game.name}: wins {wins}; ties {float(self.ties):.9g}>"


def odds(
    game: GameRef,
    *,
    policy: str | Sequence[str] = UNIFORM,
    exact: bool = False,
    all_seeing: bool = False,
    position: State | None = None,
    properties: Sequence[str] | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    progress: Progress | None = None,
) -> Odds:
    """Compute who wins, how often and how soon.

    `policy` is `uniform`, `best` or one that the spec declares: one for all seats, or one each.
    Play starts from the set-up or from `position`. `properties` defaults to every `sometimes`.
    Raises :class:`~rulespec.LimitError` if the game is too large.
    """
    game = load(game)
    budget = Budget.of(time_limit, memory_limit, progress)
    policies, claims = seat_policies(game, policy), _claims(game, properties)
    if all_seeing and BEST not in policies:
        raise RulespecError("Only best play can be all-seeing: add --policy best.")
    system = starting_at(game, position)

    def play(questions: Sequence[Node]) -> tuple[Graph, Solution | None, BestPlay | None]:
        if BEST not in policies:
            return explore(with_policies(system, policies), questions, budget), None, None
        if set(policies) == {BEST}:
            best = solve_game(game, position, questions, budget, exact=exact, all_seeing=all_seeing)
            return best._solution.graph.trimmed(), best._solution, best
        solution = solved(system, policies, questions, budget, exact=exact, all_seeing=all_seeing)
        return solution.graph.trimmed(), solution, None

    # A property that needs more variables has a search of its own, which alone may be too large.
    kept = set(needed(system, []).nodes) if claims else set()
    graph, solution, best = play([n for n in claims.values() if kept.issuperset(support([n]))])
    found = measure(graph, budget, exact=exact)
    met: dict[str, Measures] = {}
    limit = None
    for name, node in claims.items():
        try:
            wider = graph if node in graph.answers else play([node])[0]
            met[name] = measure(wider.until(node), budget, exact=exact, turns=False)
        except LimitError as error:
            limit = str(error)

    def shown(chance: Fraction) -> Number:
        return chance if exact else min(float(chance), 1.0)

    *wins, neither = results(found.chances, game)
    per_ending = len(wins) + 1
    mean = found.mean_turns
    return Odds(
        game=game,
        policies=policies,
        exact=exact,
        states=graph.size - 1,
        wins=tuple(map(shown, wins)),
        ties=shown(neither * (not game.team)),
        losses=shown(neither * game.team),
        stuck=shown(found.chances[STUCK]),
        faulty=shown(found.chances[FAULTY]),
        unfinished=shown(found.chances[ENDLESS]),
        mean_turns=mean if exact or mean is None else float(mean),
        endings={
            ending.name: shown(sum(found.chances[FINISHED + n * per_ending :][:per_ending], _ZERO))
            for n, ending in enumerate(game.endings)
        },
        properties={name: shown(met[name].finished) if name in met else None for name in claims},
        lengths=found.lengths,
        longer=max(min(float(found.finished), 1.0) - math.fsum(found.lengths.values()), 0.0),
        error=max(measures.error for measures in (found, *met.values())),
        turns_error=found.turns_error,
        limit=limit,
        **_about_best(solution, best, position),
    )


def seat_policies(game: System, policy: str | Sequence[str]) -> tuple[str, ...]:
    names = (policy,) if isinstance(policy, str) else tuple(policy)
    if len(names) not in (1, game.players):
        raise RulespecError(f"Give one policy, or one for each of the {game.players} seats.")
    known = [UNIFORM, BEST, *game.about.policies]
    for name in names:
        if name not in known:
            raise RulespecError(unknown("policy", name, known))
    return names * (game.players // len(names))


def _claims(game: System, names: Sequence[str] | None) -> dict[str, Node]:
    claims = {claim.name: claim.holds for claim in game.properties if claim.kind == "sometimes"}
    names = [names] if isinstance(names, str) else names
    for name in names or ():
        if name not in claims:
            raise RulespecError(unknown("`sometimes` property", name, claims))
    return claims if names is None else {name: claims[name] for name in names}


def _about_best(
    solution: Solution | None, best: BestPlay | None, position: State | None
) -> dict[str, Any]:
    if solution is None:
        return {}
    about: dict[str, Any] = {
        "value": solution.shown(solution.start_value),
        "value_error": solution.error,
        "all_seeing": solution.all_seeing,
    }
    if best and (position or not best.game.deals):
        position = position or start(best.game)
        if solution.graph.degrees[0] and position.mover is not None:
            about |= {"best_moves": best.moves(position), "move_values": best.move_values(position)}
    return about


def _written(figure: Any, write: Any) -> Any:
    if isinstance(figure, Mapping):
        return {name: _written(part, write) for name, part in figure.items()}
    if isinstance(figure, tuple):
        return [_written(part, write) for part in figure]
    return None if figure is None else write(figure)
