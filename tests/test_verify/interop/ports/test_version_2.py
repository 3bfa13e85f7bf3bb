"""Version 2 of the protocol. Its sample was worked out from the rules, and is frozen."""

import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from rulespec import Trace, load, random_deal, spec, start, when
from tests.mutations import QUICK, altered
from tests.places import SAMPLES
from tests.test_verify.interop.ports.apps import TWENTY, Port, Twenty, session_with, twenty_port
from verify import conform, serve
from verify._interop.ports.plays import Play, wander
from verify._interop.ports.protocol import schema
from verify._interop.ports.spelling import in_full

LINES = list(map(json.loads, (SAMPLES / "protocol-v2.jsonl").read_text().splitlines()))
PIG_LINES, MUMMY_LINES = LINES[:10], LINES[10:]
PIG = load("pig", parameters={"goal": 5})
PIG_PLAY = Play({}, ("hold", "roll", "shows(1)", "roll", "shows(5)"))
MIX = ["mix(7, 0)", *(f"mix({n}, {n})" for n in range(6, 1, -1)), "mix(1, 0)"]
MUMMY_MOVES = ("draw(1)", "shuffle_back(2, 0)", "draw(1)", "search(2)", "keep", "draw(2)")
MUMMY_PLAY = Play(MUMMY_LINES[2]["deal"], (*MUMMY_MOVES, "box_mummy", *MIX))


def check(game, port, play):
    with session_with(game, port) as session:
        return session.check(game, play)


def first_failure(game, port, plays=12):
    deals = (random_deal(game, seed) for seed in range(plays))
    random = Random(0)
    with session_with(game, port) as session:
        chosen = (Play(d, tuple(wander(start(game, deal=d), random, 60))) for d in deals)
        return session.first_failure(game, chosen)


@pytest.mark.parametrize(
    ("game", "play", "lines"), [(PIG, PIG_PLAY, PIG_LINES), ("mummy", MUMMY_PLAY, MUMMY_LINES)]
)
def test_the_tester_says_what_the_sample_says_and_takes_its_replies(game, play, lines):
    heard, replies = [], iter(lines[1::2])
    assert check(load(game), lambda request: heard.append(request) or next(replies), play) is None
    assert heard == lines[::2]


def test_the_reference_answers_as_the_sample_does():
    port = serve("pig", protocol=2)
    for request, frozen in zip(PIG_LINES[::2], PIG_LINES[1::2], strict=True):
        reply = port(request)
        assert "refused" in reply if "refused" in frozen else frozen.items() <= reply.items()


def test_the_schema_fits_the_sample_and_all_that_an_adapter_hears_and_says():
    lines, port = list(LINES), twenty_port()
    first_failure(TWENTY, lambda r: lines.extend([r, reply := port(r)]) or reply, plays=1)
    assert all(map(Draft202012Validator(json.loads(schema())).is_valid, lines))


def test_each_side_falls_back_to_version_1():
    old_hello = {"op": "hello", "protocol": 1, "game": "pig", "players": 2, "parameters": {}}
    port = serve("pig", protocol=2)
    assert port(old_hello) == {"protocol": 1, "views": True}
    port({"op": "start", "deal": {}})
    assert port({"op": "move", "move": "roll"})["mover"] is None

    heard, reference = [], serve(PIG)
    assert check(PIG, lambda request: heard.append(request) or reference(request), PIG_PLAY) is None
    assert heard[0]["protocol"] == 1
    assert heard[1:3] == [{"op": "start", "deal": {}}, {"op": "move", "move": "hold"}]
    assert "Upgrade rulespec" in twenty_port()(old_hello)["error"]


@pytest.mark.parametrize("outcomes", [[], ["shows(7)"], ["shows(2)", "shows(2)"]])
def test_the_reference_says_when_outcomes_do_not_fit(outcomes):
    port = serve("pig", protocol=2)
    port(PIG_LINES[0]), port(PIG_LINES[2])
    assert "misfit" in port({"op": "move", "move": "roll", "chance": [{"moves": outcomes}]})


def test_a_port_of_version_2_is_explained_by_another_reading():
    port = serve(load(PIG, readings={"goal-reached": "must-hold"}), protocol=2)
    assert conform(PIG, port).explained_by == ("goal-reached=must-hold",)


def test_a_play_that_stops_in_the_middle_of_chance_is_settled():
    reference = serve(PIG, protocol=2)

    def port(request):
        return reference(request) | ({"mover": 7} if "move" in request else {})

    roll, face = check(PIG, port, Play({}, ("roll",))).play.attempts
    assert (roll, face[:6]) == ("roll", "shows(")


def test_wrong_weights_are_found_at_the_throw():
    reference = serve(PIG, protocol=2)

    def port(request):
        reply = reference(request)
        for chances in reply.get("weights", ()):
            chances["shows(6)"] = 2
        return reply

    failure = check(PIG, port, PIG_PLAY)
    assert (failure.kind, failure.play.attempts) == ("chances", ("hold", "roll"))


def test_a_count_of_players_that_the_port_lacks_is_named():
    assert "3 players, not 2" in first_failure(TWENTY, twenty_port(players=[3])).message


