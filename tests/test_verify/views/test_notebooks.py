import html
import re

import pytest

from rulespec import Trace, load, start, when
from tests.small_games import built
from verify import odds, play, replay, simulate

CELL = """
from rulespec import Column, spec

@spec(players=1, rulebook="rules.md")
def mine(game):
    game.table("cards", "cards.csv", [Column("name")])
    game.variable("coins", of=range(2))
"""


@built
def crossroads(game):
    """Of four random games, two are won, one is stuck and one has a fault."""
    road = game.variable("road", of=range(5))
    game.variable("price", of=["$1 or $2"])

    @game.rule(over={"way": [1, 2, 3, 4]})
    def take(way):
        return when(road == 0).then(road.set(way))

    @game.rule()
    def overshoot():
        return when(road == 4).then(road.add(1))

    game.ending("home", when=(road == 1) | (road == 2), winners=0)


def untrusted(page):
    """The text that shows once Jupyter has removed styles, scripts and the tags of SVG."""
    gone = r'<(script|style)>.*?</\1>|<div[^>]* hidden="\w+".*?</div>|<[^>]*>'
    return html.unescape(re.sub(gone, "", page, flags=re.DOTALL))


def test_an_untrusted_notebook_shows_the_picture_as_text():
    state = start(crossroads)
    trace = Trace(crossroads)
    shown = [crossroads, state, state.draw(), trace, play(crossroads), replay(trace, seat=0)]
    for thing in shown:
        text = untrusted(thing._repr_html_())
        assert str(state.draw()) in text
        assert text.count("$1 or $2") == 1 or thing is crossroads  # whose tables have it too


def test_mathjax_is_told_to_leave_dollars_alone():
    state = start(crossroads)
    for thing in (crossroads, state, state.draw(), replay(Trace(crossroads))):
        page = thing._repr_html_()
        assert page.startswith('<div class="tex2jax_ignore mathjax_ignore">')
        assert "$1 or $2" in page


def test_a_spec_in_a_cell_finds_its_files_in_the_notebooks_folder(tmp_path, monkeypatch):
    (tmp_path / "rules.md").write_text("Take a coin.")
    (tmp_path / "cards.csv").write_text("name\nace\n")
    monkeypatch.chdir(tmp_path)
    cell = {"__name__": "__main__"}
    exec(compile(CELL, str(tmp_path / "ipykernel_7" / "1234.py"), "exec"), cell)
    monkeypatch.undo()
    game = load(cell["mine"])
    assert game.about.spec.rulebook.text == "Take a coin."
    assert game.parameters["cards"] == [{"name": "ace"}]


@pytest.mark.parametrize(
    ("ask", "margin"), [(odds, 0), (lambda game: simulate(game, games=2000, jobs=1), 5)]
)
def test_a_chart_counts_stuck_and_faulty_games(ask, margin):
    chart = " ".join(untrusted(ask(crossroads)._repr_html_()).split())
    share = re.search(r"unfinished (?:≈ )?([\d.]+)%", chart)[1]
    assert float(share) == pytest.approx(50, abs=margin)


def test_a_chart_says_which_seat_plays_which_policy():
    searched = simulate("tic-tac-toe", games=1, policy=["search:20", "uniform"])._repr_html_()
    assert "who look ahead (“search:20”) in seat 0, and who choose at random in seat 1" in searched
    solved = odds("tic-tac-toe", policy=["uniform", "best"])._repr_html_()
    assert "who choose at random in seat 0, and who play perfectly in seat 1" in solved
