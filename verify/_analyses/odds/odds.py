"""`odds`: how a game goes under given policies, computed rather than sampled."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from rulespec import LimitError, RulespecError, State, System, load, start
from rulespec._base.errors import one_or_more, require
from rulespec._core.nodes import Node, support
from rulespec._display.words import seating_name
from rulespec._language.policy import BEST, SEARCH, UNIFORM, search_strength
from rulespec._loading import GameRef, by_seat, with_policies
from verify._engines.markov.aims import AIMS, PAYOFF, aim_of
from verify._engines.markov.graph import Graph, explore, needed
from verify._engines.markov.measures import measure
from verify._engines.markov.scores import mean_scores
from verify._engines.markov.strategy import Solution, solved
from verify._results.encoding import Displayed
from verify._results.figures import Figures
from verify._runtime.budget import Budget, Progress
from verify._runtime.limits import limited
from verify._transforms.starting import starting_at
from .best import BestPlay, solve_game

Number = float | Fraction

_FIGURES = (
    "wins", "ties", "losses", "stuck", "faulty", "unfinished", "mean_turns", "endings",
    "mean_scores", "properties", "value", "move_values",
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
    """The chance of a sole win for each of the game's `sides`."""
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
    mean_scores: tuple[Number, ...] | None
    """By seat, over the finished games. Empty if the game keeps no scores. None if no game
    finishes, or a limit was hit first."""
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
    scores_error: float = 0.0
    """The same for `mean_scores`."""
    value: Number | None = None
    """Under best play: as :attr:`BestPlay.value`, for the first seat that plays so."""
    value_error: float | None = None
    aim: str | None = None
    """Under best play: `payoff` or `turns`."""
    all_seeing: bool = False
    """Whether best play was let see what the rules hide."""
    best_moves: tuple[str, ...] = ()
    """In the first position, if that is known and all play best."""
    move_values: Mapping[str, Number | None] = field(default_factory=dict)
    """None where turns are the aim, and the game may never finish after the move."""
    limit: str | None = None
    """Why a property, or `mean_scores`, has no figure."""
    _figures: Figures | None = field(default=None, repr=False, compare=False)

    _omitted = ("exact",)

    def _added(self) -> dict[str, Any]:
        if not self.exact:
            return {}
        from verify._engines.markov.rationals import spell

        figures = {name: getattr(self, name) for name in _FIGURES}
        return {**_written(figures, float), "exact": _written(figures, spell)}

    def __repr__(self) -> str:  # Python will not print fractions of thousands of digits
        wins = ", ".join(f"{float(chance):.9g}" for chance in self.wins)
        return f"<odds of {self.game.name}: wins {wins}; ties {float(self.ties):.9g}>"


