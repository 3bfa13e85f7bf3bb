"""Testing a port: whether it conforms, and if not, where and under which reading it would."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from rulespec import LimitError, RulespecError, System, Trace, load
from rulespec._base.errors import counted, listing
from rulespec._core.about import Choice
from rulespec._loading import GameRef
from verify._results.encoding import Displayed
from verify._results.witness import Witness
from verify._results.wording import options_for
from verify._runtime.budget import OUT_OF_TIME, Budget, Progress
from verify._runtime.limits import limited
from verify._runtime.shell import quoted
from . import citing
from .coverage import Coverage, measure
from .fairness.examining import Fairness, examine
from .plays import Play, rivals
from .replies import Failure
from .session import PortRef, Session
from .shrinking import Shrinker
from .steering.planning import plan
from .steering.refusals import with_refusals
from .vectors import Vectors

REPLY_LIMIT = 10.0

_MOST_CANDIDATES = 40
_MOST_MOVES_SHOWN = 60

Readings = tuple[Choice, ...]


@dataclass(frozen=True)
class Mismatch:
    """What a port got wrong."""

    kind: str
    """`result`, `mover`, `legal moves`, `chances`, `view`, `refusal`, `fairness`, `crash`, `hang`
    or `protocol`."""
    message: str
    cites: tuple[str, ...] = ()
    """Sentences of the rulebook."""
    attempts: tuple[str, ...] = ()
    """The moves sent to the port: the witness's, and any illegal ones that matter."""
    stderr: str = ""
    """The last of the port's standard error, or of a Python port's traceback."""


@dataclass(frozen=True)
class Conformance(Displayed):
    """The outcome of testing a port. `str()` of it is the report."""

    game: System
    conforms: bool | None
    """True means that it passed every play, which is not a proof. None: a limit was hit."""
    passed: int
    """How many plays it passed."""
    compared: tuple[str, ...] = ()
    coverage: Coverage | None = None
    """What was tested, if the port conforms."""
    mismatch: Mismatch | None = None
    witness: Witness | None = None
    """A short play to where the port goes wrong."""
    explanations: tuple[tuple[str, ...], ...] = ()
    """Each smallest set of other readings under which the port passes the whole test."""
    complete: bool = True
    """False if a limit cut the test, the shrinking or the explaining short."""
    _setback: str = field(default=OUT_OF_TIME, repr=False)  # why, if it is not complete
    fairness: Fairness | None = None
    """What was tested of the port's own shuffles and dice, if it offers them and conforms."""

    @property
    def explained_by(self) -> tuple[str, ...]:
        """The readings in :attr:`explanations`, each as `ambiguity=reading`."""
        return tuple(dict.fromkeys(name for names in self.explanations for name in names))

    _omitted = ("game",)

    def _added(self) -> dict[str, Any]:
        return {"explained_by": self.explained_by, "notes": self.game.notes}

    def __str__(self) -> str:
        if self.coverage:
            lines = [f"Compared: {', '.join(self.compared)}.", *self.coverage.lines()]
            lines += [str(self.fairness)] if self.fairness else []
            return "\n  ".join(["The port conforms: tested, not proved.", *lines])
        if not self.mismatch:
            return f"{self._setback}. The port had passed {self.passed:,} plays."
        return "\n  ".join(["The port does not conform.", *self._details(self.mismatch)])

    def _details(self, mismatch: Mismatch) -> Iterator[str]:
        if self.witness:
            for name, cards in self.witness.trace.deal.items():
                yield f"Deal {name}: {', '.join(map(str, cards))}"
            moves = self.witness.moves
            if moves:
                shown = ["..."] * (len(moves) > _MOST_MOVES_SHOWN) + [*moves[-_MOST_MOVES_SHOWN:]]
                count = counted(len(moves), "move")
                yield f"After {count}, in turn {self.witness.turns}: {', '.join(shown)}"
            else:
                yield "At the start:"
        yield mismatch.message
        yield from (f"{self.game.about.spec.says}: {sentence}" for sentence in mismatch.cites)
        if self.explanations:
            follows = ", or ".join(" and ".join(names) for names in self.explanations)
            yield f"This port follows {follows}. It passes every test when read that way."
            meanings = {
                f"{ambiguity.name}={name}": meaning
                for ambiguity in self.game.ambiguities
                for name, meaning in ambiguity.readings.items()
            }
            yield from (f"  {name}: {meanings.get(name, '')}" for name in self.explained_by)
        if mismatch.stderr:
            yield "Its last standard error:"
            yield from (f"  {line}" for line in mismatch.stderr.splitlines())
        if not self.complete:
            yield f"{self._setback}, so there may be a shorter play, or a reading that fits."


