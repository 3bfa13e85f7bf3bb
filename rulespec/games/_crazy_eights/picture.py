"""How the game is drawn."""

from collections.abc import Iterator

from rulespec import Panel, System, Tile, View
from rulespec.games._shared.pictures import Row, seat_name
from .cards import CARDS, SUITS

SIGNS = dict(zip(SUITS, "♣♦♥♠", strict=True))
NAMED = {f"{card.suit}-{card.rank}": card for card in CARDS}


def face(name: str) -> Tile:
    suit, rank = NAMED[name]
    text = (rank if rank.isdigit() else rank[0].upper()) + SIGNS[suit]
    return Tile(text, "card", "red" if suit in ("diamonds", "hearts") else "plain")


def picture(game: System, view: View) -> Iterator[Panel]:
    table: list[Row] = [["top card", view.tile("discards.top", face, shape="card")]]
    if suit := view["named-suit"]:
        table.append(["suit named", f"{SIGNS[str(suit)]} {suit}"])
    if view["owed"]:
        table.append(["cards owed", str(view["owed"])])
    table.append(["deck", str(view["deck.size"])])
    yield Panel("Table", table)

    way = "↑" if view["turn.reversed"] else "↓"
    sizes = [[seat_name(view, s), str(view[f"hand.size[{s}]"])] for s in range(game.players)]
    yield Panel(f"Cards held, play goes {way}", sizes)

    for seat in range(game.players):
        if f"hand[{seat}][clubs-2]" in view:
            held = view.tiles(f"hand[{seat}]", face)
            rows = [held[first : first + 10] for first in range(0, len(held), 10)]
            yield Panel(f"Hand of seat {seat}", rows or [[Tile(shape="card")]])
