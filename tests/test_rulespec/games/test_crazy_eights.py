"""Short plays of Crazy Eights, with outcomes worked out from the rulebook."""

import io
from functools import cache

import pytest

from rulespec import Trace, load, start
from verify import simulate

SUITS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
COURTS = {"J": "jack", "Q": "queen", "K": "king", "A": "ace"}
TWO_HANDS = "2C 3C 8D QC AC 9H KS  2D 4D 5D 6D 7D 9D AD"
THREE_HANDS = "2C 3C 8D QC AC  2D 4D 5D 6D 7D  2H 4H 5H 6H 7H"


def card(short):
    return f"{SUITS[short[-1]]}-{COURTS.get(short[:-1], short[:-1])}"


@cache
def game(players=2, **readings):
    readings = {name.replace("_", "-"): reading for name, reading in readings.items()}
    return load("crazy-eights", players=players, readings=readings)


def settled(state):
    """Chance gives the last card that it can: spades from the ace down, and then hearts."""
    while state.chances:
        state = state.apply(state.legal_moves[-1])
    return state


def go(state, moves):
    for move in moves.split():
        state = settled(state.apply(f"play({card(move)})" if move[-1] in SUITS else move))
    return state


def dealt(hands=TWO_HANDS, top="10C", **readings):
    built = game(len(hands.split("  ")), **readings)
    return settled(start(built, deal={"hand": [*map(card, hands.split()), card(top)]}))


def plays(cards):
    return {f"play({card(short)})" for short in cards.split()}


def size(state, name):
    return state.view(0)[name.replace("[", ".size[") if "[" in name else f"{name}.size"]


def test_every_sentence_is_cited_by_more_than_an_ambiguity():
    about = game(2).about
    spans = [citation.span for citation in about.citations if citation.kind != "ambiguity"]
    assert about.spec.rulebook.uncited(spans) == []


def test_a_card_matches_the_suit_or_the_rank_or_is_an_eight():
    assert set(dealt(top="9S").legal_moves) == plays("9H KS 8D")


def test_an_eight_names_the_suit_for_one_card():
    naming = go(dealt(), "8D")
    assert set(naming.legal_moves) == {f"name_suit({suit})" for suit in SUITS.values()}
    assert go(naming, "name_suit(hearts)").legal_moves == ("draw",)
    assert set(go(naming, "name_suit(diamonds) 9D").legal_moves) == plays("9H")


def test_an_eight_that_is_turned_up_goes_back():
    state = dealt(top="8C")
    assert (state["discards.top"], size(state, "deck")) == ("spades-ace", 37)


def test_action_cards_act_when_played_and_when_turned_up():
    assert [go(dealt(THREE_HANDS), c).mover for c in ("3C", "QC", "AC")] == [1, 2, 2]
    assert go(dealt(THREE_HANDS), "AC draw AS").mover == 0
    assert [dealt(THREE_HANDS, top).mover for top in ("3S", "QS", "AS")] == [0, 1, 1]
    assert set(dealt(THREE_HANDS, "2S").legal_moves) == {"pick_up", *plays("2C")}


def test_twos_add_up():
    state = go(dealt(THREE_HANDS), "2C 2D 2H pick_up")
    assert (size(state, "hand[0]"), state.mover) == (4 + 6, 1)


def test_other_readings_of_the_action_cards():
    assert go(dealt(action_cards="no-stacking"), "2C").legal_moves == ("pick_up",)
    assert set(go(dealt(action_cards="none"), "2C").legal_moves) == plays("2D")
    assert go(dealt(action_cards="none"), "QC").mover == 1


@pytest.mark.parametrize(("limit", "most"), [("one", 1), ("three", 3), ("five", 5), ("none", 37)])
def test_a_player_who_holds_back_freely_draws_to_the_limit_and_may_pass(limit, most):
    state = go(dealt(draw_limit=limit, holding_back="freely"), "draw " * most)
    assert {"draw", "pass_turn"} & set(state.legal_moves) == {"pass_turn"}


def test_only_a_player_who_cannot_play_passes():
    assert go(dealt(), "3C draw").legal_moves == ("pass_turn",)
    assert set(go(dealt(holding_back="to-draw"), "draw").legal_moves) == plays("2C 3C 8D QC AC")


def test_when_the_deck_is_refilled():
    def emptied(**readings):
        return go(dealt(draw_limit="none", holding_back="freely", **readings), "draw " * 37 + "3C")

    assert size(emptied(), "deck") == 0
    assert go(emptied(), "draw")["hand[1][clubs-10]"] == 1
    assert size(emptied(empty_deck="at-once"), "deck") == 1
    assert emptied(empty_deck="never", blocked="one-more").legal_moves == ("pass_turn",)


def test_a_blocked_game_goes_to_the_lowest_count():
    def passed(**readings):
        state = dealt(draw_limit="none", holding_back="freely", **readings)
        return go(state, "draw " * 37 + "pass_turn pass_turn")

    # A suit counts 46 in numbers, 50 for its eight, 30 in courts and 1. A ten lies on the table.
    assert passed().result.scores == (-(4 * 127 - 10 - 34), -34)
    assert passed().result.winners == (1,)
    one_more = passed(empty_deck="never", blocked="one-more")
    assert one_more.result is None
    assert go(one_more, "pass_turn").result.ending == "blocked"


def test_going_out_on_an_eight():
    def last_card(**readings):
        state = dealt("QC QD QH QS AS 2S 8H  3D 4D 5D 6D 7D 9D AC", **readings)
        return go(state, "QC QD QH QS 2S pick_up AS AC")

    # Seat 1 is left with 34 in diamonds, and the king and jack of spades.
    result = go(last_card(), "8H").result
    assert (result.ending, result.winners, result.scores) == ("out", (0,), (0, -54))
    assert last_card(last_eight="forbidden").legal_moves == ("draw",)


@pytest.mark.parametrize(("readings", "ace"), [({}, 1), ({"ace": "ten"}, 10)])
def test_the_count_of_an_ace(readings, ace):
    state = dealt("QC QD QH QS 3S 4C 5H  3C 4H 5D 6D 7D 8D AC", **readings)
    assert go(state, "QC QD QH QS 3S 3C 4C 4H 5H").result.scores == (0, -(18 + 50 + ace))


def test_a_seat_sees_only_its_own_cards():
    picture = str(dealt().draw(1))
    assert "[10♣]" in picture
    assert "[A♦]" in picture
    assert "K♠" not in picture


def test_random_games_all_end():
    games = simulate(game(2), games=200, seed=1)
    assert games.endings["out"].value == 1


def test_a_refused_move_quotes_its_sentence(cli, monkeypatch, tmp_path):
    path = tmp_path / "dealt.json"
    Trace(game(2), ["begin"], {"hand": [*map(card, TWO_HANDS.split()), "clubs-10"]}).save(path)
    monkeypatch.setattr("sys.stdin", io.StringIO("play hearts-9\ndraw\n"))
    out = cli("play", "crazy-eights", "--resume", str(path)).out
    assert "says: It has to match the top card in suit or in rank." in out
    assert "says: Play a card if you can." in out
