"""Secrets of the Pyramids, Game 2."""

from rulespec import Field, Game, Pile, Rule, every, some, spec, when
from rulespec.games._shared.board import SlidingBoard
from rulespec.games._shared.pyramids import PYRAMIDS, SETS, Treasure, common_assumptions, treasures
from .picture import picture
from .policy import declare_memory

KINDS = treasures(without=[Treasure.PACIFIER, Treasure.MOBILE_PHONE, Treasure.SCORPION])
SLIDES = 3


@spec(
    title="What's Where, Pharaoh?",
    players=range(2, 5),
    rulebook="rulebook.md",
    restated=True,
    picture=picture,
)
def whats_where(game: Game) -> None:
    """Slide three pyramids, look under the last, and be first to collect six treasures."""
    three_moves = game.ambiguity(
        "three-moves",
        {
            "distinct": "Three different pyramids move.",
            "no-undo": "Any three slides, but none undoes the one just made in this turn.",
            "any": "Any three slides.",
        },
        cites="exactly 3 pyramids",
        why="The text counts pyramids, not slides.",
    )
    taking = game.ambiguity(
        "take",
        {
            "optional": "A player may leave a treasure they lack.",
            "compulsory": "They must take it.",
        },
        cites="may take it",
        why='The text says "may".',
    )
    putting_back = game.ambiguity(
        "put-back",
        {"choice": "The player chooses which goes back.", "latest": "It is the latest found."},
        cites="a treasure you have already found",
        why="The text does not single one out.",
    )
    after_put_back = game.ambiguity(
        "after-put-back",
        {"passes": "The turn passes after putting back.", "again": "The player goes again."},
        cites="under that pyramid",
        why="The text is silent, and the turn passes in the other two cases.",
    )
    next_chip = game.ambiguity(
        "next-chip",
        {"seen": "Taking a chip shows the one below.", "hidden": "The one below is not seen."},
        cites="Only the top chip counts",
        why="The stacks lie face up.",
    )
    empty_handed = game.gap(
        "empty-handed",
        {"passes": "A player with nothing to put back just ends the turn."},
        cites="you must put",
        why="It is the least that lets play go on.",
    )
    stalemate = game.ambiguity(
        "stalemate",
        {
            "play-on": "Only a win ends the game.",
            "draw": "It is drawn once no turn can change anything.",
        },
        cites="The first player to hold six",
        why="The text has no rule for it.",
    )
    common_assumptions(game)
    game.assume("The mummy is an ordinary treasure: the counts need it.", cites="six treasures")
    game.assume("Pyramids move by sliding, as in the first game.")
    game.assume("The board is not reset between turns.")

    board = SlidingBoard(game, cites="On your turn, move")
    under = game.piles("under", per=PYRAMIDS, of=KINDS, holds=3, hidden=True)
    found = (
        game.piles("found", of=KINDS, holds=len(KINDS))
        if putting_back == "latest"
        else game.hands("found", of=KINDS)
    )
    moved = game.pile("moved", of=PYRAMIDS, holds=SLIDES)
    phase = game.phases("sliding", "looking", "took", "put-back")
    game.deal(SETS * KINDS, into=under, cites="eight face-up stacks of three")

    hand, pile = found[game.mover], under[moved.top]
    lifted = ~moved[SLIDES - 1].is_empty
    looking = lifted & (phase == "looking")
    game.reveal(pile.top, when=lifted & ((phase != "took") | (next_chip == "seen")))

    @game.rule(cites=["exactly 3 pyramids", "lift the one that you moved last"], over=board.slides)
    def slide(source: Field, target: Field) -> Rule:
        pyramid = board.at[source]
        may_move = {"distinct": ~moved.has(pyramid), "no-undo": moved.top != pyramid}
        return when(~lifted, board.can_slide(source, target), may_move.get(three_moves, True)).then(
            board.slide(source, target),
            moved.put(pyramid),
            when(moved.size == SLIDES - 1).then(phase.set("looking")),
        )

    @game.rule(cites="If it is a treasure that you lack")
    def take() -> Rule:
        return when(looking, ~pile.is_empty, ~hand.has(pile.top)).then(
            pile.give_top(to=hand), phase.set("took")
        )

    @game.rule(cites="If nothing is there", over={"kind": KINDS})
    def put_back(kind: Treasure) -> Rule:
        if isinstance(hand, Pile):
            may_give, give = hand.top == kind, hand.give_top(to=pile)
        else:
            may_give, give = hand.has(kind), hand.give(kind, to=pile)
        return when(looking, pile.is_empty, may_give).then(give, phase.set("put-back"))

    close = [*(place.set(None) for place in moved), phase.set("sliding")]

    @game.rule(cites=["The turn then passes", "cover it again"])
    def cover() -> Rule:
        may_leave = ~pile.is_empty & (hand.has(pile.top) | (taking == "optional"))
        keeps_turn = (phase == "put-back") & (after_put_back == "again")
        return when(lifted, ~looking | may_leave).then(
            close, when(keeps_turn).then(game.go_again).otherwise(game.end_turn)
        )

    if empty_handed == "passes":

        @game.rule(cites="If nothing is there")
        def put_back_nothing() -> Rule:
            return when(looking, pile.is_empty, hand.is_empty).then(close, game.end_turn)

    complete = [own.size == len(KINDS) for own in found]
    game.ending("six-found", when=some(complete), winners=complete, cites="six different treasures")
    if stalemate == "draw":
        frozen = every(own.has(stack.top) & ~stack.is_empty for own in found for stack in under)
        game.ending("stalemate", when=frozen)
        game.intended("endings-clash", why="A game that has been won is no stalemate.")

    in_play = {kind: under.count(kind) + found.count(kind) for kind in KINDS}
    game.always("chips-conserved", {kind: in_play[kind] == SETS for kind in KINDS})

    declare_memory(game, KINDS, board, under, found, moved, lifted, slide, take)

    game.phrase("under", "the stack under pyramid {key}")
    game.phrase("under.top", "the top chip under pyramid {key}")
    game.phrase("found", "seat {key}'s treasures")
    game.phrase("moved", "the pyramids moved in this turn")
    game.phrase("moved.top", "the pyramid moved last")
    game.phrase(take, "take the treasure")
    game.phrase(put_back, "put the {kind} back")
    game.phrase(slide, "slide the pyramid on {source} to {target}")
    game.phrase(cover, "cover the stack again")
    game.phrase(looking, "a pyramid is lifted")
    for kind in KINDS:
        at_hand = hand.top == kind if isinstance(hand, Pile) else hand.has(kind)
        game.phrase(~at_hand, "the player does not hold the treasure to be put back")
    game.phrase(pile.is_empty, "nothing is under the pyramid")
    game.phrase(~pile.is_empty, "there is a chip under the pyramid")
    game.phrase(hand.has(pile.top), "the top chip is a treasure that the player already holds")
