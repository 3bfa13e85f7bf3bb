import io

import pytest

from rulespec import Game, IllegalMoveError, Trace, load, spec, when
from verify._authoring.match import play


@pytest.fixture
def session(cli, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(lines, *words):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        return cli("play", *words)

    return run


def test_moves_are_typed_by_name_in_any_form_or_by_number(session):
    run = session(["mark(a1)", "MARK a2", "1", "mark b2", "mark  c1"], "tic-tac-toe")
    assert run.code == 0
    assert "Game over (three-in-a-line): seat 0 wins." in run.out


def test_an_illegal_move_is_answered_with_the_rulebook(session):
    out = session(["take", "why not take"], "whats-where").out
    quoted = "The rulebook, as restated, says: If it is a treasure"
    assert out.count(f"take is not legal: `looking` does not hold. {quoted}") == 2


def test_nonsense_gets_advice_and_the_match_goes_on(session):
    out = session(["mrak(a1)", "99", "mark", "undo", "9" * 5000, "mark a1"], "tic-tac-toe").out
    for advice in ("Did you mean mark(a1)", "from 1 to 9", "Which one?", "no move to take back"):
        assert advice in out
    assert "1. seat 0: mark(a1)" in out


def test_the_menu_says_so_when_a_lines_number_is_not_its_moves(session):
    warning = "A number alone picks a line of this list: for sow(2), type 1 or sow 2."
    before, after = session(["1", "1", "1"], "kalah").out.split("seat 1> 1\n")
    assert ("A number alone" in before, warning in after) == (False, True)
    assert "3. seat 0: sow(2)" in after


def test_a_step_is_not_called_chance_and_a_throw_is_told_in_words(session):
    assert "1. automatically: begin" in session([], "crazy-eights", "--seed", 1).out
    assert "2. by chance: a throw of the die gives " in session(["roll"], "pig").out


def test_a_saved_match_can_be_resumed_and_overwrites_no_other_file(session, tmp_path):
    (tmp_path / "mine.json").write_text("mine")
    lines = [
        "mark a1",
        "save a.json",
        "mark b1",
        "mark c1",
        "undo",
        "save a.json",
        "save mine.json",
    ]
    assert "mine.json already exists" in session(lines, "tic-tac-toe").out
    assert (tmp_path / "mine.json").read_text() == "mine"
    session(["mark b2", "save a.json"], "tic-tac-toe", "--resume", "a.json")
    assert Trace.load("a.json").moves == ("mark(a1)", "mark(b1)", "mark(b2)")


def test_each_person_sees_only_their_own_card_with_a_hand_over_between(session):
    Trace(load("kuhn-poker"), [], {"card": ["queen", "king"]}).save("deal.json")
    out = session(["bet", "", "fold"], "kuhn-poker", "--resume", "deal.json").out
    first, second = out.split("Hand over to seat 1")
    assert ("queen" in first, "king" in first) == (True, False)
    assert ("queen" in second, "king" in second) == (False, True)
    assert "{?} {?}" in second  # both look at the last screen


def test_no_hand_over_is_needed_where_all_see_the_same(session):
    assert "Hand over" not in session(["1"] * 12, "mummy", "--seed", 1).out


def test_the_steps_of_a_hidden_shuffle_and_a_secret_pick_are_not_named(session):
    lines = ["1", "lay down", "pick 0"]
    out = session(lines, "gizeh", "--against", "memory", "--seat", 1, "--seed", 1).out
    assert out.split("seat 1>")[0].count("by chance: shuffle_row(?)") == 3
    assert "seat 0: pick(?)" in out


def test_why_gives_a_reason_that_the_mover_can_see():
    @spec(players=1)
    def door(game: Game):
        locked = game.variable("locked", of=bool, start=True, hidden=True)
        near = game.variable("near", of=bool)

        @game.rule()
        def enter():
            return when(~locked, near).then()

        @game.rule()
        def wait():
            return when().then()

    with pytest.raises(IllegalMoveError, match="`near` does not hold"):
        play(door).apply("enter")


def test_a_policy_plays_as_it_is_declared():
    match = play("pig", policies={1: "hold-at"}, seed=3)
    while match.mover is not None:
        match = match.apply(match.legal_moves[-1])
    turns = zip(match.trace.states(), match.trace.moves, strict=False)
    choices = {(state["at-risk"] >= 20, move) for state, move in turns if state.mover == 1}
    assert choices == {(False, "roll"), (True, "hold")}


@pytest.mark.parametrize(("forget", "misses"), [("0", False), ("1/2", True)])
def test_a_policy_remembers_what_people_uncover_unless_it_forgets(forget, misses):
    match = play(load("mummy", parameters={"forget": forget}), policies={1: "memory"})
    while match.mover is not None:
        match = match.apply(match.legal_moves[-1])
    seen, missed = set(), False
    for state, move in zip(match.trace.states(), match.trace.moves, strict=False):
        seen = set() if move == "box_mummy" else seen | {state["opened"]} - {None}
        if state.mover == 1 and move.startswith("search"):
            right = [f"search({p})" for p in seen if state[f"ring[{p}]"] == state["turned"]]
            missed |= bool(right) and move not in right
    assert missed == misses


def test_best_play_answers_a_corner_with_the_centre():
    match = play("tic-tac-toe", policies={1: "best"}).apply("mark(a1)")
    assert match.trace.moves == ("mark(a1)", "mark(b2)")


def test_taking_a_move_back_does_not_throw_the_die_anew():
    for seed in range(5):
        rolled = play("pig", seed=seed).apply("roll")
        assert rolled.undo().trace.moves == ()
        assert rolled.undo().apply("roll").trace.moves == rolled.trace.moves


def test_a_fault_stops_the_match_but_can_be_taken_back(steps):
    match = play(Trace(load(steps), ["climb"] * 3)).apply("leap")
    assert (match.mover, match.legal_moves) == (None, ())
    assert "`height` leaves its range" in match.outcome
    assert match.undo().legal_moves == ("climb", "leap")


def test_a_policy_that_never_hands_over_is_stopped(monkeypatch):
    @spec(players=2)
    def hog(game: Game):
        @game.rule()
        def again():
            return when().then(game.go_again)

    monkeypatch.setattr("verify._authoring.match.MOST_MOVES_IN_A_ROW", 50)
    assert play(hog, policies={0: "uniform"}).outcome.startswith("Stopped: no person had a move")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["pig", "--against", "hold"], "Did you mean hold-at"),
        (["pig", "--against", "uniform", "--seat", 2], "no seat '2'"),
        (["pig", "--seat", 1], "--against"),
        (["kuhn-poker", "--against", "best"], "hidden information"),
    ],
)
def test_bad_options_are_refused(session, words, message):
    run = session([], *words)
    assert run.code == 2
    assert message in run.err
