"""Testing a Python port from pytest, with Hypothesis choosing and shrinking the plays."""

from contextlib import suppress
from random import Random
from typing import Any

from hypothesis import HealthCheck, Phase, Verbosity, find, settings
from hypothesis import strategies as st
from hypothesis.errors import Flaky, NoSuchExample

from rulespec import System, load, random_deal, start
from rulespec._loading import GameRef
from verify._runtime.budget import Budget
from .conformance import REPLY_LIMIT, Examination
from .plays import Play, after, is_sound
from .replies import Failure
from .session import PortRef, Session

_LONGEST_PLAY = 400


def assert_conforms(game: GameRef, port: PortRef, *, seed: int = 0, examples: int = 100) -> None:
    """Raise AssertionError, with a report, unless the port conforms. For use in a test.

    Hypothesis draws and shrinks `examples` plays. The steered plays of :func:`conform` follow.
    """
    __tracebackhide__ = True
    built, budget = load(game), Budget.of()
    failures: list[Failure] = []
    with Session(built, port, REPLY_LIMIT, budget) as session:

        def fails(play: Play) -> bool:
            failure = session.check(built, play)
            failures.extend([failure] if failure else [])
            return failure is not None

        limits = settings(
            max_examples=examples,
            database=None,
            deadline=None,
            derandomize=False,
            phases=[Phase.generate, Phase.shrink],
            suppress_health_check=list(HealthCheck),
            verbosity=Verbosity.quiet,
        )
        with suppress(NoSuchExample, Flaky):
            find(plays(built), fails, settings=limits, random=Random(seed))
        examination = Examination(built, session, seed, 1, budget)
        outcome = examination.diagnose(failures[-1]) if failures else examination.run()
    if not outcome.conforms:
        raise AssertionError("\n".join([str(outcome), *built.notes]))


def plays(game: System) -> st.SearchStrategy[Play]:
    """Moves are picked by number among the legal ones, so that any shrunk list is a play too."""
    names = list(game.named)

    def follow(seed: int, choices: list[tuple[bool, int]]) -> Play:
        deal = random_deal(game, seed)
        state, attempts = start(game, deal=deal), []
        for trespass, number in choices if is_sound(state) else ():
            legal = state.legal_moves
            options = [name for name in names if name not in legal] if trespass else legal
            if options:
                attempts.append(options[number % len(options)])
                state = state if trespass else after(state, attempts[-1]) or state
        return Play(deal, tuple(attempts))

    def lists_of(least: int) -> Any:
        choice = st.tuples(st.sampled_from([False] * 4 + [True]), st.integers(0, len(names)))
        return st.lists(choice, min_size=least, max_size=_LONGEST_PLAY)

    choices = st.sampled_from([0, 20, 100]).flatmap(lists_of)
    return st.builds(follow, st.integers(0, 2**32 if game.deals else 0), choices)
