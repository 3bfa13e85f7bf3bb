import time
from fractions import Fraction

import pytest

from rulespec import LimitError, RulespecError, State, load, start, when
from rulespec._core import nodes
from rulespec._loading import with_policies
from tests.generated import game_from_seed
from tests.small_games import built
from verify._engines.graph.origins import Origin
from verify._engines.native import explorer
from verify._engines.native.explorer import Explorer
from verify._engines.native.machine import Growing
from verify._runtime.budget import Budget, Limit


def hanoi(pegs, discs):
    return load("hanoi", parameters={"pegs": pegs, "discs": discs})


def solved(game):
    return next(claim.holds for claim in game.properties if claim.name == "solved")


def search(game, watch=(), budget=None, quick=None, starts=None, **options):
    explorer = Explorer(game, watch, quick=quick)
    return explorer.run(budget or Budget.of(), starts or list(Origin.set_up(game).deals), **options)


def by_interpreter(game, starts):
    """The states in breadth-first order, and the edges."""
    order, edges = {values: i for i, values in enumerate(starts)}, []
    queue = list(starts)
    for source, values in enumerate(queue):
        state = State(game, values)
        for number, move in enumerate(game.moves):
            if state._evaluate(move.succeeds)[0]:
                after = state.apply(move.name)._values
                if after not in order:
                    order[after] = len(order)
                    queue.append(after)
                edges.append((source, order[after], number))
    return queue, edges


def agrees_with_interpreter(game, quick):
    found = search(game, quick=quick, keep_edges=True)
    states, edges = by_interpreter(game, list(Origin.set_up(game).deals))
    offsets, targets, moves = found.edges
    ours = [
        (source, targets[edge], moves[edge])
        for source in range(found.states)
        for edge in range(offsets[source], offsets[source + 1])
    ]
    plain = search(game)
    listed = [[each.values(i) for i in range(each.states)] for each in (found, plain)]
    return listed == [states, states] and ours == edges


@pytest.mark.parametrize("seed", range(12))
def test_fused_code_finds_the_interpreters_graph_in_the_same_order(seed):
    assert agrees_with_interpreter(game_from_seed(seed), quick=False)


def test_variables_may_straddle_words():
    @built
    def huge(game):
        small = game.variable("small", of=range(-3, 4), start=0)
        x = game.variable("x", of=range(-(2**30), 2**31 - 10**9), start=1)
        y = game.variable("y", of=range(2**31), start=0)

        @game.rule(over={"factor": [-(3**9), 7**8]})
        def grow(factor):
            return when(small < 3).then(
                x.set((x * factor) % (2**31 - 1) - 10**9),
                y.set(x * x % (2**31 - 1)),
                small.add(1),
            )

    assert agrees_with_interpreter(huge, quick=None)
    assert search(huge).states > 6


def test_a_state_of_hundreds_of_bits_is_searched_exactly():
    game = load("gizeh")
    first = start(game, seed=1)._values
    found = search(game, starts=[first], max_states=5000)
    state = State(game, first)
    for move in found.path(4999)[1]:
        state = state.apply(move)
    assert state._values == found.values(4999)
    assert len({found.values(i) for i in range(5000)}) == 5000


def test_connect_four_has_the_published_positions_by_ply():
    found = search(load("connect-four"), max_states=300_000)
    assert found.layers[:9] == (1, 7, 49, 238, 1120, 4263, 16422, 54859, 184275)  # OEIS A212693
    assert (found.states, found.limit) == (300_000, Limit("states", 300_000))


def test_tic_tac_toe_has_5478_positions_of_which_958_are_final():
    game = load("tic-tac-toe")
    found = search(game, max_states=5478)
    assert found.complete
    assert found.evaluate([game.over, nodes.TRUE]).sum(axis=1).tolist() == [958, 5478]


def test_twelve_discs_on_four_pegs_take_81_moves():
    game = hanoi(4, 12)
    found = search(game, [solved(game)])
    assert found.states == 4**12
    trace = Origin.set_up(game).trace(found, found.hits[0])
    assert len(trace.moves) == 81
    assert set(trace.final.view().values()) - {0} == {4}


def test_fusing_in_the_middle_of_a_search_changes_nothing(monkeypatch):
    monkeypatch.setattr(explorer, "_WORTH_FUSING", 1000)
    game = load("sliding-board")
    found = search(game)
    assert (found.states, found.transitions, len(found.layers) - 1) == (181_440, 483_840, 30)


def test_a_search_can_stop_at_the_first_hit():
    game = hanoi(3, 8)
    moved = nodes.ne(game.nodes[1], game.variables[1].start)
    first, both = (search(game, [moved, solved(game)], stop=stop) for stop in (True, False))
    assert first.hits == (1, None)
    assert (first.complete, first.limit) == (False, None)
    assert len(both.path(both.hits[1])[1]) == 2**8 - 1


def test_queued_states_are_still_watched_after_a_limit():
    game = load("tic-tac-toe")
    assert search(game, [nodes.eq(game.mover, nodes.TRUE)], max_states=2).hits == (1,)


def test_a_faulty_move_is_legal_but_leads_nowhere():
    @built
    def overflow(game):
        x = game.variable("x", of=range(3))

        @game.rule()
        def up():
            return when(x >= 0).then(x.add(1))

        @game.rule()
        def never():
            return when(x * x == 3).then(x.set(0))

    found = search(overflow, [overflow.any_fault, overflow.stuck])
    assert (found.states, found.transitions) == (3, 2)
    assert found.hits == (2, None)


def test_each_deal_is_a_start_with_its_probability():
    origin = Origin.set_up(load("kuhn-poker"))
    found = search(origin.system)
    assert list(origin.chances.values()) == [Fraction(1, 6)] * 6
    last = found.states - 1
    assert origin.trace(found, last).final._values == found.values(last)


def test_too_many_deals_and_policies_with_dice_are_refused():
    with pytest.raises(LimitError, match="more than 200,000 ways"):
        search(load("mummy"))
    with pytest.raises(RulespecError, match="rolls dice"):
        search(with_policies(load("clears-up"), "memory"))


def test_a_game_that_cannot_be_dealt_is_not_found_to_be_flawless():
    @built
    def impossible(game):
        cards = game.array("cards", per=range(2), of=range(2))
        game.deal([0, 1], into=cards, such_that=cards[0] == cards[1])

    with pytest.raises(RulespecError, match="such_that"):
        search(impossible)


@pytest.mark.parametrize("keep_edges", [False, True])
def test_the_memory_limit_ends_a_search_with_what_it_found(keep_edges):
    found = search(hanoi(4, 20), budget=Budget.of(memory_limit=2**23), keep_edges=keep_edges)
    assert (found.limit, found.complete) == (Limit("memory"), False)
    assert 2**23 / 200 < found.states < 2**23 / 16
    assert sum(found.layers) == found.states
    assert not keep_edges or found.edges.offsets[-1] == found.transitions


def test_memory_that_the_system_refuses_is_a_limit_too(monkeypatch):
    reserve = Growing.reserve

    def stingy(self, count):
        if count > 100_000:
            raise OSError("Cannot allocate memory")
        reserve(self, count)

    monkeypatch.setattr(Growing, "reserve", stingy)
    assert search(hanoi(4, 20)).limit == Limit("memory")


def test_the_time_limit_ends_a_search_that_reports_its_progress():
    lines = []

    def slowly(line):
        lines.append(line)
        time.sleep(0.1)

    found = search(hanoi(4, 30), budget=Budget.of(time_limit=2, progress=slowly))
    assert found.limit == Limit("time")
    assert lines[-1].startswith(f"{found.states:,} positions")
