"""Every engine counts a step that only settles a turn as part of that turn."""

import pytest

from rulespec import Trace, when
from tests.small_games import built
from verify import check, odds, play, replay, simulate


def tallied(ends_turns, faces):
    """Two moves, each followed by a throw. With one face that is a step with no luck in it."""

    @built(players=2)
    def game(game):
        thrown, die = game.variable("thrown", of=range(3)), game.die("die", faces=range(faces))

        @game.rule()
        def act():
            return when().then(die.roll, [game.end_turn] * ends_turns)

        @die.lands()
        def tally(face):
            return thrown.add(1)

        game.ending("over", when=thrown == 2, winners=0)
        game.always("short", thrown < 2)

    return game


@pytest.mark.parametrize(
    ("ends_turns", "faces", "turns"),
    [(True, 1, [1, 1, 2, 2]), (False, 6, [1, 1, 2, 2]), (True, 6, [1, 2, 2, 3])],
    ids=["a step settles", "a die belongs to its move", "luck after the turn starts the next"],
)
def test_all_count_alike(ends_turns, faces, turns):
    game, last = tallied(ends_turns, faces), turns[-1]
    assert [step.turn for step in replay(Trace(game, ["act", "tally(0)"] * 2)).steps] == turns
    assert [step.turn for step in play(game).apply("act").apply("act").steps([0])] == turns
    assert odds(game, exact=True).mean_turns == last
    assert odds(game, policy="best").lengths == pytest.approx({last: 1})
    for policy in ("uniform", lambda view, moves: moves[0]):
        assert simulate(game, games=9, policy=policy, jobs=1).lengths == {last: 1}
    witness = check(game, properties=["short"], engine="z3")["short"].witness
    assert (witness.turns, witness.fewest) == (last, "turns")


@pytest.mark.parametrize("settled_by", ["nothing", "a die", "a shuffle"])
def test_a_policy_sees_a_turn_begin_once_and_after_the_last_has_settled(settled_by):
    @built
    def game(game):
        made, won = game.variable("made", of=range(3)), game.variable("won", of=bool)
        cells = game.array("cell", per=range(3), of=range(3), start=lambda key: key)
        rest = [game.end_turn]
        if settled_by == "a die":
            die = game.die("die", faces=[0, 1])
            die.lands()(lambda face: cells[0].set(face))
            rest = [die.roll]
        elif settled_by == "a shuffle":
            rest.append(game.shuffle("mix", cells))

        @game.rule()
        def first():
            return when(made == 0).then(made.set(1), rest)

        @game.rule()
        def second(wins: bool):
            return when(made == 1).then(made.set(2), won.set(wins))

        game.ending("over", when=made == 2, winners=won)

        @game.policy("counting")
        def counting(me):
            turns = me.variable("turns", of=range(9))
            me.remember(when(me.new_turn).then(turns.add(1)))
            me.prefer(second, lambda wins: (me.new_turn & (turns == 2)) == wins)

    assert odds(game, policy="counting", exact=True).wins[0] == 1
