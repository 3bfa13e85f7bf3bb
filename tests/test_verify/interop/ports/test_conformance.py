"""The tester, against the reference and against ports with faults planted in them."""

import pytest

from rulespec import RulespecError, Trace, load, spec, when
from verify._interop.ports.conformance import conform
from verify._interop.ports.fuzzing import assert_conforms
from verify._interop.ports.plays import rivals
from verify._interop.ports.protocol import serve

PIG = load("pig", parameters={"goal": 20})
KUHN = load("kuhn-poker")
NOUGHTS = load("tic-tac-toe")


def edited(game, edit):
    """The reference, with a change made to each of its positions."""
    reference = serve(game)

    def port(request):
        reply = reference(request)
        if "moves" in reply:
            edit(reply)
        return reply

    return port


def without_views(game):
    port = edited(game, lambda reply: reply.pop("views"))
    return lambda request: port(request) | {"views": None}


@pytest.mark.parametrize(
    "name", ["clears-up", "sliding-board", "hanoi", "pig", "first-orchard", "kuhn-poker"]
)
def test_the_reference_conforms_and_another_reading_is_named(name):
    game = load(name)
    outcome = conform(game, serve(game))
    assert outcome.conforms
    assert outcome.coverage.rules.missed == outcome.coverage.readings.missed == ()
    for label in list(rivals(game))[-1:]:
        outcome = conform(game, serve(rivals(game)[label]))
        assert (outcome.conforms, outcome.explained_by) == (False, (str(label),))
        assert f"This port follows {label}." in str(outcome)


@spec(players=1)
def sixes(game):
    """Five sixes in a row come in about one game of 1,000."""
    fifth = game.ambiguity("fifth-six", {"counts": "It counts.", "loses": "It loses the game."})
    run, throws = (game.variable(name, of=range(13)) for name in ("run", "throws"))
    game.deal(range(12), into=game.array("unused", per=range(12), of=range(12)))  # too many to list

    @game.chance(over={"face": range(1, 7)})
    def throw(face):
        return when().then(run.add(1) if face == 6 else run.set(0), throws.add(1))

    game.ending("greed", when=(run == 5) & (fifth == "loses"))
    game.ending("done", when=throws == 12, winners=True)


def test_a_reading_that_shows_only_in_a_rare_position_is_named():
    outcome = conform(sixes, serve(sixes, readings={"fifth-six": "loses"}))
    assert outcome.explained_by == ("fifth-six=loses",)
    assert outcome.witness.moves == ("throw(6)",) * 5


def test_a_reading_of_what_is_seen_needs_a_port_with_views():
    unseen = load(KUHN, readings={"showdown": "unseen"})
    assert conform(KUHN, serve(unseen)).explained_by == ("showdown=unseen",)
    blind = conform(KUHN, without_views(unseen))
    assert blind.conforms
    assert "views" not in blind.compared
    assert blind.coverage.readings.missed == ("showdown=unseen",)


def test_two_other_readings_are_named_together():
    both = {"first-roll": "optional", "goal-reached": "must-hold"}
    outcome = conform(PIG, serve(load(PIG, readings=both)))
    assert outcome.explanations == (("first-roll=optional", "goal-reached=must-hold"),)


@spec(players=1)
def stairs(game):
    reading = game.ambiguity("stride", {"one": "One.", "two": "Two.", "pair": "A pair."})
    game.ambiguity("colour", {"red": "Red.", "blue": "Blue."})
    height = game.variable("height", of=range(4))

    @game.rule()
    def climb():
        return when(height < 9).then(height.add(1 if reading == "one" else 2))


def test_readings_that_are_one_game_are_all_named_and_a_fault_in_the_spec_ends_the_play():
    assert conform(stairs, serve(stairs)).conforms
    outcome = conform(stairs, serve(stairs, readings={"stride": "pair"}))
    assert outcome.explanations == (("stride=two",), ("stride=pair",))


def loaded_die(reply):
    if "chances" in reply:
        reply["chances"]["shows(6)"] = 2


def dealer_keeps_the_turn(reply):
    reply["mover"] = reply["mover"] and 0


def stakes_are_doubled(reply):
    if reply["result"]:
        reply["result"]["scores"] = [2 * score for score in reply["result"]["scores"]]


def scores_are_left_out(reply):
    if reply["result"]:
        del reply["result"]["scores"]


def cards_are_shared(reply):
    reply["views"][1] |= reply["views"][0]


def draws_go_to_x(reply):
    if reply["result"] and not reply["result"]["winners"]:
        reply["result"]["winners"] = [0]


@pytest.mark.parametrize(
    ("game", "edit", "kind", "length", "words"),
    [
        (PIG, loaded_die, "chances", 1, "the chance 1/7, but the rules give it 1/6"),
        (KUHN, dealer_keeps_the_turn, "mover", 1, "has seat 0 to move, but the rules have seat 1"),
        (KUHN, stakes_are_doubled, "result", 2, "scores"),
        (KUHN, scores_are_left_out, "result", 2, "scores"),
        (KUHN, cards_are_shared, "view", 0, "shows seat 1 that card[0] is"),
        (KUHN, lambda r: r["moves"].append("raise"), "legal moves", 0, "no move 'raise'"),
        (KUHN, lambda r: r["moves"].pop(), "legal moves", 0, "lacks bet"),
        (KUHN, lambda r: r["moves"].append("bet"), "protocol", 0, '"bet" twice'),
        (KUHN, lambda r: r.pop("result"), "protocol", 0, "needs `result`"),
        (KUHN, lambda r: r.update(mover=False), "protocol", 0, "`mover` must be"),
        (KUHN, lambda r: r["views"].pop(), "protocol", 0, "one for each seat"),
        (KUHN, lambda r: r.update(chances={"a": float("nan")}), "protocol", 0, "above 0"),
        (KUHN, lambda r: r["views"][0].update(pot=2), "view", 0, "nothing called pot"),
        (NOUGHTS, draws_go_to_x, "result", 9, '"winners": [0]'),
    ],
)
def test_a_planted_fault_is_caught_with_a_shortest_play(game, edit, kind, length, words):
    outcome = conform(game, edited(game, edit))
    assert (outcome.conforms, outcome.explained_by) == (False, ())
    assert (outcome.mismatch.kind, len(outcome.witness.moves)) == (kind, length)
    assert words in outcome.mismatch.message


