"""The questions that one system raises, as a worker looks for them."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from rulespec import System
from rulespec._core.nodes import Node
from verify._results.questions import Question
from verify._search.inquiry import COMPUTED_STATES, Effort
from verify._transforms.playable import Playable
from .clashes import endings_that_clash, rules_that_clash
from .dead import events
from .forced import forced_result
from .leaks import leaks
from .scene import Scene, Suspicion
from .stalling import stalling
from .steps import steps_that_clash
from .twins import rules_that_may_be_twins

Detectors = Sequence[Callable[[System], Iterator[Suspicion]]]

CLASHES: Detectors = (rules_that_clash, endings_that_clash, steps_that_clash)
ALL: Detectors = (*CLASHES, leaks, forced_result, stalling, rules_that_may_be_twins)


class Raised(NamedTuple):
    questions: list[Question]
    is_small: bool


def conditions(detectors: Detectors, system: System) -> list[Node]:
    """Where the detectors may find something."""
    return [node for detect in detectors for found in detect(system) for node in found.watched]


def to_watch(detectors: Detectors, system: System) -> list[Node]:
    """What the audit's playouts should look out for, so that few more have to be played."""
    return [*conditions(detectors, system), *events(system).values()]


def raise_questions(
    playable: Playable, effort: Effort, detectors: Detectors, missed: Collection[Node]
) -> Raised:
    """`missed` are the conditions that playouts are known not to meet."""
    suspicions = [found for detect in detectors for found in detect(playable.system)]
    watched = (node for s in suspicions for node in s.watched)
    scene = Scene(playable, effort, watched, missed, guided=detectors == ALL)
    questions = [question for s in suspicions if (question := s.judge(scene))]
    graph = scene.whole_graph
    return Raised(questions, bool(graph and graph.states <= COMPUTED_STATES))
