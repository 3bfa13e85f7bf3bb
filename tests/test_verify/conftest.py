import shutil
from dataclasses import replace

import pytest

from rulespec import Trace, load
from verify._results.figures import Figure, Figures
from verify._results.findings import (
    Audit,
    Change,
    Comparison,
    Difference,
    Finding,
    GameAudit,
    Impact,
    Pair,
)
from verify._results.witness import Witness

SPEC = """
from rulespec import Game, spec, when

MARKUP = "<img src=x onerror=alert(1)></script>"


@spec(title="<i>Steps</i>", players=2, rulebook="steps.md")
def steps(game: Game):
    stride = game.ambiguity(
        "stride", {"short": "One field.", "long": "Two fields."}, cites="a step"
    )
    top = game.gap("top", {"wins": "It wins."}, cites="the top")
    height = game.variable("height", of=range(5))
    flag = game.variable("flag", of=[None, MARKUP])
    below_top = height < 4

    @game.rule(cites="Climb a step")
    def climb():
        return when(below_top & ~(height == 9)).then(
            height.add(1 if stride == "short" else 2),
            when(height > 0).then(flag.set(MARKUP)).otherwise(flag.set(None)),
            game.end_turn,
        )

    @game.rule()
    def leap():
        return when(height == 3).then(height.add(2))

    if top == "wins":
        game.ending("top", when=height == 4, winners=game.next_seat)
"""
RULEBOOK = """# Steps

<!-- a comment -->
1. Climb a step on
   your turn.
2. Stop at the top.

Have <script>alert(1)</script> fun.
"""


@pytest.fixture
def steps(tmp_path):
    """The path of a tiny spec with an ambiguity, a gap, a fault and markup in its names."""
    (tmp_path / "steps.md").write_text(RULEBOOK)
    (tmp_path / "steps.py").write_text(SPEC)
    return tmp_path / "steps.py"


@pytest.fixture
def audit(steps):
    """Made up, so that the pages are tested on every kind of result without an engine."""
    game = load(steps)
    game = replace(game, about=replace(game.about, notes=("The cards are stand-ins.",)))
    sampled, computed = Figure(0.5, 0.4, 0.6, "sampled", 100), Figure(0.25, 0.25, 0.25, "computed")
    turns = Figure(4, 3.9, 4.1, "sampled", 100)
    sides, lengths = ((0,), (1,)), {3: 0.2, 4: 0.8}
    guessed = Figures(2, "uniform", (sampled, sampled), sampled, sampled, turns, lengths, sides)
    exact = Figures(2, "best", (computed, computed), computed, computed, None, {}, sides)
    noise = Change("ties", sampled, sampled, Figure(0, -0.1, 0.1, "sampled", 100))
    real = Change("mean turns", turns, turns, Figure(-2, -2.1, -1.9, "sampled", 100), "turns")
    parting = Witness(
        Trace(game, ["climb"]), "moves", Trace(load(game, readings={"stride": "long"}), ["climb"])
    )
    pair = Pair(
        ("short", "long"), "differ", "exhaustion", "They part at once.", (2,), parting,
        (Difference("view", "height is 1", "height is 2"),),
        (Impact("uniform", sampled, (guessed, guessed), (noise, real)),),
    )  # fmt: skip
    stuck = Witness(Trace(load(game, readings={"top": "unruled"}), ["climb"] * 4))
    fault = Witness(Trace(game, ["climb"] * 3 + ["leap"]))
    results = (
        Finding("in-range", "violated", "exhaustion", "It breaks.", (2,), witness=fault),
        Finding(
            "never-stuck", "violated", "playouts", "It sticks.", (2,), witness=stuck,
            frequency=sampled, readings={"top": "unruled"}, closed_by=("top=wins",),
        ),
        Finding("no-peeking", "tested", "playouts", "Nobody peeks.", (2,), "100 plays"),
        Finding("rules-used", "proved", "exhaustion", "All apply.", (2,)),
    )  # fmt: skip
    comparisons = (Comparison(game, game.ambiguities[0], (pair,)),)
    comparisons += (Comparison(game, game.ambiguities[1], ()),)
    uncited = ("Have <script>alert(1)</script> fun.",)
    return Audit((GameAudit(game, results, comparisons, uncited, (guessed, exact)),))


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser):
    """Opens a file. A script's error, a dialog or a request for anything else fails the test."""
    troubles, context = [], browser.new_context(offline=True)

    def open_page(path):
        page = context.new_page()
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda r: r.url == path.as_uri() or troubles.append(r.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    context.close()
    assert troubles == []
