"""A spec file loads however it was saved, finds its neighbours, and keeps off standard output."""

import subprocess
import sys

import pytest

from rulespec import load, start
from rulespec._loading import with_policies

SPEC = """\
from rulespec import spec, when
{top}
def picture(game, view):
    {picture}
    return []

@spec(players=1, title={title}, picture=picture)
def mine(game):
    {inside}
    done = game.variable("done", of=bool)

    @game.rule()
    def finish():
        return when(~done).then(done.set(True))

    @game.policy("keen")
    def keen(player):
        {policy}

    game.ending("end", when=done)
"""


def write(folder, encoding="utf-8", **parts):
    folder.mkdir(exist_ok=True)
    usual = {"top": "", "title": "'Mine'", "picture": "pass", "inside": "pass", "policy": "pass"}
    (folder / "mine.py").write_bytes(SPEC.format(**usual | parts).encode(encoding))
    return folder / "mine.py"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"]
)
def test_a_spec_loads_in_any_usual_encoding(tmp_path, encoding):
    assert load(write(tmp_path, encoding, title="'Café Mühle'")).title == "Café Mühle"


def test_chardet_is_not_loaded_for_shipped_games_or_a_spec_in_utf_8(tmp_path):
    program = (
        "import sys, rulespec; rulespec.load('gizeh'); rulespec.load(sys.argv[1]);"
        "print({'chardet', 'markdown_it'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", program, write(tmp_path, title="'Café'")]
    assert subprocess.check_output(command, text=True) == "set()\n"


def test_whatever_a_spec_prints_goes_to_standard_error(tmp_path, capsys):
    places = ["top", "inside", "policy", "picture"]
    game = load(write(tmp_path, **{place: f"print({place!r})" for place in places}))
    with_policies(game, "keen")
    start(game).draw()
    print("ours")
    out, err = capsys.readouterr()
    assert (out, set(err.split())) == ("ours\n", set(places))


def test_json_stays_whole_beside_a_spec_that_prints(tmp_path, cli):
    run = cli("check", write(tmp_path, top="print('a')", inside="print('b')"), "--json")
    assert run.json["game"] == "mine"


@pytest.mark.parametrize("place", ["top", "inside", "policy", "picture"])
@pytest.mark.parametrize("module", ["cards_{}", "deck_{}.cards"])
def test_each_spec_imports_its_own_neighbour(tmp_path, capsys, place, module):
    module, path = module.format(place), list(sys.path)
    for name in "aba":
        neighbour = tmp_path / name / f"{module.replace('.', '/')}.py"
        neighbour.parent.mkdir(parents=True, exist_ok=True)
        neighbour.write_text(f"print('importing'); NAME = {name!r}")
        game = load(write(tmp_path / name, **{place: f"from {module} import NAME; print(NAME)"}))
        with_policies(game, "keen")
        start(game).draw()
    printed = capsys.readouterr().err.split()
    assert "".join(printed).replace("importing", "").replace("aa", "a").replace("bb", "b") == "aba"
    assert printed.count("importing") == 2
    assert sys.path == path


def test_a_neighbour_does_not_hide_the_standard_library_from_a_specs_function(tmp_path, capsys):
    (tmp_path / "colorsys.py").write_text("raise ImportError")
    sys.modules.pop("colorsys", None)
    load(write(tmp_path, inside="import colorsys; print(colorsys.rgb_to_hsv(0, 0, 0)[2])"))
    assert capsys.readouterr().err == "0\n"
