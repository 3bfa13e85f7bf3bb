import pickle
from fractions import Fraction
from random import Random

import pytest

from rulespec import Result, RulespecError, load, spec, start, when
from tests.exact_odds import Tree
from tests.small_games import play
from verify._analyses.odds.best import best_play
from verify._analyses.odds.odds import odds
from verify._analyses.simulation import simulate
from verify._engines.markov import arena


def maze(rooms, endings, *, team=False, payoff="win"):
    """Each room has an owner, a seat or None for chance, and doors to other rooms.

    The rooms after those are endings, each with a winner or else with the scores.
    """

    @spec(players=2, team=team, payoff=payoff)
    def game(game):
        room = game.variable("room", of=range(len(rooms) + len(endings)))

        def door(here, n, by_chance):
            owner, doors = rooms[here]
            if n >= len(doors) or (owner is None) != by_chance:
                return when(False).then()
            seat = rooms[doors[n]][0] if doors[n] < len(rooms) else 0
            made = when(room == here).then(room.set(doors[n]), game.mover.set(seat or 0))
            return made.weighted(n + 1) if by_chance else made

        places = {"here": range(len(rooms)), "n": range(3)}

        @game.rule(over=places)
        def go(here, n):
            return door(here, n, False)

        @game.chance(over=places)
        def drift(here, n):
            return door(here, n, True)

        for n, end in enumerate(endings):
            result = {"scores": end} if payoff == "score" else {"winners": end}
            game.ending(f"end{n}", when=room == len(rooms) + n, **result)

    return load(game)


def test_tic_tac_toe_is_a_draw():
    found = odds("tic-tac-toe", policy="best", exact=True)
    assert (found.wins, found.ties, found.value) == ((0, 0), 1, Fraction(1, 2))
    assert len(found.best_moves) == 9


def test_only_the_centre_answers_a_corner():
    best = best_play("tic-tac-toe")
    corner = play(best.game, "mark(a1)")
    assert best.moves(corner) == ("mark(b2)",)
    assert best.value_of(corner.apply("mark(c3)")) == best.move_values(corner)["mark(c3)"] == 1
    assert pickle.loads(pickle.dumps(best.moves))(corner) == ("mark(b2)",)


def test_a_won_game_is_ended_at_once():
    best = best_play("tic-tac-toe")
    state = play(best.game, "mark(a1)", "mark(b1)", "mark(a2)", "mark(c3)")
    assert list(best.move_values(state).values()).count(1) > 1
    assert best.moves(state) == ("mark(a3)",)


@pytest.mark.parametrize(("raven", "chance"), [("fifth", 0.6313573), ("sixth", 0.7684969)])
def test_first_orchard_has_both_circulating_answers(raven, chance):
    found = odds(load("first-orchard", readings={"raven": raven}), policy="best")
    assert found.wins[0] == pytest.approx(chance, abs=5e-8)
    assert abs(found.value - found.wins[0]) <= found.error + found.value_error <= 1e-9


def test_best_play_serves_as_a_policy_in_simulation():
    sampled = simulate("tic-tac-toe", policy=["best", "uniform"], games=200, jobs=1)
    assert sampled.wins[1].value == 0
    assert sampled.wins[0].value > 0.9


def pig_by_iteration(goal):
    wins = {(i, j, k): 0.5 for i in range(goal) for j in range(goal) for k in range(goal - i)}
    for _ in range(80):
        for i, j, k in reversed(wins):
            rolled = 1 - wins[j, i, 0] + sum(wins.get((i, j, k + n), 1) for n in range(2, 7))
            wins[i, j, k] = max(rolled / 6, 1 - wins[j, i + k, 0] if k else 0)
    return wins[0, 0, 0]


@pytest.mark.parametrize("first_roll", ["required", "optional"])
def test_short_pig_agrees_with_plain_value_iteration(first_roll):
    game = load("pig", parameters={"goal": 15}, readings={"first-roll": first_roll})
    rough, exact = best_play(game), best_play(game, exact=True)
    assert rough.value == pytest.approx(pig_by_iteration(15), abs=1e-12)
    assert abs(Fraction(rough.value) - exact.value) <= rough.error <= 1e-9


@pytest.mark.system
def test_pig_to_a_hundred_has_neller_and_pressers_value():
    assert best_play("pig").value == pytest.approx(0.5305927, abs=5e-8)


def test_a_side_that_is_behind_plays_for_ever():
    found = odds(maze([(0, [2, 1]), (1, [3, 0])], [1, 0]), policy="best")
    assert (found.unfinished, found.value, found.best_moves) == (1, 0.5, ("go(0, 1)",))


