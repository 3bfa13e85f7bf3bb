"""Figures and verdicts in a designer's words."""

from collections.abc import Iterable

from rulespec import System
from rulespec._base.errors import counted
from rulespec._display.words import policy_in_words
from verify._runtime.budget import Limit
from .figures import Figure
from .findings import Change, Finding, Method
from .witness import Witness


def players_of(counts: Iterable[int]) -> str:
    *others, last = sorted(counts)
    return f"{', '.join(map(str, others))} or {last} players" if others else counted(last, "player")


def the_limit(limit: Limit | None) -> str:
    assert limit
    return f"the limit of {limit.states:,} positions" if limit.states else f"the {limit.kind} limit"


def how_sure(finding: Finding) -> str:
    basis = f" ({finding.basis})" if finding.basis else ""
    method: str = finding.method
    if method in (Method.PLAYOUTS, Method.PLAYS):  # a play proves only that a thing can happen
        method = "example" if finding.verdict == "proved" else "random games"
    return {
        "proved": f"proved by {method}{basis}",
        "violated": f"violated, shown by {method}",
        "tested": f"tested on {finding.basis}, not proved",
        "unknown": f"unknown{basis}",
    }[finding.verdict]


def who_plays(game: System, policy: str, players: int) -> str:
    """Such as `2 players who choose at random`."""
    return f"{players if players > 1 else 'lone'} {policy_in_words(game, policy)}"


def share_of_games(share: Figure, who: str) -> str:
    if share.value == 0:
        amount = f"none of {share.games:,}" if share.kind == "sampled" else "no"
    elif share.value == 1:
        amount = "all"
    elif share.value < 0.1:
        amount = f"about 1 of {round(1 / share.value):,}"
    else:
        amount = f"{min(share.value, 0.999):.1%} of"
    return f"{amount} games of {who}"


def how_often(
    share: Figure, who: str, opening: str = "Happens in", *, interval: bool = False
) -> str:
    """`who` is from :func:`who_plays`."""
    told = f"{opening} {share_of_games(share, who)}"
    if share.kind == "computed":
        return f"{told} (computed)."
    if share.value == 0:
        return f"{told}, so likely fewer than 1 in {int(1 / share.high):,}."
    spread = f"; 95% interval {share.low:.1%} to {share.high:.1%}" * interval
    return f"{told} ({share.games:,} played{spread})."


def digits_for(least: int, *values: float, whole: float = 100) -> int:
    """Enough decimals that values which differ, from each other or from none and all, look it."""
    apart = {*values, 0, whole}
    return next(
        (n for n in range(least, 12) if len({round(v, n) for v in apart}) == len(apart)), 12
    )


def closures(finding: Finding) -> str:
    return ", ".join(
        f"{name} ({finding.closures[name]})" if name in finding.closures else name
        for name in finding.closed_by
    )


def when_it_happens(witness: Witness) -> str:
    if not witness.moves:
        return "It shows right after the set-up."
    proof = {
        "turns": ", and provably no sooner",
        "moves": ", which is provably the fewest",
        None: "; a shorter play may exist",
    }[witness.fewest]
    moves = counted(len(witness.moves), "move")
    if witness.fewest == "turns":
        return f"It takes {moves}, and happens in turn {witness.turns}{proof}."
    return f"It happens in turn {witness.turns}, after {moves}{proof}."


def describe_change(change: Change) -> str:
    first, second, remark = change_in_parts(change)
    return f"{measure_of(change)}: {first} → {second} ({remark})"


def change_in_parts(change: Change) -> tuple[str, str, str]:
    """The two figures, and how sure their difference is."""
    difference = change.difference
    scale, unit, points = (1, "", "") if change._unit == "turns" else (100, "%", " points")
    values = [scale * figure.value for figure in (change.first, change.second)]
    digits = 4 if difference.kind == "computed" else 1
    digits = digits if change.within_noise else digits_for(digits, *values)
    first, second = (f"{value:.{digits}f}{unit}" for value in values)
    if difference.kind == "computed":
        remark = "no change, computed" if change.within_noise else "computed"
    elif change.within_noise:
        remark = "within noise"
    else:
        low, high = (f"{scale * bound:+.{digits}f}" for bound in (difference.low, difference.high))
        remark = f"{low} to {high}{points}, sampled"
    return first, second, remark


def measure_of(change: Change) -> str:
    if not change._cap:
        return change.measure
    counted_in = "without the" if change._unit == "turns" else "with"
    return f"{change.measure}, {counted_in} games cut off at {change._cap:,} moves"


def options_for(game: System, usual: System) -> list[tuple[str, str]]:
    """The command line's options that turn `usual` into this variant of it."""
    changed = [p for p in game.about.parameters if usual.parameters.get(p.name) != p.value]
    return [
        *[("--players", str(game.players))] * (game.players != usual.players),
        *(("--set", f"{p.name}={'FILE' if p.is_table else p.value}") for p in changed),
        *(
            ("--reading", f"{a}={r}")
            for a, r in game.readings.items()
            if usual.readings.get(a) != r
        ),
    ]
