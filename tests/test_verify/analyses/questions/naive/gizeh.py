"""Gizeh!, typed in sentence by sentence, with no ambiguity or gap. The cards are made up."""

from importlib.resources import files

from rulespec import spec, total, when

ROOMS = range(9)  # the scrolls that each asks for are its number modulo 5
WITH_SYMBOL = [0, 2, 4, 6]


@spec(
    players=2,
    team=True,
    rulebook=str(files("rulespec.games._gizeh") / "rulebook.md"),
    restated=True,
)
def gizeh(game):
    deck = game.pile("deck", of=ROOMS, holds=len(ROOMS), hidden=True)
    path = game.pile("path", of=ROOMS, holds=len(ROOMS))
    discarded = game.variable("discarded", of=range(8))
    symbols = game.variable("symbols", of=range(5))
    shown = game.secret_choices("shown", of=range(4))
    phase = game.phases("exploring", "testing", "deciding", "walking-back")
    escaping = game.variable("escaping", of=bool)
    game.deal(ROOMS, into=deck, cites="Shuffle the pyramid cards")

    @game.rule(cites="each turn, reveal a new")
    def explore():
        return when(phase.among("exploring", "deciding"), ~deck.is_empty).then(
            deck.give_top(to=path), phase.set("testing")
        )

    @game.rule(cites="walk the pawn back")
    def walk_back():
        return when(phase == "walking-back").then(path.remove(), phase.set("testing"))

    @game.rule(over={"scrolls": range(4)}, cites="all players show one of their cards")
    def show(scrolls):
        return when(phase == "testing", shown.is_pending).then(shown.commit(scrolls))

    passed = total(shown) == path.top % 5
    has_symbol = ~escaping & path.top.among(WITH_SYMBOL)

    @game.step(cites="mummy card returns to its stack")
    def pass_test():
        return when(shown.all_made, passed, discarded > 0).then(
            discarded.add(-1),
            symbols.add(has_symbol),
            when(escaping)
            .then(phase.set("walking-back"))
            .otherwise(
                when(has_symbol, symbols == 2)
                .then(phase.set("deciding"))
                .otherwise(phase.set("exploring"))
            ),
            shown.clear,
            game.turn_to(0),
        )

    @game.step(cites="discard the top mummy card")
    def fail_test():
        return when(shown.all_made, ~passed).then(discarded.add(1), shown.clear, game.turn_to(0))

    @game.rule(cites="Now you can start")
    def escape():
        return when(phase == "deciding").then(escaping.set(True), phase.set("walking-back"))

    game.ending("caught", when=discarded == 7, cites="The team loses")
    game.ending("out", when=escaping & path.is_empty, winners=True, cites="The team wins")