@pytest.mark.parametrize("seat", [0, 1])
def test_playing_for_ever_is_found_though_no_single_move_looks_better(monkeypatch, seat):
    monkeypatch.setattr(arena, "_WARM_UP_SWEEPS", 0)  # so it starts out through each first door
    rooms = [(None, [1, 1]), (seat, [3, 2]), (seat, [3, 1]), (None, [1, 4]), (0, [5, 5])]
    found = odds(maze(rooms, [1 - seat]), policy="best")
    assert (found.unfinished, found.value) == (1, 0.5)


def test_a_side_that_is_ahead_does_not_go_round_in_circles():
    found = odds(maze([(0, [0, 1]), (0, [0, 2])], [0]), policy="best", exact=True)
    assert (found.wins, found.mean_turns) == ((1, 0), 2)


@pytest.mark.parametrize("kind", ["rivals", "team", "score"])
def test_random_mazes_agree_with_trying_every_strategy(kind):
    endings, payoff, worth = {
        "rivals": ([0, 1], lambda r: 1 - 2 * r.winners[0], lambda v: (1 + v) / Fraction(2)),
        "team": ([True, False], lambda r: bool(r.winners), lambda v: v),
        "score": ([(7, -3), (1, 3)], lambda r: r.scores[0] - 2, lambda v: v + 2),
    }[kind]
    for seed in range(25):
        random = Random(seed)
        owners = [0, *random.choices([0, 1, None], k=5)]
        owners[-1] = None
        rooms = [(owner, random.sample(range(8), 2 + (owner is None))) for owner in owners]
        game = maze(rooms, endings, team=kind == "team", payoff=kind if kind == "score" else "win")
        tree = Tree(game, most=100)

        def paid(outcome):
            return payoff(outcome) if isinstance(outcome, Result) else 0

        def maximises(state):
            return kind == "team" or state.mover == 0

        truth = tree.minimax(paid, maximises)
        exact, rough = best_play(game, exact=True), best_play(game)
        for state in tree.moves:
            assert exact.value_of(state) == worth(truth[state])
            assert abs(rough.value_of(state) - worth(truth[state])) <= rough.error <= 1e-9
            assert rough.moves(state) == exact.moves(state)

        # Each side's best moves keep the value, whatever the other side does.
        for side in (True, False):
            bound = Tree(game, most=100)
            for state in tree.moves:
                if state.mover is not None and maximises(state) == side:
                    bound.moves[state] = [(1, *state._step(random.choice(rough.moves(state))))]
            kept = bound.minimax(paid, maximises)
            assert kept == truth


def test_values_that_fail_their_check_are_worked_out_in_fractions(monkeypatch):
    solve = arena.Arena.solve

    def slightly_out(self, budget):
        return solve(self, budget) + (0 if self.exact or self.reward else 1e-7)

    monkeypatch.setattr(arena.Arena, "solve", slightly_out)
    best = best_play(load("pig", parameters={"goal": 8}))
    assert best.value == pytest.approx(pig_by_iteration(8), abs=1e-12)


def test_the_best_reply_to_a_policy_does_better_than_best_play():
    game = load("pig", parameters={"goal": 20, "hold": 5})
    reply = odds(game, policy=["hold-at", "best"])
    assert reply.value == pytest.approx(reply.wins[1])
    assert reply.value > 1 - best_play(game).value + 0.01
    assert odds("tic-tac-toe", policy=["best", "uniform"], exact=True).wins[0] == Fraction(191, 192)


def test_a_large_game_can_be_solved_from_a_late_position():
    game, random = load("connect-four"), Random(1)
    state = start(game)
    for _ in range(32):
        state = random.choice([s for m in state.legal_moves if not (s := state.apply(m)).result])

    def minimax(state):
        if state.result:
            return {(0,): 1, (1,): 0, (): 0.5}[state.result.winners]
        values = []
        for move in state.legal_moves:
            values.append(minimax(state.apply(move)))
            if values[-1] == 1 - state.mover:
                break
        return (min if state.mover else max)(values)

    best = best_play(game, position=state)
    assert best.value == minimax(state)
    with pytest.raises(RulespecError, match="cannot come to this position"):
        best.moves(start(game))


def test_hidden_information_is_refused_unless_all_seeing():
    with pytest.raises(RulespecError, match=r"hidden information.*card\[0\].*--all-seeing"):
        best_play("kuhn-poker")
    best = best_play("kuhn-poker", all_seeing=True, exact=True)
    assert (best.value, best.all_seeing) == (0, True)  # the lower card loses just its ante
    assert not best_play("tic-tac-toe", all_seeing=True).all_seeing


def test_games_without_one_best_play_are_refused():
    with pytest.raises(RulespecError, match="3 rivals"):
        best_play(load("pig", players=3))
    with pytest.raises(RulespecError, match="not zero-sum"):
        best_play(maze([(0, [1, 2]), (None, [2, 3])], [(1, 1), (0, 5)], payoff="score"))