@limited
def conform(
    game: GameRef,
    port: PortRef,
    *,
    plays: Vectors | Trace | None = None,
    seed: int = 0,
    effort: int = 1,
    reply_limit: float = REPLY_LIMIT,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    progress: Progress | None = None,
) -> Conformance:
    """Test a port: a command as a list of words, or a function from a request to its reply.

    The plays are steered to every rule and to where readings part, unless `plays` gives them.
    """
    built, budget = load(game), Budget.of(time_limit, memory_limit, progress)
    given = None if plays is None else _given(built, plays)
    if plays is not None and len(plays.game.notes) > len(built.notes):
        built = plays.game  # the same game, with what its file has to say
    with Session(built, port, reply_limit, budget) as session:
        outcome = Examination(built, session, seed, effort, budget).run(given)
        budget.so_far(_even_so, outcome)  # a port may be slow to stop
    return outcome


def _even_so(outcome: Conformance, why: str) -> Conformance:
    return outcome


def _cut_short(outcome: Conformance, why: str) -> Conformance:
    return replace(outcome, complete=False, _setback=why)


def _given(game: System, plays: Vectors | Trace) -> Sequence[Play]:
    theirs = plays.game
    options = [quoted(*option) for option in options_for(theirs, game)]
    differences = options if theirs.name == game.name else [f"the game {theirs.name}"]
    if differences:
        raise RulespecError(f"These plays are for other settings. Give {listing(differences)}.")
    if isinstance(plays, Vectors):
        return plays._plays
    _ = plays.turns  # refuses a trace with an illegal move
    return [with_refusals(game, plays)]


