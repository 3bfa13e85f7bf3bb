"""What should be true of every position, and what to say of a position where it is not."""

from rulespec import System, Trace
from rulespec._core.nodes import Node, not_
from rulespec._display.words import quoted, series
from verify._results.witness import disagreement


def breaches(system: System) -> dict[str, Node]:
    """For each such property, the condition that it is broken."""
    declared = {p.name: not_(p.holds) for p in system.properties if p.kind != "sometimes"}
    return {"in-range": system.any_fault, "never-stuck": system.stuck, **declared}


def breach(name: str, trace: Trace) -> tuple[Trace, str]:
    """For a play to a breach: the play, now with the move that faults if one does, and why."""
    game, (state, _, fault) = trace.game, trace._played
    if name == "never-stuck":
        return trace, "The game can get stuck: it is not over, and no rule says what happens next."
    if name != "in-range":
        clauses = next(claim.clauses for claim in game.properties if claim.name == name)
        broken = [title for title, clause in clauses if not state._holds(clause)]
        claims = series([quoted(str(claim)) for claim in broken], 3)
        return trace, f"A play reaches a position where this is false: {claims}."
    if not (fault or state._fault):
        raise disagreement(trace)
    if not fault and (move := state._faulty_move):
        trace = Trace(game, [*trace.moves, move.name], trace.deal)
    return trace, f"The spec breaks down in play. {fault or state._fault}"
