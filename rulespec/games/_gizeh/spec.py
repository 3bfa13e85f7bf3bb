"""Gizeh!, a cooperative memory game with simultaneous choices."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import combinations, product
from typing import Any

from rulespec import Effect, Expr, Game, Rule, choose, every, smallest, spec, total, when
from .cards import Card, describe, read_cards, to_row_end
from .picture import picture
from .policy import declare_memory
from .readings import declare_readings

MUMMY_CARDS = range(6, -1, -1)
GRADES = {"another-expedition": 1, "in-the-newspapers": 2, "history": 3}


@spec(
    title="Gizeh!",
    players=range(2, 5),
    rulebook="rulebook.md",
    restated=True,
    team=True,
    picture=picture,
)
def gizeh(game: Game) -> None:
    """Pass each room's test from memory, gain treasure, and get out before the mummy comes."""
    reading = declare_readings(game)
    cards = read_cards(game)
    rooms, faces, characters = cards.rooms, cards.faces, cards.characters
    positions = range(max(map(len, characters.values())))
    game.cite("The box holds 32 pyramid cards", "The pawn waits")

    deck = game.pile("deck", of=rooms, holds=len(rooms), hidden=True)
    path = game.pile("path", of=rooms, holds=len(rooms))  # the pawn stands on its top card
    behind = game.pile("behind", of=rooms, holds=len(rooms))  # the rooms already escaped from
    mummy = game.pile("mummy", of=range(7), holds=7, start=MUMMY_CARDS)
    discards = game.pile("discards", of=range(7), holds=7)
    box = game.hand("box", of=faces, start=faces)
    character = game.array("character", per=game.seats, of=[None, *characters])
    rows = game.piles("row", of=faces, holds=len(positions), hidden=True)
    picks = game.secret_choices("pick", of=positions)
    symbols = game.array("symbols", per=cards.treasures or ["none"], of=range(4))
    just_gained = game.variable("just-gained", of=bool)
    fleeing = game.variable("fleeing", of=bool)
    phase = game.phases("choosing", "looking", "between-rooms", "testing")
    game.deal(rooms, into=deck, cites="Shuffle the pyramid cards")

    room, row = path.top, rows[game.mover]
    lengths = [c.map(lambda name: len(characters[name]), none=len(positions)) for c in character]
    played = [rows[seat][picks[seat]] for seat in game.seats]
    shuffle_row = game.shuffle("shuffle_row", row, cites="They lay its cards")
    game.show("cards-in-deck", deck.size)
    for seat in game.seats:
        game.show(f"row-length[{seat}]", rows[seat].size)
    for card in played:
        game.reveal(card, when=picks.all_made)
    if reading["first-look"] == "memorise":
        game.reveal(row, to=game.mover, when=phase == "looking")

    @game.rule(cites="Each player picks a character", over={"name": characters})
    def choose_character(name: str) -> Rule:
        own = characters[name]
        return when(
            phase == "choosing",
            character[game.mover].is_empty,
            row.size == 0,
            every(box.has(card) for card in own),
        ).then(
            character[game.mover].set(name),
            [[box.remove(card), row[place].set(card)] for place, card in enumerate(own)],
            shuffle_row,
            phase.set("looking"),
        )

    @game.rule(cites="They lay its cards")
    def lay_down() -> Rule:
        return when(phase == "looking").then(
            game.mover.set(game.next_seat),
            phase.set(choose(game.next_seat == 0, "between-rooms", "choosing")),
        )

    def gained(counts: Sequence[Expr]) -> Expr:
        if reading["triple"] == "alike":
            return total(count == 3 for count in counts)
        return smallest(counts) * (len(counts) == 3)

    treasures = gained(list(symbols))

    def count_symbol(of: Expr) -> list[Effect]:
        counts = [smallest(n + cards.shows(of, kind), 3) for kind, n in symbols.items()]
        changes = [old.set(new) for old, new in zip(symbols, counts, strict=True)]
        return [*changes, just_gained.set(gained(counts) > treasures)]

    between_rooms = phase == "between-rooms"
    counts_at_once = reading["treasure-time"] == "revealed"

    @game.rule(cites=["move the pawn onto it", "Every room that the pawn enters"])
    def explore() -> Rule:
        return when(between_rooms, ~fleeing, deck.size > 0).then(
            deck.give_top(to=path),
            phase.set("testing"),
            when(counts_at_once).then(count_symbol(deck.top)),
        )

    may_flee = (treasures > 0) & (just_gained | (reading["escape"] == "any-time"))
    out_of_cards = between_rooms & ~fleeing & (deck.size == 0) & (reading["deck-empty"] == "escape")
    before_test = (phase == "testing") & (game.mover == 0) & picks.is_pending
    step_back = [path.give_top(to=behind), phase.set("testing")]

    @game.rule(cites="Now you can start")
    def flee() -> Rule:
        at_a_pause = between_rooms | (before_test & just_gained & counts_at_once)
        return when(~fleeing, ~path.is_empty, (at_a_pause & may_flee) | out_of_cards).then(
            fleeing.set(True), step_back
        )

    @game.rule(cites="walk the pawn back")
    def walk_back() -> Rule:
        return when(between_rooms, fleeing, ~path.is_empty).then(step_back)

    @game.rule(cites="all players show one of their cards", over={"position": positions})
    def pick(position: int) -> Rule:
        return when(phase == "testing", picks.is_pending, position < game.mover.map(lengths)).then(
            picks.commit(position)
        )

    def demands(test: Card, tally: Callable[[str, object], Any]) -> list[Any]:
        """The conditions for a pass, whether `tally` gives plain numbers or expressions."""
        kind, needs = test["test"], test["needs"]
        if kind == "scrolls":
            excess = tally(kind, None) - sum(needs)
            return [excess == 0 if reading["scrolls"] == "exact" else excess >= 0]
        shown = {need: tally(kind, need) for need in needs}
        if reading["match"] == "set":
            enough = [times > 0 for times in shown.values()]
        else:
            enough = [times == needs.count(need) for need, times in shown.items()]
        return [sum(shown.values()) == game.players, *enough]

    @cache
    def on_show(kind: str, need: object) -> Expr:
        return total(card.map(lambda n: cards.worth(n, kind, need), none=0) for card in played)

    game.cite("In a scarab test", "A sun and moon test", "In a scroll test")
    passed = room.map(lambda number: every(demands(rooms[number], on_show)), none=False)
    revealed = (phase == "testing") & picks.all_made
    retreats = ~fleeing | (reading["retreat-in-escape"] == "retreats")
    moves_to_end = reading["after-failure"] == "row-end"

    @game.rule(cites="After a pass")
    def pass_test() -> Rule:
        ruled = ~retreats | ~discards.is_empty | (reading["no-discard"] == "nothing")
        return when(revealed, passed, ruled).then(
            when(retreats, ~discards.is_empty).then(discards.give_top(to=mummy)),
            when(~fleeing, not counts_at_once).then(count_symbol(room)),
            picks.clear,
            phase.set("between-rooms"),
            game.turn_to(0),
        )

    @game.rule(cites=["After a failure", "discard the top mummy card"])
    def fail_test() -> Rule:
        return when(revealed, ~passed).then(
            mummy.give_top(to=discards),
            [to_row_end(list(rows[s]), picks[s], lengths[s]) for s in game.seats if moves_to_end],
            picks.clear,
            game.turn_to(0),
        )

    game.ending("caught", when=mummy.size <= (reading["loss"] == "exposed"), cites="The team loses")
    game.ending("no-treasure", when=out_of_cards & (treasures == 0))
    game.intended("dead-ending", "no-treasure", why="It is for card lists with few treasures.")
    outside = fleeing & (path.size <= 1) & (between_rooms | (reading["exit"] == "reaching"))
    for grade, count in GRADES.items():
        game.ending(
            grade,
            when=outside & (treasures == count),
            winners=True,
            scores=[count] * game.players,
            cites="One treasure makes you",
        )

    game.always(
        "cards-conserved",
        {f"room {n}": deck.count(n) + path.count(n) + behind.count(n) == 1 for n in rooms}
        | {f"mummy card {n}": mummy.count(n) + discards.count(n) == 1 for n in MUMMY_CARDS}
        | {f"character card {n}": box.count(n) + rows.count(n) == 1 for n in faces}
        | {"rooms in all": deck.size + path.size + behind.size == len(rooms)}
        | {"mummy cards in all": mummy.size + discards.size == len(MUMMY_CARDS)},
    )

    def accounted_for(kind: str) -> Expr:
        """Each symbol is counted, or still in the deck, or in the room whose test is to come."""
        pending = (phase == "testing") & (not counts_at_once) & cards.shows(room, kind)
        to_come = total(cards.shows(card, kind) for card in deck) + pending
        printed = sum(card["treasure"] == kind for card in rooms.values())
        return fleeing | (symbols[kind] == 3) | (symbols[kind] + to_come == printed)

    if cards.treasures:
        game.always("symbols-counted", {kind: accounted_for(kind) for kind in cards.treasures})

    def passable(number: int, team: Sequence[str]) -> Expr | bool:
        """The team has the cards to pass this room, or else it never stands there."""
        hands = product(*(characters[name] for name in team))
        if any(all(demands(rooms[number], partial(cards.tally, hand))) for hand in hands):
            return True
        return ~((room == number) & every(character.count(name) == 1 for name in team))

    game.always(
        "rooms-passable",
        {
            f"room {n} ({describe(test)}) can be passed by {' and '.join(team)}": passable(n, team)
            for n, test in rooms.items()
            for team in combinations(characters, game.players)
        },
    )
    game.ranking(
        "game-ends",
        box.size,
        phase == "looking",
        ~fleeing,
        deck.size,
        path.size,
        phase == "testing",
        mummy.size,
        total(picks[seat].is_empty for seat in game.seats),
    )

    failed = revealed & ~passed
    declare_memory(game, cards, room, rows, lengths, picks, failed, moves_to_end, pick)

    game.phrase("path.top", "the pawn's room")
    game.phrase("behind", "the rooms left behind")
    game.phrase("mummy", "the mummy pile")
    game.phrase("discards", "the discarded mummy cards")
    game.phrase("symbols", "the number of {key} symbols")
    game.phrase("row-length", "the length of seat {key}'s row")
    game.phrase("cards-in-deck", "the size of the deck")
    game.phrase("row.top", "the first card of seat {key}'s row")
    game.phrase(just_gained, "a treasure was just gained")
    game.phrase(~just_gained, "no treasure was just gained")
    game.phrase(~between_rooms, "the team is not between two rooms")
    game.phrase(~(deck.size > 0), "no pyramid card is left")
    game.phrase(discards.is_empty, "no mummy card has been discarded")
    game.phrase(~fleeing, "the team is not escaping")
    game.phrase(fleeing, "the team is escaping")
    game.phrase("shuffle_row", "shuffle the player's row")
    game.phrase(choose_character, "choose the character “{name}”")
    game.phrase(lay_down, "lay the row face down")
    game.phrase(explore, "enter the next room")
    game.phrase(flee, "start the escape")
    game.phrase(walk_back, "walk back one room")
    game.phrase(pick, "pick the card at position {position} (from 0)")
    game.phrase(pass_test, "pass the test")
    game.phrase(fail_test, "fail the test")
