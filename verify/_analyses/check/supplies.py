"""What runs out in a game, in its own words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rulespec import System
from rulespec._core.system import spell
from rulespec._display.words import place_in_words

if TYPE_CHECKING:
    from verify._engines.smt.measures import Measure, Ranking

_MOST_NAMED = 4


def what_runs_out(system: System, ranking: Ranking) -> str:
    first, *others = [_in_words(system, measure) for measure in ranking.measures] or ["its moves"]
    sentence = f"No game goes on for ever, because it uses up {first}."
    if not others:
        return sentence
    named = ", or else ".join(others[:_MOST_NAMED]) + ", and so on" * (len(others) > _MOST_NAMED)
    return f"{sentence} A move that does not, uses up {named}."


def _in_words(system: System, measure: Measure) -> str:
    if measure.kind == "legal":
        return f"the chance to {measure.subject.replace('_', ' ')}"
    place, value = place_in_words(system, measure.subject), spell(measure.value)
    match measure.kind, measure.rises:
        case "distance", _:
            whose = "" if measure.value is None else f" for {value}"
            return f"the distance{whose} to go in {place}"
        case "count", False:
            return f"what is {value} in {place}"
        case "count", True:
            return f"what is not yet {value} in {place}"
        case "empty", False:
            return f"the room in {place}" if measure.holder else f"the empty places in {place}"
        case "amount", True if measure.node.high - measure.node.low == 1:
            return f"the one chance to change {place}"
        case "amount", True:
            return f"the room in {place}" if measure.holder else f"the room for {place} to grow"
    return f"what is in {place}"
