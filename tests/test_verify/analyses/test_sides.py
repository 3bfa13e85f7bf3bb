"""Partnerships, and a draw for a team. The expected figures are worked out by hand."""

from fractions import Fraction

import pytest

from rulespec import SpecError, load, spec, start, when
from rulespec._display.steps import standing
from verify import best_play, compare, odds, simulate
from verify._interop.adapters.learning import is_zero_sum, payoffs
from verify._interop.exports.prism import to_prism


def matches(*sides, payoff="win"):
    """Each takes one or two of four matches, and the side that takes the last has won."""

    @spec(players=sum(map(len, sides)), payoff=payoff)
    def last_match(game):
        partners = game.partnerships(*sides)
        left = game.variable("left", of=range(5), start=4)
        last = game.variable("last", of=game.seats)

        @game.rule(over={"number": [1, 2]})
        def take(number):
            return when(left >= number).then(left.add(-number), last.set(game.mover), game.end_turn)

        scores = [10 * (partners.of(last) == side) for side in partners.numbers]
        game.ending("taken", when=left == 0, winners=last, scores=scores)

    return load(last_match)


@spec(players=1)
def gamble(game):
    """Settle for a draw, or throw a die that wins one time in three."""
    settled = game.ambiguity("settling", {"draws": "It is a draw.", "loses": "It is a loss."})
    face = game.variable("face", of=range(5))
    die = game.die("die", faces=[1, 2, 3])

    @game.rule()
    def settle():
        return when().then(face.set(4))

    @game.rule()
    def throw():
        return when().then(die.roll)

    @die.lands()
    def lands(number):
        return face.set(number)

    game.ending("settled", when=face == 4, draw=settled == "draws")
    game.ending("thrown", when=face > 0, winners=face == 3)


PAIRS = matches([0, 2], [1, 3])


def after(game, *moves):
    state = start(game)
    for move in moves:
        state = state.apply(move)
    return state


def declared(declare, **options):
    return load(spec(**{"players": 4, **options})(declare))


def test_a_seat_wins_and_scores_for_its_side():
    end = after(PAIRS, "take(2)", "take(2)")
    assert (end.result.winners, end.result.scores) == ((1, 3), (0, 10, 0, 10))
    assert standing(end)[1].startswith("Game over (taken): seats 1 and 3 win.")
    assert payoffs(end) == [-1, 1, -1, 1]
    assert is_zero_sum(PAIRS)
    assert not is_zero_sum(matches([0], [1, 2]))


@pytest.mark.parametrize("winners", [[False, True], [False, False, False, True], 1])
def test_winners_may_be_by_side_or_by_seat(winners):
    def over(game):
        game.partnerships([0, 2], [3, 1])
        game.ending("over", when=True, winners=winners)

    assert start(declared(over)).result.winners == (1, 3)


def test_a_win_that_sides_share_is_a_tie():
    def over(game):
        game.partnerships([0, 2], [1], [3])
        game.ending("over", when=True, winners=[True, True, False])

    game = declared(over)
    assert odds(game).ties == simulate(game, games=10).ties.value == 1
    assert standing(start(game))[1] == "Game over (over): seats 0, 1 and 2 share the win."


def test_a_side_and_a_partner_are_plain_for_a_plain_seat():
    def shown(game):
        sides = game.partnerships([1, 2], [0, 3])
        assert (sides.numbers, sides.of(3), sides.partner(2)) == (range(2), 1, 1)
        game.show("side", sides.of(game.mover))
        game.show("partner", sides.partner(game.mover))

    view = start(declared(shown)).view()
    assert (view["side"], view["partner"]) == (1, 3)


def test_wins_are_by_side():
    # Three moves take all four: 1 1 2 one time in 8, and 1 2 1 and 2 1 1 each one time in 4.
    found, played = odds(PAIRS, exact=True), simulate(PAIRS, games=2000)
    assert (found.wins, found.ties) == ((Fraction(5, 8), Fraction(3, 8)), 0)
    assert [won.value for won in played.wins] == pytest.approx([5 / 8, 3 / 8], abs=0.04)
    assert found.to_json()["sides"] == played.to_json()["sides"] == [[0, 2], [1, 3]]
    assert "seats 0 and 2 win" in played._repr_html_()
    assert odds(gamble).to_json()["sides"] == [[0]]


