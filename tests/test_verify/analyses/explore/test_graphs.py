"""The graph in networkx, and in files."""

import json
import re

import networkx as nx
import pytest

from rulespec import LimitError, Trace, load, start, when
from tests.small_games import built
from verify._analyses.explore.graphs import state_graph
from verify._interop.exports.exporting import export

both_engines = pytest.mark.parametrize("engine", ["networkx", "native"])

ODD = ['<b>&amp;"Zoë"\\', "bell\a\\N"]


@built
def odd(game):
    """Two moves lead to one position, and names hold markup."""
    held = game.variable("held", of=[None, *ODD])

    @game.rule(over={"name": ODD, "gently": bool})
    def take(name, gently):
        return when(held.is_empty).then(held.set(name))

    game.ending("<done>", when=held == ODD[0])


@both_engines
def test_networkx_answers_questions_about_the_graph(engine):
    game = load("hanoi", parameters={"discs": 3})
    graph = state_graph(game, engine=engine)
    solved = next(s for s in graph if all(s[f"peg[{disc}]"] == 3 for disc in (1, 2, 3)))
    assert graph.graph["starts"] == [start(game)]
    assert nx.is_strongly_connected(graph)
    assert (len(graph), graph.number_of_edges(), nx.diameter(graph)) == (27, 78, 7)
    assert nx.shortest_path_length(graph, start(game), solved) == graph.nodes[solved]["depth"] == 7
    assert all(a.apply(move) == b for a, b, move in graph.edges(data="move"))


@both_engines
@pytest.mark.parametrize(
    ("limit", "named"),
    [({"max_states": 1000}, "1,000 positions"), ({"memory_limit": 4_000_000}, "memory")],
)
def test_a_graph_past_a_limit_is_refused_with_advice(engine, limit, named):
    with pytest.raises(LimitError, match=f"past the .*{named}.*--set"):
        state_graph("tic-tac-toe", engine=engine, **limit)


@both_engines
def test_graphml_reads_back_with_parallel_moves_and_names_as_text(engine):
    graph = nx.parse_graphml(export(odd, to="graphml", engine=engine).text)
    assert dict(graph.nodes(data=True)) == {
        "n0": {"label": "held=_", "depth": 0},
        "n1": {"label": f"held={ODD[0]}", "depth": 1, "end": "<done>"},
        "n2": {"label": "held=bell\ufffd\\N", "depth": 1, "end": "stuck"},
    }
    moves = [edge["move"] for edge in graph["n0"]["n1"].values()]
    assert moves == [f"take({ODD[0]}, false)", f"take({ODD[0]}, true)"]


def test_dot_keeps_names_inside_their_quotes():
    text = export(odd, to="dot").text
    assert r'n1 [label="held=<b>&amp;amp;\"Zoë\"\\\n<done>" peripheries=2]' in text
    outside = re.sub(r'"(\\.|[^"\\])*"', "", text)
    assert outside.count("->") == 4 and not set(outside) & set('<&"\\')


def test_the_command_writes_a_file_once_or_prints(cli, tmp_path):
    words = ["export", "kuhn-poker", "--to", "graphml", "--out", tmp_path / "g.graphml"]
    assert cli(*words).code == 0
    assert len(nx.read_graphml(tmp_path / "g.graphml")) == 54
    assert cli(*words).code == 2
    assert cli(*words, "--force", "--json").json["text"] is None
    assert cli(*words[:4]).out == (tmp_path / "g.graphml").read_text()
    assert cli(*words[:4], "--max-states", 9).code == 3


def test_itf_takes_a_saved_play_or_a_random_one(cli, tmp_path):
    Trace(load("pig", players=3), ["roll", "shows(4)"]).save(tmp_path / "play.json")
    given = cli("export", tmp_path / "play.json", "--to", "itf")
    assert len(given.json["states"]) == 3
    assert cli("export", "pig", "--trace", tmp_path / "play.json", "--to", "itf").out == given.out
    assert export(tmp_path / "play.json", to="itf").text == given.out
    first, again, other = (export("tic-tac-toe", to="itf", seed=n).text for n in (1, 1, 2))
    assert first == again != other
    assert 6 <= len(json.loads(first)["states"]) <= 10


def test_the_other_formats_come_from_their_engines(cli):
    assert "(check-sat)" in cli("export", "hanoi", "--to", "smtlib").out
    pig = ["export", "pig", "--set", "goal=9", "--to"]
    assert re.search(
        "^mdp", cli(*pig, "prism", "--policy", "best", "--policy", "uniform").out, re.MULTILINE
    )
    assert re.search("^dtmc", cli(*pig, "prism", "--policy", "hold-at").out, re.MULTILINE)
    assert cli(*pig, "dot", "--policy", "hold-at").code == 2
