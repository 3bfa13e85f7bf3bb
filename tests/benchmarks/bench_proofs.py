"""Proofs at full size, beside the same step of induction put to z3 as one plain query."""

import time

from harness import Row

from rulespec import load
from rulespec._core.nodes import and_, not_, or_, substitute
from verify._engines.smt.integers import Integers
from verify._engines.smt.prover import Prover
from verify._engines.smt.solver import Solver
from verify._runtime.budget import Budget

GAMES = ["clears-up", "whats-where", "mummy", "gizeh"]
PATIENCE = 10  # seconds for the plain query


def cpu_seconds(prover, claims):
    began = time.process_time()
    proofs = prover.prove(claims)
    failures = [proof.clause for proof in proofs.values() if not proof.proved]
    return f"{time.process_time() - began:.1f} s" + (" (not proved)" if failures else "")


def plain_query(system):
    declared = [claim.holds for claim in system.properties if claim.kind == "always"]
    invariant = and_(*system.hints, *declared)
    steps = [
        and_(move.succeeds, not_(substitute([invariant], dict(move.updates))[0]))
        for move in system.moves
    ]
    began = time.process_time()
    answer = Solver(Integers(), Budget.of(PATIENCE)).check(and_(invariant, or_(*steps)), limit=0)
    spent = f"{time.process_time() - began:.1f} s"
    return f"one plain z3 query: {spent if answer is False else f'no answer in {spent}'}"


def run():
    for game, players in [("sliding-board", 1), *((g, n) for g in GAMES for n in (2, 3, 4))]:
        system = load(game, players=players)
        claims = {p.name: p.clauses for p in system.properties if p.kind != "sometimes"}
        claims["in-range"] = [("in-range", not_(system.any_fault))]
        prover = Prover(system, Budget.of())
        ours = cpu_seconds(prover, claims)
        peer = plain_query(system) if players in (1, 4) else ""
        yield Row(f"{game} for {players}: invariants and in-range", ours, peer, target="10 s")
        ours = cpu_seconds(prover, {"never-stuck": [("never-stuck", not_(system.stuck))]})
        yield Row(f"{game} for {players}: then never-stuck", ours)
