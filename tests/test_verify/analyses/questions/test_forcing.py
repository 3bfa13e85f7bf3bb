"""What players can force: a result, or a game that does not end."""

import pytest

from rulespec import Trace, load, spec, when


@spec(players=[2, 3])
def matches(game):
    start = game.parameter("start", 10)
    left = game.variable("left", of=range(start + 1), start=start)

    @game.rule(over={"n": [1, 2, 3]})
    def take(n):
        return when(left >= n).then(left.add(-n), when(left > n).then(game.end_turn))

    game.ending("last", when=left == 0, winners=game.mover)


@pytest.mark.parametrize("start", range(4, 10))
def test_the_first_player_wins_at_matches_unless_they_are_a_multiple_of_four(raised, start):
    [question] = raised(matches, "forced-result", start=start)
    winner = 0 if start % 4 else 1
    assert question.summary.startswith(f"Seat {winner} can always win")
    assert question.witness.trace.final.result.winners == (winner,)
    assert winner or question.witness.moves[0] == f"take({start % 4})"


def test_among_three_nobody_can_force_a_win_at_matches(raised):
    assert not raised(load(matches, players=3), "forced-result")


def test_tic_tac_toe_is_a_tie(raised):
    [question] = raised("tic-tac-toe", "forced-result")
    assert "always tied" in question.summary
    assert question.witness.trace.final.result.winners == ()


def test_a_quick_win_is_found_in_a_game_too_large_to_exhaust(raised, monkeypatch):
    monkeypatch.setattr("verify._search.inquiry._STATES_PER_EFFORT", 20_000)

    @spec(players=2)
    def sprawling(game):
        heaps = game.array("heap", per=range(12), of=range(10))
        own = game.array("own", per=game.seats, of=range(3))

        @game.rule(over={"n": range(12)})
        def idle(n):
            return when(heaps[n] < 9).then(heaps[n].add(1), game.end_turn)

        @game.rule()
        def advance():
            return when().then(own[game.mover].add(1), game.end_turn)

        game.ending("home", when=own.count(2) > 0, winners=[n == 2 for n in own])

    [question] = raised(sprawling, "forced-result")
    assert question.summary.startswith("Seat 0") and not question.basis.startswith("all")


def shooting(miss):
    """Seat 0 shoots and hits on a six. `miss` gives what else happens."""

    @spec(players=2)
    def define(game):
        winner = game.variable("winner", of=[None, 0, 1])
        die = game.die("die")

        @game.rule()
        def shoot():
            return when().then(die.roll)

        @die.lands()
        def lands(face):
            return winner.set(0) if face == 6 else miss(winner, face)

        game.ending("hit", when=~winner.is_empty, winners=winner)

    return define


def test_a_win_is_forced_only_if_luck_cannot_take_it_away(raised):
    assert raised(shooting(lambda winner, face: []), "forced-result")
    unlucky = shooting(lambda winner, face: winner.set(1) if face == 1 else [])
    assert not raised(unlucky, "forced-result")


def duel(repeats):
    @spec(players=2)
    def define(game):
        shown = game.secret_choices("shown", of=[0, 1])

        @game.rule(over={"side": [0, 1]})
        def show(side):
            return when(shown.is_pending).then(shown.commit(side))

        alike = shown[0] == shown[1]
        if repeats:
            game.step()(_again(when(shown.all_made, alike).then(shown.clear)))
        game.ending("over", when=shown.all_made, winners=[alike, ~alike])

    return define


def _again(rule):
    def again():
        return rule

    return again


def test_a_win_that_takes_knowing_a_secret_is_not_forced(raised):
    assert not raised(duel(repeats=False), "forced-result")


def test_stalling_that_takes_knowing_a_secret_is_not_done_alone(raised):
    [question] = raised(duel(repeats=True), "stalling")
    assert "if all go along" in question.summary


