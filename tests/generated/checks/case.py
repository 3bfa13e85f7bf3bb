"""One generated spec, as the model has it and as rulespec has it."""

from functools import cached_property
from random import Random

from rulespec import start
from tests.generated.declaring import build
from tests.generated.inventing import MOST_POSITIONS, invent
from tests.generated.model.graph import Graph
from tests.generated.oracles.properties import follow


class Case:
    def __init__(self, seed):
        self.seed, self.graph = seed, invent(seed)
        self.recipe = self.graph.recipe

    @cached_property
    def game(self):
        return build(self.recipe)

    def random(self):
        """A fresh stream, so that a check does the same whichever others run."""
        return Random(f"check {self.seed}")


def graph_of(recipe):
    return Graph(recipe, 2 * MOST_POSITIONS)


def start_of(graph, state):
    """The model's set-up that the interpreter's is."""
    everything = state.view().items()
    [node] = [node for node in graph.starts if node.stored.items() <= everything]
    return node


def replayed(graph, trace):
    """Where a play leads in the model, and its last turn."""
    return follow(start_of(graph, start(trace.game, deal=trace.deal)), trace.moves)
