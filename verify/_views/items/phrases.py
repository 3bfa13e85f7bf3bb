"""A phrase with rival readings, as an item."""

from collections.abc import Iterator

from rulespec import System
from rulespec._core.about import UNRULED
from verify._results.findings import Change, Comparison, Impact, Pair
from verify._results.wording import (
    change_in_parts,
    how_often,
    players_of,
    share_of_games,
    who_plays,
)
from .conditions import phrase_of
from .contrast import contrast
from .item import ANOTHER_RULE, Answer, Item, ItemKind
from .quotes import quotes_of

_KINDS: dict[str, ItemKind] = {"differ": "unclear", "unknown": "undecided", "same": "harmless"}
_OUTCOMES = {
    "differ": "give different games",
    "unknown": "may give different games",
    "same": "give the same game",
}
_VERDICTS = {"differ": "differ", "unknown": "may differ", "same": "are proved the same"}


def phrase(comparison: Comparison) -> Item:
    game, about, pairs = comparison.game, comparison.ambiguity, comparison.pairs
    verdict = min((pair.verdict for pair in pairs), key=list(_KINDS).index, default="unknown")
    subject = "The two versions"
    if about:
        words = phrase_of(about)
        subject = f"The {len(about.readings)} readings of {words}"
    what = f"{subject} {_OUTCOMES[verdict]}."
    if about and about.is_gap and verdict == "same":
        what = f"A rule seems to be missing near {words}, but that never matters."
    parting = max((p for p in pairs if p.verdict == "differ"), key=_most_reached, default=None)
    counts = {count for pair in pairs if pair.verdict == verdict for count in pair.players}
    players = f"With {players_of(counts)}" if counts else "Not compared"
    answers = (
        Answer(meaning, name, "the default" * (name == about.default))
        for name, meaning in (about.readings.items() if about else ())
        if about and name != UNRULED
    )
    reason = [f"Why `{about.default}` is the default: {about.why}"] if about and about.why else []
    return Item(
        comparison,
        _KINDS[verdict],
        about.name if about else "versions",
        what,
        (parting and _gist(game, parting)) or players,
        why=tuple(_why(comparison, parting)) if parting else (),
        when=tuple(_when(comparison)),
        often=tuple(_how_often(game, parting)) if parting else (),
        also=(*dict.fromkeys(pair.summary for pair in pairs if not parting), *reason),
        quotes=quotes_of(game, about.cites if about else ()),
        ask="Which reading is meant?" if about and verdict != "same" else "",
        answers=(*answers, *[ANOTHER_RULE] * bool(about and about.is_gap and verdict != "same")),
        witness=parting.witness if parting else None,
    )


def pair_conditions(comparison: Comparison, pair: Pair) -> str:
    has_others = comparison.ambiguity and len(comparison.game.ambiguities) > 1
    others = ", if every other phrase has its default reading" if has_others else ""
    own = comparison.ambiguity and comparison.ambiguity.name
    rivals = comparison.game.about.rival_readings.items() if own else ()
    under = " and ".join(f"`{name}={reading}`" for name, reading in rivals if name != own)
    return players_of(pair.players) + f" under {under}" * bool(under) + others


def players_in(game: System, impact: Impact) -> str:
    return who_plays(game, impact.policy, impact.figures[0].players)


def meanings(comparison: Comparison | None, pair: Pair) -> list[str]:
    """What the pair's two readings say, with their names."""
    said = comparison.ambiguity.readings if comparison and comparison.ambiguity else {}
    return [f"{said[name]} (`{name}`)" if name in said else f"`{name}`" for name in pair.readings]


def _gist(game: System, pair: Pair) -> str:
    most = max(_where_it_matters_most(pair), key=_reached, default=None)
    if most and most.reached:
        return f"Comes up in {share_of_games(most.reached, players_in(game, most))}"
    return ""


def _why(comparison: Comparison, pair: Pair) -> Iterator[str]:
    if pair.witness:
        moment = f"in turn {pair.witness.turns}" if pair.witness.moves else "at the start"
        sides = contrast(pair.witness, pair.differences)
        for meaning, side in zip(meanings(comparison, pair), sides, strict=True):
            facts = " ".join(side.facts)
            yield f"{meaning} Then, {moment}, {facts[:1].lower()}{facts[1:]}"


def _when(comparison: Comparison) -> Iterator[str]:
    pairs = comparison.pairs
    if len({(pair.verdict, pair.players) for pair in pairs}) == 1:
        yield f"With {pair_conditions(comparison, pairs[0])}."
        return
    for pair in pairs:
        first, second = pair.readings
        holds = pair_conditions(comparison, pair)
        yield f"`{first}` and `{second}` {_VERDICTS[pair.verdict]} with {holds}."


def _how_often(game: System, pair: Pair) -> Iterator[str]:
    first, second = pair.readings
    for impact in _where_it_matters_most(pair):
        if impact.reached:
            yield how_often(impact.reached, players_in(game, impact), "The difference comes up in")
    changes = [(i, c) for i in pair.impacts for c in i.changes if not c.within_noise]
    if changes:
        impact, change = max(
            changes, key=lambda found: (found[1]._unit == "share", abs(found[1].difference.value))
        )
        before, after, _ = change_in_parts(change)
        yield (
            f"The largest effect: with {players_in(game, impact)}, {_measured(change)} is "
            f"{before} under `{first}` and {after} under `{second}` ({change.difference.kind})."
        )


def _measured(change: Change) -> str:
    if change._unit == "turns":
        ended = f" in games that end within {change._cap:,} moves" if change._cap else ""
        return f"the average number of turns{ended}"
    measure = "unfinished games" if change.measure == "unfinished" else change.measure
    cut = f" (play was cut off at {change._cap:,} moves)" if change._cap else ""
    return f"the share of {measure}{cut}"


def _where_it_matters_most(pair: Pair) -> list[Impact]:
    """Each policy's figures, for the number of players with which the readings part most often."""
    most = max(pair.impacts, key=lambda impact: round(_reached(impact), 2), default=None)
    return [i for i in pair.impacts if most and i.figures[0].players == most.figures[0].players]


def _most_reached(pair: Pair) -> float:
    return max(map(_reached, pair.impacts), default=0.0)


def _reached(impact: Impact) -> float:
    return impact.reached.value if impact.reached else 0.0