class DrawsAtRandom(Twenty):
    def mixed(self, cards):
        return cards

    def take(self):
        if not self.deck:
            self.deck, self.discards = self.discards, []
        self.deck.remove(card := self.chance.draw(self.deck))
        return card


@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.parametrize("app", [Twenty, DrawsAtRandom])
def test_an_app_may_shuffle_its_deck_or_draw_from_it_at_random(app, players):
    assert first_failure(load(TWENTY, players=players), twenty_port(app)) is None


def faulty(**methods):
    return type("Faulty", (Twenty,), methods)


def turns_the_discards_over(app, cards):
    return app.chance.shuffle(cards) if len(cards) == 6 else cards


def stirs_twice(app):
    Twenty.stir_cup(app), Twenty.stir_cup(app)


@pytest.mark.parametrize(
    ("app", "kind", "words"),
    [
        (faulty(mixed=turns_the_discards_over), "view", "held"),
        (faulty(mixed=lambda app, cards: app.chance.shuffle(cards[1:])), "chances", "Missing: 1."),
        (faulty(stir_cup=lambda app: None), "chances", "leaves out a shuffle of cup"),
        (faulty(stir_cup=stirs_twice), "chances", "shuffles 3 items, but the rules do not"),
        (faulty(stir_cup=lambda app: app.chance.roll()), "chances", "asks for a roll"),
        (faulty(stir=lambda app: app.stir_cup()), "legal moves", "offers stir"),
        (faulty(stir_cup=lambda app: app.cop), "crash", "AttributeError"),
    ],
)
def test_a_fault_in_an_app_is_caught(app, kind, words):
    failure = first_failure(TWENTY, twenty_port(app))
    assert failure.kind == kind
    assert words in failure.message


def test_a_failure_that_rests_on_later_draws_happens_again():
    def burns_a_card(app):
        if len(app.deck) == 4 and hasattr(app, "cups"):
            app.deck.append(app.deck.pop(0))
        return Twenty.take(app)

    # The app takes the second card of the deck, which is a 1 only if that draw is left out.
    play = Play({"held": [2, 3]}, ("lay", "deck_gives(1)", "lay", "deck_gives(5)"))
    with session_with(TWENTY, twenty_port(faulty(take=burns_a_card))) as session:
        failure = session.check(TWENTY, play)
        assert failure.play.attempts == play.attempts[:2]
        assert session.check(TWENTY, failure.play) == failure


@pytest.mark.parametrize("automatic", [True, ["lay"]])
def test_an_app_may_make_the_only_legal_move_by_itself(automatic):
    def open_the_game(app, _):
        if app.points == 0:
            app.lay()

    assert first_failure(TWENTY, twenty_port(automatic=automatic, after=open_the_game)) is None
    assert first_failure(TWENTY, twenty_port(after=open_the_game)).kind == "mover"


def test_an_action_that_the_app_lacks_is_missed_where_there_is_a_choice():
    failure = first_failure(TWENTY, twenty_port(actions={"lay": Twenty.lay}))
    assert "lacks stir" in failure.message


def test_two_shuffles_at_once_are_told_as_declared():
    @spec(players=1)
    def two_rows(game):
        rows = [game.pile(name, of=[1, 2, 3], holds=3, start=[1, 2, 3]) for name in "ab"]
        both = [game.shuffle(f"mix_{n}", row) for n, row in enumerate(rows)]

        @game.rule()
        def mix():
            return when().then(both)

    def mix(app):
        app["a"], app["b"] = (app["chance"].shuffle(app[row]) for row in "ab")

    port = Port(
        start=lambda _, chance, __: {"a": [1, 2, 3], "b": [1, 2, 3], "chance": chance},
        actions={"mix": mix},
        mover=lambda app: 0,
        result=lambda app: None,
        views={"a": lambda app, _: app["a"], "b": lambda app, _: app["b"]},
    )
    game = load(two_rows)
    assert first_failure(game, port, plays=1) is None
    assert first_failure(game, serve(game, protocol=2), plays=1) is None


def test_a_view_may_give_hands_piles_and_arrays_as_lists():
    short = {"discards": [1, 1, 5], "held": [3, None, 4]}
    assert in_full(TWENTY, {"views": [short]})["views"] == [
        {f"discards[{card}]": count for card, count in {1: 2, 2: 0, 3: 0, 4: 0, 5: 1}.items()}
        | {"held[0]": 3, "held[1]": None, "held[item 3]": 4}
    ]
    assert in_full(load("mummy"), {"views": [{"stack": {"2": ["cat"]}}]})["views"] == [
        {"stack[2][0]": "cat"} | {f"stack[2][{depth}]": None for depth in range(1, 7)}
    ]


@QUICK
@given(st.integers(0, 5), st.data())
def test_any_reply_gets_a_verdict_that_can_be_shown(spoilt, data):
    reference, replies = serve(PIG, protocol=2), []
    extras = {"actions": ["roll", "hold"], "automatic": [], "own": [], "misfit": None}

    def port(request):
        replies.append(reply := reference(request) | extras)
        return data.draw(altered(reply)) if len(replies) == spoilt + 1 else reply

    outcome = conform(PIG, port, plays=Trace(PIG, PIG_PLAY.attempts[1:]))
    assert outcome.conforms is (outcome.mismatch is None)
    assert str(outcome).encode().startswith(b"The port")
