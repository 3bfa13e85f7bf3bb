"""How the game is drawn."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from rulespec import Panel, System, Tile, View
from rulespec.games._shared.pictures import NO_CARD, Row, seat_name

ROOMS_PER_LINE = 7


def picture(game: System, view: View) -> Iterator[Panel]:
    tables: Any = game.parameters

    def room(number: int) -> Tile:
        card = tables["rooms"][number - 1]
        needs = card["needs"].split("+")
        treasure = f"\n◆ {card['treasure']}" if card["treasure"] else ""
        colour: Any = "yellow" if treasure else "plain"
        if card["test"] == "scrolls":
            return Tile(f"{scrolls(sum(map(int, needs)))}{treasure}", "card", colour)
        return Tile("\n".join(needs) + treasure, "card", colour)

    def character(number: int) -> Tile:
        card = tables["characters"][number - 1]
        text = f"{card['scarab']}\n{card['sky']}\n{scrolls(int(card['scrolls']))}"
        return Tile(text, "card", card["scarab"])

    def row(seat: int) -> Row:
        names = [s.name for s in game.sights if s.name.startswith(f"row[{seat}][")]
        cards = [view.tile(name, character, shape="card") for name in names]
        cards = [
            c if i < int(view[f"row-length[{seat}]"] or 0) else NO_CARD for i, c in enumerate(cards)
        ]
        picked = view.get(f"pick[{seat}]")
        return [
            seat_name(view, seat),
            *(replace(card, marked=place == picked) for place, card in enumerate(cards)),
        ]

    path = view.tiles("path", room)
    rooms = [*path[:0:-1], *(replace(here, marked=True) for here in path[:1])]
    rooms += [replace(left, colour="grey") for left in view.tiles("behind", room)]
    lines = [rooms[i : i + ROOMS_PER_LINE] for i in range(0, len(rooms), ROOMS_PER_LINE)]
    way = "escaping" if view["fleeing"] else "exploring"
    rows = [row(seat) for seat in range(game.players)]
    steps = view["mummy[0]"]
    track = [
        Tile(str(n), "card", "red", marked=True) if n == steps else Tile(str(n))
        for n in range(6, -1, -1)
    ]
    symbols = [name for name in view if name.startswith("symbols[")]

    yield Panel("Mummy", [track])
    yield Panel(
        "Treasure symbols",
        [[name[8:-1] for name in symbols], [Tile(f"{view[name]}/3") for name in symbols]],
    )
    deck = view.tile("deck[0]", room, shape="card") if view["cards-in-deck"] else NO_CARD
    yield Panel(f"Deck: {view['cards-in-deck']}", [[deck]])
    yield Panel("Cards", [[None, *map(str, range(len(rows[0]) - 1))], *rows])
    yield Panel(f"Path from the entrance, {way}", lines or [[NO_CARD]])


def scrolls(count: int) -> str:
    return f"{count} scroll{'s' * (count != 1)}"
