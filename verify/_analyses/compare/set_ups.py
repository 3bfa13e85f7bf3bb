"""Whether two systems give the same set-ups with the same chances, however their deals are put."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import count, permutations
from random import Random
from typing import NamedTuple

from rulespec import LimitError, RulespecError, System, Trace
from rulespec._core.deals import Dealt, count_deals, decode, draw, every_deal
from rulespec._core.evaluate import Program
from rulespec._core.nodes import TRUE, Node, const, eq, ite, ne, substitute, support
from rulespec._core.system import Deal, Domain, Values, spell
from verify._engines.smt.booleans import Booleans
from verify._engines.smt.obligations import dealt_fairly
from verify._engines.smt.solver import Solver
from verify._runtime.budget import Budget
from verify._transforms.product import own_deals

SetUp = Mapping[str, str]
"""The values of some dealt variables, by name, as they are spelled."""

_MOST_LISTED = 60_000
_SAMPLED = 8
_WORK = 20_000_000


class Unlike(NamedTuple):
    """A set-up that is likelier under one of the two."""

    set_up: SetUp
    chances: tuple[Fraction | None, ...]  # None is more than 0
    deals: tuple[Dealt | None, ...]  # under each, one that gives it


def compare_set_ups(a: System, b: System, budget: Budget) -> Unlike | bool:
    """True if they are the same. False if that is not known."""
    ours, theirs = own_deals(a, b), own_deals(b, a)
    suspects: list[SetUp] = []
    for deal in list(ours):
        for twin in [other for other in theirs if _shape(b, other) == _shape(a, deal)]:
            solver = Solver(Booleans(), budget)
            solver.add(*dealt_fairly(replace(a, deals=(replace(deal, condition=TRUE),))))
            answer = solver.check(ne(deal.condition, _condition_as(a, deal, b, twin)), limit=_WORK)
            if answer is False:
                ours.remove(deal)
                theirs.remove(twin)
            elif answer:
                part = replace(a, deals=(deal,))
                suspects.append(_reader(part, _dealt_to(part))(tuple(solver.values(deal.slots))))
    parts = replace(a, deals=tuple(ours)), replace(b, deals=tuple(theirs))
    names = list(dict.fromkeys(name for part in parts for name in _dealt_to(part)))
    if all(count_deals(part) <= _MOST_LISTED for part in parts):
        return _by_listing(parts, (a, b), names)
    random = Random(0)
    suspects += [_reader(p, names)(draw(p, random)) for p in parts for _ in range(_SAMPLED)]
    for set_up in suspects:
        with suppress(LimitError):
            deals = tuple(deal_giving(system, set_up, budget, _WORK) for system in (a, b))
            if deals.count(None) == 1:
                return Unlike(
                    set_up, tuple(Fraction(0) if d is None else None for d in deals), deals
                )
    return False


def dealt_like(system: System, other: System) -> System:
    """With the other's deals, which must give the same set-ups."""
    parts = (replace(a, deals=tuple(own_deals(a, b))) for a, b in permutations([system, other]))
    redealt = {name for part in parts for name in _dealt_to(part)}
    theirs = {variable.name: variable for variable in other.variables}
    variables = (
        replace(v, start=_recoded(theirs[v.name].start, theirs[v.name].domain, v.domain))
        if v.name in redealt
        else v
        for v in system.variables
    )
    return replace(system, variables=tuple(variables), deals=other.deals)


def as_play_of(system: System, trace: Trace) -> Trace:
    """A play of `dealt_like(system, ...)`, with a deal of the system's own."""
    first = next(trace.states())
    deal = deal_giving(
        system, {name: spell(first[name]) for name in _dealt_to(system)}, Budget.of()
    )
    assert deal is not None, "The set-ups were found to be the same."
    return Trace(system, trace.moves, deal)


