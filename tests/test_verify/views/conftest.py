import io
from dataclasses import replace

import pytest
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace

import verify
from rulespec import Trace
from verify._results.figures import share
from verify._results.witness import Witness

CONF = 'extensions = ["verify.sphinx"]; version = copyright = "1"; exclude_patterns = ["out"]'
SPEC = """
from rulespec import spec, when


@spec(title="The Well", players=[2, 3], rulebook="well.md")
def well(game):
    look = game.ambiguity(
        "look", {"blind": "Nobody looks.", "seen": "The mover looks."}, cites="face down"
    )
    rest = game.ambiguity(
        "rest", {"same": "The player goes on.", "next": "The turn ends."}, cites="then go on"
    )
    crowd = game.ambiguity(
        "crowd", {"fits": "Three may rest.", "full": "Only two may."}, cites="if there is room"
    )
    rope = game.ambiguity(
        "rope", {"any": "Any will do.", "heads": "It must show heads."}, cites="a good coin"
    )
    bottom = game.gap("bottom", {"wins": "Seat 0 wins."}, cites="the bottom")
    coin = game.variable("coin", of=["heads", "tails"], hidden=True)
    game.deal(["heads", "tails"], into=[coin])
    game.array("wall", per=range(10), of=["weathered brick"])
    depth = game.variable("depth", of=range(3))
    rested, fallen = game.variable("rested", of=bool), game.variable("fallen", of=bool)
    if look == "seen":
        game.reveal(coin, to=game.mover, when=depth == 1)

    @game.rule(cites="Climb down")
    def climb():
        return when(depth < 2, ~fallen).then(depth.add(1), game.end_turn)

    @game.rule(cites="You may rest")
    def take_a_rest():
        room = crowd == "fits" or game.players == 2
        return when(depth == 1, ~rested, ~fallen, room).then(
            rested.set(True), when(rest == "next").then(game.end_turn)
        )

    @game.rule(cites="Two players may jump")
    def jump():
        good = coin == "heads" if rope == "heads" else True
        return when(depth == 0, ~fallen, good).then(
            fallen.set(True) if game.players == 2 else depth.set(1)
        )

    @game.rule(cites="can only shout")
    def shout():
        return when(fallen).then(game.end_turn)

    if bottom == "wins":
        game.ending("water", when=depth == 2, winners=0, cites="Reach the")
"""
RULEBOOK = """# The Well

Lay a coin face down. On your turn, do one of these:

- Climb down one step.
- You may rest once, if there is room, and then go on.
- Two players may jump with a good coin.

Whoever has `fallen` can only shout. Reach the bottom.
"""


@pytest.fixture(scope="session")
def well(tmp_path_factory):
    """A real audit of a small game with one of everything. Questions and cause are made up."""
    folder = tmp_path_factory.mktemp("well")
    (folder / "well.md").write_text(RULEBOOK)
    (folder / "well.py").write_text(SPEC)
    audit = verify.audit(folder / "well.py", jobs=1)
    [game] = audit.games

    def play(*moves):
        return Witness(Trace(game.game, moves, {"coin": ["heads"]}))

    clash = verify.Question(
        "endings-clash", ("out", "water"), "The endings `out` and `water` hold at once.",
        "Which counts?", ("`out` does.", "`water` does."), (2, 3), witness=play("climb", "climb"),
        frequency=share(25, 100),
        cites=("On your turn, do one of these: Climb down one step.", "Reach the bottom."),
    )  # fmt: skip
    unfair = verify.Question(
        "unfair-seats", (), "Seat 0 always wins.", "Is that meant?", ("Yes.", "No."), (2,),
        witness=play("climb"), reason="The guest starts.",
    )  # fmt: skip
    trap, *others = game.results
    trap = replace(trap, why="Nobody who has fallen can climb.", cites=("Reach the bottom.",))
    game = replace(game, results=(trap, *others), questions=(clash,), settled=(unfair,))
    return replace(audit, games=(game,))


@pytest.fixture
def build(steps):
    """Builds a Sphinx page beside the spec `steps`, and gives its text and the warnings."""

    def run(text, builder="html"):
        folder, warnings = steps.parent, io.StringIO()
        (folder / "conf.py").write_text(CONF)
        index, page = folder / "index.rst", f"Title\n=====\n\n{text}\n"
        if not index.exists():
            index.write_text(page)
        with docutils_namespace():
            out = folder / "out"
            Sphinx(
                folder, folder, out, out / "trees", builder, status=None, warning=warnings
            ).build()
        return next(out.glob("index.*")).read_text("utf-8"), warnings.getvalue()

    return run