class Examination:
    def __init__(
        self, game: System, session: Session, seed: int, effort: int, budget: Budget
    ) -> None:
        self._game, self._session, self._budget = game, session, budget
        self._seed, self._effort = seed, effort
        self._passed = 0

    def run(self, given: Sequence[Play] | None = None) -> Conformance:
        game, session = self._game, self._session
        self._budget.so_far(_cut_short, self._undecided())
        try:
            if failure := session.greet():
                return self.diagnose(failure)
            plays = []
            for play in given or plan(game, self._seed, self._effort, self._budget):
                plays.append(play)
                self._budget.report(f"Testing the port: play {len(plays):,}")
                if failure := session.check(game, play):
                    return self.diagnose(failure, plays)
                self._passed += 1
                self._budget.so_far(_cut_short, self._undecided())
            fairness = None if given else examine(game, session, self._effort, self._budget)
            if isinstance(fairness, Failure):
                return self._report(fairness)
        except LimitError:
            return self._undecided()
        coverage = measure(game, plays, session.offer)
        return Conformance(game, True, self._passed, self._compared(), coverage, fairness=fairness)

    def _undecided(self) -> Conformance:
        return Conformance(self._game, None, self._passed, self._compared(), complete=False)

    def diagnose(self, failure: Failure, plays: Sequence[Play] = ()) -> Conformance:
        game, session = self._game, self._session
        explanations: list[Readings] = []
        complete, repeats = False, True
        shrinker = Shrinker(game, session, failure, self._budget)
        if self._budget.publish:
            self._budget.so_far(_cut_short, self._report(failure))
        with suppress(LimitError):
            if not failure.is_breakdown and (surplus := session.out_of_step()):
                return self._report(surplus)
            if citing.unknown_sights(game, failure):
                # Another reading may have other variables. How it plays says more than that.
                session.compares_views = False
                if deeper := session.first_failure(game, plays):
                    shrinker = Shrinker(game, session, deeper, self._budget)
                session.compares_views = not deeper
            elif failure.play and failure.kind != "hang":
                repeats = session.check(game, failure.play) is not None
            if repeats:
                shrinker.shrink(self._seed)
                compared_views, session.compares_views = session.compares_views, True
                explanations = self._explain(shrinker.best)
                session.compares_views = compared_views
                self._shorten_by_hunting(shrinker, explanations)
            complete = True
        found = shrinker.best
        if not repeats:
            advice = "It did not happen again: is the port random, or does `start` keep something?"
            found = replace(found, message=f"{found.message} {advice}")
        return replace(self._report(found, tuple(explanations)), complete=complete)

    def _explain(self, failure: Failure) -> list[Readings]:
        """Change one reading after another, following only changes that bear on a failure."""
        if failure.is_breakdown or not failure.play:
            return []
        level: list[tuple[Readings, System, Failure]] = [((), self._game, failure)]
        seen: set[frozenset[Choice]] = set()
        while level and len(seen) < _MOST_CANDIDATES:
            explanations, following = [], []
            for changed, game, old in level:
                for label, rival in rivals(game).items():
                    names = (*changed, label)
                    if len(dict(names)) < len(names):
                        continue
                    if frozenset(names) in seen or not (helps := self._helps(rival, old)):
                        continue
                    seen.add(frozenset(names))
                    self._budget.report(f"Testing the port under {' and '.join(map(str, names))}")
                    new = helps if isinstance(helps, Failure) else self._test_fully(rival)
                    if new is None:
                        explanations.append(names)
                    elif not new.is_breakdown:
                        following.append((names, rival, new))
            if explanations:
                return explanations
            level = following
        return []

    def _helps(self, rival: System, old: Failure) -> Failure | bool:
        """True if the port passes the play under this reading, or else a failure that is new."""
        assert old.play
        try:
            new = self._session.check(rival, old.play)
        except LimitError:
            raise
        except RulespecError:  # the reading has other deals
            return False
        if new is None:
            return True
        got_as_far = new.play and len(new.play.attempts) == len(old.play.attempts)
        return new if got_as_far and (new.kind, new.names) != (old.kind, old.names) else False

    def _test_fully(self, rival: System) -> Failure | None:
        plays = plan(rival, self._seed, self._effort, self._budget)
        return self._session.first_failure(rival, plays)

    def _shorten_by_hunting(self, shrinker: Shrinker, explanations: Sequence[Readings]) -> None:
        if explanations and shrinker.best.play and len(shrinker.best.play.attempts) > 4:
            from .steering.partings import partings

            rival = load(self._game, readings=dict(explanations[0]))
            for trace in partings(self._game, rival, self._seed, self._effort, self._budget):
                shrinker.offer(Play(trace.deal, tuple(trace.moves)))

    def _report(self, failure: Failure, explanations: tuple[Readings, ...] = ()) -> Conformance:
        game, play = self._game, failure.play
        mismatch = Mismatch(failure.kind, failure.message, stderr=failure.log)
        witness = None
        if play:
            trace = play.trace(game)
            witness = Witness(trace)
            refused = [move for move, legal, _ in play.steps(game) if move and not legal]
            said = [failure.message, citing.reason(failure, trace)]
            if refused and failure.is_breakdown:
                said.append(f"It had been sent {listing(refused[-3:])}, which it should refuse.")
            elif refused := refused[: -1 if failure.kind == "refusal" else None]:
                said.append(f"It had refused {listing(refused, 3)}; that must change nothing.")
            readings = [name for names in explanations for name in names]
            cites = citing.sentences(game, failure, trace, readings)
            message = " ".join(filter(None, said))
            mismatch = replace(mismatch, message=message, cites=cites, attempts=play.attempts)
        named = tuple(tuple(map(str, choices)) for choices in explanations)
        return Conformance(
            game, False, self._passed, self._compared(), None, mismatch, witness, named
        )

    def _compared(self) -> tuple[str, ...]:
        offer = self._session.offer
        views = "views" if isinstance(offer, bool) else f"views ({', '.join(offer)})"
        chances = ["chances"] * self._session.gave_chances
        return ("legal moves", "mover", "result", "refusals", *chances, *[views] * bool(offer))
