"""rulespec conform yacht -- python yacht_port.py"""

from itertools import combinations

from port_adapter import Port
from yacht_app import Yacht, roll_die

HANDFULS = [numbers for size in range(1, 6) for numbers in combinations(range(5), size)]


def moves(game):
    rerolls = [("reroll", numbers) for numbers in HANDFULS if game.rolls_left]
    return rerolls + [("score", box.replace(" ", "-")) for box in game.open_boxes]


def result(game):
    winners = [seat for seat, total in enumerate(game.totals) if total == max(game.totals)]
    return None if game.open_boxes else {"winners": winners, "scores": game.totals}


port = Port(
    players=range(1, 7),
    start=lambda players, chance, parameters: Yacht(players, chance.roll),
    actions={
        "reroll": lambda game, thrown: game.roll([n for n in range(5) if str(n) not in thrown]),
        "score": lambda game, box: game.fill(box.replace("-", " ")),
    },
    after=lambda game, chance: game.roll() if chance.owed else None,
    moves=moves,
    mover=lambda game: game.player,
    result=result,
    views={"total": lambda game, seat: game.totals},
    own={"roll": lambda die: roll_die()},
)

if __name__ == "__main__":
    port.serve()
