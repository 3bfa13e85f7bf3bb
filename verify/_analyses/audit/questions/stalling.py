"""`stalling`: rivals can keep the game from ending, though they could end it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from rulespec import State, System, Trace
from rulespec._base.errors import counted
from rulespec._core.nodes import TRUE
from verify._engines.graph.structure import hopeless
from verify._engines.native.status import Status
from verify._results.questions import Question
from verify._results.witness import confirm
from verify._search.endless import Circle, circles, circles_near
from .scene import Scene, Suspicion
from .wording import asked, on_endings, side_in_words

_NEAR = 40  # positions at each end of a game, near which circles are looked for
_PROBES = 64  # games, of which one must end


def stalling(system: System) -> Iterator[Suspicion]:
    if len(system.sides) > 1 and system.endings:
        yield Suspicion([], _judge)


def _judge(scene: Scene) -> Question | None:
    if graph := scene.whole_graph:
        # Where no end can be reached nobody has the choice: that is for `can-finish` to tell.
        hopeful = ~hopeless(graph, scene.system.over)
        for circle in circles(graph, scene.system, hopeful):
            start = list(scene.inquiry.origin.deals).index(circle.start._values)
            opening = scene.inquiry.origin.trace(graph, start)
            return _question(opening, circle, is_exact=scene.system.hides_nothing)
        return None
    for near in (part for game in scene.games for part in (game[:_NEAR], game[_NEAR:][-_NEAR:])):
        plays = {example.state._values: example.play for example in reversed(near)}
        states = [example.state for example in near]
        for circle in circles_near(scene.system, states, scene.effort.budget):
            question = _question(plays[circle.start._values](), circle, is_exact=False)
            if question.witness and _can_end(scene, question.witness.trace.final):
                return question
    return None


def _can_end(scene: Scene, state: State) -> bool:
    batches = (
        sample.playouts.run(sample.seed, 0, _PROBES, cap=sample.cap, start=state._values)
        for sample in islice(scene.inquiry.samples(), 1)
    )
    return any((batch.status == Status.FINISHED).any() for batch in batches)


def _question(opening: Trace, circle: Circle, *, is_exact: bool) -> Question:
    system = opening.game
    if circle.alone is None:
        alone = "None of them can do it alone" if is_exact else "None was seen to do it alone"
        summary = f"The players can keep the game going for ever if all go along with it. {alone}."
    else:
        side = side_in_words(system, circle.alone)
        summary = f"From some positions {side} can keep the game going for ever, whoever objects."
    rules = list(dict.fromkeys(system.named[move].rule for move in circle.moves))
    question = asked(
        system,
        "stalling",
        [],
        summary,
        "May players put off the end for ever?",
        [
            "Yes: they are trusted to play on.",
            "No: a rule is needed, such as a draw by repetition or a limit on turns.",
        ],
        [*system.about.cites_of(*rules), *on_endings(system)],
    )
    trace = Trace(system, [*opening.moves, *circle.approach, *circle.moves], opening.deal)
    again = f"The play's last {counted(len(circle.moves), 'move')} can be repeated without end."
    if _has_luck(trace, len(circle.moves)):
        again += " Other luck changes the moves, but cannot force an end."
    return replace(question, witness=confirm(trace, TRUE), details=(again,))


def _has_luck(trace: Trace, last: int) -> bool:
    """Whether chance could have gone another way in the last so many moves."""
    return any(len(state.chances) > 1 for state in list(trace._sound_states())[-last:])
