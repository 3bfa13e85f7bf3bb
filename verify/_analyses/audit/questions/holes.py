"""A spec with several missing rules gets stuck in several ways. Each is a finding of its own.

Two stuck positions are told apart if they follow moves of different rules, and also differ in the
conditions that only just keep a rule or an ending from applying.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from rulespec import System
from rulespec._core import nodes
from rulespec._core.nodes import FALSE, Node, and_, const, eq
from rulespec._core.system import Domain, Variable
from verify._analyses.answers import as_finding
from verify._analyses.breaches import breach
from verify._analyses.check.sticking import near_misses, with_near_misses
from verify._results.figures import Figure, computed, share
from verify._results.findings import Finding, GameAudit
from verify._search.inquiry import Effort
from verify._transforms.playable import Playable
from .scene import Scene

NAME = "never-stuck"


class Hole(NamedTuple):
    after: frozenset[str]  # the rules whose moves lead to it
    finding: Finding


def find_holes(playable: Playable, effort: Effort) -> list[Hole]:
    system = playable.system
    # A die's landing belongs to the move that threw it.
    rules = ["", *(r.name for r in system.about.rules if r.kind not in ("under way", "die"))]
    last = nodes.own("the last rule", 0, len(rules) - 1)

    def noting(played: System) -> System:
        moves = tuple(
            replace(m, updates=(*m.updates, (last, const(rules.index(m.rule)))))
            if m.rule in rules
            else m
            for m in played.moves
        )
        variable = Variable(last, Domain("int", last.low, last.high), FALSE)
        return replace(played, variables=(*played.variables, variable), moves=moves)

    stuck = {rule: and_(system.stuck, eq(last, const(n))) for n, rule in enumerate(rules)}
    scene = Scene(playable.changed(noting), effort, stuck.values())
    groups: dict[frozenset[Node], dict[str, Finding]] = {}
    for rule, condition in stuck.items():
        if scene.meets(condition) and (answer := scene.inquiry.answer(condition)).witness:
            trace, summary = breach(NAME, replace(answer.witness.trace, game=system))
            answer = replace(answer, witness=replace(answer.witness, trace=trace))
            frequency, policy = scene.inquiry.frequency(condition)
            finding = as_finding(scene.inquiry, NAME, answer, summary)
            in_the_way = frozenset(miss.failing[0].node for miss in near_misses(trace.final))
            group = groups.setdefault(in_the_way, {})
            group[rule] = replace(finding, frequency=frequency, policy=policy)
    return [
        Hole(frozenset(group), with_near_misses(_as_one(list(group.values()))))
        for group in groups.values()
    ]


def told_apart(audited: GameAudit, holes: Mapping[int, Sequence[Hole]]) -> GameAudit:
    """`holes` are those of the base readings, by player count."""
    merged: list[Hole] = []
    for hole in (hole for count in sorted(holes) for hole in holes[count]):
        known = next((n for n, other in enumerate(merged) if other.after & hole.after), None)
        if known is None:
            merged.append(hole)
        else:
            after, finding = merged[known]
            players = tuple(dict.fromkeys(finding.players + hole.finding.players))
            merged[known] = Hole(after | hole.after, replace(finding, players=players))
    results: list[Finding] = []
    for finding in audited.results:
        is_base = (finding.name, finding.readings) == (NAME, audited.game.about.rival_readings)
        is_split = is_base and finding.verdict == "violated" and merged[1:]
        results += [hole.finding for hole in merged] if is_split else [finding]
    return replace(audited, results=tuple(results))


def _as_one(findings: Sequence[Finding]) -> Finding:
    """No game gets stuck twice, so the frequencies add up."""
    first = min(findings, key=lambda f: len(f.witness.moves) if f.witness else 0)
    figures = [f.frequency for f in findings if f.frequency and f.policy == first.policy]
    return replace(first, frequency=_total(figures) if first.frequency else None)


def _total(figures: Sequence[Figure]) -> Figure:
    value, games = sum(figure.value for figure in figures), figures[0].games
    error = sum(figure.high - figure.low for figure in figures)
    return share(round(value * games), games) if games else computed(min(value, 1), error)
