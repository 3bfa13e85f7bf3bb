"""Guessing a ranking: things that run out, in an order in which each sampled move lowers one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Literal, NamedTuple

import numpy as np

from rulespec import System
from rulespec._core import nodes
from rulespec._core.nodes import Node, const
from rulespec._core.system import EMPTY, Move, Value, Values
from .parts import Part, parts_of
from .samples import States


class Made(NamedTuple):
    """A move, with the states before and after it."""

    before: Values
    move: Move
    after: Values


@dataclass(frozen=True)
class Measure:
    """Something that is used up. Every expression is bounded, so it cannot fall for ever."""

    node: Node
    kind: Literal["empty", "amount", "count", "distance", "legal"]
    subject: str  # a part of the state, or for `legal` a rule
    holder: bool = False  # the subject is piles or hands
    value: Value = None  # what is counted, or what travels
    rises: bool = False  # the node is the negative of what `kind` says


@dataclass(frozen=True)
class Ranking:
    """Each move lowers the first measure, or does not raise it and lowers the second, and so on."""

    measures: tuple[Measure, ...]
    depths: dict[str, int]  # for each rule that was seen, how many of the measures it needed

    def for_rule(self, rule: str) -> list[Node]:
        return [measure.node for measure in self.measures[: self.depths.get(rule)]]


def guess_ranking(system: System, made: Sequence[Made]) -> Ranking | None:
    """Again and again, take what the most moves lower and none raises, and set those aside."""
    states = States(system, (state for step in made for state in (step.before, step.after)))
    tiers: list[Callable[[System], Iterator[Measure]]] = [_supplies, _distances, _single, _legal]
    growths: dict[object, list[tuple[Measure, np.ndarray]]] = {}

    def best(tier: Callable[[System], Iterator[Measure]]) -> tuple[Measure, np.ndarray] | None:
        if tier not in growths:
            amounts = ((m, states.amounts(m.node)) for m in tier(system))
            growths[tier] = [(m, amount[1::2] - amount[::2]) for m, amount in amounts]
        fitting = [
            (_negated(measure) if sign < 0 else measure, left & (sign * growth < 0))
            for measure, growth in growths[tier]
            for sign in (1, -1)
            if growth[left].any() and (sign * growth[left]).max() <= 0
            if sign > 0 or tier is not _legal
        ]
        return max(fitting, key=lambda fit: fit[1].sum(), default=None)

    left = np.ones(len(made), bool)
    measures: list[Measure] = []
    depths: dict[str, int] = {}
    while left.any():
        if not (found := next(filter(None, map(best, tiers)), None)):
            return None
        measures.append(found[0])
        depths |= {step.move.rule: len(measures) for step in compress(made, found[1])}
        left &= ~found[1]
    return Ranking(tuple(measures), depths)


def _negated(measure: Measure) -> Measure:
    return replace(measure, node=nodes.mul(measure.node, const(-1)), rises=True)


def _supplies(system: System) -> Iterator[Measure]:
    for part in parts_of(system):
        yield from _totals(part)


def _single(system: System) -> Iterator[Measure]:
    for part in parts_of(system):
        for piece in part.pieces():
            yield from _totals(piece)


def _totals(part: Part) -> Iterator[Measure]:
    if part.may_be_empty:
        yield Measure(nodes.add(*part.holding(EMPTY)), "empty", part.name, part.is_holder)
    elif part.domain.kind != "enum":
        yield Measure(nodes.add(*part.cells), "amount", part.name, part.is_holder)
    for code in part.few_codes:
        value = part.domain.decode(code)
        yield Measure(nodes.add(*part.holding(code)), "count", part.name, value=value)


def _distances(system: System) -> Iterator[Measure]:
    """Pieces that advance: cells that name a place on a track, or places that hold pieces."""
    for part in parts_of(system):
        if part.is_holder or part.kind == "internal":
            continue
        loads: dict[Value, list[Node]] = {}
        if part.domain.kind == "enum":
            yield Measure(nodes.add(*part.cells), "distance", part.name)
        else:
            loads[None] = part.cells
        loads |= {part.domain.decode(code): part.holding(code) for code in part.few_codes}
        for places in _axes(part):
            for value, load in loads.items():
                weighted = nodes.add(*map(nodes.mul, load, map(const, places)))
                yield Measure(weighted, "distance", part.name, value=value)


def _axes(part: Part) -> Iterator[list[int]]:
    """For each direction, how far along it each cell lies."""
    keys: list[Sequence[object]] = [variable.place.keys for variable in part.variables]
    if part.kind == "grid":
        keys = [(n, column) for n, (_, row) in enumerate(part.rows) for column in range(len(row))]
    for axis in zip(*keys, strict=False):
        rank = {key: n for n, key in enumerate(dict.fromkeys(axis))}
        yield [rank[key] for key in axis]


def _legal(system: System) -> Iterator[Measure]:
    """A rule such as a pass, which cannot be used twice in a row."""
    guards: dict[str, list[Node]] = {}
    for move in system.moves:
        guards.setdefault(move.rule, []).append(move.guard)
    for rule, own in guards.items():
        yield Measure(nodes.or_(*own), "legal", rule)