def test_order_scale_and_rounding_do_not_matter():
    def restyle(reply):
        reply["moves"].reverse()
        if "chances" in reply:
            reply["chances"] = dict.fromkeys(reply["moves"], 0.166667) | {"shows(1)": 0.166666}
        if reply["result"]:
            del reply["result"]["ending"]

    assert conform(PIG, edited(PIG, restyle)).conforms


class Noughts:
    """Tic-tac-toe, written without the spec."""

    FIELDS = tuple(f"mark({col}{row})" for row in "123" for col in "abc")
    LINES = ("012", "345", "678", "036", "147", "258", "048", "246")

    def __call__(self, request):
        if request["op"] == "hello":
            return {"protocol": 1}
        if request["op"] == "start":
            self.reset()
        elif request["move"] in self.position()["moves"]:
            self.marks.append(self.FIELDS.index(request["move"]))
        else:
            return self.refuse(request["move"])
        return self.position()

    def reset(self):
        self.marks = []

    def refuse(self, move):
        return {"refused": "no"}

    def position(self):
        owned = [set(map(str, self.marks[seat::2])) for seat in (0, 1)]
        winners = [s for s in (0, 1) if any(owned[s] >= set(line) for line in self.LINES)]
        free = [name for i, name in enumerate(self.FIELDS) if i not in self.marks]
        if winners or not free:
            return {"moves": [], "mover": None, "result": {"winners": winners}}
        return {"moves": free, "mover": len(self.marks) % 2, "result": None}


class NoRisingDiagonal(Noughts):
    LINES = Noughts.LINES[:-1]


class Lenient(Noughts):
    def refuse(self, move):
        return self.position()


class Forgetful(Noughts):
    def refuse(self, move):
        self.marks.pop()
        return {"refused": "no"}


def test_a_missing_line_is_shrunk_to_five_moves_that_replay():
    outcome = conform(NOUGHTS, NoRisingDiagonal())
    assert set(outcome.witness.moves[::2]) == {"mark(c1)", "mark(b2)", "mark(a3)"}
    assert outcome.witness.trace.final.result.winners == (0,)
    assert conform(NOUGHTS, NoRisingDiagonal(), plays=outcome.witness.trace).conforms is False
    assert conform(NOUGHTS, Noughts(), plays=outcome.witness.trace).conforms


def test_an_illegal_move_must_be_refused():
    outcome = conform(NOUGHTS, Lenient())
    first, second = outcome.mismatch.attempts
    assert (outcome.mismatch.kind, first, outcome.witness.moves) == ("refusal", second, (first,))


def test_a_refusal_must_change_nothing():
    outcome = conform(NOUGHTS, Forgetful())
    assert len(outcome.mismatch.attempts) == 3
    assert "that must change nothing" in outcome.mismatch.message


def test_a_port_that_fails_only_now_and_then_is_told_so():
    calls = iter(range(10**9))
    outcome = conform(KUHN, edited(KUHN, lambda r: next(calls) == 40 and r["moves"].append("x")))
    assert "did not happen again" in outcome.mismatch.message


def test_a_python_ports_exception_is_reported_with_its_traceback():
    outcome = conform(KUHN, edited(KUHN, lambda reply: reply["moves"][0]))
    assert (outcome.mismatch.kind, len(outcome.witness.moves)) == ("crash", 2)
    assert 'reply["moves"][0]' in outcome.mismatch.stderr
    assert "IndexError" in outcome.mismatch.message


def test_hypothesis_passes_a_right_port():
    assert assert_conforms(NOUGHTS, Noughts(), examples=30) is None


def test_hypothesis_finds_a_fault_and_the_report_is_raised():
    with pytest.raises(AssertionError, match="accepts the illegal move mark.a1."):
        assert_conforms(NOUGHTS, Lenient())
    with pytest.raises(AssertionError, match="This port follows showdown=unseen"):
        assert_conforms(KUHN, serve(KUHN, readings={"showdown": "unseen"}))


def test_running_out_of_time_is_neither_a_pass_nor_a_failure():
    outcome = conform("hanoi", serve("hanoi"), time_limit=1e-9)
    assert (outcome.conforms, outcome.complete, outcome.coverage) == (None, False, None)


@pytest.mark.parametrize(
    ("port", "options", "words"),
    [
        ("node port.js", {}, "list of words"),
        (Noughts(), {"effort": 0}, "effort"),
        (Noughts(), {"reply_limit": 0}, "reply limit"),
        (Noughts(), {"plays": Trace(PIG)}, "the game pig"),
        (Noughts(), {"plays": Trace(NOUGHTS, ["mark(a1)"] * 2)}, "Move 2"),
    ],
)
def test_bad_input_is_refused(port, options, words):
    with pytest.raises(RulespecError, match=words):
        conform(NOUGHTS, port, **options)
