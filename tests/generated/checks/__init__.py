"""Each check takes a `Case`. It fails an assertion, or raises `Unfit` if it has to skip it."""

import traceback
from functools import partial

from tests.generated.model.graph import Unfit
from . import (
    auditing,
    comparing,
    guiding,
    likening,
    playing,
    porting,
    questioning,
    searching,
    solving,
    verdicts,
    wording,
)
from .case import Case

# Each check, and every how many seeds it runs: the dear ones cannot have them all.
CHECKS = {
    "interpreter": (playing.interpreter, 1),
    "check": (partial(verdicts.properties, engine="auto"), 10),
    "check-networkx": (partial(verdicts.properties, engine="networkx"), 23),
    "check-z3": (partial(verdicts.properties, engine="z3"), 499),
    "shortest-z3": (verdicts.shortest_by_z3, 61),
    "distances": (guiding.distances, 29),
    "guided": (guiding.plays, 19),
    "ranking": (verdicts.inferred_ranking, 19),
    "reworded": (comparing.rewording, 8),
    "changed": (comparing.change, 3),
    "compare": (comparing.readings, 101),
    "disguised": (likening.disguise, 31),
    "nameless": (likening.change, 11),
    "odds": (solving.under_policies, 11),
    "best-play": (solving.best_for_all, 13),
    "best-reply": (solving.best_reply, 9),
    "audit": (auditing.conclusions, 127),
    "questions": (questioning.questions, 29),
    "search": (searching.player, 23),
    "decisions": (porting.decisions, 7),
    "phrases": (wording.phrases, 3),
}


def outcomes(seed, names=None):
    """For each check that is due or named: checked, skipped or failed, and why it failed."""
    case = Case(seed)
    due = names or [name for name, (_, every) in CHECKS.items() if seed % every == 0]
    return {name: outcome(CHECKS[name][0], case) for name in due}


def outcome(check, case):
    try:
        check(case)
    except Unfit:
        return "skipped", ""
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        return "failed", f"{error!r} at `{frame.line}`"
    return "checked", ""
