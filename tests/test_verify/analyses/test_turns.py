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
