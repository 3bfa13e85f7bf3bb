"""Where an answer and the solution part, in words that give none of the solution's code."""

from itertools import takewhile

from rulespec import Trace
from rulespec._base.errors import listing
from rulespec._core.system import spell
from verify._authoring.replay import Replay, replay
from verify._results.findings import Difference
from verify._results.witness import Witness
from .feedback import Feedback

_NOT_SEEN_IN_A_POSITION = {
    "chances": "Something is more or less likely than the rules say.",
    "turn": "A turn does not end where it should. See which of your rules have `game.end_turn`.",
}


def told(play: Trace, twin: Trace, difference: Difference | None = None) -> Feedback:
    """The twin is not passed on, since a trace leads to its spec."""
    ours, theirs = replay(play), replay(twin)
    summary = "Your spec does not do what the rules say."
    if difference and difference.aspect in _NOT_SEEN_IN_A_POSITION:
        summary = _NOT_SEEN_IN_A_POSITION[difference.aspect]
        return Feedback(play.game, summary, Witness(play), difference.first, difference.second)
    if (twin.deal, twin.moves) == (play.deal, play.moves):
        expected, cites = _standing(theirs), _sentences(ours, theirs)
    elif ours.standing == "fault":
        expected, cites = "", ()
    else:
        dealt = [f"the deal {' '.join(map(spell, cards))}" for cards in twin.deal.values()]
        nearest = ", ".join([*dealt, *twin.moves]) or "to make no move"
        expected, cites = f"The nearest play is {nearest}. {_standing(theirs)}", ()
    return Feedback(play.game, summary, Witness(play), _standing(ours), expected, cites)


def _standing(play: Replay) -> str:
    if not play.legal_moves:
        return play.outcome
    odds = [f"{move} at {share}" for move, share in play.final.chances.items() if share != 1]
    return f"{play.outcome} Legal: {listing(odds or play.legal_moves)}."


def _sentences(ours: Replay, theirs: Replay) -> tuple[str, ...]:
    """For the moves that only one has, or else for all that followed the last choice."""
    game, about, end = theirs.trace.game, theirs.trace.game.about, theirs.final
    if theirs.legal_moves and ours.standing in ("open", "stuck"):
        unshared = set(ours.legal_moves) ^ set(theirs.legal_moves)
        moves = [move for name, move in game.named.items() if name in unshared]
        if forbidding := [sentence for move in moves for sentence in end._forbidding(move)]:
            return tuple(dict.fromkeys(forbidding))
        rules = {move.rule for move in moves}
        excuses = [r for r in about.restrictions if r.kind == "may" and rules & set(r.rules)]
        return about.quoting([*about.cites_of(*rules), *(c for r in excuses for c in r.cites)])
    last = takewhile(lambda step: step.seat is None, reversed(theirs.steps))
    followed = about.cites_of(*(game.named[step.move].rule for step in last))
    endings = [e for e in about.endings if not end.result or e.name == end.result.ending]
    is_over = "over" in (ours.standing, theirs.standing)
    return about.quoting([*followed, *(c for ending in endings if is_over for c in ending.cites)])
