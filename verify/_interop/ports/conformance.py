"""Testing a port: whether it conforms, and if not, where and under which reading it would."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from rulespec import LimitError, RulespecError, System, Trace, load
from rulespec._base.errors import listing
from rulespec._loading import GameRef, with_players
from verify._results.witness import Witness
from verify._results.wording import options_for
from verify._runtime.budget import Budget, Progress
from verify._runtime.limits import limited
from verify._runtime.shell import quoted
from . import citing
from .coverage import Coverage, measure
from .differing import discrepancies
from .explaining import Explainer, Readings
from .fairness.examining import examine
from .plays import Play
from .replies import Failure
from .session import PortRef, Session
from .shrinking import Shrinker
from .steering.planning import plan
from .steering.refusals import with_refusals
from .vectors import Vectors
from .verdicts import Conformance, Mismatch

REPLY_LIMIT = 10.0

_FOR_OTHER_COUNTS = 0.5  # of the work, which they share
_SHORT, _SHORT_IF_EXPLAINED = 20, 4  # attempts; a failing play of no more is left as it is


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

    Unless `plays` gives them, the plays exhaust a small game, and are steered to the rare cases of
    a larger one. Each other number of players that the port says it plays gets a shorter test.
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
    """The test of a port at one number of players, which goes on to the others."""

    def __init__(
        self, game: System, session: Session, seed: int, effort: int, budget: Budget
    ) -> None:
        self._game, self._session, self._budget = game, session, budget
        self._seed, self._effort = seed, effort
        self._given: Sequence[Play] | None = None
        self._main = game  # at the number of players that gets the whole test
        self._passed = 0
        self._covered: dict[int, Coverage] = {}

    def run(self, given: Sequence[Play] | None = None) -> Conformance:
        self._given = given
        self._budget.so_far(_cut_short, self._undecided())
        try:
            if failed := self._at_this_count():
                return failed
            compared = self._compared()
            fairness = None
            if not given:
                fairness = examine(self._main, self._session, self._effort, self._budget)
            if isinstance(fairness, Failure):
                return replace(self._report(fairness), other_counts={})
            for game in self._at_other_counts(self._main):
                with self._turning_to(game):
                    if failed := self._at_this_count():
                        return failed
        except LimitError:
            return self._undecided()
        coverage = self._covered.pop(self._main.players)
        outcome = Conformance(self._main, True, self._passed, compared, coverage)
        return replace(outcome, fairness=fairness, other_counts=self._covered)

    def _at_this_count(self) -> Conformance | None:
        game, session, plays = self._game, self._session, []
        if failure := session.greet():
            return self.diagnose(failure)
        for play in self._given or self._plan(game):
            plays.append(play)
            self._budget.report(f"Testing the port: play {self._passed + 1:,}")
            if failure := session.check(game, play):
                return self.diagnose(failure)
            self._passed += 1
            self._budget.so_far(_cut_short, self._undecided())
        is_main = game is self._main
        self._covered[game.players] = measure(game, plays, session.offer, readings=is_main)
        return None

    def _plan(self, game: System) -> Iterable[Play]:
        others = len(self._counts()) - 1
        share = 1 if game.players == self._main.players else _FOR_OTHER_COUNTS / max(others, 1)
        return plan(game, self._seed, self._effort, self._budget, share)

    def _counts(self) -> list[int]:
        said = () if self._given else self._session.player_counts
        return [count for count in said if count in self._main.about.spec.players]

    def _at_other_counts(self, game: System) -> Iterator[System]:
        for count in self._counts():
            if count == game.players:
                continue
            try:
                other = with_players(game, count)
            except RulespecError:  # it does not go with the other settings
                continue
            yield other

    @contextmanager
    def _turning_to(self, game: System) -> Iterator[None]:
        """Test with other players meanwhile. The port is greeted again before, and afterwards."""
        before = self._game, self._session
        self._session.stop(politely=True)
        try:
            with self._session.for_game(game) as self._session:
                self._game = game
                self._session.greet()
                yield
        finally:
            self._game, self._session = before

    def _undecided(self) -> Conformance:
        return Conformance(self._main, None, self._passed, self._compared(), complete=False)

    def diagnose(self, failure: Failure) -> Conformance:
        game, session = self._game, self._session
        explanations: list[Readings] = []
        closest: Readings = ()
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
                if deeper := session.first_failure(game, self._given or self._plan(game)):
                    shrinker = Shrinker(game, session, deeper, self._budget)
                session.compares_views = not deeper
            elif failure.play and failure.kind != "hang":
                repeats = session.check(game, failure.play) is not None
            if repeats:
                shrinker.shrink(self._seed)
                compared_views, session.compares_views = session.compares_views, True
                explanations, closest = self._explain(shrinker.best)
                session.compares_views = compared_views
                self._shorten_by_hunting(shrinker, explanations)
            complete = True
        found = shrinker.best
        if not repeats:
            advice = "It did not happen again: is the port random, or does `start` keep something?"
            found = replace(found, message=f"{found.message} {advice}")
        outcome = self._report(found, tuple(explanations))
        return replace(outcome, complete=complete, closest=tuple(map(str, closest)))

    def _explain(self, failure: Failure) -> tuple[list[Readings], Readings]:
        if failure.is_breakdown or not failure.play or not self._game.ambiguities:
            return [], ()
        explainer = Explainer(self._game, self._session, self._test_fully, self._budget)
        if explanations := explainer.explanations(failure):
            return explanations, ()
        return [], explainer.closest(failure, self._given or self._plan(self._game))

    def _test_fully(self, rival: System) -> Failure | None:
        if failure := self._session.first_failure(rival, self._plan(rival)):
            return failure
        for other in self._at_other_counts(rival):
            with self._turning_to(other):
                if failure := self._session.first_failure(other, self._plan(other)):
                    return replace(failure, play=None)  # which is no play for these players
        return None

    def _shorten_by_hunting(self, shrinker: Shrinker, explanations: Sequence[Readings]) -> None:
        """Cutting moves out of a play seldom finds the quickest way to a kind of position."""
        game, play = self._game, shrinker.best.play
        longest = _SHORT_IF_EXPLAINED if explanations else _SHORT
        if not play or len(play.attempts) <= longest or shrinker.best.is_breakdown:
            return
        from .steering.partings import look_alikes, partings

        how = self._seed, self._effort, self._budget
        if explanations:
            rival = load(game, readings=dict(explanations[0]))
            traces: Iterable[Trace] = partings(game, rival, *how)
        else:
            traces = look_alikes(play.trace(game).final, *how)
        refused = play.attempts[-1:] * (shrinker.best.kind == "refusal")
        for trace in traces:
            shrinker.offer(Play(trace.deal, (*trace.moves, *refused)))

    def _report(self, failure: Failure, explanations: tuple[Readings, ...] = ()) -> Conformance:
        game, play = self._game, failure.play
        mismatch = Mismatch(failure.kind, failure.message, stderr=failure.log)
        if failure.right and failure.given:
            mismatch = replace(mismatch, differences=discrepancies(failure.right, failure.given))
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
        outcome = Conformance(game, False, self._passed, self._compared(), None, mismatch, witness)
        return replace(outcome, explanations=named, other_counts=dict(self._covered))

    def _compared(self) -> tuple[str, ...]:
        offer = self._session.offer
        views = "views" if isinstance(offer, bool) else f"views ({', '.join(offer)})"
        chances = ["chances"] * self._session.gave_chances
        return ("legal moves", "mover", "result", "refusals", *chances, *[views] * bool(offer))
