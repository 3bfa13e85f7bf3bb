"""The cards of Gizeh!: their lists, which its rulebook does not give, and their handling."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rulespec import Cell, Column, Effect, Expr, Game, RulespecError, choose, when

SCARABS = ["red", "green", "yellow", "blue"]
FACE = {"scarabs": "scarab", "sky": "sky", "scrolls": "scrolls"}
"""The column of a character card that each test looks at."""

Card = Mapping[str, Any]


@dataclass(frozen=True)
class Cards:
    """Cards are numbered from 1, in the order of their table."""

    rooms: dict[int, Card]
    faces: dict[int, Card]
    characters: dict[str, list[int]]
    treasures: list[str]

    def worth(self, card: int, test: str, need: object) -> int:
        """What a character card adds to a test: its scrolls, or 1 if it has the needed symbol."""
        symbol = self.faces[card][FACE[test]]
        return int(symbol if test == "scrolls" else symbol == need)

    def tally(self, cards: Iterable[int], test: str, need: object) -> int:
        return sum(self.worth(card, test, need) for card in cards)

    def shows(self, room: Expr, treasure: str) -> Expr:
        return room.map(lambda number: self.rooms[number]["treasure"] == treasure, none=False)


def read_cards(game: Game) -> Cards:
    faces = game.table(
        "characters",
        "tables/gizeh-characters.csv",
        [
            Column("character"),
            Column("scarab", SCARABS),
            Column("sky", most_different=4),
            Column("scrolls", range(4)),
        ],
        rows=16,
        most_rows=32,
        stand_in=True,
        meaning="The character cards.",
    )
    skies = list(dict.fromkeys(face["sky"] for face in faces))
    needs = {"scarabs": SCARABS, "sky": skies, "scrolls": range(100)}
    rooms = game.table(
        "rooms",
        "tables/gizeh-rooms.csv",
        [
            Column("test", list(needs)),
            Column("needs", lambda room: needs[room["test"]], several=True),
            Column("treasure", blank=True, most_different=3),
        ],
        rows=32,
        most_rows=64,
        stand_in=True,
        meaning="The pyramid cards.",
    )
    characters: dict[str, list[int]] = {}
    for number, face in enumerate(faces, 1):
        characters.setdefault(face["character"], []).append(number)
    if len(characters) < game.players or max(map(len, characters.values())) > 8:
        raise RulespecError(
            f"The characters table needs {game.players} characters or more, of up to 8 cards each."
        )
    treasures = list(dict.fromkeys(room["treasure"] for room in rooms if room["treasure"]))
    return Cards(dict(enumerate(rooms, 1)), dict(enumerate(faces, 1)), characters, treasures)


def describe(room: Card) -> str:
    return f"{room['test']} {'+'.join(map(str, room['needs']))}"


def agreed_part(room: Card, seat: int, players: int) -> tuple[str, object]:
    """What a seat should show, if the team shares a test out evenly: a column and its value."""
    if room["test"] == "scrolls":
        return "scrolls", (sum(room["needs"]) + seat) // players
    return FACE[room["test"]], room["needs"][seat % len(room["needs"])]


def to_row_end(row: Sequence[Cell], position: Expr, length: Expr) -> list[Effect]:
    """The card at this position goes last, and those after it close up."""
    card = position.map(row)
    return [
        when(position <= i, i < length).then(
            place.set(choose(i == length - 1, card, row[min(i + 1, len(row) - 1)]))
        )
        for i, place in enumerate(row)
    ]
