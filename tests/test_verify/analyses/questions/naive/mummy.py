"""Beware of the Mummy!, typed in sentence by sentence, with no ambiguity or gap."""

from importlib.resources import files

from rulespec import spec, when

KINDS = ["amulet", "cat", "crown", "pacifier", "phone", "scarab", "scorpion", "vase"]
PLACES = range(1, 9)


@spec(players=2, rulebook=str(files("rulespec.games._mummy") / "rulebook.md"), restated=True)
def mummy(game):
    ring = game.array("ring", per=PLACES, of=KINDS, hidden=True)
    opened = game.variable("opened", of=[None, *PLACES])
    supply = game.deck("supply", 2 * KINDS + 3 * ["mummy"], cites="All other chips")
    turned = game.variable("turned", of=supply)
    kept = game.hands("kept", of=supply)
    box = game.hand("box", of=supply)
    first = game.variable("first", of=bool, start=True)
    after_mummy = game.variable("after-mummy", of=bool)
    game.deal(KINDS, into=ring, cites="eight treasures go under the pyramids")
    mix = game.shuffle("mix", ring, cites="mixed into a new ring")
    game.reveal(ring[opened], when=~opened.is_empty)
    seeking, lies_open = turned.among(KINDS), ~opened.is_empty & (ring[opened] == turned)

    @game.rule(cites=["then turns over a new search chip", "Afterwards, turn over"])
    def turn_over():
        return when(turned.is_empty, ~supply.is_empty).then(
            supply.draw(1, to=turned), after_mummy.set(False)
        )

    @game.step(cites="shuffled back in as usual")
    def shuffle_back():
        return when(first, turned == "mummy").then(turned.give(to=supply))

    @game.rule(over={"place": PLACES}, cites=["The first search", "Each later search"])
    def search(place):
        return when(seeking, ~lies_open, opened != place).then(
            opened.set(place), first.set(False), when(ring[place] != turned).then(game.end_turn)
        )

    @game.rule(cites=["If that uncovers the treasure", "If its treasure lies open already"])
    def keep():
        return when(seeking, lies_open).then(turned.give(to=kept[game.mover]), game.end_turn)

    @game.step(cites=["Whoever turns over a mummy", "returned to the box"])
    def box_mummy():
        return when(turned == "mummy").then(
            opened.set(None), mix, turned.give(to=box), after_mummy.set(True)
        )

    handed_out = supply.is_empty & turned.is_empty & ~after_mummy
    for seat in game.seats:
        game.ending(
            f"seat-{seat}-has-most",
            when=handed_out & (kept[seat].size > kept[1 - seat].size),
            winners=seat,
            cites=["all search chips have been handed out", "the most chips"],
        )
