"""`path`, and the positions that users type for it."""

import pytest

from rulespec import RulespecError, Trace, load, when
from tests.small_games import built, contents, items
from verify._analyses.explore.paths import path

both_engines = pytest.mark.parametrize("engine", ["networkx", "native"])

BOARD = load("sliding-board")


@pytest.mark.parametrize(("pyramid", "slides"), [(1, 5), (2, 1), (5, 1), (8, 5)])
def test_an_edge_pyramid_needs_one_slide_to_the_middle_and_a_corner_one_five(pyramid, slides):
    route = path(BOARD, to={"board[b2]": pyramid}, engine="networkx")
    assert len(route.moves) == slides
    assert route.witness.shortest and route.witness.trace.final["board[b2]"] == pyramid


def test_no_pyramid_is_ever_more_than_seven_slides_from_the_middle():
    # Only its field and the empty one matter, so one position for each pair of fields will do.
    plays, queue = {}, [Trace(BOARD)]
    for play in queue:
        board = contents(play.final, "board")
        if plays.setdefault((board.index(1), board.index(None)), play) is play:
            queue += [Trace(BOARD, [*play.moves, move]) for move in play.final.legal_moves]
    assert len(plays) == 9 * 8
    routes = [path(BOARD, to={"board[b2]": 1}, start=p, engine="networkx") for p in plays.values()]
    assert max(len(route.moves) for route in routes) == 7


def test_two_pyramids_cannot_change_places(cli):
    run = cli("path", "sliding-board", "--to", "board=2,1,3/4,_,5/6,7,8", "--json")
    assert (run.code, run.json["witness"], run.json["reachable"]) == (0, None, False)
    assert run.json["summary"] == "It cannot be reached: all 181,440 positions were searched."


def test_an_invariant_answers_where_a_search_cannot():
    route = path(BOARD, to={"board": "1,1,3/4,_,5/6,7,8"}, max_states=100)
    assert route.reachable is False and "which is proved by induction" in route.summary


def test_an_invariant_that_is_false_rules_nothing_out():
    @built
    def game(game):
        n = game.variable("n", of=range(99))
        game.rule()(lambda: when(n < 98).then(n.add(1)))
        game.always("wishful", n != 50)

    assert path(game, to={"n": 50}, max_states=10).reachable is None
    assert len(path(game, to={"n": 50}).moves) == 50


@both_engines
def test_a_named_goal_or_ending_is_reached_in_the_fewest_moves(cli, tmp_path, engine):
    saved = ["--save", tmp_path / "play.json"]
    run = cli("path", "hanoi", "--goal", "solved", "--engine", engine, *saved, "--json")
    assert len(run.json["witness"]["moves"]) == 2**5 - 1
    assert contents(Trace.load(tmp_path / "play.json").final, "peg") == [3] * 5
    assert cli("path", "hanoi", "--goal", "solved", *saved).code == 2
    assert len(path("tic-tac-toe", goal="three-in-a-line", engine=engine).moves) == 5


@both_engines
def test_the_deal_is_chosen_to_suit_the_goal(engine):
    route = path("kuhn-poker", goal="folded", to={"card": "queen,jack"}, engine=engine)
    assert route.moves == ("bet", "fold")
    assert route.witness.trace.deal == {"card": ("queen", "jack")}


def test_from_a_play_the_witness_is_whole_and_the_moves_are_the_new_ones(cli, tmp_path):
    Trace(BOARD, ["slide(b1, b2)"]).save(tmp_path / "play.json")
    found = cli(
        "path", "sliding-board", "--from", tmp_path / "play.json", "--to", "board[b2]=_", "--json"
    ).json
    assert found["moves"] == ["slide(b2, b1)"]
    assert found["witness"]["moves"] == ["slide(b1, b2)", "slide(b2, b1)"]
    assert not found["witness"]["shortest"]


@both_engines
def test_a_limit_says_how_far_the_goal_must_be(cli, engine):
    run = cli("path", "hanoi", "--goal", "solved", "--max-states", 100, "--engine", engine)
    assert run.code == 3
    assert 15 < int(run.out.split("It takes more than ")[1].split()[0]) < 31


@pytest.mark.parametrize(
    "typed",
    [
        "1,_,3/4,2,5/6,7,8",
        " 1, none, 3 / 4, 2, 5 / 6, 7, 8 ",
        "1 _ 3/4 2 5/6 7 8",
        "1,,3,4,2,5,6,7,8",
        "?,?,?/?,2,?/*,*,*",
        [[1, None, 3], [4, 2, 5], [6, 7, 8]],
    ],
)
def test_a_grid_can_be_typed_in_several_ways(typed):
    assert path(BOARD, to={"Board": typed}, engine="networkx").moves == ("slide(b1, b2)",)


def test_piles_and_shown_values_are_goals_too():
    @built(players=2)
    def game(game):
        piles = game.piles("pile", of=["a", "b"], holds=3)
        game.show("all", piles[0].size + piles[1].size)

        @game.rule(over={"item": ["a", "b"]})
        def put(item):
            return when().then(piles[game.mover].put(item), game.end_turn)

    final = path(game, to={"pile": "A,b/a"}).witness.trace.final
    assert (items(final, "pile[0]"), items(final, "pile[1]")) == (["a", "b"], ["a"])
    assert path(game, to={"pile[1]": "b", "all": 3}).moves[1] == "put(b)"
    assert path(game, to={"pile": "/a"}).reachable is False


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Say where to go"),
        ({"goal": "solved"}, "no goal 'solved'"),
        ({"to": {"bord": "1"}}, "Did you mean board"),
        ({"to": {"board": "1,2,3/4,5"}}, "board takes 3 rows, with / between them, of 3 values"),
        ({"to": {"board[a1]": "9"}}, r"board\[a1\]: There is no value '9'"),
    ],
)
def test_bad_goals_are_refused(options, message):
    with pytest.raises(RulespecError, match=message):
        path(BOARD, **options)
