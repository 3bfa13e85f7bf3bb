"""Odds and best play by brute force, on the interpreter alone. They are the oracle for `odds`."""

from collections import Counter
from fractions import Fraction
from itertools import product

from rulespec import FaultError, start
from rulespec._core import deals


class Tree:
    """Every position, with its moves as (chance, next position, whether a turn ended)."""

    def __init__(self, game, most, stop=lambda state: False):
        self.starts, self.moves, self.outcome = Counter(), {}, {"fault": "faulty"}
        for codes, chance in deals.every_deal(game, 1000):
            self.starts[start(game, deal=deals.decode(game, codes))] += chance
        waiting, seen = list(self.starts), {"fault", *self.starts}
        for state in waiting:
            if len(waiting) > most:
                raise OverflowError
            if outcome := "met" if stop(state) else _outcome(state):
                self.outcome[state] = outcome
                continue
            legal = state.legal_moves
            chances = state.chances or dict.fromkeys(legal, Fraction(1, len(legal)))
            self.moves[state] = [(chances[move], *_step(state, move)) for move in legal]
            for _, after, _ in self.moves[state]:
                if after not in seen:
                    seen.add(after)
                    waiting.append(after)

    def expected(self, gain, moves=None):
        """From each position, the expected sum of `gain(next position, whether a turn ended)`."""
        moves = self.moves if moves is None else moves
        alive = set(self.outcome)
        while more := {s for s in moves.keys() - alive if any(m[1] in alive for m in moves[s])}:
            alive |= more
        rows = {state: Counter() for state in moves if state in alive}
        for state, row in rows.items():
            for chance, after, ended in moves[state]:
                row[None] += chance * gain(after, ended)
                if after in rows:
                    row[after] += chance
        for state, row in reversed(rows.items()):
            scale = 1 / (1 - Fraction(row.pop(state, 0)))
            for key in row:
                row[key] *= scale
            for other in rows.values():
                if share := other.pop(state, 0):
                    other.update({key: share * amount for key, amount in row.items()})
        return Counter({state: row[None] for state, row in rows.items()})

    def values(self, payoff, moves=None):
        final = {state: payoff(outcome) for state, outcome in self.outcome.items()}
        return Counter({**self.expected(lambda after, _: final.get(after, 0), moves), **final})

    def at_start(self, values):
        return sum(chance * values[state] for state, chance in self.starts.items())

    def chance(self, test):
        return self.at_start(self.values(test))

    def mean_turns(self, has_turns):
        def is_result(outcome):
            return not isinstance(outcome, str)

        settling = {s: moves for s, moves in self.moves.items() if _settles(s, moves, has_turns)}
        finishes, fizzles = self.values(is_result), self.values(is_result, settling)
        # A turn follows the end of another, unless all that is left of the game is settling.
        turns = self.expected(lambda to, ended: ended * (finishes[to] - fizzles[to]))
        turns.update({state: finishes[state] for state in self.moves})
        return self.at_start(turns) / self.at_start(finishes) if self.at_start(finishes) else None

    def minimax(self, payoff, maximises):
        """Each position's value, by trying every strategy of one side against all the other's."""
        choosing = [s for s, moves in self.moves.items() if len(moves) > 1 and s.mover is not None]
        mine, theirs = ([s for s in choosing if maximises(s) == side] for side in (True, False))

        def strategies(states):
            for choice in product(*(self.moves[state] for state in states)):
                yield {s: [(1, *move[1:])] for s, move in zip(states, choice, strict=True)}

        def extreme(pick, tables):
            return {s: pick(table[s] for table in tables) for s in (*self.moves, *self.outcome)}

        def against(a):
            return [self.values(payoff, self.moves | a | b) for b in strategies(theirs)]

        return extreme(max, [extreme(min, against(a)) for a in strategies(mine)])


def _settles(state, moves, has_turns):
    is_shuffling = any(held for name, held in state.view().items() if name.endswith(".left"))
    is_forced = len(moves) == 1 and not moves[0][2]
    return state.mover is None and (is_shuffling or is_forced or not has_turns)


def _outcome(state):
    try:
        return state.result or (None if state.legal_moves else "stuck")
    except FaultError:
        return "faulty"


def _step(state, move):
    try:
        return state._step(move)
    except FaultError:
        return "fault", False
