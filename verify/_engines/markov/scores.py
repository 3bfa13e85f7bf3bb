"""The mean scores of the finished games."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from rulespec._core.nodes import Node
from verify._runtime.budget import Budget
from .graph import FINISHED, Graph
from .measures import measure


def mean_scores(
    graph: Graph, scores: Sequence[Node], budget: Budget, *, exact: bool
) -> tuple[list[Fraction], float]:
    """The means, and a bound on their error as floats. Some game must be able to finish."""
    finished = graph.outcome >= FINISHED
    table = np.array([graph.answers[score][finished] for score in scores], np.int64)
    distinct, which = np.unique(table, axis=1, return_inverse=True)
    outcome = graph.outcome.copy()
    outcome[finished] = FINISHED + which.ravel()
    by_scores = replace(graph, outcome=outcome, outcomes=FINISHED + distinct.shape[1])
    found = measure(by_scores, budget, exact=exact, turns=False)
    if not exact and found.finished <= 2 * found.error:  # too rare for floats to divide by
        found, exact = measure(by_scores, budget, exact=True, turns=False), True
    chances, total = found.chances[FINISHED:], found.finished
    means = [
        sum((chance * score for chance, score in zip(chances, row, strict=True)), Fraction(0))
        / total
        for row in distinct.tolist()
    ]
    # Chance that is misplaced moves a mean by at most twice the largest score.
    share = found.error if exact else 4 * found.error / float(total)
    return means, share * int(abs(distinct).max())
