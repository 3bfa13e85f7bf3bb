"""How much the choice between two readings matters, from the figures of their surveys."""

from dataclasses import replace

from rulespec._core.sides import seats_in_words
from verify._results.figures import Figure, Figures, difference
from verify._results.findings import Change, Impact, Pair
from .survey import Survey


def weighed(first: Survey, second: Survey, between: Survey) -> Pair:
    """The pair that `between` settled, with how much it matters."""
    assert between.pair
    if between.pair.verdict == "same":
        return between.pair
    impacts = [
        Impact(policy, between.reached.get(policy), both, _changes(*both))
        for policy in first.figures
        if policy in second.figures
        for both in [(first.figures[policy], second.figures[policy])]
    ]
    return replace(between.pair, impacts=tuple(impacts))


def _changes(a: Figures, b: Figures) -> tuple[Change, ...]:
    theirs = dict(zip(b.sides, b.wins, strict=True))
    wins = [
        ("wins" if len(a.wins) == 1 else f"wins of {seats_in_words(side)}", won, theirs[side])
        for side, won in zip(a.sides, a.wins, strict=True)
        if side in theirs
    ]
    ties = [("ties", a.ties, b.ties)] if a.ties.value or b.ties.value else []
    changes = [_change_in_results(*measure, a, b) for measure in (*wins, *ties)]
    cap = min((figures.max_moves or 0 for figures in (a, b) if figures.cut_off), default=None)
    if a.unfinished.value or b.unfinished.value:
        moved = difference(a.unfinished, b.unfinished)
        changes.append(Change("unfinished", a.unfinished, b.unfinished, moved, "share", cap))
    if a.mean_turns and b.mean_turns and (a.mean_turns.value or b.mean_turns.value):
        moved = difference(a.mean_turns, b.mean_turns)
        changes.append(Change("mean turns", a.mean_turns, b.mean_turns, moved, "turns", cap))
    return tuple(filter(None, changes))


def _change_in_results(name: str, x: Figure, y: Figure, a: Figures, b: Figures) -> Change | None:
    """A game that was cut off might have had any result. None if that could explain the change."""
    seen = Change(name, x, y, difference(x, y))
    below, above = (figures.cut_off.value if figures.cut_off else 0 for figures in (a, b))
    low, high = seen.difference.low - below, seen.difference.high + above
    change = replace(seen, difference=replace(seen.difference, low=low, high=high))
    return change if change.within_noise == seen.within_noise else None
