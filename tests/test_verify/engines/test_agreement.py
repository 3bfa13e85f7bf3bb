"""On games that nobody chose, every engine agrees with the interpreter on every step."""

from dataclasses import replace

import pytest
from hypothesis import given, settings

from rulespec import FaultError, start
from rulespec._core import nodes
from rulespec._core.deals import decode, every_deal
from tests.generated import game_from_seed, games
from tests.z3_values import evaluate
from verify._analyses.breaches import breaches
from verify._analyses.opening import origin_of
from verify._engines.graph.found import edges_of
from verify._engines.graph.origins import Origin
from verify._engines.graph.searching import search
from verify._engines.native.explorer import Explorer
from verify._engines.native.playouts import Playouts
from verify._engines.native.status import Status
from verify._engines.smt import bounded
from verify._engines.smt.prover import Prover
from verify._runtime.budget import Budget

BUDGET = Budget.of()
MOST_STATES = 400


class Truth:
    """All that the interpreter reaches through its public methods, and which faults it raises."""

    def __init__(self, game):
        deals = [decode(game, codes) for codes, _ in every_deal(game, 1000)]
        self.depth = {start(game, deal=deal): 0 for deal in deals}
        self.edges, self.faulty, self.stuck = set(), set(), set()
        queue = list(self.depth)
        for state in queue:
            assert len(queue) <= MOST_STATES, "The game is too large, and none may be skipped."
            for move, after in self._successors(state):
                self.edges.add((state._values, after._values, move))
                if after not in self.depth:
                    self.depth[after] = self.depth[state] + 1
                    queue.append(after)
        self.watches = {**breaches(game), "goal": game.goals["goal"]}

    def _successors(self, state):
        try:
            legal = state.legal_moves
        except FaultError:
            self.faulty.add(state)
            return
        if not legal and not state.result:
            self.stuck.add(state)
        for move in legal:
            try:
                yield move, state.apply(move)
            except FaultError:
                self.faulty.add(state)

    def where(self, name):
        declared = {s for s in self.depth if s._evaluate(self.watches[name])[0]}
        return {"in-range": self.faulty, "never-stuck": self.stuck}.get(name, declared)

    def nearest(self, name):
        return min((self.depth[state] for state in self.where(name)), default=None)


def assert_same_graph(game, truth, found):
    values = [found.values(number) for number in range(found.states)]
    depths = [depth for depth, size in enumerate(found.layers) for _ in range(size)]
    assert found.complete and len(values) == len(truth.depth)
    assert dict(zip(values, depths, strict=True)) == {s._values: d for s, d in truth.depth.items()}
    edges = [(values[a], values[b], move) for a, b, move in edges_of(game, found)]
    assert len(edges) == found.transitions == len(truth.edges)
    assert set(edges) == truth.edges
    for name, hit in zip(truth.watches, found.hits, strict=True):
        assert (None if hit is None else len(found.path(hit)[1])) == truth.nearest(name)
        assert hit is None or values[hit] in {state._values for state in truth.where(name)}


def small(seeds):
    return [(game, Truth(game)) for game in map(game_from_seed, seeds)]


@settings(max_examples=50)
@given(games())
def test_both_explorers_find_the_interpreters_graph(game):
    truth = Truth(game)
    for engine in ("networkx", "native"):
        origin, watches = origin_of(game, None, None), list(truth.watches.values())
        found = search(origin, watches, BUDGET, engine=engine, max_states=None, keep_edges=True)
        assert_same_graph(game, truth, found)


def test_so_does_the_optimised_native_code():
    for game, truth in small(range(10)):
        explorer = Explorer(game, list(truth.watches.values()), quick=False)
        assert_same_graph(
            game, truth, explorer.run(BUDGET, list(Origin.set_up(game).deals), keep_edges=True)
        )


def test_the_comparison_catches_an_engine_that_drops_one_update():
    game, truth = next((game, truth) for game, truth in small(range(9)) if len(truth.depth) > 20)
    moves = tuple(replace(move, updates=move.updates[1:]) for move in game.moves)
    origin = origin_of(replace(game, moves=moves), None, None)
    found = search(origin, list(truth.watches.values()), BUDGET, engine="networkx", max_states=None)
    with pytest.raises(AssertionError):
        assert_same_graph(game, truth, found)


def test_the_generated_games_have_all_that_can_go_wrong():
    truths = [truth for _, truth in small(range(60))]
    for name in ("in-range", "never-stuck", "claim", "goal"):
        assert {truth.nearest(name) is None for truth in truths} == {True, False}


@settings(max_examples=30)
@given(games())
def test_native_playouts_replay_to_the_same_end(game):
    playouts, cap = Playouts(game, quick=True), 12
    batch = playouts.run(1, 0, 5, cap=cap)
    for number in range(5):
        trace = playouts.trace(1, number, cap=cap)
        assert (batch.moves[number], batch.turns[number]) == (len(trace.moves), trace.turns)
        try:
            legal, result = trace.final.legal_moves, trace.final.result
        except FaultError:
            assert batch.status[number] == Status.FAULT
            continue
        status = Status.FINISHED if result else Status.CAPPED if legal else Status.STUCK
        assert batch.status[number] == status
        assert not legal or len(trace.moves) == cap
        if result:
            assert game.endings[batch.ending[number]].name == result.ending
            assert batch.winners[number] == sum(1 << seat for seat in result.winners)


@settings(max_examples=20)
@given(games())
def test_z3_gives_every_guard_weight_fault_and_update_the_interpreters_value(game):
    truth = Truth(game)
    asked = [game.faulty, game.stuck, *(ending.condition for ending in game.endings)]
    for move in game.moves:
        asked += [move.guard, move.weight, move.faulty, *(new for _, new in move.updates)]
    states = list(truth.depth)
    for state in [states[-1], *[s for s in states if s in truth.faulty][:1]]:
        assert evaluate(game, asked, state._values) == state._evaluate(*asked)


def test_z3_never_contradicts_the_whole_graph():
    proved = found = 0
    for game, truth in small(range(100, 114)):
        claims = {name: [(name, nodes.not_(node))] for name, node in truth.watches.items()}
        proofs = Prover(game, BUDGET).prove(claims)
        for name, goal in truth.watches.items():
            nearest, result = truth.nearest(name), bounded.search(game, goal, BUDGET, max_moves=4)
            assert nearest is None or not (proofs[name].proved or result.exhausted)
            if result.trace:
                assert len(result.trace.moves) == nearest
                assert result.trace.final in truth.where(name)
            else:
                assert nearest is None or nearest > result.depth >= 0
            proved += proofs[name].proved
            found += bool(result.trace)
    assert proved > 5 and found > 5
