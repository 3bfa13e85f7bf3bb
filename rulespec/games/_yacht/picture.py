"""How the game is drawn: the dice, and the sheets with what each box would score now."""

from collections.abc import Iterator

from rulespec import Panel, System, Tile, View
from rulespec.games._shared.pictures import seat_name
from .sheet import BOXES


def picture(game: System, view: View) -> Iterator[Panel]:
    seats, mover = range(game.players), view["mover"]
    faces = [view[f"dice[{number}]"] for number in range(5)]

    def row(box: str) -> list[Tile | str | None]:
        is_open = None not in faces and view[f"sheet[{mover}-{box}]"] is None
        offer = f"+{view[f'worth[{box}]']}" if is_open else None
        return [box, *(view.tile(f"sheet[{seat}-{box}]") for seat in seats), offer]

    heads = [seat_name(view, seat) for seat in seats]
    totals = [Tile(str(view[f"total[{seat}]"]), colour="yellow") for seat in seats]
    yield Panel("Sheets", [[None, *heads], *map(row, BOXES), ["total", *totals]])
    dice = [view.tile(f"dice[{n}]", shape="card") for n in range(5)]
    yield Panel(f"Throw {view['throws']} of 3", [["die", *"01234"], ["shows", *dice]])
