"""A violated property as an item: a defect, or a gap."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rulespec import Ambiguity, System
from rulespec._base.sentences import split
from rulespec._core.about import UNRULED
from rulespec._display.words import move_in_words
from verify._results.findings import Finding
from verify._results.wording import how_often, players_of, share_of_games, who_plays
from .conditions import ambiguity, conditions, own_readings, phrase_of, spelled
from .item import ANOTHER_RULE, Answer, Item
from .quotes import quotes_of

_ASKS = {
    "in-range": "Does the rulebook lack a rule for this case, or does the spec have it wrong?",
    "never-stuck": "What happens next in this position?",
    "can-finish": "How does such a game end, or how do the players get out of it?",
    "no-peeking": "How is a player to know whether the move is allowed?",
    "rules-used": "Should that be possible, or can its sentence go?",
}
_ASK_OF_DECLARED = "Is the property wrong, or the rules?"


def defect(game: System, finding: Finding, others: Sequence[Finding] = ()) -> Item:
    """`others` may say where the same property holds."""
    played = finding.witness.trace.game if finding.witness else game
    gap = ambiguity(played, finding._gap or "")
    rivals = [a for name in own_readings(game, finding.readings) if (a := ambiguity(played, name))]
    what, why = _what_and_why(finding)
    who = who_plays(played, finding.policy, finding.players[0])
    share = finding.frequency
    cites = [*finding.cites, *(phrase for rival in rivals for phrase in rival.cites)]
    item = Item(
        finding,
        "defect",
        finding.name,
        what,
        f"In {share_of_games(share, who)}" if share else f"With {players_of(finding.players)}",
        why=(why,) if why else (),
        when=(conditions(played, finding.players, finding.readings), *_elsewhere(finding, others)),
        often=(how_often(share, who),) if share else (),
        also=finding.details,
        quotes=quotes_of(game, cites or _behind_the_last_move(finding)),
        ask=_ASKS.get(finding.name, _ASK_OF_DECLARED),
        answers=tuple(_remedies(played, finding, gap)),
        witness=finding.witness,
        readings=spelled(own_readings(game, finding.readings)),
    )
    if gap:
        halts = "get stuck" if finding.name == "never-stuck" else "call for the impossible"
        what = f"A rule is missing, so play can {halts}. Suggested: {gap.readings[gap.default]}"
        return replace(item, kind="gap", name=gap.name, what=what, ask=_ASKS["never-stuck"])
    if rivals:
        ask = f"Which reading{' of each phrase' * (len(rivals) > 1)} is meant?"
        return replace(item, ask=ask, answers=tuple(_readings(finding, rivals)))
    return item


def _readings(finding: Finding, rivals: Sequence[Ambiguity]) -> Iterator[Answer]:
    for rival in rivals:
        lead = f"For {phrase_of(rival)}: " * (len(rivals) > 1)
        remarks = {rival.default: "the default", finding.readings[rival.name]: "leads to this"}
        for name, meaning in rival.readings.items():
            if name != UNRULED:
                yield Answer(lead + meaning, f"{rival.name}={name}", remarks.get(name, ""))


def _what_and_why(finding: Finding) -> tuple[str, str]:
    summary, witness = finding.summary, finding.witness
    if finding.why and finding.name != "never-stuck":
        return summary, finding.why
    if not witness:
        return summary, "No position that play can reach allows it (proved)."
    if finding.name == "never-stuck":
        game = witness.trace.game
        chosen = [move for move in witness.moves if not game.named[move].chance]
        moment = f"In turn {witness.turns}" if witness.moves else "Right after the set-up"
        moment += "".join(f", after “{move_in_words(game, move)}”" for move in chosen[-1:])
        return summary, f"{moment}, no rule applies. {finding.why}".strip()
    if finding.name not in _ASKS:
        return summary, f"The spec says that `{finding.name}` always holds, and here it does not."
    end = next((end for _, end in split(summary, 0, len(summary))), len(summary))
    return summary[:end], summary[end:].strip()


def _elsewhere(finding: Finding, others: Sequence[Finding]) -> Iterator[str]:
    """Where the property holds. A gap is no news under its ruling."""
    for other in () if finding._gap else others:
        if other.name == finding.name and other.verdict in ("proved", "tested"):
            readings = " under the default readings" * (other.readings != finding.readings)
            never = "Never" if other.verdict == "proved" else "Not seen"
            sure = "proved" if other.verdict == "proved" else "tested, not proved"
            yield f"{never} with {players_of(other.players)}{readings} ({sure})."


def _behind_the_last_move(finding: Finding) -> tuple[str, ...]:
    """If nothing else is to blame: the last rule on the way that cites anything."""
    if not finding.witness:
        return ()
    game = finding.witness.trace.game
    cited = (game.about.cites_of(game.named[move].rule) for move in finding.witness.moves[::-1])
    return next(filter(None, cited), ())


def _remedies(game: System, finding: Finding, gap: Ambiguity | None) -> Iterator[Answer]:
    meanings = {
        f"{a.name}={name}": f"Take {phrase_of(a)} to mean: {text}" if a.cites and a != gap else text
        for a in game.ambiguities
        for name, text in a.readings.items()
    }
    rulings = [f"{gap.name}={name}" for name in gap.readings if name != UNRULED] if gap else []
    choices = dict.fromkeys([*rulings, *finding.closed_by])
    for choice in choices:
        sure = f": {finding.closures[choice]}" if choice in finding.closures else ""
        remark = f"mends it{sure}" * (choice in finding.closed_by)
        yield Answer(meanings.get(choice, "Another reading."), choice, remark)
    if choices:
        yield ANOTHER_RULE
