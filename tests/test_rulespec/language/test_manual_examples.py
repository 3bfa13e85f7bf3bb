"""The manual's Crossways and Last Mask, against plays worked out from their rulebooks."""

from functools import cache

import pytest

from rulespec import IllegalMoveError, load, start
from tests.places import EXAMPLES
from verify import simulate


@cache
def example(name, players):
    return load(EXAMPLES / f"{name}.py", players=players)


def after(state, *moves):
    """Make these moves, and the steps that follow each."""
    for move in moves:
        state = state.apply(move)
        while len(state.chances) == 1 and "deck_gives" not in state.legal_moves[0]:
            state = state.apply(state.legal_moves[0])
    return state


@pytest.mark.parametrize(
    ("name", "players"), [("crossways", 4), ("last_mask", 2), ("last_mask", 4)]
)
def test_random_games_all_finish(name, players):
    found = simulate(example(name, players), games=300, seed=1, jobs=1)
    assert found.games == 300
    assert (found.stuck.value, found.faulty.value, found.unfinished.value) == (0, 0, 0)


@pytest.mark.parametrize("name", ["crossways", "last_mask"])
def test_every_sentence_is_cited(name):
    about = example(name, 4).about
    assert about.spec.rulebook.uncited(citation.span for citation in about.citations) == []


SUITS = {"h": "hearts", "s": "spades", "d": "diamonds", "c": "clubs"}
MIXED = "h3 h4 s1 s2 d1  h1 h6 s3 d2 c1  s4 s5 d3 c2 c3  s6 d4 d5 d6 h2  c6"


def each(rule, cards):
    return [f"{rule}({SUITS[suit]}-{rank})" for suit, rank in cards.split()]


def dealt(cards, state=None):
    """Five cards for each seat in turn, then the one that is turned up."""
    state = state or start(example("crossways", 4)).apply("deal")
    return after(state, *each("deck_gives", cards))


def test_crossways_follows_suit_then_trumps_then_plays_anything():
    state = dealt(MIXED)
    assert list(state.legal_moves) == each("play", "h3 h4 s1 s2 d1")
    state = after(state, *each("play", "h3"))
    assert list(state.legal_moves) == each("play", "h1 h6")
    with pytest.raises(IllegalMoveError, match="You must follow the suit led if you can"):
        state.apply("play(clubs-1)")

    state = after(state, *each("play", "h6"))
    assert list(state.legal_moves) == each("play", "c2 c3")
    with pytest.raises(IllegalMoveError, match="you must play a trump if you have one"):
        state.apply("play(spades-4)")

    state = after(state, *each("play", "c2 h2"))
    assert state.mover == 2  # A low trump beats the highest heart.
    state = after(state, *each("play", "c3"))
    assert list(state.legal_moves) == each("play", "s6 d4 d5 d6")


def test_crossways_without_a_trump_the_highest_of_the_suit_led_takes_the_trick():
    assert after(dealt(MIXED), *each("play", "s1 s3 s4 s6")).mover == 3


def test_crossways_hides_a_hand_even_from_the_partner():
    state = dealt(MIXED)
    assert ["hand[0][hearts-3]" in state.view(seat) for seat in range(4)] == [1, 0, 0, 0]


def test_crossways_keeps_the_score_over_three_deals_as_the_dealer_moves_on():
    """Each seat holds one suit, so whoever holds the trumps takes all five tricks."""
    suits = " ".join(f"{suit}{rank}" for suit in SUITS for rank in range(1, 6))
    state = None
    for first, trumps, points in [(0, "h", [3, 0]), (1, "s", [3, 3]), (2, "c", [3, 6])]:
        state = dealt(f"{suits} {trumps}6", state)
        assert state.mover == first
        for _ in range(20):
            state = after(state, state.legal_moves[0])
        assert [state["points[0]"], state["points[1]"]] == points
    assert (state.result.winners, state.result.scores) == ((1, 3), (3, 6, 3, 6))


def masked(*held):
    """These cards for the seats, with a Hunter aside."""
    return start(example("last_mask", len(held)), deal={"held": [*held, "hunter"]})


def turn(state, card, move=None):
    return after(state, "draw", f"deck_gives({card})", *filter(None, [move]))


def seers(state, name):
    return [seat for seat in range(state.game.players) if name in state.view(seat)]


def test_last_mask_a_right_guess_puts_the_rival_out_and_play_passes_over_them():
    state = turn(masked("spy", "ghost", "juggler"), "hunter")
    assert seers(state, "drawn") == [0]
    assert after(state, "hunt(1, spy)").mover == 1
    with pytest.raises(IllegalMoveError, match="You may not name the Hunter"):
        state.apply("hunt(1, hunter)")

    state = after(state, "hunt(1, ghost)")
    assert (state.mover, state.view(2)["guess"], state["discards.top"]) == (2, "ghost", "ghost")
    for rival in (1, 2):
        with pytest.raises(IllegalMoveError, match="another player who is still in"):
            turn(state, "spy", f"spy({rival})")


def test_last_mask_a_look_is_private_and_does_not_tell_which_card_the_rival_kept():
    state = turn(masked("ghost", "juggler", "hunter"), "spy", "spy(1)")
    assert [seers(state, f"held[{seat}]") for seat in range(3)] == [[0], [0, 1], [2]]
    assert seers(state, "aside") == []
    state = turn(state, "hunter", "hunt(2, spy)")
    assert (state["held[1]"], seers(state, "held[1]")) == ("juggler", [1])


def test_last_mask_a_duel_is_fought_with_the_card_that_is_kept():
    assert turn(masked("duellist", "spy"), "ghost", "duel(1)").result.winners == (0,)
    assert turn(masked("duellist", "spy"), "hunter", "duel(1)").result.winners == (1,)
    level = turn(masked("spy", "spy", "ghost"), "duellist", "duel(1)")
    assert (level.mover, seers(level, "held[0]"), seers(level, "held[1]")) == (1, [0, 1], [0, 1])


def test_last_mask_a_juggler_swaps_the_card_that_is_kept():
    state = turn(masked("juggler", "spy"), "ghost", "juggle(1)")
    assert (state["held[0]"], state["held[1]"]) == ("spy", "ghost")


def test_last_mask_the_highest_card_wins_when_the_deck_is_empty():
    state = masked("duellist", "duellist", "duellist", "ghost")
    plays = 5 * [("hunter", "hunt({}, spy)")] + 3 * [("spy", "spy({})")]
    for card, move in plays + 3 * [("juggler", "juggle({})")]:
        state = turn(state, card, move.format((state.mover + 1) % 4))
    # The three swaps are 0 with 1, 1 with 2 and 2 with 3, so seat 2 ends with the Ghost.
    assert (state.result.ending, state.result.winners) == ("deck-empty", (2,))
