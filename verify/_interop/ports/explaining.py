"""Other readings under which a port is right, or at least less wrong."""

from collections.abc import Callable, Iterable, Sequence

from rulespec import LimitError, RulespecError, System
from rulespec._core.about import Choice
from verify._runtime.budget import Budget
from .plays import Play, rivals
from .replies import Failure
from .session import Session

_MOST_CANDIDATES = 40
_PROBING = 600  # attempts, on which readings are weighed against each other
_MOST_CLUES = 4

Readings = tuple[Choice, ...]


class Explainer:
    """`test` gives the port's first failure in the whole test under a reading."""

    def __init__(
        self,
        game: System,
        session: Session,
        test: Callable[[System], Failure | None],
        budget: Budget,
    ) -> None:
        self._game, self._session, self._test, self._budget = game, session, test, budget

    def explanations(self, failure: Failure) -> list[Readings]:
        """Change one reading after another, following only changes that bear on a failure."""
        level: list[tuple[Readings, System, Failure]] = [((), self._game, failure)]
        seen: set[frozenset[Choice]] = set()
        while level and len(seen) < _MOST_CANDIDATES:
            explanations, following = [], []
            for changed, game, old in level:
                for names, rival in _one_more(changed, game):
                    if frozenset(names) in seen or not (helps := self._helps(rival, old)):
                        continue
                    seen.add(frozenset(names))
                    self._budget.report(f"Testing the port under {' and '.join(map(str, names))}")
                    new = helps if isinstance(helps, Failure) else self._test(rival)
                    if new is None:
                        explanations.append(names)
                    elif new.play and not new.is_breakdown:
                        following.append((names, rival, new))
            if explanations:
                return explanations
            level = following
        return []

    def closest(self, failure: Failure, plays: Iterable[Play]) -> Readings:
        """Change readings for as long as each change takes the port farther through the plays."""
        assert failure.play
        probes, left = [failure.play], _PROBING
        for play in plays:
            probes.append(play)
            if (left := left - len(play.attempts) - 1) <= 0:
                break
        changed: Readings = ()
        game, (agreed, clues) = self._game, self._agreement(self._game, probes)
        while clues:
            self._budget.report("Looking for the closest reading")
            better = []
            for names, rival in _one_more(changed, game):
                if any(self._helps(rival, clue) is True for clue in clues):
                    better.append((*self._agreement(rival, probes), names, rival))
            best = max(better, key=lambda candidate: candidate[0], default=None)
            if not best or best[0] <= agreed:
                break
            agreed, clues, changed, game = best
        return changed

    def _agreement(self, game: System, probes: Sequence[Play]) -> tuple[int, list[Failure]]:
        """In how many positions the port is right before it goes wrong, and a few failures."""
        agreed, clues = 0, dict[object, Failure]()
        for probe in probes:
            failure = self._check(game, probe)
            if failure is None:
                agreed += len(probe.attempts) + 1
            elif failure.play:
                agreed += len(failure.play.attempts)
                if failure.is_breakdown:  # each would cost a restart, or a wait
                    break
                clues.setdefault((failure.kind, failure.names), failure)
        return agreed, list(clues.values())[:_MOST_CLUES]

    def _helps(self, rival: System, old: Failure) -> Failure | bool:
        """True if the port passes the play under this reading, or else a failure that is new."""
        assert old.play
        new = self._check(rival, old.play)
        if new is None:
            return True
        got_as_far = new.play and len(new.play.attempts) == len(old.play.attempts)
        return new if got_as_far and (new.kind, new.names) != (old.kind, old.names) else False

    def _check(self, game: System, play: Play) -> Failure | None:
        try:
            return self._session.check(game, play)
        except LimitError:
            raise
        except RulespecError as error:  # the reading has other deals
            return Failure("chances", str(error))


def _one_more(changed: Readings, game: System) -> list[tuple[Readings, System]]:
    others = rivals(game).items()
    return [((*changed, c), rival) for c, rival in others if c.ambiguity not in dict(changed)]
