"""The policy `search`: how well it plays, and that it uses only what its seat has seen."""

from collections import Counter
from functools import cache
from itertools import permutations, product
from random import Random
from statistics import median

import pytest

from rulespec import choose, load, spec, start, when
from rulespec._language.policy import USUAL_STRENGTH
from tests.places import EXAMPLES, ROOT
from tests.small_games import built
from verify import simulate
from verify._engines.bots import pick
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


@pytest.mark.parametrize(
    ("name", "most"),
    [("mummy", 130), ("crazy-eights", 60), (ROOT / "tests/benchmarks/models/hearts.py", 45)],
    ids=["shuffles", "draws", "a whole pack"],
)
def test_it_always_has_positions_that_agree_with_all_it_has_seen(name, most):
    game, random = load(name), Random(1)
    player, states, moves = Player(players(game), 1, 1, "0"), [start(game, seed=1)], []
    variety = []
    while states[-1].legal_moves and len(moves) < most:
        if states[-1].mover == 1 and states[-1].legal_moves[1:]:
            belief = player.belief(states, moves)
            variety.append(len({lane.tobytes() for lane in belief.positions().T}))
        moves.append(pick(states[-1], random))
        states.append(states[-1].apply(moves[-1]))
    assert len(variety) > 3
    assert median(variety) > 100

    # The interpreter plays one of the last scripts, and the seat sees the same throughout.
    genes = iter(belief._scripts.genes[:, 77].tolist())
    faces = [deal.domain.decode(card) for deal in game.deals for card in deal.cards]
    cards = {d: [faces[next(genes) - len(game.moves) - 1] for _ in d.cards] for d in game.deals}
    deal = {deal.name: order[: len(deal.slots)] for deal, order in cards.items()}
    guessed = [start(game, deal=deal)]
    for index in genes:
        guessed.append(guessed[-1].apply(game.moves[index].name))
    assert guessed[-1] != states[len(guessed) - 1]
    assert [s.view(1) for s in guessed] == [s.view(1) for s in states[: len(guessed)]]


def test_when_no_position_can_be_found_it_still_makes_a_legal_move():
    @built
    def lock(game):
        digits = game.array("digit", per=range(12), of=range(12), hidden=True)
        turns = game.variable("turns", of=range(3))
        game.deal(range(12), into=digits)
        game.show("hint", sum(d * pow(7, 31 + n, 999_999_937) for n, d in digits.items()) % 999_983)

        @game.rule(over={"way": ["left", "right"]})
        def turn(way):
            return when().then(turns.add(1))

        game.ending("open", when=turns == 2, winners=True)

    state = start(lock)
    player = Player(players(lock), 0, 10, "0")
    assert player.choose([state], []) in state.legal_moves
    assert player.belief([state], []).positions() is None


def test_it_wins_as_soon_as_it_can():
    @built
    def stairs(game):
        stair = game.variable("stair", of=range(13))

        @game.rule(over={"stride": [-1, 0, 1, 3]})
        def climb(stride):
            return when(stair + stride >= 0, stair + stride <= 12).then(stair.add(stride))

        game.ending("top", when=stair == 12, winners=True)

    assert simulate(stairs, policy="search", games=10, max_moves=30, jobs=1).lengths == {4: 1.0}


def test_it_avoids_faults_and_dead_ends_and_endless_play_does_not_hold_it_up():
    @built
    def maze(game):
        room = game.variable("room", of=range(5))

        @game.rule(over={"door": range(1, 6)})
        def enter(door):
            return when(room == 0).then(room.add(door))  # there is no room 5

        @game.rule(over={"way": ["left", "right"]})
        def wander(way):
            return when(room == 1).then(game.end_turn)

        game.ending("out", when=room == 3, winners=True)
        game.ending("eaten", when=room == 4, winners=False)

    assert choice(maze) == "enter(3)"
    assert choice(maze, "enter(1)", strength=USUAL_STRENGTH).startswith("wander")


def test_it_plays_for_its_partner():
    @built(players=4)
    def crowning(game):
        game.partnerships([0, 2], [1, 3])
        crowned = game.variable("crowned", of=[None, 1, 2, 3])

        @game.rule(over={"seat": [1, 2, 3]})
        def crown(seat):
            return when().then(crowned.set(seat))

        game.ending("crowned", when=~crowned.is_empty, winners=crowned)

    assert {choice(crowning, seed=seed) for seed in range(5)} == {"crown(2)"}


@pytest.mark.parametrize(
    ("name", "games"),
    [("connect-four", 15), (EXAMPLES / "last_mask.py", 50)],
    ids=["open", "hidden"],
)
def test_it_beats_random_play(name, games):
    run = simulate(name, policy=["search:300", "uniform"], games=games, jobs=1)
    assert run.wins[0].low > simulate(name, games=2000, jobs=1).wins[0].high


def test_it_plays_for_the_score():
    run = simulate("yacht", policy="search:300", games=4, jobs=1)
    assert run.mean_scores[0].low > simulate("yacht", jobs=1).mean_scores[0].high