def deal_giving(system: System, set_up: SetUp, budget: Budget, work: int = 0) -> Dealt | None:
    variables = {variable.name: variable for variable in system.variables}
    try:
        wanted = [
            eq(variables[name].start, const(variables[name].domain.encode(value)))
            for name, value in set_up.items()
        ]
    except (KeyError, RulespecError):  # it has no such variable, or no such value
        return None
    solver = Solver(Booleans(), budget)
    solver.add(*dealt_fairly(system), *wanted)
    answer = solver.check(limit=work)
    if answer is None:
        raise LimitError("It is not known whether the set-up can be dealt.")
    return decode(system, solver.values(system.slots)) if answer else None


def _by_listing(
    parts: Sequence[System], whole: Sequence[System], names: Sequence[str]
) -> Unlike | bool:
    odds: list[dict[tuple[tuple[str, str], ...], Fraction]] = []
    for part in parts:
        read = _reader(part, names)
        odds.append({})
        for slots, chance in every_deal(part, _MOST_LISTED) or ():
            key = tuple(read(slots).items())
            odds[-1][key] = odds[-1].get(key, 0) + chance
    unequal = [key for key in odds[0] | odds[1] if odds[0].get(key) != odds[1].get(key)]
    if not unequal:
        return True
    key = max(unequal, key=len)  # one that names a variable that the other lacks, if there is any
    chances = tuple(own.get(key, Fraction(0)) for own in odds)
    deals = (
        deal_giving(s, dict(key), Budget.of()) if p else None
        for s, p in zip(whole, chances, strict=True)
    )
    return Unlike(dict(key), chances, tuple(deals))


def _dealt_to(system: System) -> list[str]:
    slots = set(system.slots)
    return [v.name for v in system.variables if slots.intersection(support([v.start]))]


def _reader(system: System, names: Sequence[str]) -> Callable[[Values], SetUp]:
    known = {variable.name: variable for variable in system.variables}
    variables = [known[name] for name in names if name in known]
    starts = Program([variable.start for variable in variables], system.slots)
    return lambda slots: {
        v.name: spell(v.domain.decode(code))
        for v, code in zip(variables, starts(slots), strict=True)
    }


def _destinations(system: System, deal: Deal) -> list[tuple[tuple[str, bool], ...]]:
    """For each slot, the variables that it fills, and whether each counts cards or holds one."""
    counts = {
        name
        for c in system.about.components
        if c.kind == "hand"
        for _, row in c.rows
        for name in row
    }
    filled: dict[Node, list[tuple[str, bool]]] = {slot: [] for slot in system.slots}
    for variable in system.variables:
        for slot in support([variable.start]):
            filled[slot].append((variable.name, variable.name in counts))
    return [tuple(sorted(filled[slot])) for slot in deal.slots]


def _shape(system: System, deal: Deal) -> object:
    """Equal for deals of the same cards to the same places, in whatever order those are listed."""
    cards = sorted(spell(deal.domain.decode(code)) for code in deal.cards)
    return cards, sorted(_destinations(system, deal))


def _condition_as(a: System, deal: Deal, b: System, twin: Deal) -> Node:
    """The twin's condition, said of the deal's slots."""
    ours, theirs = (
        [slot for _, _, slot in sorted(zip(_destinations(s, d), count(), d.slots))]
        for s, d in ((a, deal), (b, twin))
    )
    moved = {t: _recoded(o, deal.domain, twin.domain) for o, t in zip(ours, theirs, strict=True)}
    return substitute([twin.condition], moved)[0]


def _recoded(node: Node, old: Domain, new: Domain) -> Node:
    if (old.kind, old.labels) == (new.kind, new.labels):
        return node
    listed = new if old.kind == "int" else old
    recoded = const(new.low)
    for value in map(listed.decode, range(listed.low, listed.high + 1)):
        with suppress(RulespecError):  # it is never dealt
            recoded = ite(eq(node, const(old.encode(value))), const(new.encode(value)), recoded)
    return recoded
