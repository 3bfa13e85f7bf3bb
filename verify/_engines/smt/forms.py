"""What the two translations of nodes to z3 share."""

from abc import ABC, abstractmethod
from typing import Any

import z3

from rulespec._core.nodes import Node, walk
from .terms import Term, Terms


class Encoding(ABC):
    """Translates each node once."""

    def __init__(self) -> None:
        self.terms = Terms()
        self.variables: dict[Node, None] = {}
        self.axioms: list[Term] = []
        """That the variables met so far lie in their ranges."""
        self._forms: dict[Node, Any] = {}

    @abstractmethod
    def truth(self, node: Node) -> Term:
        """That a condition holds."""

    @abstractmethod
    def read(self, model: Any, node: Node) -> int:
        """A translated node's value in a model."""

    @abstractmethod
    def _translate(self, node: Node) -> Any:
        """A node's form, given that its operands have theirs."""

    def form(self, node: Node) -> Any:
        if node not in self._forms:
            for new in walk([node], self._forms):
                self._forms[new] = self._translate(new)
                if new.op == "var":
                    self.variables[new] = None
        return self._forms[node]

    def _evaluated(self, model: Any, term: Term) -> Term:
        result = (z3.Ast * 1)()
        z3.Z3_model_eval(self.terms.ref, model.model, term, True, result)
        return self.terms.make(lambda _: result[0])

    def _numeral(self, model: Any, term: Term) -> int:
        return int(z3.Z3_get_numeral_string(self.terms.ref, self._evaluated(model, term)))
