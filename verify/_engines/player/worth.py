"""How good the end of a game is for each side, as a number round `EVEN`."""

from typing import NamedTuple

from rulespec import System
from rulespec._core.nodes import FALSE, TRUE, Node, add, and_, const, div, ite, mul, not_, or_, sub

EVEN = 2**26

_WIN = 2**24
_PATIENCE = 256  # after so many moves, half of what there is to gain by haste is gone


class Worth(NamedTuple):
    by_side: list[Node]
    won: int
    """Anything above this is a win, and nothing but a win is wanted."""
    lost: int


def worth(game: System, clock: Node) -> Worth:
    """A win is the better the sooner it comes, and a loss the later. A lead in scores adds a bit.

    Where the spec's payoff is the score, or who wins is not at stake, the score comes first.
    """
    finished = and_(game.over, not_(game.faulty))
    scores = [add(*(game.scores[seat] for seat in side if game.scores)) for side in game.sides]
    largest = max(max(-score.low, score.high, 1) for score in scores)

    def scaled(score: Node, most: int) -> Node:
        return div(mul(score, const(most)), const(largest))

    def haste(most: int) -> Node:
        return div(const(most * _PATIENCE), add(clock, const(_PATIENCE)))

    verdicts = {won for ending in game.endings for won in ending.winners or [FALSE]}
    is_about_scores = game.about.spec.payoff == "score" or verdicts == {TRUE}
    if (game.scores and is_about_scores) or verdicts == {FALSE}:
        sooner = haste(_WIN // 4 // largest)
        endless = scaled(const(scores[0].low), _WIN) if game.team else FALSE
        values = [ite(finished, add(scaled(score, _WIN), sooner), endless) for score in scores]
        return Worth([add(value, const(EVEN)) for value in values], 2 * EVEN, 0)

    stake, values = add(const(_WIN // 2), haste(_WIN // 2)), []
    for result, score in zip(_results(game), scores, strict=True):
        rivals = sub(add(*scores), score)
        lead = sub(score, div(rivals, const(max(len(scores) - 1, 1))))
        ended = add(mul(result, stake), scaled(lead, _WIN // 16))
        values.append(ite(finished, ended, mul(stake, const(-game.team))))
    return Worth([add(v, const(EVEN)) for v in values], EVEN + _WIN // 4, EVEN - _WIN // 4)


def _results(game: System) -> list[Node]:
    """For each side: 1 for a win, 0 for a tie and -1 for a loss."""
    wins = [
        or_(*(and_(e.condition, e.winners[seat]) for e in game.endings for seat in side))
        for side in game.sides
    ]
    if game.team:
        drawn = or_(*(ending.condition for ending in game.endings if ending.draw))
        return [ite(wins[0], TRUE, sub(drawn, TRUE))]
    return [sub(own, or_(*wins[:side], *wins[side + 1 :])) for side, own in enumerate(wins)]
