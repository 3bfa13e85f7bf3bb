"""For which players and readings a result holds."""

from collections.abc import Iterable, Mapping

from rulespec import Ambiguity, System
from rulespec._core.about import UNRULED
from rulespec._display.words import quoted
from verify._results.wording import players_of


def own_readings(game: System, readings: Mapping[str, str]) -> dict[str, str]:
    """Those that the audit tried of its own accord, less the gaps that it left open."""
    return {
        name: reading
        for name, reading in readings.items()
        if reading not in (UNRULED, game.readings.get(name))
    }


def spelled(readings: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(f"{name}={reading}" for name, reading in readings.items())


def conditions(game: System, players: Iterable[int], readings: Mapping[str, str]) -> str:
    """Such as `With 2 players, under the default readings.`"""
    named = [
        f"{_meant(about, reading)} (`{name}={reading}`)"
        if (about := ambiguity(game, name))
        else f"the reading is `{name}={reading}`"
        for name, reading in readings.items()
        if reading != UNRULED
    ]
    parts = [f"With {players_of(players)}"]
    if UNRULED in readings.values():
        parts.append("while the rule is missing")
    elif any(about.is_gap for about in game.ambiguities):
        parts.append("with every gap filled")
    if named:
        parts.append(f"if {', and '.join(named)}")
    elif not all(about.is_gap for about in game.ambiguities):
        parts.append("under the default readings")
    return f"{', '.join(parts)}."


def _meant(about: Ambiguity, reading: str) -> str:
    """The phrase is named, since a reading's own words often begin with "It"."""
    meaning = quoted(about.readings[reading].removesuffix("."))
    if about.is_gap:
        return f"the missing rule is {meaning}"
    return f"{phrase_of(about)} means {meaning}"


def phrase_of(about: Ambiguity) -> str:
    return f"“{about.cites[0]}”" if about.cites else f"`{about.name}`"


def ambiguity(game: System, name: str) -> Ambiguity | None:
    return next((a for a in game.ambiguities if a.name == name), None)
