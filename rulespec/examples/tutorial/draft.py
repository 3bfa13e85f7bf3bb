from rulespec import Field, Game, Rule, some, spec, when

PYRAMIDS = range(1, 9)
MIDDLE = Field(1, 1)
TREASURES = ["mummy", "amulet", "cat", "crown", "scarab", "vase"]


@spec(players=range(2, 5), rulebook="pharaoh.md")
def pharaoh(game: Game) -> None:
    around = [Field(row, col) for row in range(3) for col in range(3) if (row, col) != MIDDLE]
    start = dict(zip(around, PYRAMIDS, strict=True))
    at = game.grid("board", rows=3, cols=3, of=[None, *PYRAMIDS], start=start)
    under = game.piles("under", per=PYRAMIDS, of=TREASURES, holds=3, hidden=True)
    found = game.hands("found", of=TREASURES)
    slides = game.variable("slides", of=range(4))
    last = game.variable("last", of=[None, *PYRAMIDS])
    game.deal(4 * TREASURES, into=under)

    hand, pile = found[game.mover], under[last]
    lifted = (slides == 3) & ~last.is_empty
    end_turn = [slides.set(0), last.set(None), game.end_turn]
    game.reveal(pile.top, when=lifted)

    @game.rule(cites="move three pyramids", over={"source": at.fields, "target": at.fields})
    def slide(source: Field, target: Field) -> Rule:
        return when(
            slides < 3, source in at.neighbours(target), at[target].is_empty, at[source] != last
        ).then(
            at[target].set(at[source]), at[source].set(None), last.set(at[source]), slides.add(1)
        )

    @game.rule(cites="if you lack that treasure")
    def take() -> Rule:
        return when(lifted, ~pile.is_empty, ~hand.has(pile.top)).then(
            pile.give_top(to=hand), end_turn
        )

    @game.rule(cites="cover it again")
    def cover() -> Rule:
        return when(lifted, ~pile.is_empty).then(end_turn)

    @game.rule(cites="If nothing is there", over={"kind": TREASURES})
    def put_back(kind: str) -> Rule:
        return when(lifted, pile.is_empty, hand.has(kind)).then(hand.give(kind, to=pile), end_turn)

    complete = [own.size == 6 for own in found]
    game.ending("six-found", when=some(complete), winners=complete, cites="treasures win")
    game.always("chips-conserved", {k: under.count(k) + found.count(k) == 4 for k in TREASURES})
