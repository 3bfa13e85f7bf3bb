"""Small games of secrets."""

from rulespec import Panel, Tile, spec, when

CUPS = ["left", "middle", "right"]


@spec(players=2)
def cups(game):
    """Seat 0 may let seat 1 look at the pea. Then seat 1 says where it is."""
    pea = game.variable("pea", of=CUPS, hidden=True)
    decoy = game.variable("decoy", of=[None, *CUPS], hidden=True)
    said = game.variable("said", of=[None, *CUPS])
    shown = game.variable("shown", of=bool)
    game.deal(CUPS, into=[pea])

    @game.rule()
    def show():
        return when(game.mover == 0, ~shown).then(game.look(pea, by=1), shown.set(True))

    @game.rule(over={"cup": CUPS})
    def hide_decoy(cup):  # moving the pea on the spot ends the look
        return when(game.mover == 0).then(decoy.set(cup), pea.set(pea), game.end_turn)

    @game.rule(over={"cup": CUPS})
    def say(cup):
        return when(game.mover == 1, said.is_empty).then(said.set(cup))

    @game.rule(cites="A wager needs the pea on the left.")
    def wager():
        return when(game.mover == 0, pea == "left", decoy == "left").then(said.set("left"))

    game.ending("said", when=~said.is_empty, winners=[said != pea, said == pea])


MARKUP = "</script><img src=x onerror=alert(1)>"
NAMES = [MARKUP, "<!--<script>", "__proto__", "a\"b'c\\d%41#&amp;", "\u2028${alert(2)}`"]


def shouting(game, view):
    yield Panel(MARKUP, [NAMES, [Tile(view["word"], icon="<b>")]])


@spec(players=1, title=MARKUP, picture=shouting)
def markup(game):
    """<img src=x onerror=alert(3)>"""
    game.ambiguity("tone", {"loud": MARKUP, "soft": "Soft."})
    word = game.variable("word", of=[None, *NAMES])

    @game.rule(over={"name": NAMES}, cites=MARKUP)
    def shout(name):
        return when(word != name).then(word.set(name))

    game.phrase(shout, "<i>shout</i> {name}")
    game.ending("<b>over</b>", when=word == NAMES[-1], winners=[True])
