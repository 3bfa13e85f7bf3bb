"""The sentences of the rulebook that bear on a failure."""

from collections.abc import Collection, Sequence

from rulespec import IllegalMoveError, System, Trace
from verify._ports.plays import named_moves
from verify._ports.session import Failure

_MOST_SENTENCES = 4


def sentences(
    game: System, failure: Failure, trace: Trace, readings: Sequence[str]
) -> tuple[str, ...]:
    """Those behind the readings that the port follows, or else behind what it got wrong."""
    rule_of = {move.name: move.rule for move in named_moves(game)}
    result = trace.final.result
    cited = _quote(game, "ambiguity", {reading.partition("=")[0] for reading in readings})
    if not cited and failure.kind == "result":
        endings = [result.ending] if result else [ending.name for ending in game.endings]
        cited = _quote(game, "ending", endings)
    if not cited:
        at_issue = [] if failure.kind == "view" else [n for n in failure.names if n in rule_of]
        cited = _quote(game, "rule", {rule_of[move] for move in [*at_issue, *trace.moves[-1:]]})
    if not cited and not trace.moves:
        cited = _quote(game, "set-up", ["deal"])
    return cited[:_MOST_SENTENCES]


def _quote(game: System, kind: str, names: Collection[str]) -> tuple[str, ...]:
    book = game.about.spec.rulebook
    if not book:
        return ()
    spans = [c.span for c in game.about.citations if c.kind == kind and c.name in names]
    return tuple(
        book.quote((start, end))
        for start, end in book.sentences()
        if any(a < end and start < b for a, b in spans)
    )


def reason(failure: Failure, trace: Trace) -> str:
    """Why the rules forbid a move that the port allows, or that they have no such name."""
    game, state = trace.game, trace.final
    if failure.kind == "view" and (strange := unknown_sights(game, failure)):
        return f"The spec has nothing called {str(strange[0])[:80]}."
    if failure.kind == "legal moves" or (
        failure.kind == "refusal" and "accepts" in failure.message
    ):
        try:
            if failure.names[0] not in state.legal_moves:
                state.apply(failure.names[0])
        except IllegalMoveError as error:
            return str(error).partition(" The rulebook says")[0]
    return ""


def unknown_sights(game: System, failure: Failure) -> list[str]:
    known = {sight.name for sight in game.sights}
    return [name for name in failure.names if failure.kind == "view" and name not in known]
