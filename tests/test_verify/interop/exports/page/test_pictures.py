"""What a browser draws, held against what Python draws."""

from dataclasses import asdict
from pathlib import Path
from random import Random

import pytest

from rulespec import View, load, start
from rulespec._base.shipped import SHIPPED
from rulespec._display.picture import draw
from verify._engines.bots import pick, play_on
from verify._interop.exports.page.pictures.scripts import picture_scripts

pytestmark = [pytest.mark.system, pytest.mark.pages]

MARKET = Path(__file__).parent / "specs" / "market.py"
POSITIONS = 4

ONLY_IN_CPYTHON = """
from rulespec import Panel, spec

@spec(players=1, picture=lambda game, view: [Panel(__import__("calendar").isleap(4), [])])
def lonely(game):
    game.variable("lamp", of=bool)
"""


def positions(game, random):
    states = [step.before for step in play_on(start(game, seed=1), pick, random, 90)]
    viewers = [None, *([seat] for seat in range(game.players))]
    chosen = random.choices(states, k=POSITIONS)
    return [(state, viewers[n % len(viewers)]) for n, state in enumerate(chosen)]


def test_the_page_draws_what_python_draws(screen_of):
    screen, random = screen_of("kalah"), Random(0)
    for name in [MARKET, *SHIPPED]:
        game = load(name, parameters={"size": 5} if name == "hex" else {})
        if not game.about.spec.picture and name not in ("kuhn-poker", "tic-tac-toe"):
            continue
        scripts, shown = picture_scripts(game), positions(game, random)
        assert scripts.problem == ""
        views = [View(*position) for position in shown]
        drawn = screen.run(
            """
            const paint = painting.painter(script, library);
            const panels = views.map(([view, hidden]) => paint(view, hidden));
            const looks = (key, value) => (key === "places" ? undefined : value);
            return JSON.parse(JSON.stringify(panels, looks));
            """,
            script=scripts.texts[0],
            library=scripts.modules,
            views=[[dict(view), list(view._hidden)] for view in views],
        )
        for panels, position in zip(drawn, shown, strict=True):
            wanted = [
                asdict(panel) | {"rows": [list(map(asdict, row)) for row in panel.rows]}
                for panel in draw(*position).panels
            ]
            assert panels == wanted, name


def test_a_picture_that_fails_only_in_the_browser_gives_way_there(screen_of, tmp_path):
    (tmp_path / "lonely.py").write_text(ONLY_IN_CPYTHON)
    screen = screen_of(tmp_path / "lonely.py")
    screen.begin()
    assert "calendar" in screen.text(".felt .note")
    assert screen.text(".picture") == "lamp false"