@limited
def odds(
    game: GameRef,
    *,
    policy: str | Sequence[str] = UNIFORM,
    aim: str = PAYOFF,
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
    With `aim="turns"`, the `best` seats together finish the game as soon as they can.
    Play starts from the set-up or from `position`. `properties` defaults to every `sometimes`.
    Raises :class:`~rulespec.LimitError` if the game is too large.
    """
    game = load(game)
    budget = Budget.of(time_limit, memory_limit, progress)
    asked = one_or_more(game.goals if properties is None else properties)
    require("`sometimes` property", asked, game.goals)
    policies, claims = seat_policies(game, policy), {name: game.goals[name] for name in asked}
    if all_seeing and BEST not in policies:
        raise RulespecError("Only best play can be all-seeing: add --policy best.")
    require("aim", [aim], AIMS)
    if aim != PAYOFF and BEST not in policies:
        raise RulespecError("Only best play has an aim: add --policy best.")
    system = starting_at(game, position)
    how: dict[str, Any] = {"aim": aim, "exact": exact, "all_seeing": all_seeing}

    def play(questions: Sequence[Node]) -> tuple[Graph, Solution | None, BestPlay | None]:
        if BEST not in policies:
            return explore(with_policies(system, policies), questions, budget), None, None
        if set(policies) == {BEST}:
            best = solve_game(game, position, questions, budget, **how)
            return best._solution.graph.trimmed(), best._solution, best
        solution = solved(system, policies, questions, budget, **how)
        return solution.graph.trimmed(), solution, None

    # What needs more variables has a search of its own, which alone may be too large.
    wanted = [*([node] for node in claims.values()), game.scores]
    seats = [seat for seat, name in enumerate(policies) if name == BEST]
    aimed_at = aim_of(system, seats, aim).nodes if seats else []
    kept = set(needed(system, aimed_at).nodes) if any(wanted) else set()
    graph, solution, best = play([n for of in wanted if kept.issuperset(support(of)) for n in of])
    found = measure(graph, budget, exact=exact)

    def answering(questions: Sequence[Node]) -> Graph:
        return graph if all(node in graph.answers for node in questions) else play(questions)[0]

    def shown(chance: Fraction) -> Number:
        return chance if exact else min(float(chance), 1.0)

    mean = found.mean_turns
    result = Odds(
        game=game,
        policies=policies,
        exact=exact,
        states=graph.size - 1,
        mean_turns=mean if exact or mean is None else float(mean),
        mean_scores=None if game.scores else (),
        properties=dict.fromkeys(claims),
        longer=max(min(float(found.finished), 1.0) - math.fsum(found.lengths.values()), 0.0),
        error=found.error,
        turns_error=found.turns_error,
        _figures=found.figures(game, seating_name(policies)),
        **found.outcomes(game).shown(shown),
        aim=aim if solution else None,
        **_about_best(solution, best, position),
    )
    for name, node in claims.items():
        budget.so_far(_cut_short, result, "each property had its figure")
        try:
            met = measure(answering([node]).until(node), budget, exact=exact, turns=False)
        except LimitError as error:
            result = replace(result, limit=str(error))
        else:
            chances = {**result.properties, name: shown(met.finished)}
            result = replace(result, properties=chances, error=max(result.error, met.error))
    if game.scores and mean is not None:
        budget.so_far(_cut_short, result, "the mean scores were found")
        try:
            means, bound = mean_scores(answering(game.scores), game.scores, budget, exact=exact)
        except LimitError as error:
            return replace(result, limit=result.limit or f"The mean scores are unknown. {error}")
        scores = tuple(score if exact else float(score) for score in means)
        result = replace(result, mean_scores=scores, scores_error=bound)
    return result


def _cut_short(result: Odds, lacking: str, why: str) -> Odds:
    return replace(result, limit=f"{why} before {lacking}.")


def seat_policies(game: System, policy: str | Sequence[str]) -> tuple[str, ...]:
    names = by_seat(one_or_more(policy), game)
    if any(search_strength(name, game) for name in names):
        raise RulespecError(
            f"The policy `{SEARCH}` can only be played, so it has no exact odds and no export. "
            f"Use it in `simulate`, or ask for `{BEST}`."
        )
    require("policy", names, [UNIFORM, BEST, *game.about.policies])
    return tuple(names)


def _about_best(
    solution: Solution | None, best: BestPlay | None, position: State | None
) -> dict[str, Any]:
    if solution is None:
        return {}
    about: dict[str, Any] = {
        "value": solution.start_value,
        "value_error": solution.error,
        "all_seeing": solution.all_seeing,
    }
    if best and (position or not best.game.deals):
        position = position or start(best.game)
        if solution.graph.degrees[0] and position.mover is not None:
            values = best.move_values(position).items()
            about["best_moves"] = best.moves(position)
            about["move_values"] = {move: None if n == math.inf else n for move, n in values}
    return about


def _written(figure: Any, write: Any) -> Any:
    if isinstance(figure, Mapping):
        return {name: _written(part, write) for name, part in figure.items()}
    if isinstance(figure, tuple):
        return [_written(part, write) for part in figure]
    return None if figure is None else write(figure)
