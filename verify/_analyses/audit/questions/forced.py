"""`forced-result`: best play settles the game before it starts."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from rulespec import System, Trace
from rulespec._core.nodes import Node, and_, not_, or_
from rulespec._display.words import move_in_words
from rulespec._language.policy import BEST
from verify._engines.graph.arrays import Array
from verify._engines.graph.forcing import CHANCE, Contest
from verify._engines.graph.found import Found
from verify._results.figures import Figure
from verify._results.questions import Question
from verify._results.witness import Witness, confirm
from .scene import Scene, Suspicion
from .wording import asked, is_contest, on_endings, side_in_words

_ALWAYS = Figure(1.0, 1.0, 1.0, "computed")


def forced_result(system: System) -> Iterator[Suspicion]:
    if is_contest(system):
        yield Suspicion([], _judge)


def _judge(scene: Scene) -> Question | None:
    """Even a part of the graph may hold a whole strategy."""
    graph = scene.inquiry.graph
    if not graph:
        return None
    game = _Game(scene, graph)
    found = next(filter(None, map(game.won_by, range(len(scene.system.sides)))), None)
    if not (found := found or game.won_by_nobody()):
        return None
    summary, witness = found
    question = asked(
        scene.system,
        "forced-result",
        [],
        summary,
        "Is it all right that the result is settled before the game starts?",
        [
            "Yes: its players are not expected to find the best moves.",
            "No: the start or the rules should change.",
        ],
        on_endings(scene.system),
    )
    basis = f"{'all ' * graph.complete}{graph.states:,} positions"
    return replace(question, witness=witness, frequency=_ALWAYS, policy=BEST, basis=basis)


class _Game:
    def __init__(self, scene: Scene, graph: Found) -> None:
        self._system, self._contest = scene.system, Contest(graph, scene.system)
        self._starts = len(scene.inquiry.origin.deals)
        self._opening = partial(scene.inquiry.origin.trace, graph)

    def won_by(self, side: int) -> tuple[str, Witness] | None:
        system, contest = self._system, self._contest
        wins = system.sole_win(side)
        steps = contest.steps_to(contest.where(wins), self._ours(side), self._starts)
        if steps is None:
            return None
        # The winner hurries, and the others hold out for as long as they can.
        moves, state = [], 0
        hurry = np.where(steps < 0, len(steps), steps)
        while steps[state] > 0:
            resists = contest.chooser[state] != CHANCE and not self._ours(side)[state]
            move, state = next(contest.walk(state, -hurry if resists else hurry))
            moves.append(move)
        who = side_in_words(system, side)
        if not system.hides_nothing:
            return f"Every game is won by {who}, whatever anyone does.", self._witness(moves, wins)
        opens = self._starts == 1 and self._ours(side)[0] and moves
        first = f" A first move that wins is “{move_in_words(system, moves[0])}”." if opens else ""
        return f"{who} can always win, however well the others play.{first}", self._witness(
            moves, wins
        )

    def won_by_nobody(self) -> tuple[str, Witness] | None:
        """Each side can keep from losing."""
        system, contest = self._system, self._contest
        safe = contest.open | contest.over
        for side in range(len(system.sides)):
            safe &= contest.kept(~contest.where(self._loses(side)), self._ours(side))
            if not safe[: self._starts].all():
                return None
        if (contest.distances(contest.over, np.ones_like(safe))[: self._starts] < 0).all():
            return None  # it cannot end at all, which `can-finish` tells
        away = contest.distances(contest.over & safe, safe)
        start = int((away[: self._starts] >= 0).argmax())  # a deal that can end, if there is one
        if away[start] < 0:
            approach, circle = contest.circle(0, safe)
            summary = "With best play the game never ends: every side can keep from losing."
            return summary, self._witness([*approach, *circle], not_(system.over))
        moves = [move for move, _ in contest.walk(start, np.where(away < 0, len(away), away))]
        # It is enough that luck may lead to where play can go on for ever.
        endless = contest.kept(safe & contest.open, contest.chooser != CHANCE)
        lasts = (contest.distances(endless, safe)[: self._starts] >= 0).any()
        result = "is tied, or never ends" if lasts else "is always tied"
        summary = f"With best play the game {result}: every side can keep from losing."
        return summary, self._witness(moves, system.over, start)

    def _ours(self, side: int) -> Array:
        """Where things are hidden, a side cannot be counted on to find the right move."""
        return np.asarray((self._contest.chooser == side) & self._system.hides_nothing)

    def _loses(self, side: int) -> Node:
        seats = self._system.sides[side]
        return or_(
            *(
                and_(e.condition, or_(*e.winners), not_(or_(*(e.winners[s] for s in seats))))
                for e in self._system.endings
            )
        )

    def _witness(self, moves: list[str], goal: Node, start: int = 0) -> Witness:
        return confirm(Trace(self._system, moves, self._opening(start).deal), goal)
