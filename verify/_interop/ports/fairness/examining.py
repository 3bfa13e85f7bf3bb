"""Sampling a port's own chance: each outcome must be legal, and come up as often as is due."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from rulespec import System
from rulespec._base.errors import listing
from verify._interop.ports.replies import Failure, excerpt
from verify._interop.ports.session import Session
from verify._runtime.budget import Budget
from .trials import Row, Trial, trials

FALSE_ALARMS = 1e-6

_ITEMS_TO_A_REPLY = 20_000


@dataclass(frozen=True)
class Fairness:
    """What was tested of a port's own deals, shuffles and dice, with no bias found."""

    tested: Mapping[str, int]
    """How many samples were taken of each."""
    untested: tuple[str, ...]
    """Those that the port refused, or whose chances depend on the position."""
    false_alarms: float = FALSE_ALARMS
    """At most this share of runs accuses a port whose chance is fair."""

    def __str__(self) -> str:
        passed = ", ".join(f"{name} ({times:,} samples)" for name, times in self.tested.items())
        said = [f"No bias found in its own {passed}."] * bool(passed)
        said += [f"Not tested for bias: {listing(self.untested)}."] * bool(self.untested)
        return " ".join(said)


def examine(
    game: System, session: Session, effort: int, budget: Budget
) -> Fairness | Failure | None:
    """None if the port offers no kind of chance that the game has."""
    if not (offered := [trial for trial in trials(game) if trial.source.kind in session.own]):
        return None
    from .bias import TESTS_OF_EACH, bias  # start-up counts

    enough = math.log(TESTS_OF_EACH * len(offered) / FALSE_ALARMS)
    tested = {}
    for trial in (trial for trial in offered if trial.items):
        rows = _sampled(trial, trial.times * effort, session, budget)
        if isinstance(rows, Failure):
            return rows
        if rows and (found := bias(trial, rows, enough)):
            rate = f"Fair chance fails this test at most once in {1 / FALSE_ALARMS:,.0f} runs."
            return Failure("fairness", f"The port's own {trial} is not fair. {found} {rate}")
        if rows:
            tested[str(trial)] = len(rows)
    return Fairness(tested, tuple(str(trial) for trial in offered if str(trial) not in tested))


def _sampled(trial: Trial, times: int, session: Session, budget: Budget) -> list[Row] | Failure:
    """None at all, if the port refuses."""
    rows: list[Row] = []
    batch = max(_ITEMS_TO_A_REPLY // len(trial.items), 1)
    budget.afford(times * (80 + 16 * trial.places), f"testing the port's own {trial}")
    while len(rows) < times:
        budget.keep_going(f"testing the port's own {trial}")
        request = {"items": list(trial.items), "times": min(batch, times - len(rows))}
        samples = session.sample(trial.source._asdict() | request)
        if samples is None or isinstance(samples, Failure):
            return samples or []
        for sample in samples:
            if isinstance(row := trial.read(sample), str):
                said = f"The port's own {trial} gave {excerpt(sample)}, which {row}."
                return Failure("fairness", said)
            rows.append(row)
    return rows
