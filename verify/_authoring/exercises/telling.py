"""Where an answer and the solution part, in words that give none of the solution's code."""

from dataclasses import replace
from itertools import takewhile

from rulespec import Trace
from rulespec._base.errors import listing
from rulespec._core.system import spell
from verify._authoring.replay import Replay, replay
from verify._results.findings import Difference
from verify._results.witness import Witness
from .feedback import Feedback

_SUMMARIES = {
    "chances": "Chance does not go as the rules say.",
    "turn": "A turn does not end where it should.",
}


def parting_told(witness: Witness, twin: Trace, difference: Difference) -> Feedback:
    ours, theirs = replay(witness.trace), replay(twin)
    found, expected = _standing(ours), _standing(theirs)
    if summary := _SUMMARIES.get(difference.aspect):
        found, expected = difference.first, difference.second
    if (twin.deal, twin.moves) != (witness.trace.deal, witness.moves):
        dealt = [f"the deal {' '.join(map(spell, cards))}" for cards in twin.deal.values()]
        play = listing([*dealt, *twin.moves], most=len(dealt) + len(twin.moves))
        expected += f" (There the play is: {play}.)" if play else " (That is at the start.)"
    return Feedback(
        witness.trace.game,
        summary or "Your spec does not do what the rules say.",
        replace(witness, twin=None),  # a trace leads to its spec
        found,
        expected,
        _sentences(ours, theirs),
    )


def _standing(play: Replay) -> str:
    return play.outcome + (f" Legal: {listing(play.legal_moves)}." if play.legal_moves else "")


def _sentences(ours: Replay, theirs: Replay) -> tuple[str, ...]:
    """For the moves that only one has, or else for all that followed the last choice."""
    game, end = theirs.trace.game, theirs.final
    if ours.legal_moves and theirs.legal_moves:
        unshared = set(ours.legal_moves) ^ set(theirs.legal_moves)
        moves = [move for name, move in game.named.items() if name in unshared]
        forbidding = dict.fromkeys(sentence for move in moves for sentence in end._forbidding(move))
        return tuple(forbidding) or game.about.sentences("rule", *(move.rule for move in moves))
    last = takewhile(lambda step: step.seat is None, reversed(theirs.steps))
    followed = game.about.sentences("rule", *(game.named[step.move].rule for step in last))
    ending = game.about.sentences("ending", end.result.ending) if end.result else ()
    return tuple(dict.fromkeys(followed + ending))
