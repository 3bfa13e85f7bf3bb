"""What is settled before a browser opens the page."""

import json
import re
from itertools import product
from pathlib import Path

import pytest

import verify
from rulespec import RulespecError, Trace, load, spec, when
from verify._interop.exports.page.facts import facts
from verify._interop.exports.page.pictures import easel
from verify._interop.exports.page.pictures.scripts import picture_scripts

SPECS = Path(__file__).parent / "specs"

COUNTER = """
from rulespec import Panel, Tile, spec, when
{picture}

@spec(players=2, picture=picture)
def counter(game):
    count = game.variable("count", of=range(4))
    game.variable("secret", of=range(4), hidden=True)

    @game.rule()
    def add():
        return when(count < 3).then(count.add(1), game.end_turn)
"""


def counter(folder, picture):
    (folder / "counter.py").write_text(COUNTER.format(picture=picture))
    return folder / "counter.py"


def test_the_command_writes_one_file_that_names_no_other(cli, tmp_path):
    run = cli("export", SPECS / "cups.py:cups", "--to", "html", "--out", tmp_path / "cups.html")
    assert (run.code, run.err) == (0, "")
    text = (tmp_path / "cups.html").read_text("utf-8")
    assert [path.name for path in tmp_path.iterdir()] == ["cups.html"]
    assert set(re.findall(r'^<\w+ [^>]*?(?:src|href)="(\w+):', text, re.MULTILINE)) == {"data"}
    assert str(SPECS) not in text


def test_a_page_is_for_the_whole_game():
    with pytest.raises(RulespecError, match="takes no trace"):
        verify.export("pig", to="html", trace=Trace(load("pig")))


@pytest.mark.parametrize(
    ("picture", "cause"),
    [
        ("from os.path import basename\npicture = lambda g, v: [Panel(basename('a/b'), [])]",
         "the module `posixpath`"),
        ("def picture(g, v):\n    import datetime\n    return []", "the module `datetime`"),
        ("import networkx\npicture = lambda g, v: [Panel(len(networkx.Graph()), [])]",
         "the package `networkx`"),
        ("picture = eval('lambda g, v: []')", "whose source cannot be found"),
        ("def picture(g, v):\n    global calls\n    calls = 1\n    return []",
         "the global variable `calls`"),
        ("picture = lambda g, v: [Panel(len(g.moves), [])]", "has no attribute 'moves'"),
        ("picture = lambda g, v: [Panel(type(v).__name__, [])]", "draws something else"),
        ("picture = lambda g, v: [Panel(v['secret'], [])]", "counter.py:3: KeyError: 'secret'"),
    ],
)  # fmt: skip
def test_a_picture_that_cannot_go_along_gives_way_to_the_default(tmp_path, picture, cause):
    scripts = picture_scripts(load(counter(tmp_path, picture)))
    assert cause in scripts.problem
    assert len(scripts.texts) == 1


def test_the_cause_is_told_in_the_terminal_and_on_the_page(cli, tmp_path):
    file = counter(tmp_path, "picture = eval('lambda g, v: []')")
    run = cli("export", file, "--to", "html", "--json")
    [warning] = run.json["warnings"]
    assert run.err == warning + "\n"
    assert "default picture" in warning
    assert "whose source cannot be found" in run.json["text"]


@pytest.mark.parametrize("game", [SPECS / "market.py", "gizeh"], ids=["market", "gizeh"])
def test_a_picture_goes_along_with_all_that_it_uses(game):
    scripts = picture_scripts(load(game))
    assert (scripts.problem, len(scripts.texts)) == ("", 2)


def test_a_copy_that_draws_wrongly_is_caught(monkeypatch):
    def looks(self):
        return [self.text, self.shape, "plain", self.icon, self.marked, self.hidden]

    monkeypatch.setattr(easel.PlacedTile, "looks", looks)
    assert "draws something else" in picture_scripts(load("kalah")).problem


@pytest.mark.parametrize(
    ("game", "move", "spots"),
    [
        ("tic-tac-toe", "mark(b1)", [[["board[b1]", None, None]]]),
        ("sliding-board", "slide(a1, a2)", [[[f"board[a{row}]", None, None]] for row in (1, 2)]),
        ("connect-four", "drop(2)", [[[f"board[b{row}]", None, None] for row in range(1, 7)]]),
        ("kalah", "sow(1)", [[["house[0-1]", 0, None], ["house[1-1]", 1, None]]]),
        ("yacht", "reroll(0-3)", [[["dice[0]", None, None]], [["dice[3]", None, None]]]),
        ("hanoi", "move(1, 3)", []),  # `peg[1]` is where disc 1 lies, and not the first peg
    ],
)  # fmt: skip
def test_a_move_is_clicked_where_a_player_would_reach(game, move, spots):
    told = {m["name"]: m for rule in facts(load(game))["rules"] for m in rule["moves"]}
    assert json.loads(json.dumps(told[move]["spots"])) == spots


def test_a_yes_or_no_for_each_place_is_clicked_as_a_set():
    @spec(players=1)
    def lamps(game):
        lit = game.array("lit", per=range(3), of=bool)

        @game.rule(over={"which": list(product([0, 1], repeat=3))})
        def light(which):
            return when().then(lit[n].set(True) for n in range(3) if which[n])

    [rule] = facts(load(lamps))["rules"]
    assert rule["isSet"]
    assert rule["moves"][0b101]["spots"] == [[("lit[0]", None, None)], [("lit[2]", None, None)]]
