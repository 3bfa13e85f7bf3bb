"""Rays, tracks, connection and repetition."""

import random

import networkx as nx
import pytest

from rulespec import Field, start, when
from tests.small_games import built, play


def shape(look, **options):
    found = []

    @built
    def game(game):
        found.append(look(game, game.grid("board", rows=3, cols=4, of=bool, **options)))

        @game.rule()
        def wait():
            return when().then(game.end_turn)

    return found[0]


def names(fields):
    return " ".join(map(str, fields))


def test_rays_run_to_the_edge():
    rays = shape(lambda _, board: board.rays(Field(0, 1), diagonal=True))
    assert sorted(map(names, rays)) == ["a1", "a2", "b2 b3", "c1 d1", "c2 d3"]
    assert names(shape(lambda _, board: board.row(-1))) == "a3 b3 c3 d3"
    assert names(shape(lambda _, board: board.column(1))) == "b1 b2 b3"


def test_a_hexagon_has_six_neighbours():
    near = shape(lambda _, board: board.neighbours(Field(1, 1)), hexagonal=True)
    assert names(near) == "b1 c1 a2 c2 a3 b3"


def test_a_map_joins_places_both_ways():
    roads = {"inn": ["mill", "ford"], "mill": ["ford"]}
    board = shape(lambda game, _: game.board("map", roads, of=bool))
    assert board.neighbours("ford") == ["inn", "mill"]


@pytest.mark.parametrize(("loop", "places"), [(True, [3, 1]), (False, [3, None])])
def test_a_track_ends_or_loops(loop, places):
    @built
    def game(game):
        track = game.track("track", 5, of=bool, loop=loop)
        pawn = game.variable("pawn", of=[None, *range(5)], start=0)
        assert [track.ahead(0, 3), track.ahead(3, 3)] == places

        @game.rule()
        def leap():
            return when().then(pawn.set(track.ahead(pawn.map(int, none=0), 3)))

    assert [play(game, *["leap"] * n)["pawn"] for n in (1, 2)] == places


@pytest.mark.parametrize(("size", "removable"), [(4, False), (6, True)])
def test_connection_agrees_with_networkx(size, removable):
    @built
    def game(game):
        board = game.grid("board", rows=size, cols=size, of=[None, "x", "o"])
        game.show("joined", board.connects("x", board.row(0), board.row(-1)))

        @game.rule(over={"field": board.fields, "piece": ["x", "o"]})
        def put(field, piece):
            return when(removable or board[field].is_empty).then(board[field].set(piece))

    choice, answers = random.Random(size).choice, set()
    for _ in range(6):
        state = start(game)
        for _ in range(size * size):
            own = [move for move in state.legal_moves if move.endswith("x)")]
            state = state.apply(choice(choice([own, state.legal_moves])))
            graph = nx.grid_2d_graph(size, size)
            graph = graph.subgraph(f for f in graph if state[f"board[{Field(*f)}]"] == "x")
            rows = [{row for row, _ in group} for group in nx.connected_components(graph)]
            answers.add(joined := any({0, size - 1} <= group for group in rows))
            assert state.view()["joined"] == joined
    assert answers == {True, False}


@pytest.mark.parametrize(
    ("within", "counts"),
    [(3, [0] * 8), (4, [0, 0, 0, 1, 1, 1, 1, 1]), (8, [0, 0, 0, 1, 1, 1, 1, 2])],
)
def test_a_position_repeats_within_its_window(within, counts):
    @built(players=2)
    def game(game):
        lamps = game.array("lamp", per=game.seats, of=bool)
        game.show("before", game.repetitions("past", of=lamps, within=within))

        @game.rule()
        def switch():
            return when().then(lamps[game.mover].set(~lamps[game.mover]), game.end_turn)

    assert [play(game, *["switch"] * n).view()["before"] for n in range(1, 9)] == counts
