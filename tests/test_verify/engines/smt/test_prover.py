import os
import signal
import threading
from dataclasses import replace
from itertools import combinations

import pytest

from rulespec import load, spec, total, when
from rulespec._core import nodes
from rulespec._core.deals import every_deal
from rulespec._core.evaluate import Program
from rulespec._core.nodes import and_, const, eq, not_
from rulespec._loading import with_policies
from tests.generated import game_from_seed
from verify._analyses.answers import why_unproved
from verify._engines.smt.prover import Prover
from verify._runtime.budget import Budget


def claims_of(system):
    declared = {p.name: p.clauses for p in system.properties if p.kind != "sometimes"}
    built_in = {"in-range": system.any_fault, "never-stuck": system.stuck}
    return declared | {name: [(name, not_(bad))] for name, bad in built_in.items()}


def prove(system, claims=None):
    return Prover(system, Budget.of()).prove(claims or claims_of(system))


def unproved(system, claims=None):
    return {name for name, proof in prove(system, claims).items() if not proof.proved}


@pytest.mark.parametrize(
    "game, players, readings",
    [
        ("clears-up", 4, {}),
        ("clears-up", 2, {"row-order": "chosen"}),
        ("whats-where", 4, {}),
        ("mummy", 3, {"last-mummy": "unruled"}),
        ("gizeh", 2, {}),
        ("sliding-board", 1, {}),
        ("pig", 3, {}),
        ("hanoi", 1, {}),
        ("first-orchard", 2, {}),
        ("kuhn-poker", 2, {}),
        ("tic-tac-toe", 2, {}),
        ("connect-four", 2, {}),
    ],
)
def test_shipped_games_are_proved_at_full_size(game, players, readings):
    assert unproved(load(game, players=players, readings=readings)) == set()


def test_three_different_pyramids_is_the_same_as_never_undoing_a_slide():
    distinct = load("whats-where", readings={"three-moves": "distinct"})

    def agreement(reading):
        rival = load(distinct, readings={"three-moves": reading})
        pairs = zip(distinct.moves, rival.moves, strict=True)
        return [("same moves", and_(*(eq(a.guard, b.guard) for a, b in pairs)))]

    assert unproved(distinct, {name: agreement(name) for name in ("no-undo", "any")}) == {"any"}


def chips(fault=None):
    @spec(players=2)
    def passing_chips(game):
        pool = game.pile("pool", of=["red", "blue"], holds=6)
        held = game.piles("held", of=["red", "blue"], holds=8)
        draws = game.variable("draws", of=range(6 if fault == "overflow" else 7))
        game.deal(3 * ["red", "blue"], into=pool)

        @game.rule()
        def draw():
            own = held[game.mover]
            gain = own.put(pool.top) if fault == "duplicate" else pool.give_top(to=own)
            return when(fault == "unguarded" or ~pool.is_empty).then(
                gain, draws.add(1), game.end_turn
            )

        @game.rule()
        def wait():
            return when(fault == "idle").then(game.end_turn)

        if fault != "unguarded":
            game.ending("drawn", when=pool.is_empty)
        game.always("conserved", {c: pool.count(c) + held.count(c) == 3 for c in ("red", "blue")})
        game.always("counted", draws + pool.size == 6)
        game.always("in-all", pool.size + total(own.size for own in held) == 6)
        game.ranking("ends", pool.size)

    return load(passing_chips)


@pytest.mark.parametrize(
    "fault, broken",
    [
        (None, set()),
        ("duplicate", {"conserved", "counted", "in-all", "ends", "in-range"}),
        ("unguarded", {"in-range"}),
        ("overflow", {"in-range"}),
        ("idle", {"ends"}),
    ],
)
def test_a_planted_fault_stops_the_claims_it_breaks_and_no_others(fault, broken):
    assert unproved(chips(fault)) == broken


def test_a_failed_induction_shows_the_offending_step():
    proof = prove(chips("duplicate"))["counted"]
    assert (proof.clause, proof.step.move) == ("counted", "draw")
    assert proof.step.after["draws"] == proof.step.before["draws"] + 1
    assert "may be unreachable" in " ".join(why_unproved(proof))
    assert "draws: " in " ".join(why_unproved(proof))


def test_one_unlucky_deal_is_enough_to_stop_a_proof():
    @spec(players=1)
    def cut(game):
        deck = game.pile("deck", of=range(20), holds=20)
        game.deal(range(20), into=deck)

        @game.rule()
        def look():
            return when(True).then()

        game.always("mixed", total(card == n for n, card in enumerate(deck)) < 20)
        game.always("whole", total(card.map(int, none=0) for card in deck) == 190)
        game.always("miscounted", total(card.map(int, none=0) for card in deck) == 191)

    proofs = prove(load(cut))
    assert "set-up" in why_unproved(proofs["mixed"])[0]
    assert (proofs["whole"].proved, proofs["miscounted"].proved) == (True, False)


