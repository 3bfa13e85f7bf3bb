"""The policy `search`: how well it plays, and that it uses only what its seat has seen."""

from collections import Counter
from functools import cache
from itertools import permutations, product

import pytest

from rulespec import choose, load, spec, start, when
from rulespec._language.policy import USUAL_STRENGTH
from tests.small_games import built
from verify import simulate
from verify._engines.player.seats import Player, Players

CUPS = range(4)

players = cache(Players)


def choice(game, *moves, deal=None, seed=0, strength=500, player=Player):
    states = [start(game, deal=deal)]
    for move in moves:
        states.append(states[-1].apply(move))
    return player(players(game), states[-1].mover, strength, str(seed)).choose(states, moves)


@pytest.mark.parametrize("seat", [0, 1])
def test_no_line_of_an_opponent_beats_it_at_tic_tac_toe(seat):
    game = load("tic-tac-toe")
    player = Player(players(game), seat, USUAL_STRENGTH, "0")

    @cache
    def results(state, made):
        if state.result:
            return {state.result.winners}
        moves = [player.choose([state], [""] * made)] if state.mover == seat else state.legal_moves
        return set().union(*(results(state.apply(move), made + 1) for move in moves))

    assert results(start(game), 0) == {(), (seat,)}


def shell_game(lifted):
    @built
    def shells(game):
        """One cup is lifted for a moment, and some turns later the player points at the ball."""
        under = game.array("under", per=CUPS, of=["ball", "pea", "bean", "nut"], hidden=True)
        time = game.variable("time", of=range(6))
        pointed = game.variable("pointed", of=[None, *CUPS])
        game.deal(["ball", "pea", "bean", "nut"], into=under)
        game.reveal(under[lifted], when=time == 1)

        @game.rule(over={"tune": ["hum", "whistle"]})
        def wait(tune):
            return when(time < 5).then(time.add(1))

        @game.rule(over={"cup": CUPS})
        def point(cup):
            return when(time == 5).then(pointed.set(cup))

        game.ending("over", when=~pointed.is_empty, winners=under[pointed] == "ball")

    return shells


def test_it_finds_what_it_saw_every_time_and_the_rest_by_chance():
    game, found = shell_game(lifted=2), Counter()
    for seed, things in enumerate(3 * list(permutations(["ball", "pea", "bean", "nut"]))):
        move = choice(game, *5 * ["wait(hum)"], deal={"under": things}, seed=seed)
        found[things[2] == "ball", move == f"point({things.index('ball')})"] += 1
        assert (move == "point(2)") == (things[2] == "ball")
    assert (found[True, True], found[True, False]) == (18, 0)
    assert 8 <= found[False, True] <= 28  # a third of 54, give or take three deviations


@built(players=2)
def guessing(game):
    """Seat 0 chooses in secret and a die is thrown unseen. Seat 1 guesses their sum with a card."""
    card = game.variable("card", of=range(3), hidden=True)
    die = game.variable("die", of=[None, 0, 1, 2], hidden=True)
    picks = game.secret_choices("pick", of=range(3))
    game.deal(range(3), into=card)

    @game.chance(over={"face": range(3)})
    def throw(face):
        return when(die.is_empty).then(die.set(face))

    @game.rule(over={"number": range(3)})
    def pick(number):
        return when(picks.is_pending).then(picks.commit(number))

    first, second, face = (cell.map(int, none=0) for cell in (*picks, die))
    is_right = (card + face + first) % 3 == second
    game.ending("guessed", when=picks.all_made, winners=[~is_right, is_right])


def guesses(seed, player=Player):
    return {
        choice(
            guessing, f"throw({face})", f"pick({number})", deal={"card": [card]}, seed=seed,
            player=player,
        )
        for card, face, number in product(range(3), repeat=3)
    }  # fmt: skip


def test_its_choice_does_not_change_when_only_unseen_things_do():
    by_seed = [guesses(seed) for seed in range(3)]
    assert all(len(moves) == 1 for moves in by_seed)
    assert len(set().union(*by_seed)) > 1  # it is the seed that decides


def test_that_would_catch_a_player_who_peeks():
    class Peeking(Player):
        def choose(self, states, moves):
            truth = self._thinker.frame.everywhere(states[-1]._values)
            return self._game.moves[self._thinker.best_move(truth, self._random(""))].name

    assert len(guesses(0, Peeking)) == 3


def test_it_does_not_count_on_knowing_later_what_it_will_never_see():
    @spec(players=1, payoff="score")
    def gamble(game):
        ball = game.variable("ball", of=CUPS, hidden=True)
        phase = game.phases("offer", "guessing", "over")
        prize = game.variable("prize", of=range(11))
        game.deal(CUPS, into=ball)

        @game.rule()
        def take_five():
            return when(phase == "offer").then(prize.set(5), phase.set("over"))

        @game.rule()
        def play_for_ten():
            return when(phase == "offer").then(phase.set("guessing"))

        @game.rule(over={"cup": CUPS})
        def point(cup):
            return when(phase == "guessing").then(prize.set(10 * (ball == cup)), phase.set("over"))

        game.ending("paid", when=phase == "over", winners=True, scores=[prize])

    assert choice(load(gamble), deal={"ball": [1]}, strength=4000) == "take_five"


def test_it_weighs_evidence_by_its_likelihood():
    @built
    def coins(game):
        """One coin in four shows heads nine times in ten, and the others one time in ten."""
        coin = game.variable("coin", of=["bent", "plain"], hidden=True)
        tosses = game.variable("tosses", of=range(4))
        heads = game.variable("heads", of=range(4))
        called = game.variable("called", of=[None, "bent", "plain"])
        game.deal(["bent", "plain", "plain", "plain"], into=coin)

        @game.chance(over={"head": [0, 1]})
        def toss(head):
            tossed = when(tosses < 3).then(tosses.add(1), heads.add(head))
            return tossed.weighted(choose((coin == "bent") == bool(head), 9, 1))

        @game.rule(over={"kind": ["bent", "plain"]})
        def call(kind):
            return when().then(called.set(kind))

        game.ending("called", when=~called.is_empty, winners=called == coin)

    # Two heads and a tail make the odds on a bent coin 9 to 3, and one head 1 to 27.
    for seed, (second, call) in product(range(4), [(1, "call(bent)"), (0, "call(plain)")]):
        tosses = "toss(1)", f"toss({second})", "toss(0)"
        assert choice(coins, *tosses, deal={"coin": ["plain"]}, seed=seed) == call


def test_it_beats_random_play():
    run = simulate("connect-four", policy=["uniform", "search:600"], games=12, jobs=1)
    assert run.wins[1].value == 1


def test_even_a_few_games_show_it_a_threat():
    threat = "drop(1)", "drop(7)", "drop(2)", "drop(7)", "drop(3)"
    game = load("connect-four")
    assert {choice(game, *threat, seed=seed, strength=7) for seed in range(8)} == {"drop(4)"}


def test_it_plays_for_the_score():
    run = simulate("yacht", policy="search:300", games=4, jobs=1)
    assert run.mean_scores[0].low > simulate("yacht", jobs=1).mean_scores[0].high
