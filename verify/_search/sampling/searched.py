"""Figures of games under `search`, for `compare` and `audit`."""

from collections.abc import Sequence
from typing import NamedTuple

from rulespec import LimitError, RulespecError, System
from rulespec._base.errors import one_or_more
from rulespec._display.words import seating_name
from rulespec._language.policy import SEARCH, UNIFORM, search_strength
from verify._engines.native.circuit import LANES
from verify._results.figures import Figures
from verify._runtime.budget import Budget
from .series import InterpretedSeries
from .totals import Totals


class Searching(NamedTuple):
    """Who searches, and in how many games."""

    policies: tuple[str, ...]
    fewest: int
    most: int
    seconds: int
    """About how long they may take, going by a count of the work."""
    is_asked_for: bool = True


_UNDER_DEEP = Searching((SEARCH,), fewest=16, most=200, seconds=10, is_asked_for=False)


def searching(
    policy: str | Sequence[str] | None, games: Sequence[System], *, deep: bool
) -> Searching | None:
    """What the arguments of `compare` or `audit` ask for."""
    names = tuple(one_or_more(policy or ()))
    if not names:
        return _UNDER_DEEP if deep else None
    for game in games:
        others = {name for name in names if not search_strength(name, game)} - {UNIFORM}
        if others and not (len(set(names)) == 1 and names[0] in game.about.policies):
            raise RulespecError(
                f"The policy to add is `{SEARCH}`, for all seats or beside `{UNIFORM}`, and not "
                f"{min(others)[:80]!r}. The game's own policies are always used."
            )
    if len(names) not in (1, *(game.players for game in games)):
        raise RulespecError(f"Give one policy, or one for each seat: {len(names)} do not play.")
    policies = names[:1] if len(set(names)) == 1 else names
    return Searching(policies, fewest=100, most=1000, seconds=60)


def searched_figures(
    game: System, asked: Searching, length: int, seed: int, budget: Budget
) -> dict[str, Figures]:
    """By policy: none if it is not for this game or the time is over. `length` is in moves."""
    strength = max(search_strength(name, game) or 0 for name in asked.policies)
    if not (strength and game.endings) or len(asked.policies) not in (1, game.players):
        return {}
    # For each move there is the interpreter, and so many rounds of games in all lanes.
    rounds = strength // LANES + (1 if game.hides_nothing else 10)
    microseconds = (length + 1) * (2000 + rounds * length * (2 + game.size // 2000))
    games = min(max(asked.seconds * 10**6 // microseconds, asked.fewest), asked.most)
    cap = 10 * length + 100  # a player who is behind may play for time
    policies = asked.policies * (game.players // len(asked.policies))
    try:
        batch = InterpretedSeries(game, seed, cap, budget, policies).batch(0, games)
    except LimitError:
        return {}
    name = seating_name(asked.policies)
    return {name: Totals.of(batch).figures(game, name, cap)}