def test_two_sides_are_two_rivals():
    best = best_play(PAIRS, exact=True)
    assert best.move_values(start(PAIRS)) == {"take(1)": 1, "take(2)": 0}
    # Alone against two, seat 0 never moves again, and cannot take all four.
    assert best_play(matches([1, 2], [0], payoff="score")).value == 0
    assert best_play(matches([0, 2], [1], payoff="score")).value == 10
    # Seats 1 and 3 lose only if seat 0 takes one and seat 2 takes two.
    assert odds(PAIRS, policy=["uniform", "best"] * 2, exact=True).value == Fraction(3, 4)


def test_prism_has_a_label_for_each_side():
    text = to_prism(PAIRS, policy="best")
    assert '<<seat0,seat2>> Pmax=? [F "wins_0"]' in text
    assert "wins_1 is for seats 1 and 3" in text
    assert "wins_2" not in text


def test_other_partners_make_another_game():
    [pair] = compare(PAIRS, against=matches([0, 1], [2, 3])).pairs
    assert pair.verdict == "differ"


@pytest.mark.parametrize(
    ("declare", "problem"),
    [
        (lambda g: g.partnerships([0, 2], [1]), "Seat 3 is on no side"),
        (lambda g: g.partnerships([0, 2], [1, 2, 3]), "Seat 2 is listed more than once"),
        (lambda g: g.partnerships([1, 3], [2, 4]), "no seat 4"),
        (lambda g: g.partnerships(0, 1), "a list of seats"),
        (lambda g: g.partnerships(g.seats), "two sides or more"),
        (lambda g: g.partnerships([1], [0], [2], [3]), "order of their seats"),
        (lambda g: g.partnerships([0], [1, 2, 3]).partner(g.mover), "sides of two"),
        (lambda g: g.partnerships([0], [1, 2, 3]).of(-1), "no seat -1"),
        (lambda g: [g.partnerships([0], [1, 2, 3]) for _ in "ab"], "twice"),
        (lambda g: (g.ending("e", when=True), g.partnerships([0, 2], [1, 3])), "too late"),
        (lambda g: (g.partnerships([0, 2], [1, 3]), g.ending("e", when=True, scores=[1])), "side"),
        (lambda g: g.ending("e", when=True, winners=0, draw=True), "no winners"),
        (lambda g: g.ending("e", when=True, draw=g.mover == 0), "True or False"),
    ],
)
def test_misuse_is_refused_at_its_line(declare, problem):
    with pytest.raises(SpecError, match=rf"(?s)test_sides.py:\d+: .*{problem}"):
        declared(declare)


def test_a_team_has_no_partnerships():
    with pytest.raises(SpecError, match="A team has no partnerships"):
        declared(lambda game: game.partnerships([0, 2], [1, 3]), team=True)


def test_a_lone_players_draw_is_a_tie():
    found, played = odds(gamble, exact=True), simulate(gamble, games=2000)
    shares = [Fraction(1, 6), Fraction(1, 2), Fraction(1, 3)]
    assert [*found.wins, found.ties, found.losses] == shares
    sampled = [figure.value for figure in (*played.wins, played.ties, played.losses)]
    assert sampled == pytest.approx(shares, abs=0.04)


def test_a_draw_is_worth_half_a_win():
    game = load(gamble)
    values = best_play(game, exact=True).move_values(start(game))
    assert values == {"settle": Fraction(1, 2), "throw": Fraction(1, 3)}
    assert payoffs(after(game, "settle")) == [0]
    assert standing(after(game, "settle"))[1] == "Game over (settled): the player draws."


def test_a_draw_is_not_a_loss():
    [pair] = compare(gamble, "settling").pairs
    assert pair.verdict == "differ"
    assert 'label "tie"' in to_prism(gamble)
    assert 'label "tie"' not in to_prism(load(gamble, readings={"settling": "loses"}))
