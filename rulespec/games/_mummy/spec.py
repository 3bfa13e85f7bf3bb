"""Secrets of the Pyramids, Game 3."""

from rulespec import Game, Rule, every, largest, spec, total, when
from rulespec.games._shared.pyramids import Treasure, common_assumptions, treasures
from .picture import picture
from .policy import declare_memory

KINDS = treasures(without=[Treasure.MUMMY])
MUMMIES = [Treasure.MUMMY, "yellow-mummy"]
CHIPS = [*KINDS, *MUMMIES]
SEARCH_CHIPS = [*KINDS, *KINDS, Treasure.MUMMY, *MUMMIES]
PLACES = range(1, 9)
STACKS = range(1, 4)


@spec(
    title="Beware of the Mummy!",
    players=range(2, 5),
    rulebook="rulebook.md",
    restated=True,
    picture=picture,
)
def mummy(game: Game) -> None:
    """Find each search chip's treasure in the ring, before a mummy mixes it up again."""
    mummy_drawn = game.ambiguity(
        "mummy-drawn",
        {
            "opening": "A mummy is shuffled back at the opening draw only, and boxed later on.",
            "after-mummy": "It is also shuffled back at the draw that follows a mummy.",
            "always": "It is always shuffled back.",
        },
        cites=["shuffled back in as usual", "returned to the box"],
        why="It lets both sentences hold, each where it stands.",
    )
    middle_pyramid = game.ambiguity(
        "middle-pyramid",
        {"ring": "Only pyramids in the ring may be moved.", "any": "The middle one may be too."},
        cites="any pyramid",
        why="Moving the middle one can only uncover the mummy.",
    )
    after_free_take = game.ambiguity(
        "after-free-take",
        {
            "passes": "The turn passes after a chip is kept at once.",
            "again": "The player draws again.",
        },
        cites="immediately",
        why="The turn passes after every other find.",
    )
    after_mummy = game.ambiguity(
        "after-mummy",
        {"same": "The same player draws after a mummy.", "next": "The next player draws."},
        cites="Afterwards, turn over a new search chip",
        why="The sentence still addresses the player who drew the mummy.",
    )
    end = game.ambiguity(
        "end",
        {
            "last-treasure": "The game ends when the last treasure chip is taken.",
            "supply-empty": "It ends when a chip is taken and none is left to draw.",
            "literal": "It ends when the players hold every search chip, mummies too.",
        },
        cites="all search chips have been handed out",
        why="Mummies are never handed out, and after the last treasure no score can change.",
    )
    double_mummy = game.gap(
        "double-mummy",
        {"skip": "With no pyramid on the middle mummy, that step is skipped."},
        cites="the pyramid from the mummy in the middle",
        why="The ring is already as that step would leave it.",
    )
    last_mummy = game.gap(
        "last-mummy",
        {"ends": "If no chip is left to draw after a mummy, the game ends."},
        cites="and look for that treasure",
        why="Nothing is left to play for.",
    )
    tie = game.gap(
        "tie",
        {"shared": "Players who tie for the most chips share the win."},
        cites="the most chips",
        why="The rulebook has no tie-break.",
    )
    common_assumptions(game)
    game.assume("A miss ends the turn.", cites="the chip stays face up")
    game.assume("Nobody declines a chip that they may keep.", cites="you may keep the search chip")
    game.assume("Of the backs, only the yellow one matters.", cites="except for its mummy")
    game.assume("Shuffling a chip back swaps it with any in the supply, itself included.")
    game.cite("Its mummy lies face up", "All other chips are search chips")

    ring = game.array("ring", per=PLACES, of=KINDS, hidden=True)
    opened = game.variable("opened", of=[None, *PLACES])  # None: the middle mummy lies open
    stacks = game.piles("stack", per=STACKS, of=CHIPS, holds=7, hidden=True)
    turned = game.variable("turned", of=[None, *CHIPS])
    burying = game.variable("burying", of=[None, *STACKS])
    kept = game.hands("kept", of=KINDS, most=2)
    box = game.hand("box", of=MUMMIES, most=2)
    phase = game.phases("opening", "drawing", "after-mummy", "drawn", "searching", "found")
    game.deal(KINDS, into=ring, cites="eight treasures go under the pyramids")
    game.deal(SEARCH_CHIPS, into=stacks, cites="three stacks of about one height")
    mix = game.shuffle("mix", ring, cites="mixed into a new ring")

    game.reveal(ring[opened], when=~opened.is_empty)
    game.reveal(stacks[burying].top, when=~burying.is_empty)
    for number, stack in stacks.items():
        game.show(f"height[{number}]", stack.size)
        game.show(f"yellow-on-top[{number}]", stack.top == "yellow-mummy")

    to_draw = turned.is_empty & phase.among("opening", "drawing", "after-mummy")
    goes_back = {
        "opening": phase == "opening",
        "after-mummy": phase.among("opening", "after-mummy"),
    }.get(mummy_drawn, True)
    seeking = turned.among(KINDS)
    lies_open = ~opened.is_empty & (ring[opened] == turned)

    @game.rule(
        cites=["from one of the stacks", "then turns over a new search chip"],
        over={"stack": STACKS},
    )
    def draw(stack: int) -> Rule:
        chips = stacks[stack]
        return when(to_draw, chips.size > 0).then(
            when(chips.top.among(MUMMIES), goes_back)
            .then(burying.set(stack))
            .otherwise(chips.give_top(to=turned), phase.set("drawn"))
        )

    @game.chance(cites="another chip is turned", over={"stack": STACKS, "depth": range(7)})
    def shuffle_back(stack: int, depth: int) -> Rule:
        place = stacks[stack][depth]
        return when(~burying.is_empty, ~stacks[burying].is_empty, ~place.is_empty).then(
            stacks[burying].top.swap(place), burying.set(None)
        )

    @game.rule(
        cites=[
            "the treasure to look for",
            "The first search moves one pyramid",
            "Each later search",
        ],
        over={"place": PLACES},
    )
    def search(place: int) -> Rule:
        return when(seeking, ~lies_open, opened != place).then(
            opened.set(place),
            when(ring[place] == turned)
            .then(phase.set("found"))
            .otherwise(phase.set("searching"), game.end_turn),
        )

    if middle_pyramid == "any":

        @game.rule(cites="any pyramid")
        def move_middle() -> Rule:
            return when(seeking, ~lies_open, ~opened.is_empty).then(
                opened.set(None), phase.set("searching"), game.end_turn
            )

        game.phrase(move_middle, "move the middle pyramid")

    @game.rule(cites=["If that uncovers the treasure", "If its treasure lies open already"])
    def keep() -> Rule:
        keeps_turn = (phase == "drawn") & (after_free_take == "again")
        return when(seeking, lies_open).then(
            turned.give(to=kept[game.mover]),
            phase.set("drawing"),
            when(keeps_turn).then(game.go_again).otherwise(game.end_turn),
        )

    @game.rule(cites="Whoever turns over a mummy")
    def box_mummy() -> Rule:
        return when(turned.among(MUMMIES), ~opened.is_empty | (double_mummy == "skip")).then(
            opened.set(None),
            mix,
            turned.give(to=box),
            phase.set("after-mummy"),
            when(after_mummy == "next").then(game.end_turn),
        )

    scores = [hand.size for hand in kept]
    leads = [score == largest(scores) for score in scores]
    no_supply = every(stack.size == 0 for stack in stacks)
    out_of_chips = {
        "last-treasure": total(scores) == 2 * len(KINDS),
        "supply-empty": no_supply & (phase == "drawing"),
        "literal": total(scores) == len(SEARCH_CHIPS),
    }[end]
    mummy_came_last = no_supply & (phase == "after-mummy") & (last_mummy == "ends")
    decided = (total(leads) == 1) | (tie == "shared")
    over = (out_of_chips | mummy_came_last) & decided
    game.ending(
        "chips-out", when=over, winners=leads, scores=scores, at_once=True, cites="The game is over"
    )

    loose = {chip: stacks.count(chip) + turned.count(chip) for chip in CHIPS}
    game.always(
        "chips-conserved",
        {k: loose[k] + kept.count(k) == 2 for k in KINDS}
        | {m: loose[m] + box.count(m) == SEARCH_CHIPS.count(m) for m in MUMMIES}
        | {f"green {k.name.lower()}": ring.count(k) == 1 for k in KINDS},
        cites="The green chips never leave the ring",
    )

    declare_memory(game, KINDS, ring, opened, turned, phase, search)

    game.phrase("ring", "the chip on place {key} of the ring")
    game.phrase("opened", "the open place of the ring")
    game.phrase("stack.top", "the top chip of stack {key}")
    game.phrase("turned", "the chip turned up")
    game.phrase("burying", "the stack that a mummy goes back into")
    game.phrase("kept", "seat {key}'s chips")
    game.phrase(opened.is_empty, "no pyramid stands on the middle mummy")
    for number, stack in stacks.items():
        game.phrase(~(stack.size > 0), f"stack {number} is empty")
    game.phrase(~turned.among(MUMMIES), "the chip turned up is not a mummy")
    game.phrase(~(total(leads) == 1), "several players tie for the most chips")
    game.phrase(keep, "keep the chip")
    game.phrase(box_mummy, "put the mummy in the box")
    game.phrase("height", "the height of stack {key}")
    game.phrase("yellow-on-top", "“a yellow mummy tops stack {key}”")
    game.phrase(draw, "draw from stack {stack}")
    game.phrase(shuffle_back, "swap the mummy with the chip {depth} below the top of stack {stack}")
    game.phrase(search, "uncover place {place} of the ring")
