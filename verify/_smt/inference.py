"""Guessing the lemmas that a claim needs.

When z3 offers a state that defeats a proof, a few facts about that state are to blame. If no
sampled state combines them, the guess is that none ever does, and the guess is to be proved in
turn. If one does, it leads to a real state that refutes an earlier guess. Samples only steer:
nothing is accepted but by induction.
"""

from collections.abc import Sequence
from functools import reduce
from itertools import combinations
from math import prod
from operator import and_

from rulespec._core import nodes
from rulespec._core.nodes import TRUE, Node, const, eq, not_
from verify._smt.induction import Induction, Obstacle
from verify._smt.samples import Samples, States

MOST_GUESSES = 150


def infer(induction: Induction, samples: Samples, claim: Node) -> None:
    """Accept the claim, if lemmas that imply it can be found and proved."""
    guesses: list[Node] = []
    for _ in range(MOST_GUESSES * induction.effort):
        obstacle = _first_obstacle(induction, claim, guesses)
        if obstacle is None:
            induction.accept([*guesses, claim], 1)
            return
        if obstacle.values is None:
            break
        if obstacle.at_start:
            samples.run_from(samples.dealt(obstacle.values))
        else:
            facts = _blame(obstacle.condition, States(induction.system, [obstacle.values]), samples)
            alike = _all_hold(facts, samples)
            if not alike:
                guesses.append(not_(nodes.and_(*_fewest(facts, samples))))
                DEBUG and print("guess", obstacle.move and obstacle.move.name, sh(guesses[-1]))
                continue
            if obstacle.move is None:
                return
            samples.run_from(samples.after(samples.states[alike.bit_length() - 1], obstacle.move))
        if samples.where(not_(claim)):
            return
        DEBUG and print("refuted", sum(bool(samples.where(not_(guess))) for guess in guesses))
        guesses = [guess for guess in guesses if not samples.where(not_(guess))]
    induction.induct(guesses)


import os

DEBUG = os.environ.get("SMTDEBUG")


def sh(n):
    return repr(n) if not n.args else f"{n.op}({','.join(map(sh, n.args))})"[:400]


def _first_obstacle(induction: Induction, claim: Node, guesses: Sequence[Node]) -> Obstacle | None:
    for guess in reversed(guesses):
        if obstacle := induction.at_start(guess) or induction.in_a_step(guess, guesses):
            return obstacle
    return induction.in_any_state(claim, guesses)


def _blame(condition: Node, state: States, samples: Samples) -> list[Node]:
    """Simple facts about the one state that are enough to make the condition hold."""
    facts, seen, stack = [], {TRUE}, [condition]
    while stack:
        fact = stack.pop()
        if fact in seen:
            continue
        seen.add(fact)
        negated = fact.op == "not"
        atom = fact.args[0] if negated else fact
        if atom.op in ("and", "or"):
            parts = [not_(arg) if negated else arg for arg in atom.args]
            if (atom.op == "or") != negated:
                true = [part for part in parts if state.where(part)]
                parts = [max(true, key=lambda p: (p in seen, samples.where(p).bit_count()))]
            stack += parts
        elif selector := _selector(atom):
            value = const(next(iter(state.column(selector))))
            stack += [eq(selector, value), nodes.substitute([fact], {selector: value})[0]]
        else:
            facts.append(fact)
    return facts


def _selector(atom: Node) -> Node | None:
    """What decides which variables the atom reads, if anything does."""
    for node in nodes.walk([atom]):
        if node.op in ("ite", "pick") and any(option.op != "const" for option in node.args[1:]):
            return node.args[0]
    return None


def _all_hold(facts: Sequence[Node], samples: Samples) -> int:
    return reduce(and_, map(samples.where, facts), samples.all)


def _fewest(facts: Sequence[Node], samples: Samples) -> Sequence[Node]:
    """Facts that never hold together in the samples, and so common that it is hardly by luck."""
    share = {f: (samples.where(f).bit_count() + 1) / (len(samples.states) + 2) for f in facts}
    kept = sorted(facts, key=share.__getitem__)
    for fact in list(kept):
        rest = [other for other in kept if other is not fact]
        if rest and not _all_hold(rest, samples):
            kept = rest
    small = (group for size in (1, 2) for group in combinations(facts, size))
    groups = [*(group for group in small if not _all_hold(group, samples)), kept]
    return max(groups, key=lambda group: prod(map(share.__getitem__, group)))
