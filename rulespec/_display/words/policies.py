"""Policies in words."""

from collections.abc import Sequence

from rulespec._core.system import System
from rulespec._language.policy import BEST, SEARCH, UNIFORM, search_strength

_BUILT_IN = {
    UNIFORM: "who choose at random",
    BEST: "who play perfectly",
    "mixed": "who have random habits",
}


def seating_name(policies: Sequence[str]) -> str:
    """One name for the seats' policies, in the form that `policy_in_words` reads."""
    return ",".join(policies if len(set(policies)) > 1 else policies[:1])


def policy_in_words(game: System, name: str) -> str:
    """Such as `players who choose at random`. The name may list a policy for each seat."""
    names = [part.strip() for part in name.split(",")]
    if len(set(names)) == 1:
        return f"players {_who(game, names[0])}"
    seats = (f"{_who(game, own)} in seat {seat}" for seat, own in enumerate(names))
    return f"players {', and '.join(seats)}"


def _who(game: System, policy: str) -> str:
    if phrase := game.about.phrases.get(("policy", policy)):
        return phrase.format()
    if search_strength(policy, game):
        return "who look ahead" + f" (“{policy}”)" * (policy != SEARCH)
    built_in = policy not in game.about.policies and _BUILT_IN.get(policy)
    return built_in or f"who follow the policy “{policy}”"
