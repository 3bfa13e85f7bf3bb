"""Guessing the lemmas that a claim needs.

When z3 offers a state that defeats a proof, a few facts about that state are to blame. If no
sampled state combines them, the guess is that no reachable one does, and the guess is to be
proved in turn. If one does, it leads to a real state that refutes an earlier guess. Samples only
steer: nothing is accepted but by induction.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from math import prod

from rulespec._core import nodes
from rulespec._core.deals import set_up
from rulespec._core.evaluate import after
from rulespec._core.nodes import TRUE, Node, const, eq, not_
from .changes import conjuncts
from .induction import Care, Induction, Obstacle
from .samples import Samples, States

MOST_GUESSES = 100
_LARGEST_BLAME = 400  # nodes; beyond this the guesses are only unrolling a play
_CONVINCING = 4  # samples that would combine some facts if those were independent
_FEW_VALUES = 6
_RIVALS = 3


class Inference:
    """One attempt to find and prove lemmas that imply a claim."""

    def __init__(self, induction: Induction, samples: Samples) -> None:
        self._induction, self._samples = induction, samples
        self._guesses: list[Node] = []
        self._certain = {TRUE, *(part for lemma in induction.lemmas for part in conjuncts(lemma))}

    def prove(self, claim: Node) -> None:
        induction, samples = self._induction, self._samples
        for _ in range(MOST_GUESSES * induction.effort):
            obstacle = self._first_obstacle(claim)
            if obstacle is None:
                return induction.accept([*self._guesses, claim], 1)
            if obstacle.values is None:
                break
            if obstacle.at_start:
                samples.run_from(set_up(samples.system, obstacle.values))
            else:
                facts = self._blame(obstacle.condition, States(samples.system, [obstacle.values]))
                if len(nodes.walk(facts)) > _LARGEST_BLAME * induction.effort:
                    break
                alike = samples.where_all(facts)
                if not alike:
                    self._guesses.append(_never(self._generalise(facts, obstacle.move is None)))
                    continue
                if obstacle.move:
                    state = samples.states[alike.bit_length() - 1]
                    samples.run_from(after(samples.system, obstacle.move, state))
            if samples.where(not_(claim)):
                return None
            self._guesses = [guess for guess in self._guesses if not samples.where(not_(guess))]
        return induction.induct([[guess] for guess in self._guesses], "rough")

    def _first_obstacle(self, claim: Node) -> Obstacle | None:
        for guess in reversed(self._guesses):
            if obstacle := self._obstacle_to(guess, "hasty"):
                return obstacle
        return self._induction.in_any_state(claim, self._guesses, "hasty")

    def _obstacle_to(self, guess: Node, care: Care) -> Obstacle | None:
        induction = self._induction
        return induction.at_start(guess) or induction.in_a_step(
            guess, [*self._guesses, guess], care
        )

    def _blame(self, condition: Node, state: States) -> list[Node]:
        """Simple facts about the one state that are enough to make the condition hold."""
        facts, seen, stack = [], set(self._certain), [condition]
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
                    parts = [max(true, key=lambda part: (part in seen, self._share(part)))]
                stack += parts
            elif selector := _selector(atom):
                value = const(next(iter(state.column(selector))))
                stack += [eq(selector, value), nodes.substitute([fact], {selector: value})[0]]
            else:
                facts.append(fact)
        return facts

    def _generalise(self, facts: list[Node], at_root: bool) -> Sequence[Node]:
        """Fewer facts, that most likely never hold together either.

        A false guess at the root of a chain costs most, so there the samples are trusted last.
        """
        convincing = self._convincing_groups(facts)[:_RIVALS]
        for group in convincing:
            if not self._obstacle_to(_never(group), "rough"):
                return group
        if convincing and not at_root:
            return convincing[0]
        inductive = self._inductive_part(facts)
        for fact in list(inductive):
            rest = [other for other in inductive if other is not fact]
            if not (self._samples.where_all(rest) or self._obstacle_to(_never(rest), "rough")):
                inductive = rest
        return inductive or next(iter(convincing), facts)

    def _convincing_groups(self, facts: list[Node]) -> list[Sequence[Node]]:
        """Facts too common to miss each other in the samples by luck. The commonest come first."""
        samples = self._samples
        pool = [f for f in dict.fromkeys([*facts, *_weakened(facts)]) if samples.where(not_(f))]
        share = {fact: self._share(fact) for fact in pool}
        kept = sorted(pool, key=share.__getitem__)
        for fact in list(kept):
            rest = [other for other in kept if other is not fact]
            if not samples.where_all(rest):
                kept = rest
        pairs = [pair for pair in combinations(pool, 2) if not samples.where_all(pair)]
        groups: list[Sequence[Node]] = [*pairs, kept] if len(kept) > 2 else [*pairs]
        expected = [(len(samples.states) * prod(map(share.__getitem__, g)), g) for g in groups]
        expected.sort(key=lambda entry: -entry[0])
        return [group for times, group in expected if times >= _CONVINCING]

    def _inductive_part(self, facts: list[Node]) -> list[Node]:
        """The most of these facts that no move can bring together, if there are such."""
        while not self._samples.where_all(facts):
            obstacle = self._obstacle_to(_never(facts), "rough")
            if obstacle is None:
                return facts
            if obstacle.at_start or obstacle.values is None:
                break
            before = States(self._samples.system, [obstacle.values])
            facts = [fact for fact in facts if before.where(fact)]
        return []

    def _share(self, fact: Node) -> float:
        return self._samples.where(fact).bit_count() / max(len(self._samples.states), 1)


def _never(facts: Iterable[Node]) -> Node:
    return not_(nodes.and_(*facts))


def _selector(atom: Node) -> Node | None:
    """What decides which variables the atom reads, if anything does."""
    for node in nodes.walk([atom]):
        if node.op in ("ite", "pick") and any(option.op != "const" for option in node.args[1:]):
            return node.args[0]
    return None


def _weakened(facts: Iterable[Node]) -> Iterator[Node]:
    """A variable such as a phase, which has one value, does not have each of the others."""
    for fact in facts:
        if fact.op == "eq" and (fact.args[0].op, fact.args[1].op) == ("var", "const"):
            variable, value = fact.args
            if variable.high - variable.low < _FEW_VALUES:
                codes = map(const, range(variable.low, variable.high + 1))
                yield from (nodes.ne(variable, code) for code in codes if code is not value)
