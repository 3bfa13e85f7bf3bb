"""Kalah, the best-known mancala game."""

from itertools import product

from rulespec import Effect, Game, Rule, in_order, some, spec, total, when
from .picture import picture


@spec(title="Kalah", players=2, rulebook="rulebook.md", restated=True, picture=picture)
def kalah(game: Game) -> None:
    """Sow seeds round the board, and gather more of them than your opponent."""
    empty_opposite = game.ambiguity(
        "empty-opposite",
        {
            "stays": "With nothing to capture, the last seed stays.",
            "stored": "It is stored anyway.",
        },
        cites="captures the seeds in the house opposite",
        why="The seed goes to the store with its captives, and there are none.",
    )
    end = game.ambiguity(
        "end",
        {"either": "Either empty row ends the game.", "mover": "Only the mover's empty row does."},
        cites="when a player has no seeds left",
        why="The sentence does not ask whose turn it is.",
    )
    leftovers = game.ambiguity(
        "leftovers",
        {
            "owner": "Seeds left in a row count for its owner.",
            "opponent": "They count for the player who ran out.",
            "nobody": "Only the stores count.",
        },
        cites="those that remain are added",
        why="It is how the game is usually played.",
    )
    width = game.parameter("houses", 6, allowed=range(1, 9), meaning="Houses in each row")
    each = game.parameter("seeds", 4, allowed=range(1, 9), meaning="Seeds in a house at the start")
    row, all_seeds = range(1, width + 1), 2 * width * each

    game.cite("a row of six houses", "Every house starts with four seeds")
    houses = game.array("house", per=product(game.seats, row), of=range(all_seeds + 1), start=each)
    stores = game.array("store", per=game.seats, of=range(all_seeds + 1))
    store = stores[game.mover]
    # The pits that the mover sows into, in order.
    lap = [*(houses[game.mover, n] for n in row), store, *(houses[game.next_seat, n] for n in row)]

    def drop(origin: int) -> list[Effect]:
        """Each pit gets a seed for every time that the hand passes it."""
        seeds, onward = lap[origin], lap[origin + 1 :] + lap[:origin]
        return [
            seeds.set(seeds // len(lap)),
            *(pit.add((seeds + len(lap) - n) // len(lap)) for n, pit in enumerate(onward, 1)),
        ]

    def capture(last: int) -> Rule:
        house, opposite = lap[last], lap[-1 - last]
        return when(house == 1, (opposite > 0) | (empty_opposite == "stored")).then(
            store.add(house + opposite), house.set(0), opposite.set(0)
        )

    @game.rule(
        over={"house": row},
        cites=["take all the seeds", "Drop them one by one", "an empty house", "you move again"],
    )
    def sow(house: int) -> Rule:
        origin = house - 1
        last = (origin + lap[origin]) % len(lap)
        return when(houses[game.mover, house] > 0).then(
            [when(last == n).then(in_order(drop(origin), capture(n))) for n in range(width)],
            when(last >= width).then(drop(origin)),
            when(last == width).then(game.go_again).otherwise(game.end_turn),
        )

    left = [total(houses[seat, n] for n in row) for seat in game.seats]
    run_out = some((left[s] == 0) & ((game.mover == s) | (end == "either")) for s in game.seats)
    first, second = (
        stores[seat] + {"owner": left[seat], "opponent": left[1 - seat]}.get(leftovers, 0)
        for seat in game.seats
    )
    game.ending(
        "row-empty",
        when=run_out,
        winners=[first > second, second > first],
        scores=[first, second],
        cites=["The game is over", "You score the seeds", "The higher score wins"],
    )

    game.always("seeds-conserved", total(left) + total(stores) == all_seeds)

    game.phrase("house", "seat {key[0]}'s house {key[1]}")
    game.phrase(sow, "sow the seeds of house {house}")
