"""Whether a system has any of some defects. Nothing is spent on proofs or on short witnesses."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import islice

from rulespec import System, Trace
from rulespec._core.nodes import Node, or_
from verify._analyses.breaches import breaches
from verify._analyses.check.peeking import no_peeking
from verify._analyses.check.properties import check_properties, invariants
from verify._analyses.compare.survey import hunted
from verify._search.inquiry import Effort, Inquiry
from verify._search.sampling.hunting import Sample, soonest_of
from verify._search.traps import TrapFinder
from verify._transforms.playable import Playable

Defects = dict[str, Trace | None]
"""By property, with a play to the breach if the check will need one to find it again."""


def by_checking(playable: Playable, names: Collection[str], effort: Effort) -> Defects:
    found = check_properties(playable, list(names), effort)
    return {f.name: None for f in found if f._is_defect}


def by_playing(
    playable: Playable, names: Collection[str], effort: Effort, lead: Trace | None = None
) -> Defects:
    """`lead` has shown the defect under other readings. A rare one is not lost by bad luck."""
    system = playable.system
    fails = {name: goal for name, goal in breaches(system).items() if name in names}
    if replayed := {n: play for n, goal in fails.items() if (play := _replay(lead, system, goal))}:
        return {**replayed}
    inquiry = Inquiry(playable, {}, effort, invariants(system), watched=list(fails.values()))
    played = list(islice(hunted(inquiry), 1)) if fails or "can-finish" in names else []
    if set(names) == {"can-finish"} and _shows_a_trap(played, effort):  # with no more games
        return {"can-finish": None}
    played = played and list(hunted(inquiry))
    plays = {name: soonest_of(played, goal) for name, goal in fails.items()}
    defects: Defects = {name: play for name, play in plays.items() if play}
    if "can-finish" in names and _shows_a_trap(played, effort):
        defects["can-finish"] = None
    if "no-peeking" in names and no_peeking(inquiry).verdict == "violated":
        defects["no-peeking"] = None
    return defects


def _shows_a_trap(played: Sequence[Sample], effort: Effort) -> bool:
    if not any(sample.capped for sample in played):
        return False
    ends = or_(played[0].system.over, played[0].system.stuck)
    return TrapFinder(played, ends, effort.level, effort.budget, hasty=True).finds_any()


def _replay(lead: Trace | None, system: System, goal: Node) -> Trace | None:
    for at, state in enumerate(replace(lead, game=system)._legal_states() if lead else ()):
        if lead and state._holds(goal):
            return Trace(system, lead.moves[:at], lead.deal)
    return None
