"""All that differs between a port's position and the right one, and nothing that agrees."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import zip_longest

from rulespec._base.errors import listing
from rulespec._core.sides import seats_in_words
from .protocol import Message
from .replies import difference, excerpt

_MOVES_SHOWN = 4


@dataclass(frozen=True)
class Discrepancy:
    """One thing in a position, as the port has it and as the rules do."""

    what: str
    port: str
    rules: str


def discrepancies(right: Message, given: Message) -> tuple[Discrepancy, ...]:
    """If only one of the two is over, the mover and the moves would just say so again."""
    ours, theirs = right["result"], given["result"]
    found = list(_results(ours, theirs))
    if (ours is None) == (theirs is None):
        found += _choices(right, given)
    return (*found, *_views(right, given))


def _results(ours: Message | None, theirs: Message | None) -> Iterator[Discrepancy]:
    if not (ours and theirs):
        if ours or theirs:
            yield Discrepancy("the game", _stage(theirs), _stage(ours))
        return
    if theirs.get("ending") not in (None, ours["ending"]):
        yield Discrepancy("the ending", _text(theirs["ending"]), ours["ending"])
    if sorted(theirs["winners"]) != ours["winners"]:
        yield Discrepancy("the winner", _winners(theirs), _winners(ours))
    pairs = zip_longest(theirs.get("scores") or (), ours["scores"]) if "scores" in ours else ()
    for seat, scores in enumerate(pairs):
        if scores[0] != scores[1]:
            shown = ("missing" if score is None else excerpt(score) for score in scores)
            yield Discrepancy(f"the score of seat {seat}", *shown)


def _stage(result: Message | None) -> str:
    if not result:
        return "not over"
    ending = f" ({_text(result['ending'])})" if result.get("ending") else ""
    return f"over{ending}, won by {_winners(result)}"


def _winners(result: Message) -> str:
    return seats_in_words(sorted(result["winners"])[:20]) if result["winners"] else "nobody"


def _choices(right: Message, given: Message) -> Iterator[Discrepancy]:
    def differs(key: str) -> bool:
        return difference(right, right | {key: given.get(key)}) is not None

    if given["moves"] and differs("mover"):
        nobody = "nobody" if right["result"] else "chance"
        who = (nobody if p["mover"] is None else f"seat {p['mover']}" for p in (given, right))
        yield Discrepancy("the mover", *who)
    if differs("moves"):
        for own, other, verdicts in (
            (given, right, ("legal", "illegal")),
            (right, given, ("illegal", "legal")),
        ):
            others = set(other["moves"])
            if moves := [_text(move) for move in own["moves"] if move not in others]:
                yield Discrepancy(listing(moves, _MOVES_SHOWN), *verdicts)
    elif differs("chances"):
        odds = [_odds(position["chances"]) for position in (given, right)]
        for move in right["chances"]:
            if len({each.get(move) for each in odds}) > 1:
                yield Discrepancy(f"the chance of {move}", *(each.get(move, "0") for each in odds))


def _odds(weights: dict[str, float]) -> dict[str, str]:
    total = sum(map(Fraction, weights.values()))
    return {m: str((Fraction(w) / total).limit_denominator(10**4)) for m, w in weights.items()}


def _views(right: Message, given: Message) -> Iterator[Discrepancy]:
    """Seats that are shown the same wrong thing share a line."""
    seats: dict[tuple[str, str, str], list[int]] = {}
    pairs = zip(given["views"], right["views"], strict=True) if "views" in right else ()
    for seat, (theirs, ours) in enumerate(pairs):
        for name in ours | theirs:
            if ours.get(name, ...) != theirs.get(name, ...):
                port, rules = (_text(v[name]) if name in v else "hidden" for v in (theirs, ours))
                seats.setdefault((_text(name), port, rules), []).append(seat)
    for (name, port, rules), some in seats.items():
        who = "" if len(some) == len(right["views"]) else f", to {seats_in_words(some)}"
        yield Discrepancy(name + who, port, rules)


def _text(name: object) -> str:
    """A name or a value of the port's, on one short line."""
    return excerpt(name).strip('"')[:80].encode(errors="backslashreplace").decode()
