from itertools import permutations

from rulespec import Game, Rule, choose, every, smallest, spec, total, when


@spec(title="The Tower of Hanoi", players=1)
def hanoi(game: Game) -> None:
    """Move a tower disc by disc, never a larger onto a smaller. Disc 1 is the smallest."""
    pegs = range(1, game.parameter("pegs", 3, allowed=range(3, 9)) + 1)
    discs = range(1, game.parameter("discs", 5, allowed=range(1, 65)) + 1)
    peg_of = game.array("peg", per=discs, of=pegs, start=pegs[0])

    bare = len(discs) + 1
    top = {peg: smallest(choose(peg_of[d] == peg, d, bare) for d in discs) for peg in pegs}

    @game.rule(over={"source": pegs, "target": pegs})
    def move(source: int, target: int) -> Rule:
        """The top disc of one peg goes onto a larger disc or a bare peg."""
        return when(top[source] < top[target]).then(
            when(top[source] == disc).then(peg_of[disc].set(target)) for disc in discs
        )

    game.always("discs-conserved", total(peg_of.count(peg) for peg in pegs) == len(discs))
    game.sometimes("solved", every(peg == pegs[-1] for peg in peg_of))

    # The smallest disc can go to any other peg.
    moves = total(top[source] < top[target] for source, target in permutations(pegs, 2))
    game.always("enough-moves", moves >= len(pegs) - 1)

    game.phrase("peg", "the peg of disc {key}")
    game.phrase(move, "move a disc from peg {source} to peg {target}")
