"""`exercise`: a student's answer, held against a solution that the student does not see."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from rulespec import LimitError, RulespecError, System, load
from rulespec._base.errors import counted, unknown
from rulespec._loading import GameRef, with_players
from verify._analyses.audit.auditing import audit
from verify._analyses.check.checking import check
from verify._analyses.check.properties import invariants
from verify._analyses.compare.comparing import compare
from verify._authoring.examples import SOLUTIONS
from verify._runtime.budget import Budget, Progress
from verify._runtime.limits import limited
from .feedback import Feedback
from .knowledge import wrong_knowledge
from .lockstep import same_play
from .telling import told


@limited
def check_exercise(
    game: GameRef,
    *,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    progress: Progress | None = None,
) -> Feedback:
    """Check an answer to the exercise that its spec is named after."""
    answer = load(game)
    solutions = {path.stem: path for path in sorted(SOLUTIONS.glob("*.py"))}
    if answer.name not in solutions:
        why = unknown("exercise", answer.name, solutions)
        raise RulespecError(f"{why} The name of the spec's function says which exercise it is.")
    budget = Budget.of(time_limit, memory_limit, progress)
    with budget.in_force():
        mistake = next(_mistakes(answer, load(solutions[answer.name]), budget), None)
    return mistake or Feedback(answer, "Your spec plays just as the rules say.", right=True)


def _mistakes(answer: System, solution: System, budget: Budget) -> Iterator[Feedback]:
    for players in solution.about.spec.players:
        if players not in answer.about.spec.players:
            yield Feedback(answer, f"The game must be open to {counted(players, 'player')}.")
            continue
        ours, theirs = (with_players(game, players) for game in (answer, solution))
        # The order of the readings is the student's own affair.
        ours = load(ours, readings=_declared(ours, theirs.readings))
        yield from _in_one_build(ours, theirs, budget)
        for doubt in theirs.ambiguities:
            for reading in doubt.readings:
                if not (chosen := _declared(ours, {doubt.name: reading})):
                    kind = "gap" if doubt.is_gap else "ambiguity"
                    lack = f"Declare the {kind} `{doubt.name}`, with the reading `{reading}`."
                    yield Feedback(ours, lack, cites=theirs.about.quoting(doubt.cites))
                elif reading != doubt.default:
                    builds = load(ours, readings=chosen), load(theirs, readings=chosen)
                    where = f"Take the reading `{reading}` of `{doubt.name}`."
                    for mistake in _in_one_build(*builds, budget):
                        yield replace(mistake, summary=f"{where} {mistake.summary}")
    yield from _open_questions(answer, solution)


def _declared(game: System, readings: Mapping[str, str]) -> dict[str, str]:
    known = {doubt.name: doubt.readings for doubt in game.ambiguities}
    return {name: reading for name, reading in readings.items() if reading in known.get(name, ())}


def _in_one_build(answer: System, solution: System, budget: Budget) -> Iterator[Feedback]:
    yield from _broken_properties(answer, budget)
    [pair] = compare(answer, against=solution, ignore_names=True, progress=budget.progress).pairs
    has_secrets = not (answer.hides_nothing and solution.hides_nothing)
    if pair.witness and (twin := pair.witness.twin):
        plays = same_play(answer, solution, budget)
        yield told(*plays) if plays else told(pair.witness.trace, twin, pair.differences[0])
    elif has_secrets:
        # Face up, a choice of two closed doors is like one of three: some win, and some lose.
        if not solution.hides_nothing and (plays := same_play(answer, solution, budget)):
            yield told(*plays)
        # Without one matching of the moves, nothing has yet compared the chances of a guess.
        weigh = pair.verdict == "unknown" and not solution.hides_nothing
        yield from wrong_knowledge(answer, solution, budget, weigh=weigh)
    elif pair.verdict == "unknown":
        raise LimitError(f"Your spec could not be checked against the rules. {pair.summary}")


def _broken_properties(answer: System, budget: Budget) -> Iterator[Feedback]:
    """A comparison cannot see these, and they tend to point straight at the mistake."""
    names = ["no-peeking", *invariants(answer)]
    for finding in check(answer, properties=names, progress=budget.progress).results:
        if finding.verdict == "violated":
            summary = f"`{finding.name}` is violated. {finding.summary}"
            yield Feedback(answer, summary, finding.witness, cites=finding.cites)
        elif finding.verdict == "unknown":
            raise LimitError(f"`{finding.name}` could not be checked. {finding.summary}")


def _open_questions(answer: System, solution: System) -> Iterator[Feedback]:
    """Only of the kinds that the solution settles: an exercise need not be a fair game."""
    if kinds := {intention.kind for intention in solution.about.intentions}:
        audited = audit(answer, jobs=1)
        if not audited.complete:
            raise LimitError(f"The audit could not be finished. {audited._setback}.")
        for question in audited.games[0].questions:
            if question.kind in kinds:
                summary = (
                    f"Your spec plays as it should, but the audit's question `{question.kind}` "
                    f"is still open. {question.summary}"
                )
                yield Feedback(answer, summary, question.witness, cites=question.cites)