def waiting(passes):
    """Whoever takes the last of three stones loses. `passes` gives the rule for a pass."""

    def define(game):
        left = game.variable("left", of=range(4), start=3)
        passed = game.variable("passed", of=bool)

        @game.rule()
        def take():
            return when(left > 0).then(left.add(-1), passed.set(False), game.end_turn)

        @game.rule(cites="You may wait")
        def wait():
            return passes(game, passed)

        game.ending("last", when=left == 0, winners=game.mover)

    return define


def repeats_a_position(witness):
    states = list(Trace.states(witness.trace))
    return states[-1] in states[:-1]


def test_players_who_may_pass_can_stall_together(sized, raised):
    game = sized(waiting(lambda game, passed: when().then(game.end_turn)))
    [question] = raised(game, "stalling")
    assert "if all go along" in question.summary and question.cites == ("You may wait",)
    assert ("None of them can" in question.summary) != sized.is_large
    assert repeats_a_position(question.witness)


def test_a_player_who_keeps_the_turn_can_stall_alone(sized, raised):
    game = sized(waiting(lambda game, passed: when(game.mover == 1).then(passed.set(~passed))))
    [question] = raised(game, "stalling")
    assert "seat 1 can keep" in question.summary and repeats_a_position(question.witness)


def test_a_ban_on_two_passes_in_a_row_stops_stalling(sized, raised):
    passes = waiting(lambda game, passed: when(~passed).then(passed.set(True), game.end_turn))
    assert not raised(sized(passes), "stalling")


def test_a_trap_is_no_choice_and_so_no_stalling(sized, raised):
    def trapped(game):
        place = game.variable("place", of=["start", "pit", "goal"])

        @game.rule(over={"to": ["pit", "goal"]})
        def go(to):
            return when((place == "start") | (to == "pit")).then(place.set(to), game.end_turn)

        game.ending("goal", when=place == "goal", winners=game.next_seat)

    assert not raised(sized(trapped), "stalling")


def test_a_game_that_neither_side_dares_to_end_never_ends(raised):
    game = spec(players=2)(waiting(lambda game, passed: when().then(game.end_turn)))
    [question] = raised(game, "forced-result")
    assert "never ends" in question.summary and repeats_a_position(question.witness)


@pytest.mark.parametrize("pit", [1, 2])
@pytest.mark.parametrize("dealt", [False, True])
def test_a_game_that_luck_may_keep_from_ending_is_not_always_tied(raised, dealt, pit):
    @spec(players=2)
    def define(game):
        place = game.variable("place", of=[None, 1, 2])
        moved = game.variable("moved", of=bool)
        if dealt:
            game.deal([1, 2], into=place)
        else:
            game.chance(over={"to": [1, 2]})(_falling(place))

        @game.rule()
        def walk():
            return when().then(moved.set(True), game.end_turn)

        game.ending("tie", when=moved & (place != pit))
        game.ending("won", when=moved & place.is_empty, winners=0)

    [question] = raised(define, "forced-result")
    assert "is tied, or never ends" in question.summary
    assert question.witness.trace.final["place"] == 3 - pit


def _falling(place):
    def fall(to):
        return when(place.is_empty).then(place.set(to))

    return fall


def test_a_circle_with_a_throw_in_it_does_not_rest_on_that_throw(sized, raised):
    def pig(game):
        lucky = game.variable("lucky", of=bool)
        banked = game.variable("banked", of=bool)
        die = game.die("die", faces=[1, 2])

        @game.rule()
        def roll():
            return when().then(die.roll)

        @die.lands()
        def lands(face):
            return [lucky.set(face == 2), game.end_turn]

        @game.rule()
        def bank():
            return when(lucky).then(banked.set(True))

        game.ending("banked", when=banked, winners=game.mover)

    [question] = raised(sized(pig), "stalling")
    assert question.details[0].endswith("Other luck changes the moves, but cannot force an end.")
