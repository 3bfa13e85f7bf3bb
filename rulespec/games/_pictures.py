"""How the rulebook games are drawn. Nothing here affects play."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from rulespec import Field, Panel, System, Tile, View
from rulespec.games._pyramids import PYRAMIDS

Row = Sequence[Tile | str | None]

ICONS = {
    "mobile-phone": "📱", "scorpion": "🦂", "mummy": "🧟", "yellow-mummy": "🧟", "amulet": "🧿",
    "cat": "🐈", "crown": "👑", "scarab": "🪲", "vase": "🏺", "pacifier": "🍼",
    "red": "🔴", "green": "🟢", "yellow": "🟡", "blue": "🔵",
    "sun": "🌞", "moon": "🌙", "sunrise": "🌅", "eclipse": "🌑",
}  # fmt: skip
SHORT_NAMES = {"mobile-phone": "phone", "yellow-mummy": "mummy"}
RING: list[list[int | None]] = [[1, 2, 3], [8, None, 4], [7, 6, 5]]
ROOMS_PER_LINE = 7
NO_CHIP, NO_CARD = Tile(shape="chip"), Tile(shape="card")


def pyramid(number: Any) -> Tile:
    return Tile(number, "pyramid", "orange")


def chip(kind: str) -> Tile:
    colour: Any = "yellow" if kind == "yellow-mummy" else "plain"
    return Tile(SHORT_NAMES.get(kind, kind), "chip", colour, ICONS[kind])


def board(view: View, rows: int = 3, cols: int = 3, lifted: object = None) -> Panel:
    """The pyramids. A lifted one gives way to its top chip."""

    def field(place: Field) -> Tile:
        number = view[f"board[{place}]"]
        if number is not None and number == lifted:
            return replace(view.tile(f"under[{number}][0]", chip, shape="chip"), marked=True)
        return view.tile(f"board[{place}]", pyramid)

    lines: list[Row] = [
        [str(r + 1), *(field(Field(r, c)) for c in range(cols))] for r in range(rows)
    ]
    return Panel("Board", [[None, *(str(Field(0, c))[0] for c in range(cols))], *lines])


def under_pyramids(view: View) -> Iterator[Panel]:
    """Left out for a seat, which sees no more than the board shows."""
    if all(f"under[{p}][0]" in view for p in PYRAMIDS):
        stacks = [view.tiles(f"under[{p}]", chip, shape="chip") or [NO_CHIP] for p in PYRAMIDS]
        yield Panel("Under the pyramids, top first", [map(str, PYRAMIDS), *zip_longest(*stacks)])


def seat_name(view: View, seat: int) -> str:
    return f"seat {seat}{' ◂' * (view['mover'] == seat)}"


def chips_by_seat(title: str, name: str, game: System, view: View) -> Panel:
    rows: list[Row] = []
    for seat in range(game.players):
        chips = view.tiles(f"{name}[{seat}]", chip) or [NO_CHIP]
        rows += [
            [None if first else seat_name(view, seat), *chips[first : first + 8]]
            for first in range(0, len(chips), 8)
        ]
    return Panel(title, rows)


def draw_sliding_board(game: System, view: View) -> Iterator[Panel]:
    size: Any = game.parameters
    yield board(view, size["rows"], size["cols"])


def draw_clears_up(game: System, view: View) -> Iterator[Panel]:
    yield board(view, lifted=view["lifted"])
    yield chips_by_seat("Still to hide, from the left", "row", game, view)
    yield from under_pyramids(view)


def draw_whats_where(game: System, view: View) -> Iterator[Panel]:
    kinds = next(v.domain.labels for v in game.variables if v.name == "under[1][0]")

    def found(seat: int) -> Row:
        """A column for each kind, so that what is lacking shows."""
        own = view.tiles(f"found[{seat}]", chip)
        latest = own[:1] if game.readings["put-back"] == "latest" else []
        chips = (chip(str(kind)) for kind in kinds)
        return [
            seat_name(view, seat),
            *(replace(c, marked=c in latest) if c in own else NO_CHIP for c in chips),
        ]

    moved = [*view.tiles("moved", pyramid)[::-1], *[Tile(shape="pyramid")] * 3]
    yield board(view, lifted=view["moved[2]"] and view["moved[0]"])
    yield Panel("Moved", [[tile] for tile in moved[:3]])
    yield from under_pyramids(view)
    yield Panel("Found", map(found, range(game.players)))


def draw_mummy(game: System, view: View) -> Iterator[Panel]:
    def place(number: int | None) -> Tile:
        if number != view["opened"]:
            return pyramid(number or "M")
        face = view.tile(f"ring[{number}]", chip, shape="chip") if number else chip("mummy")
        return replace(face, colour="green" if number else "yellow", marked=bool(number))

    def stack(number: int) -> Row:
        chips = view.tiles(f"stack[{number}]", chip, shape="chip")
        if f"stack[{number}][1]" in view:
            return [str(number), *(chips or [NO_CHIP])]
        height = view[f"height[{number}]"]
        top = view.tile(f"stack[{number}][0]", chip, shape="chip") if height else NO_CHIP
        back = ", yellow on top" if view[f"yellow-on-top[{number}]"] else ""
        return [str(number), top, f"{height} left{back}"]

    yield Panel("Ring", [map(place, row) for row in RING])
    if all(f"ring[{p}]" in view for p in PYRAMIDS):
        hidden = [[view.tile(f"ring[{p}]", chip) if p else None for p in row] for row in RING]
        yield Panel("Under the ring", hidden)
    yield Panel("Look for", [[view.tile("turned", chip, shape="chip")]])
    yield Panel("Boxed", [view.tiles("box", chip) or [NO_CHIP]])
    yield Panel("Search chips, top first", map(stack, (1, 2, 3)))
    yield chips_by_seat("Kept", "kept", game, view)


def draw_gizeh(game: System, view: View) -> Iterator[Panel]:
    tables: Any = game.parameters

    def room(number: int) -> Tile:
        card = tables["rooms"][number - 1]
        needs = card["needs"].split("+")
        treasure = f"\n◆ {card['treasure']}" if card["treasure"] else ""
        colour: Any = "yellow" if treasure else "plain"
        if card["test"] == "scrolls":
            return Tile(f"{scrolls(sum(map(int, needs)))}{treasure}", "card", colour, "📜")
        icons = "".join(ICONS.get(need, "") for need in needs)
        return Tile("\n".join(needs) + treasure, "card", colour, icons)

    def character(number: int) -> Tile:
        card = tables["characters"][number - 1]
        text = f"{card['scarab']}\n{card['sky']}\n{scrolls(int(card['scrolls']))}"
        return Tile(text, "card", card["scarab"], ICONS.get(card["sky"], ""))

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
        Tile(str(n), "card", "red", ICONS["mummy"], marked=True) if n == steps else Tile(str(n))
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
