"""Which readings close a gap or a trap: under them it is gone, and no fault comes first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from rulespec import System
from rulespec._core.about import UNRULED, Choice
from rulespec._core.nodes import FALSE, Node, and_, not_, or_
from verify._analyses.check.properties import invariants
from verify._results.findings import Cause, Finding, Verdict
from verify._search.inquiry import Effort, Inquiry
from verify._transforms.playable import Playable
from verify._transforms.product import Product
from .evidence import DEFAULTS, Evidence, Variant, gap_in

_ENOUGH_TO_MISS = 20  # what shows in this many games would hardly be absent by luck
_HALTS = frozenset({"never-stuck", "in-range"})


class Trial(NamedTuple):
    """Properties that have yet to be checked."""

    players: int
    variant: Variant
    names: Sequence[str]
    beside: tuple[Variant, Variant] | None  # for `nothing_new`: with the gap ruled, and unruled


def nothing_new(
    playable: Playable, ruled: System, unruled: System, name: str, effort: Effort
) -> list[Finding]:
    """Whether the game sticks and faults only by plays that do so whatever becomes of a gap."""
    system = playable.system
    with_rule, without = Product(system, ruled, "ruled="), Product(system, unruled, "unruled=")
    followers = [(product, _faults(product.second)) for product in (with_rule, without)]
    sticks_anyway = and_(with_rule.in_step, with_rule.read(ruled.stuck))
    clauses = [("it sticks nowhere new", or_(not_(system.stuck), sticks_anyway))]
    for move, faults in _faults(system).items():
        anyway = (and_(p.in_step, p.read(known.get(move, FALSE))) for p, known in followers)
        clauses.append((f"{move or 'it'} faults nowhere new", or_(not_(faults), and_(*anyway))))
    followed = playable.changed(with_rule.attached_to).changed(without.attached_to)
    answer = Inquiry(followed, {name: clauses}, effort, invariants(system)).answer(
        name, polish=False
    )
    return [Finding(name, answer.verdict, answer.method, "", (system.players,))]


def _faults(system: System) -> dict[str | None, Node]:
    """When the position has a fault, and when each move has."""
    risky = (move for move in system.moves if move.faulty is not FALSE)
    return {None: system.faulty, **{move.name: and_(move.guard, move.faulty) for move in risky}}


class Closing:
    def __init__(self, evidence: Evidence, finding: Finding, deep: bool) -> None:
        self._evidence, self._finding = evidence, finding
        self._thorough = deep or all(map(evidence.is_small, finding.players))
        self._variant = (
            evidence.variant_of(finding.witness.trace.game) if finding.witness else DEFAULTS
        )
        self._gap = gap_in(self._variant) if finding._gap else None
        self._ruled = tuple(item for item in self._variant if item[0] != self._gap)
        self._beside = (self._ruled, self._variant) if self._halts_elsewhere() else None
        own = "never-stuck" if self._gap else finding.name
        self._names = [f"={self._gap} is closed"] if self._beside else [own, "in-range"]
        is_trap = finding._cause is Cause.HOPELESS
        self._is_rivals_trap = is_trap and bool(self._variant)
        candidates = self._every_change() if self._is_rivals_trap else self._find_candidates()
        self._candidates = dict(candidates) if self._gap or is_trap else {}

    def trials(self) -> Iterator[Trial]:
        for choice, variant in self._candidates.items():
            for count in self._finding.players:
                is_first = count == self._finding.players[0] and not self._is_rivals_trap
                if self._thorough or is_first or not self._was_absent(count, choice):
                    known = self._evidence.checked(count, variant)
                    names = [name for name in self._names if name not in known]
                    if not any(known[n].verdict == "violated" for n in self._names if n in known):
                        yield Trial(count, variant, names, self._beside)

    def closed(self) -> Finding:
        verdicts = {str(choice): self._verdict(choice) for choice in self._candidates}
        closures = {name: verdict for name, verdict in verdicts.items() if verdict}
        return replace(self._finding, closed_by=tuple(closures), closures=closures)

    def _verdict(self, choice: Choice) -> Verdict | None:
        verdicts: set[Verdict] = set()
        for count in self._finding.players:
            known = self._evidence.checked(count, self._candidates[choice])
            played: Verdict = "tested" if self._was_absent(count, choice) else "unknown"
            verdicts |= {known[name].verdict if name in known else played for name in self._names}
        return (
            "proved"
            if verdicts == {"proved"}
            else "tested"
            if verdicts <= {"proved", "tested"}
            else None
        )

    def _halts_elsewhere(self) -> bool:
        """Whether the game sticks or faults with the gap ruled too, but not as the witness does."""
        if not (self._gap and self._finding.witness):
            return False
        evidence, play = self._evidence, self._finding.witness.trace
        defects: set[str] = set()
        for count in self._finding.players:
            known = evidence.checked(count, self._ruled)
            defects |= {name for name, finding in known.items() if finding.verdict == "violated"}
            if survey := evidence.surveys.get((count, self._ruled)):
                defects |= survey.leads.keys()
        ruled = evidence.systems.get((play.game.players, self._ruled))
        if not (ruled and defects & _HALTS):
            return False
        states = list(replace(play, game=ruled)._legal_states())
        return not any(state._holds(ruled.stuck) for state in states[-1:])

    def _find_candidates(self) -> Iterator[tuple[Choice, Variant]]:
        """The gap's own readings, and those others under which random play did not find it."""
        counts, evidence = self._finding.players, self._evidence
        assert self._finding.witness
        for gap in (a for a in self._finding.witness.trace.game.ambiguities if a.name == self._gap):
            usual = evidence.bases[counts[0]].readings.get(gap.name, gap.default)
            for reading in (reading for reading in gap.readings if reading != UNRULED):
                own = [(gap.name, reading)] * (reading != usual)
                yield Choice(gap.name, reading), tuple(sorted([*self._ruled, *own]))
        for single in () if self._ruled else evidence.variants(counts[0]):
            choice = Choice(*single[0])
            is_rival = choice.ambiguity != self._gap and choice.reading != UNRULED
            is_offered = all(single in evidence.variants(count) for count in counts)
            if is_rival and is_offered and (self._thorough or self._may_close(choice)):
                yield choice, tuple(sorted([*self._variant, *single]))

    def _every_change(self) -> Iterator[tuple[Choice, Variant]]:
        """Of one reading. A large game gets only those under which it is known to end."""
        assert self._finding.witness
        game = self._finding.witness.trace.game
        for a in game.ambiguities:
            for reading in (r for r in a.readings if r not in (a.chosen, UNRULED)):
                variant = self._evidence.changed(game.players, self._variant, a.name, reading)
                if self._thorough or all(self._ended(n, variant) for n in self._finding.players):
                    yield Choice(a.name, reading), variant

    def _ended(self, count: int, variant: Variant) -> bool:
        """Whether games were played under these readings, and none halted or was trapped."""
        survey = self._evidence.surveys.get((count, variant))
        if not (survey and survey.complete) or survey.leads.keys() & _HALTS:
            return False
        return not survey.capped or self._finding.name in self._evidence.checked(count, variant)

    def _may_close(self, choice: Choice) -> bool:
        counts = self._finding.players
        usual = self._evidence.surveys.get((counts[0], DEFAULTS))
        lead = usual and usual.gaps.get(self._gap or "")
        games = lead.games if lead else usual.capped if usual and not self._gap else 0
        was_missed = self._was_avoided if self._beside else self._was_absent
        return games >= _ENOUGH_TO_MISS and all(was_missed(n, choice) for n in counts)

    def _was_absent(self, count: int, choice: Choice) -> bool:
        """Whether the games under this one reading were played out, and showed nothing."""
        if self._is_rivals_trap:
            return self._ended(count, self._candidates[choice])
        is_own = choice.ambiguity == self._gap
        survey = self._evidence.surveys.get(
            (count, self._candidates[choice] if is_own else (choice,))
        )
        if not (survey and survey.complete) or survey.leads.keys() & _HALTS:
            return False
        return is_own or self._was_avoided(count, choice)

    def _was_avoided(self, count: int, choice: Choice) -> bool:
        """Whether no game under this rival reading came to the gap or the trap."""
        survey = self._evidence.surveys.get((count, (choice,)))
        if not (survey and survey.complete):
            return False
        if not self._gap:
            return not survey.capped
        is_declared = self._gap in self._evidence.systems[count, (choice,)].readings
        return self._gap in survey.avoided or not is_declared
