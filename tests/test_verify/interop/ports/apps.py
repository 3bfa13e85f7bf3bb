"""Small games, and apps for them that the Python adapter makes ports of."""

import runpy
from itertools import chain, product

from rulespec import load, spec, when
from tests.places import EXAMPLES
from verify._interop.ports.session import Session
from verify._runtime.budget import Budget

APPS = EXAMPLES / "apps"
Port = runpy.run_path(APPS / "port_adapter.py", run_name="port_adapter")["Port"]


def session_with(game, port):
    return Session(game, port, 60, Budget.of())


@spec(players=range(2, 4))
def twenty(game):
    """Draw cards or stir a cup of your own. Whoever brings the sum to 20 wins."""
    deck = game.deck("deck", [1, 1, 2, 3, 4, 5])
    held = game.array("held", per=game.seats, of=deck)
    discards = game.discards("discards", of=deck)
    places = list(product(game.seats, range(3)))
    cups = game.array("cup", per=places, of=range(3), start={place: place[1] for place in places})
    points = game.variable("points", of=range(30))
    game.deal(deck, into=held)
    deck.refills_from(discards)
    stirring, mine = game.shuffle("mix", [cups[game.mover, n] for n in range(3)]), held[game.mover]

    @game.rule()
    def lay():
        return when().then(
            points.add(mine.map(int, none=0)),
            mine.give(to=discards),
            deck.draw(to=mine),
            game.end_turn,
        )

    @game.rule()
    def stir():
        top = cups[game.mover, 0]
        return when(points > 0).then(points.add(top), stirring, game.end_turn)

    game.ending("twenty", when=points >= 20, winners=(game.mover - 1) % game.players)


TWENTY = load(twenty)


class Twenty:
    def __init__(self, players, chance):
        self.chance, self.discards, self.points, self.seat = chance, [], 0, 0
        self.deck = self.mixed([1, 1, 2, 3, 4, 5])
        self.held = [self.take() for _ in range(players)]
        self.cups = [[0, 1, 2] for _ in range(players)]

    def mixed(self, cards):
        return self.chance.shuffle(cards)

    def take(self):
        if not self.deck:
            self.deck, self.discards = self.mixed(self.discards), []
        return self.deck.pop(0)

    def lay(self):
        if self.points >= 20:
            return False
        self.discards.append(card := self.held[self.seat])
        self.held[self.seat] = self.take()
        return self.score(card)

    def stir(self):
        if not 0 < self.points < 20:
            raise ValueError("not now")
        top = self.cups[self.seat][0]
        self.stir_cup()
        self.score(top)

    def stir_cup(self):
        self.chance.shuffle_in_place(self.cups[self.seat])

    def score(self, points):
        self.points += points
        self.seat = (self.seat + 1) % len(self.held)


def twenty_port(app=Twenty, **options):
    usual = {
        "players": [2, 3],
        "start": lambda players, chance, _: app(players, chance),
        "actions": {"lay": app.lay, "stir": app.stir},
        "mover": lambda game: game.seat,
        "result": lambda game: (
            game.points >= 20 and {"winners": [(game.seat - 1) % len(game.held)]}
        ),
        "views": {"held": lambda game, _: game.held, "cup": lambda game, _: [*chain(*game.cups)]},
    }
    return Port(**usual | options)
