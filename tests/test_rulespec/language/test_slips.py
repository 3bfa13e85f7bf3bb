"""Warnings of slips that leave a spec that runs."""

from pathlib import Path
from textwrap import indent

import pytest

from rulespec import load
from rulespec._base.shipped import SHIPPED
from tests.places import EXAMPLES

OPENING = """\
from rulespec import spec, when

@spec(players=2)
def slipping(game):
    x = game.variable("x", of=range(9))
    cells = game.array("cells", per=range(2), of=range(9))
    tie = game.gap("tie", {"shared": "Both win.", "drawn": "Nobody wins."})
"""
PROGRAMS = sorted(EXAMPLES.rglob("*.py"))
SPECS = [file for file in PROGRAMS if file.read_text(encoding="utf-8").count("\n@spec") == 1]


@pytest.fixture
def notes(tmp_path):
    def of(body, after="", **options):
        (tmp_path / "game.py").write_text(f"{OPENING}{indent(body, '    ')}\n{after}")
        return list(load(f"{tmp_path / 'game.py'}:slipping", **options).notes)

    return of


def assert_warns_where_marked(notes, body, words):
    line = (OPENING + body).partition("# !")[0].count("\n") + 1
    [note] = notes(body)
    assert note.startswith(f"Warning: game.py:{line}: ")
    assert words in note


@pytest.mark.parametrize(
    "body",
    [
        "[x.set(1), game.end_turn]  # !",
        "x.set(1),  # !",
        "[cell.set(0) for cell in cells]  # !",
        "(cell.set(0) for cell in cells)  # !",
        "x.set(1) if tie == 'shared' else []  # !",
        "def reset():\n  return [x.set(0)]\nreset()  # !",
        "def reset():\n  all = []\n  all.append(x.set(0))\n  return all\nreset()  # !",
        "def reset():\n  yield x.set(0)\nreset()  # !",
        "def reset(n):\n  return [x.set(0), reset(n - 1)] if n else []\nreset(1)  # !",
        "reset = lambda: when(x > 1).then(x.set(0))\nreset()  # !",
        "bonus = x.add(1)  # !",
        "mix = game.shuffle('mix', cells)  # !",
        "more = []\nmore.append(x.add(1))  # !",
        "more = []\nmore += [game.go_again]  # !",
        "@game.rule()\ndef a():\n  e = x.set(1)  # !\n  return when().then()\n"
        "@game.rule()\ndef b():\n  e = x.set(1)\n  return when().then(e)",
    ],
)
def test_an_effect_that_is_never_used(notes, body):
    assert_warns_where_marked(notes, body, "An effect is")


@pytest.mark.parametrize(
    "body",
    [
        "tie in ('shared', 'drwan')  # !",
        "tie not in {'drwan'}  # !",
        "{'shared': 1, 'drwan': 2}[tie]  # !",
        "points = {'unruled': 1, 'drwan': 2}  # !\npoints.get(tie)",
        "match tie:\n  case 'shared': pass\n  case 'unruled' | 'drwan': pass  # !",
        "if tie == 'shared': pass\nelif 'drwan' != tie: pass  # !",
        "def later():\n  return tie == 'drwan'  # !",
    ],
)
def test_a_reading_that_does_not_exist(notes, body):
    assert_warns_where_marked(notes, body, "There is no reading 'drwan'. Did you mean drawn?")


@pytest.mark.parametrize(
    "body",
    [
        "game.die('die')  # !",
        "die = game.die('die')  # !\n@game.rule()\ndef throw():\n  return when().then(die.roll)",
        "dice = [game.die(name) for name in 'ab']  # !",
    ],
)
def test_a_die_that_never_lands(notes, body):
    assert_warns_where_marked(notes, body, "never lands")


@pytest.mark.parametrize(
    "body",
    [
        "seen = set()\n[seen.add(n) for n in range(2)]\nnothing = seen.remove(0)",
        "bonus = x.add(1)\nif tie == 'drawn':\n  print(bonus)",
        "bonus = x.add(1)\ndef later(bonus=bonus):\n  return bonus",
        "_bonus = x.add(1)",
        "bonus = x.add(1)\nprint(locals())",
        "all = []\nsame = all\nsame.append(x.add(1))\nsame += [x.add(1)]\nprint(all)",
        "def fill(out):\n  out.append(x.add(1))\n  return out\nall = []\nfill(all)\nprint(all)",
        "all = []\ndef keep():\n  e = x.add(1)\n  all.append(e)\n  return e\nkeep()\nprint(all)",
        "all = {}\ndef keep():\n  all[0] = e = x.add(1)\n  return e\nkeep()\nprint(all)",
        "e = None\ndef keep():\n  nonlocal e\n  e = x.add(1)\nkeep()\nprint(e)",
        "tie in ('shared', 'drawn', 'unruled')",
        "def other(tie):\n  return tie == 'loose'",
        "tie = tie.upper()\ntie == 'SHARED'",
        "points = {'shared': 1, 'ace': 2}\npoints[tie], points['ace']",
        "ways = {'a': '', 'b': ''}\nif game.players > 2:\n  ways['c'] = ''\n"
        "way = game.ambiguity('way', ways)\nway in ('a', 'c')",
        "die = game.die('die')\nif tie == 'drawn':\n  @die.lands()\n  def shows(face): return []",
        "dice = [game.die(name) for name in 'ab']\nfor die in dice:\n  print(die)",
    ],
)
def test_what_is_no_slip(notes, body):
    assert notes(body) == []


def test_a_spec_answers_for_its_own_helpers_and_not_for_other_specs(notes):
    others = "def helper(x):\n    [x.set(1)]\n@spec(players=1)\ndef other(game):\n    game.die('d')"
    assert notes("pass", others) == []
    [note] = notes("helper(x)", others)
    assert note.startswith("Warning: game.py:10: ")


@pytest.mark.parametrize("name", [*SHIPPED, *SPECS], ids=lambda name: Path(name).name)
def test_no_shipped_game_or_example_has_a_warning(name):
    assert [note for note in load(name).notes if note.startswith("Warning")] == []
