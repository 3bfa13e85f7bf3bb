"""A game's proof obligations as an SMT-LIB script."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

import z3

from rulespec import System, load
from rulespec._core.nodes import TRUE, Node, and_, not_
from rulespec._loading import GameRef
from verify._runtime.budget import Budget
from .changes import conjuncts
from .integers import Integers
from .obligations import Obligations, dealt_fairly
from .prover import Prover
from .terms import Term
from .unrolling import Unrolling

_PREAMBLE = """\
; Each check looks for a counterexample to one obligation. If all say unsat, every claim holds in
; every reachable state. A sat is a gap in the proof, and not yet a fault in the game.
; An enumeration's members are numbered from 0, and none is -1. A long sum after a move is given
; by how much it changes. Steps that simplify to nothing are left out.
(set-logic ALL)"""


def to_smtlib(game: GameRef, budget: Budget | None = None) -> str:
    """The obligations for in-range and the declared invariants, and for the lemmas they need."""
    system = load(game)
    claims = {p.name: p.clauses for p in system.properties if p.kind != "sometimes"}
    claims["in-range"] = (("in-range", not_(system.any_fault)),)
    budget = budget or Budget.of()
    prover = Prover(system, budget)
    prover.prove(claims)
    budget.keep_going("finding the lemmas")  # or some would be missing, unseen
    titles = {lemma: f"lemma {number}" for number, lemma in enumerate(prover.lemmas, 1)}
    for name, clauses in claims.items():
        titles |= {node: name if part == name else f"{name}: {part}" for part, node in clauses}
    script = _Script(system, titles)
    body = [
        line
        for depth, stage in groupby(titles, prover.depth)
        for line in script.stage(list(stage), 1 if depth is None else depth)
    ]
    heading = map(_comment, [f"{system.title} for {system.players}", *system.notes])
    return "\n".join([*heading, _PREAMBLE, *script.declarations(), *body]) + "\n"


class _Script:
    def __init__(self, system: System, titles: Mapping[Node, str]) -> None:
        self._system, self._titles = system, titles
        self._obligations = Obligations(system)
        self._encoding = Integers(self._name)
        self._assumed: list[Node] = []

    def declarations(self) -> Iterator[str]:
        """Of the variables that the stages so far have read."""
        for variable in self._encoding.variables:
            sort = "Bool" if (variable.low, variable.high) == (0, 1) else "Int"
            yield f"(declare-const {self._text(self._encoding.form(variable))} {sort})"
        yield from (f"(assert {self._text(axiom)})" for axiom in self._encoding.axioms)

    def stage(self, clauses: Sequence[Node], depth: int) -> Iterator[str]:
        """Prove clauses by k-induction, with k = depth, and assume them from then on."""
        if depth == 1:
            yield from self._at_start(clauses)
            yield from self._assume(clauses)
            for clause in clauses:
                for move, broken in self._obligations.breaks(clause):
                    yield self._check(f"{self._titles[clause]}, after {move.name}", broken)
            return
        for clause in clauses:
            if depth:
                yield from self._unrolled(clause, depth)
            for part in () if depth else conjuncts(clause) or [TRUE]:
                yield self._check(f"{self._titles[clause]}, from the above", not_(part))
            yield from self._assume([clause])

    def _at_start(self, clauses: Sequence[Node]) -> Iterator[str]:
        yield "(push 1)"
        yield from map(self._assert, dealt_fairly(self._system))
        for clause in clauses:
            fails = self._obligations.fails_at_start(clause)
            yield self._check(f"{self._titles[clause]}, after the set-up", fails)
        yield "(pop 1)"

    def _unrolled(self, clause: Node, depth: int) -> Iterator[str]:
        for from_start in (True, False):
            play = Unrolling(self._system, from_start=from_start)
            facts = dealt_fairly(self._system) if from_start else []
            for moves in range(depth + 1):
                holds, *known = play.now([clause, *self._assumed])
                facts += known
                if from_start == (moves < depth):
                    origin = "the set-up" if from_start else "anywhere"
                    title = f"{self._titles[clause]}, {moves} moves from {origin}"
                    yield self._check(title, and_(*facts, not_(holds)))
                facts += [holds, *play.step()[0]]

    def _assume(self, clauses: Sequence[Node]) -> Iterator[str]:
        self._assumed += clauses
        return (f"{_comment(f'Assume {self._titles[c]}')}\n{self._assert(c)}" for c in clauses)

    def _check(self, title: str, counterexample: Node) -> str:
        return f"{_comment(title)}\n(push 1)\n{self._assert(counterexample)}\n(check-sat)\n(pop 1)"

    def _assert(self, fact: Node) -> str:
        return f"(assert {self._text(self._encoding.truth(fact))})"

    def _text(self, term: Term) -> str:
        return " ".join(z3.Z3_ast_to_string(self._encoding.terms.ref, term).split())

    def _name(self, variable: Node) -> str:
        """A plain symbol, whatever the author called it. The number keeps it apart from all."""
        plain = re.sub("[^A-Za-z0-9-]+", ".", variable.name).strip(".")
        return f"v{len(self._encoding.variables)}.{plain}"


def _comment(text: str) -> str:
    return "; " + "".join(letter if letter.isprintable() else " " for letter in text)