@spec(players=1)
def relay(game):
    a, b, c = (game.variable(name, of=range(100)) for name in "abc")
    seed = game.variable("seed", of=range(100))

    @game.rule()
    def shift():
        return when(True).then(a.set(b), b.set(c), c.set(seed // 2), seed.set((seed + 1) % 100))

    game.always("low", a < 50)
    game.always("lower", a < 49)


def test_a_true_claim_that_is_not_inductive_is_still_proved():
    assert unproved(load(relay)) == {"lower"}


def test_k_induction_proves_it_without_guessing(monkeypatch):
    monkeypatch.setattr(Prover, "_samples", None)
    proofs = prove(load(relay))
    assert (proofs["low"].proved, proofs["low"].depth) == (True, 3)
    assert not proofs["lower"].proved


def test_k_induction_checks_its_first_steps(monkeypatch):
    monkeypatch.setattr(Prover, "_samples", None)
    system = load(relay)
    variables = [replace(v, start=const(70)) if v.name == "c" else v for v in system.variables]
    assert "low" in unproved(replace(system, variables=tuple(variables)))


def test_claims_may_support_each_other():
    @spec(players=1)
    def swapping(game):
        a, b = (game.variable(name, of=range(500)) for name in "ab")

        @game.rule()
        def swap():
            return when(True).then(a.set(b), b.set(a))

    system = load(swapping)
    claims = {v.name: [(v.name, eq(v.node, const(0)))] for v in system.variables[1:]}
    assert [(p.proved, p.depth) for p in prove(system, claims).values()] == [(True, 1)] * 2


def test_a_false_hint_is_not_believed():
    system = chips("overflow")
    assert unproved(replace(system, hints=(not_(system.any_fault),))) == {"in-range"}


def test_a_policys_chain_can_be_proved_too():
    chain = with_policies(load("clears-up"), "memory")
    assert chain.noise
    assert unproved(chain, {"kept": chain.properties[1].clauses}) == set()


def reachable(system):
    start = Program([v.start for v in system.variables], system.slots)
    steps = [
        Program([m.succeeds, *nodes.substitute(system.nodes, dict(m.updates))], system.nodes)
        for m in system.moves
    ]
    seen = {tuple(start(slots)) for slots, _ in every_deal(system, 10**5)}
    queue = list(seen)
    for state in queue:
        for legal, *after in (step(state) for step in steps):
            if legal and tuple(after) not in seen:
                seen.add(tuple(after))
                queue.append(tuple(after))
    return queue


@pytest.mark.parametrize("seed", range(2, 8))
def test_every_lemma_holds_in_every_state_of_a_generated_game(seed):
    system = game_from_seed(seed, faults=seed % 2 == 0)
    sum_of_all = nodes.add(*system.nodes, *(eq(node, const(1)) for node in system.nodes))
    states = reachable(system)
    sums = {Program([sum_of_all], system.nodes)(state)[0] for state in states}
    wagers = [nodes.lt(sum_of_all, const(max(sums) + slack)) for slack in (0, 1)]
    wagers += [nodes.ne(sum_of_all, const(max(sums))), nodes.mod(sum_of_all, const(2))]
    prover = Prover(system, Budget.of())
    prover.prove(claims_of(system) | {str(n): [("wager", w)] for n, w in enumerate(wagers)})
    lemmas = Program(prover.lemmas, system.nodes)
    assert all(all(lemmas(state)) for state in states)


def pigeons(count):
    holes = [nodes.var(f"pigeon{n}", 1, count - 1) for n in range(count)]
    return and_(*(nodes.ne(a, b) for a, b in combinations(holes, 2)))


def test_satisfiable_ignores_the_lemmas_and_may_give_up(monkeypatch):
    monkeypatch.setattr("verify._engines.smt.induction.WORK", 400_000)
    system = chips()
    prover = Prover(system, Budget.of())
    prover.prove(claims_of(system))
    assert prover.satisfiable(not_(system.properties[0].holds)) is True
    assert prover.satisfiable(pigeons(4)) is False
    assert prover.satisfiable(pigeons(20)) is None


def test_the_deadline_ends_a_proof():
    proofs = Prover(chips(), Budget(deadline=0, memory=1)).prove(claims_of(chips()))
    assert "time limit" in why_unproved(proofs["conserved"])[0]
    assert Prover(chips(), Budget.of(0.5), effort=10**4).satisfiable(pigeons(30)) is None


def test_ctrl_c_stops_z3():
    threads = threading.active_count()
    timer = threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        Prover(chips(), Budget.of(), effort=10**4).satisfiable(pigeons(30))
    for thread in threading.enumerate()[threads:]:
        thread.join(30)
    assert threading.active_count() == threads
