"""One system, with plays to the positions that its questions are about."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from rulespec import State, System, Trace
from rulespec._core import nodes
from rulespec._core.nodes import FALSE, Node, not_
from verify._analyses.check.properties import invariants
from verify._engines.graph.found import Found
from verify._results.questions import Question
from verify._results.witness import Witness, confirm, disagreement
from verify._search.inquiry import Effort, Inquiry
from verify._transforms.playable import Playable

_LISTED_PER_EFFORT = 1000  # unlike positions of a whole graph
_HITS_PER_EFFORT = 4  # for each policy
_GAMES_FOLLOWED = 4
_MOVES_FOLLOWED = 300  # in all
_MET_PER_EFFORT = 12  # of the positions of those games, or of a part of a graph


class Example(NamedTuple):
    state: State
    play: Callable[[], Trace]  # which leads to it
    is_soonest: bool = False  # of all positions with its condition

    def witness(self, *moves: str) -> Witness:
        """The play, and these moves after it, replayed."""
        trace = self.play()
        if trace.final != self.state:
            raise disagreement(trace)
        longer = Trace(trace.game, [*trace.moves, *moves], trace.deal)
        return confirm(longer, nodes.TRUE, "moves" if self.is_soonest and not moves else None)


class Suspicion(NamedTuple):
    """Conditions to look out for, and what decides whether there is a question."""

    watched: Sequence[Node]
    judge: Callable[["Scene"], Question | None]


class Scene:
    def __init__(
        self,
        playable: Playable,
        effort: Effort,
        watched: Iterable[Node],
        missed: Collection[Node] = (),
        *,
        guided: bool = False,
    ) -> None:
        claims = {node: [("it never holds", not_(node))] for node in watched}
        self.inquiry = Inquiry(playable, claims, effort, invariants(playable.system))
        self.system: System = playable.system
        self.effort = effort
        self._missed = {FALSE, *missed}
        self._guided = guided

    @property
    def whole_graph(self) -> Found | None:
        graph = self.inquiry.graph
        return graph if graph and graph.complete else None

    def meets(self, condition: Node) -> bool:
        """Whether some play was found that does, with no solver asked."""
        if self._hit(condition) is not None:
            return True
        return self._may_meet(condition) and any(s.hits(condition) for s in self.inquiry.samples())

    def witness(self, condition: Node) -> Witness | None:
        """A short play to the condition. Only `--deep` asks a solver for one."""
        if self.effort.level > 1 or self.meets(condition):
            return self.inquiry.answer(condition).witness
        answer = self.inquiry.guided(condition) if self._guided and not self.whole_graph else None
        return answer.witness if answer else None

    def examples(self, condition: Node, unlike_in: Iterable[Node] = ()) -> Iterator[Example]:
        """Positions with the condition, the soonest first.

        From a graph, one stands for all that agree on the variables of `unlike_in`.
        """
        if (graph := self.inquiry.graph) and self._hit(condition) is not None:
            yield from self._in_time(self._from_graph(graph, condition, unlike_in))
        if self._may_meet(condition):
            yield from self._in_time(self._from_playouts(condition))

    def with_frequency(self, question: Question, condition: Node) -> Question:
        frequency, policy = self.inquiry.frequency(condition)
        return replace(question, frequency=frequency, policy=policy)

    @cached_property
    def games(self) -> list[list[Example]]:
        """Every position of a few random games."""
        games, left = [], _MOVES_FOLLOWED
        for sample in islice(self.inquiry.samples(), 1):
            for number in range(_GAMES_FOLLOWED):
                play = sample.play(number, left)
                states = enumerate(play._sound_states())
                games.append([Example(state, partial(play._up_to, n)) for n, state in states])
                if (left := left - len(play.moves)) <= 0:
                    break
        return games

    def _may_meet(self, condition: Node) -> bool:
        """Whether playouts have anything to add."""
        return not (self.whole_graph or condition in self._missed)

    def _hit(self, condition: Node) -> int | None:
        graph = self.inquiry.graph
        return graph.hits[list(self.inquiry.goals).index(condition)] if graph else None

    def _from_graph(
        self, graph: Found, condition: Node, unlike_in: Iterable[Node]
    ) -> Iterator[Example]:
        holds, kinds = graph.evaluate([condition, nodes.digest(nodes.support(unlike_in))])
        places = np.flatnonzero(holds)
        firsts = np.sort(places[np.unique(kinds[places], return_index=True)[1]])
        most = self.effort.level * (_LISTED_PER_EFFORT if graph.complete else _MET_PER_EFFORT)
        for index in firsts[:most].tolist():
            play = partial(self.inquiry.origin.trace, graph, index)
            yield Example(State(self.system, graph.values(index)), play, index == firsts[0])

    def _from_playouts(self, condition: Node) -> Iterator[Example]:
        level = self.effort.level
        for sample in self.inquiry.samples():
            for play in islice(sample.soonest(condition), level * _HITS_PER_EFFORT):
                yield Example(play.final, partial(play._up_to, None))
            if sample.hits(condition):
                break
        else:
            return
        # A watch notes only the first time in each game, and later ones may be unlike it.
        met = [
            example for game in self.games for example in game if example.state._holds(condition)
        ]
        yield from met[:: len(met) // (level * _MET_PER_EFFORT) + 1]

    def _in_time(self, examples: Iterator[Example]) -> Iterator[Example]:
        for example in examples:
            self.effort.budget.keep_going()
            yield example
