"""The sentences of the rulebook that bear on a failure."""

from collections.abc import Sequence

from rulespec import System, Trace
from rulespec._base.errors import unknown
from rulespec._core.about import Choice
from .replies import Failure

_MOST_SENTENCES = 4


def sentences(
    game: System, failure: Failure, trace: Trace, readings: Sequence[Choice]
) -> tuple[str, ...]:
    """Those behind the readings that the port follows, or else behind what it got wrong."""
    about, result = game.about, trace.final.result
    cited = about.sentences("ambiguity", *(choice.ambiguity for choice in readings))
    if not cited and failure.kind in ("legal moves", "refusal"):
        allowed = (game.named[name] for name in failure.names if name in game.named)
        cited = next(filter(None, map(trace.final._forbidding, allowed)), ())
    if not cited and failure.kind == "result":
        endings = [result.ending] if result else [ending.name for ending in game.endings]
        cited = about.sentences("ending", *endings)
    if not cited:
        at_issue = [] if failure.kind == "view" else [n for n in failure.names if n in game.named]
        moves = [*at_issue, *trace.moves[-1:]]
        cited = about.sentences("rule", *(game.named[move].rule for move in moves))
    if not cited and not trace.moves:
        cited = about.sentences("set-up", "deal")
    return cited[:_MOST_SENTENCES]


def reason(failure: Failure, trace: Trace) -> str:
    """Why the rules forbid a move that the port allows, or that they have no such name."""
    game, state = trace.game, trace.final
    if failure.kind == "view" and (strange := unknown_sights(game, failure)):
        return f"The spec has nothing called {str(strange[0])[:80]}."
    if failure.kind in ("legal moves", "refusal") and failure.names[0] not in state.legal_moves:
        if move := game.named.get(failure.names[0]):
            return state._why_not(move)
        return unknown("move", failure.names[0], state.legal_moves or game.named)
    return ""


def unknown_sights(game: System, failure: Failure) -> list[str]:
    known = {sight.name for sight in game.sights}
    return [name for name in failure.names if failure.kind == "view" and name not in known]
