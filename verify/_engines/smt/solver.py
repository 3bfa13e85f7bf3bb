"""The one place where z3 is asked anything."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from threading import Event, Thread

import z3

from rulespec._core.nodes import TRUE, Node
from verify._runtime.budget import Budget
from .booleans import Booleans
from .forms import Encoding
from .integers import Integers, Tallies, is_linear
from .terms import Term

BRIEF = 400_000
"""Work, in z3's own units, that is over too soon to need interrupting."""

_PATIENCE = 2  # brief failures in a row, after which integers are kept for the hard questions
_CHEAPER_IN_INTEGERS = 3  # units of their work that take as long as one in Booleans
_MOST_WORK = 2**32 - 1
_WORK_OF_A_TERM = 40  # making one takes as long as this much of z3's work


@dataclass
class Allowance:
    """The work that some solvers may still do together."""

    left: float = math.inf


class Solver:
    """Facts, and questions on top of them. Work is limited by count, so answers repeat."""

    def __init__(
        self, encoding: Encoding, budget: Budget, allowance: Allowance | None = None
    ) -> None:
        self._encoding = encoding
        self._allowance = allowance or Allowance()
        self._work_done = 0
        self._terms = encoding.terms
        self._budget = budget
        # The solvers for particular logics take far longer to start on each question.
        self._z3 = z3.SimpleSolver(ctx=self._terms.context)
        self._z3.set(relevancy=0)
        self._z3.set(ctrl_c=False)  # z3's own handler would swallow the interrupt
        self._switches: dict[Node, Term] = {}
        self._switched: dict[int, Node] = {}
        self._asking = self._terms.fresh()
        self._limit = -1
        self.core: list[Node] = []
        """After a check that gave False, the assumptions that it needed."""

    def add(self, *facts: Node) -> None:
        for fact in facts:
            self._assert(self._encoding.truth(fact))

    def check(
        self, question: Node = TRUE, *, assuming: Iterable[Node] = (), limit: int
    ) -> bool | None:
        """Whether all this can hold, or None if that takes too much work. A limit of 0 is none.

        The solver forgets the question afterwards, but keeps what it learns about assumptions.
        """
        if self._budget.expired or self._allowance.left <= 0:
            return None
        asked = self._encoding.truth(question)
        switches = [self._switch(condition) for condition in assuming]
        self._assert(self._terms.and_(self._encoding.axioms))
        self._encoding.axioms.clear()
        if question is TRUE:
            return self._answer(switches, limit)
        self._z3.push()
        try:
            # Asserted outright, it would be simplified, and its sums no longer match the facts'.
            self._assert(self._terms.or_([self._terms.not_(self._asking), asked]))
            return self._answer([self._asking, *switches], limit)
        finally:
            self._z3.pop()

    def values(self, nodes: Iterable[Node]) -> list[int]:
        """After a check that gave True. Variables that it did not involve are at their lowest."""
        model, encoding = self._model, self._encoding
        return [
            node.low
            if node.op == "var" and node not in encoding.variables
            else encoding.read(model, node)
            for node in nodes
        ]

    def _assert(self, term: Term) -> None:
        if term is not self._terms.true:
            z3.Z3_solver_assert(self._terms.ref, self._z3.solver, term)

    def _switch(self, condition: Node) -> Term:
        """A literal that turns the condition on for one check."""
        if condition not in self._switches:
            switch = self._switches[condition] = self._terms.fresh()
            self._switched[switch.value] = condition
            self._assert(
                self._terms.or_([self._terms.not_(switch), self._encoding.truth(condition)])
            )
        return self._switches[condition]

    def _answer(self, switches: Sequence[Term], limit: int) -> bool | None:
        answer = self._run(switches, min(limit or BRIEF, BRIEF))
        if answer is None and not 0 < limit <= BRIEF:
            answer = self._run_interruptibly(switches, math.ceil(min(limit, self._allowance.left)))
        self._charge()
        if answer:
            self._model = self._z3.model()
        elif answer is False:
            needed = self._z3.unsat_core()  # its items as Python objects would take far longer
            get = partial(z3.Z3_ast_vector_get, self._terms.ref, needed.vector)
            core = (get(place).value for place in range(len(needed)))
            self.core = [self._switched[key] for key in core if key in self._switched]
        return answer

    def _charge(self) -> None:
        done = self._z3.statistics().get_key_value("rlimit count")
        done //= _CHEAPER_IN_INTEGERS if isinstance(self._encoding, Integers) else 1
        done += _WORK_OF_A_TERM * self._terms.requests
        self._allowance.left -= done - self._work_done
        self._work_done = done

    def _run(self, switches: Sequence[Term], limit: int) -> bool | None:
        if limit != self._limit:
            self._limit = limit
            self._z3.set(rlimit=min(limit, _MOST_WORK))
        assumed = (z3.Ast * len(switches))(*switches)
        answer = z3.Z3_solver_check_assumptions(
            self._terms.ref, self._z3.solver, len(switches), assumed
        )
        return None if answer == z3.Z3_L_UNDEF else bool(answer == z3.Z3_L_TRUE)

    def _run_interruptibly(self, switches: Sequence[Term], limit: int) -> bool | None:
        """z3 works in a thread, so that this one can heed Ctrl-C and the deadline."""
        answer: list[bool | None] = [None]
        done = Event()

        def work() -> None:
            try:
                answer[0] = self._run(switches, limit)
            finally:
                done.set()

        Thread(target=work).start()
        try:
            while not done.wait(0.05) and not self._budget.expired:
                pass
        finally:
            while not done.is_set():
                z3.Z3_solver_interrupt(self._terms.ref, self._z3.solver)
                done.wait(0.01)
        return answer[0]


class Portfolio:
    """Puts a question in Booleans and, if that is slow, in integers too."""

    def __init__(
        self, budget: Budget, facts: Iterable[Node] = (), allowance: Allowance | None = None
    ) -> None:
        self._budget, self._allowance = budget, allowance
        self._facts = list(facts)
        self._solvers: dict[type[Encoding], tuple[Solver, int]] = {}
        self._credit = _PATIENCE

    def add(self, *facts: Node) -> None:
        self._facts += facts

    def check(
        self, question: Node, *, assuming: Sequence[Node] = (), limit: int, integers: bool = True
    ) -> bool | None:
        for share in sorted({BRIEF, limit}):
            answer = self._ask(Booleans, question, assuming, share)
            if answer is None and integers and is_linear([question, *assuming, *self._facts]):
                if share == BRIEF and self._ask(Tallies, question, assuming, BRIEF) is False:
                    return False
                if self._credit > 0 or share > BRIEF:
                    answer = self._ask(Integers, question, assuming, share * _CHEAPER_IN_INTEGERS)
                    self._credit = self._credit - 1 if answer is None else _PATIENCE
            if answer is not None:
                return answer
        return None

    def values(self, nodes: Iterable[Node]) -> list[int]:
        return self._last.values(nodes)

    def core(self) -> list[Node]:
        return self._last.core

    def _ask(
        self, kind: type[Encoding], question: Node, assuming: Sequence[Node], limit: int
    ) -> bool | None:
        if kind not in self._solvers:
            self._solvers[kind] = Solver(kind(), self._budget, self._allowance), 0
        self._last, told = self._solvers[kind]
        self._last.add(*self._facts[told:])
        self._solvers[kind] = self._last, len(self._facts)
        return self._last.check(question, assuming=assuming, limit=limit)
