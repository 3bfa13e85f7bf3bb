"""The sentences of the rulebook that bear on a failure."""

from collections.abc import Iterator, Sequence

from rulespec import System, Trace
from rulespec._base.errors import unknown
from rulespec._core.about import Choice
from rulespec._core.nodes import Node, support
from rulespec._core.system import Move
from .replies import Failure

_MOST_SENTENCES = 4

Sentences = tuple[str, ...]


def sentences(
    game: System, failure: Failure, trace: Trace, readings: Sequence[Choice]
) -> Sentences:
    """Those behind the readings that the port follows, or else behind what it got wrong."""
    about = game.about
    cited = about.sentences("ambiguity", *(choice.ambiguity for choice in readings))
    if not cited and failure.kind in _BEARING:
        cited = next(filter(None, _BEARING[failure.kind](game, failure, trace)), ())
    cited = cited or _of_rules(game, _latest(trace)[:1]) or _of_rules(game, _latest(trace))
    if not cited and not trace.moves:
        cited = about.sentences("set-up", "deal")
    return tuple(dict.fromkeys(cited))[:_MOST_SENTENCES]


# Each of these gives sets of sentences, the most apt first.


def _on_result(game: System, failure: Failure, trace: Trace) -> Iterator[Sentences]:
    """The endings that the two name, and the rules that last changed a score that differs."""
    ours, theirs = trace.final.result, (failure.given or {}).get("result") or {}
    named = [e for e in game.endings if e.name in (ours and ours.ending, theirs.get("ending"))]
    names = [ending.name for ending in named]
    if not theirs.get("ending"):  # it may have taken another of those that hold
        names += [ending.name for ending in game.about.endings if trace.final._holds(ending.holds)]
    cited = game.about.sentences("ending", *names)
    if ours and theirs:
        [ending, *_] = (e for e in named if e.name == ours.ending)
        scores = zip(ending.scores, ours.scores, theirs.get("scores") or (), strict=False)
        wrong = [node for node, right, given in scores if right != given]
        cited += _of_rules(game, _changing(wrong, _moves(trace))[-1:])
    yield cited
    yield () if named else game.about.sentences("ending", *(e.name for e in game.endings))


def _on_moves(game: System, failure: Failure, trace: Trace) -> Iterator[Sentences]:
    """What forbids a move that the port allows, or else all that says when such moves are legal."""
    moves = [game.named[name] for name in failure.names if name in game.named]
    yield from map(trace.final._forbidding, moves)
    rules = {move.rule for move in moves}
    leave = [r for r in game.about.restrictions if r.kind == "may" and rules & set(r.rules)]
    allowing = game.about.quoting([phrase for sentence in leave for phrase in sentence.cites])
    tests = [condition.node for move in moves for condition in move.conditions]
    yield _of_rules(game, moves) + allowing + _of_rules(game, _changing(tests, _latest(trace)))


def _on_mover(game: System, failure: Failure, trace: Trace) -> Iterator[Sentences]:
    yield _of_rules(game, _changing([game.mover], _latest(trace)))
    yield game.about.sentences("set-up", "turn order")


def _on_view(game: System, failure: Failure, trace: Trace) -> Iterator[Sentences]:
    """The rules that have just changed it, or whether it is seen. Or else where it is declared."""
    sights = [sight for sight in game.sights if sight.name in failure.names]
    declared = game.about.sentences("set-up", *(sight.place.component for sight in sights))
    ours, theirs = ((p or {}).get("views", ()) for p in (failure.right, failure.given))
    if any(a.keys() != b.keys() for a, b in zip(ours, theirs, strict=False)):
        seen = [node for sight in sights for node in sight.seen]
        yield _of_rules(game, _changing(seen, _latest(trace))) + declared
    yield _of_rules(game, _changing([sight.value for sight in sights], _latest(trace)))
    yield () if trace.moves else declared


_BEARING = {
    "result": _on_result,
    "legal moves": _on_moves,
    "refusal": _on_moves,
    "chances": _on_moves,
    "mover": _on_mover,
    "view": _on_view,
}


def _moves(trace: Trace) -> list[Move]:
    return [trace.game.named[name] for name in trace.moves]


def _latest(trace: Trace) -> list[Move]:
    """The last decision of a player, and the steps and chance that followed."""
    moves = _moves(trace)
    return moves[max((n for n, move in enumerate(moves) if not move.chance), default=0) :]


def _changing(nodes: Sequence[Node], moves: Sequence[Move]) -> list[Move]:
    read = set(support(nodes))
    return [move for move in moves if any(old in read for old, _ in move.updates)]


def _of_rules(game: System, moves: Sequence[Move]) -> Sentences:
    return game.about.sentences("rule", *(move.rule for move in moves))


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
