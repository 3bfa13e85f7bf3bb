"""The illegal moves that a port is asked to make."""

from collections.abc import Sequence
from itertools import cycle, islice
from random import Random

from rulespec import State, System, Trace
from verify._interop.ports.plays import Play

_MOST = 32  # in one position
_LOOKED_AT = 128  # moves in one position; a game with more has them take turns
_KINDS = 128  # of moves in one rule; beyond that, one move stands for several
_KINDS_OUT_OF_TURN = 8  # the same for outcomes of chance, and while no player is to move
_STRAYS = 0.2  # for each position


def with_refusals(game: System, trace: Trace) -> Play:
    """A play that tries every illegal move in every position of a trace."""
    names = list(game.named)
    attempts: list[str] = []
    for move, _, state in Play(trace.deal, tuple(trace.moves)).steps(game):
        legal = set(state.legal_moves)
        attempts += [*([move] if move else []), *(name for name in names if name not in legal)]
    return Play(trace.deal, tuple(attempts))


class Refusals:
    """Picks each move once for each new set of reasons against it, and a few more at random."""

    def __init__(self, game: System, random: Random, *, sparing: bool) -> None:
        self._game, self._random = game, random
        self._most = 1 if sparing else _MOST
        tests = [condition.node for move in game.named.values() for condition in move.conditions]
        place = {test: number for number, test in enumerate(dict.fromkeys(tests))}
        self._tests = list(place)
        self._turns = cycle(
            (move, number, [place[c.node] for c in move.conditions])
            for number, move in enumerate(game.named.values())
        )
        self._tried: set[tuple[object, ...]] = set()
        self._visited: set[State] = set()

    def at(self, state: State, *, thorough: bool) -> Sequence[str]:
        """`thorough` asks for as many as may be."""
        if state in self._visited and not thorough:
            return ()
        self._visited.add(state)
        legal, truths = set(state.legal_moves), state._evaluate(*self._tests)
        is_decision = state.mover is not None
        stage = (state.result is None, is_decision, len(legal) == 1)
        novel: list[str] = []
        for move, number, tests in islice(self._turns, min(len(self._game.named), _LOOKED_AT)):
            if move.name not in legal and len(novel) < self._most:
                is_in_question = is_decision and not move.chance
                kind = move.rule, number % (_KINDS if is_in_question else _KINDS_OUT_OF_TURN)
                reasons = (kind, *stage, *[truths[test] for test in tests])
                if reasons not in self._tried:
                    self._tried.add(reasons)
                    novel.append(move.name)
        moves = self._game.moves
        strays = min(self._most if thorough else self._random.random() < _STRAYS, len(moves))
        drawn = [move.name for move in self._random.sample(moves, strays)]
        return list(dict.fromkeys(novel + [name for name in drawn if name not in legal]))
