"""From an audit's evidence to its findings: repeats merged, and the gravest first."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations

from rulespec import Ambiguity, System
from rulespec._base.errors import counted
from rulespec._core.about import UNRULED
from rulespec._display.words import policy_in_words
from verify._analyses.check.sticking import with_near_misses
from verify._analyses.check.usage import excused
from verify._analyses.compare.impacts import weighed
from verify._results.findings import (
    BUILDS,
    Cause,
    Comparison,
    Finding,
    GameAudit,
    Method,
    Pair,
    Verdict,
)
from verify._results.witness import Witness
from verify._results.wording import how_often
from verify._search.inquiry import Claim
from .evidence import Duel, Evidence, Variant, gap_in

_VERDICTS = ["violated", "unknown", "tested", "proved"]
_GRAVITY = {"in-range": 0, "never-stuck": 1, "can-finish": 1, "no-peeking": 3, "rules-used": 4}
_GRAVITY_OF_DECLARED = 2


def conclude(evidence: Evidence, findings: Iterable[Finding]) -> GameAudit:
    base = next(iter(evidence.bases.values()))
    rulebook = base.about.spec.rulebook
    cited = [c.span for system in evidence.systems.values() for c in system.about.citations]
    usual = [survey for (_, variant), survey in evidence.surveys.items() if not variant]
    declared = [(n, home, a) for n in evidence.bases for home, a in evidence.ambiguities(n)]
    comparisons: dict[str, Comparison] = {}
    for count, home, ambiguity in sorted(declared, key=lambda item: len(item[1])):
        if ambiguity.name not in comparisons:
            game = evidence.systems[count, home] if home else base
            comparisons[ambiguity.name] = _comparison(evidence, game, home, ambiguity)
    return GameAudit(
        base,
        tuple(sorted(findings, key=_rank)),
        tuple(sorted(comparisons.values(), key=_weight, reverse=True)),
        tuple(map(rulebook.quote, rulebook.uncited(cited))) if rulebook else (),
        tuple(figures for survey in usual for figures in survey.figures.values()),
    )


def merged_findings(evidence: Evidence) -> list[Finding]:
    """Under another reading only a defect is worth telling."""
    groups: dict[tuple[object, ...], list[tuple[Variant, Finding]]] = {}
    for variant, found in evidence.findings:
        finding = across_counts(evidence, variant, found)
        usual = evidence.under_defaults(finding.players[0]).get(finding.name)
        known = variant and usual and usual.verdict == "violated" and not gap_in(variant)
        is_own = not usual and bool(evidence.under_defaults(finding.players[0]))  # to this reading
        is_news = not variant or is_own or finding._is_defect
        if is_news and not (known and finding.name != "rules-used"):
            how = "" if finding.verdict == "violated" else finding.method
            key = finding.name, finding.verdict, how, gap_in(variant) or variant
            groups.setdefault(key, []).append((variant, finding))
    return [_merged(evidence, group) for group in groups.values()]


def refused(refusals: Mapping[tuple[int, Variant], str]) -> Iterator[Finding]:
    """A finding for each smallest set of readings that the spec would not be built under."""
    counts: dict[Variant, list[int]] = {}
    for count, variant in sorted(refusals):
        if not any(n == count and set(other) < set(variant) for n, other in refusals):
            counts.setdefault(variant, []).append(count)
    for variant, players in counts.items():
        summary = f"The spec cannot be built under {_spell(variant)}, so that was not audited."
        yield Finding(
            BUILDS, "unknown", Method.PLAYOUTS, summary, tuple(players),
            readings=dict(variant), details=(refusals[players[0], variant],),
        )  # fmt: skip


def across_counts(evidence: Evidence, variant: Variant, finding: Finding) -> Finding:
    """The finding, less the rules that it calls unused and that another player count uses."""
    if not finding._uses:
        return finding
    elsewhere: dict[int, dict[Claim, Verdict]] = {}
    for count in evidence.bases.keys() - set(finding.players):
        same = evidence.checked(count, variant).get(finding.name)
        surveyed = evidence.surveys.get((count, variant))
        elsewhere[count] = {hope: use.verdict for hope, use in same._uses.items()} if same else {}
        elsewhere[count] |= dict.fromkeys(surveyed.used if surveyed else (), "proved")
    return excused(finding, evidence.systems[finding.players[0], variant], elsewhere)


def _merged(evidence: Evidence, group: Sequence[tuple[Variant, Finding]]) -> Finding:
    variant, best = min(group, key=lambda item: (len(item[0]), _turns(item[1]), item[1].players))
    alike = [finding for other, finding in group if other == variant]
    counts = {finding.players[0] for finding in alike}
    if variant and not gap_in(variant) and best.verdict == "violated":
        counts |= {
            n for (n, c), s in evidence.surveys.items() if c == variant and best.name in s.leads
        }
    if best._cause is Cause.HOPELESS:
        counts |= {n for n, other in evidence.trapped if other == variant}
    lines = [
        _also(finding) for finding in alike if finding is not best and finding.verdict == "violated"
    ]
    # Why an induction failed is for the spec's author, who can ask `check`.
    own = () if best.verdict == "tested" and best.name != "can-finish" else best.details
    lines += [line for f in alike if f._uses and f is not best for line in f.details]
    merged = replace(best, details=tuple(dict.fromkeys([*own, *filter(None, lines)])))
    if (gap := gap_in(variant)) and best.name in ("never-stuck", "in-range"):
        variants = [variant, *(other for other, _ in group)]
        merged, counts = _as_gap(evidence, merged, gap, variants, counts)
    if len({finding.basis for finding in alike}) > 1 and best.verdict != "violated":
        merged = replace(merged, basis=", ".join(f"{f.basis} for {f.players[0]}" for f in alike))
    return replace(merged, players=(*best.players, *sorted(counts - set(best.players))))


def _also(finding: Finding) -> str:
    if not (finding.witness and finding.frequency):
        return ""
    often = how_often(
        finding.frequency, policy_in_words(finding.witness.trace.game, finding.policy)
    )
    doubt = "" if finding.witness.shortest else "; a shorter play may exist"
    players = counted(finding.players[0], "player")
    return f"With {players}: seen in turn {_turns(finding)}{doubt}. {often}"


def _as_gap(
    evidence: Evidence, finding: Finding, name: str, variants: Sequence[Variant], counts: set[int]
) -> tuple[Finding, set[int]]:
    """The finding is for the first of the variants."""
    count = finding.players[0]
    base = finding.witness.trace.game if finding.witness else evidence.bases[count]
    gap = next(a for a in base.ambiguities if a.name == name)
    besides, *others = (tuple(item for item in v if item[0] != name) for v in variants)
    opens = {key for key, survey in evidence.surveys.items() if name in survey.gaps}
    ruling = next(iter(gap.readings.values()))
    lines = []
    if besides:
        openers = sorted({_spell(other) for other in (*others, *(v for _, v in opens))})
        lines.append(f"It was found only under {' or '.join(openers)}.")
    surveyed = evidence.surveys.get((count, besides))
    if finding.name == "in-range":
        finding = replace(finding, why=finding.summary)
    elif surveyed and name in surveyed.gaps and "never-stuck" in surveyed.leads:
        # The game gets stuck in other ways too, and the check may have found one of those.
        own = replace(finding, witness=Witness(surveyed.gaps[name].trace), frequency=None)
        finding = with_near_misses(own)
    told = replace(
        finding,
        summary=f"Play reaches a case with no rule. The spec has to supply one: {ruling}",
        details=(*lines, *finding.details),
        cites=gap.cites,
    )
    return told, counts | {n for n, other in opens if other == besides}


def _comparison(
    evidence: Evidence, game: System, home: Variant, ambiguity: Ambiguity
) -> Comparison:
    groups: dict[tuple[object, ...], list[Pair]] = {}
    for first, second in combinations(ambiguity.readings, 2):
        for count in evidence.bases:
            if pair := _pair(evidence, count, Duel(home, ambiguity.name, first, second)):
                proof = (
                    pair._cause or (pair.method, pair._basis) if pair.verdict == "same" else None
                )
                groups.setdefault((pair.readings, pair.verdict, proof), []).append(pair)
    pairs = [
        replace(
            group[0],
            players=tuple(pair.players[0] for pair in group),
            impacts=tuple(impact for pair in group for impact in pair.impacts),
        )
        for group in groups.values()
    ]
    return Comparison(game, ambiguity, tuple(pairs))


def _pair(evidence: Evidence, count: int, duel: Duel) -> Pair | None:
    home, name, first, second = duel
    chosen = evidence.systems.get((count, home), evidence.bases[count]).readings.get(name)
    if second == chosen:
        first, second = second, first
    a, b = (evidence.played(count, evidence.changed(count, home, name, r)) for r in (first, second))
    between = evidence.other_pairs.get((count, Duel(home, name, first, second)))
    between = b if first == chosen and not home else between
    return weighed(a, b, between) if a and b and between else None


def _rank(finding: Finding) -> tuple[float, ...]:
    """What is wrong by default or with no rule at all comes before what a rival reading breaks."""
    rival = any(reading != UNRULED for reading in finding.readings.values())
    gravity = _GRAVITY.get(finding.name, _GRAVITY_OF_DECLARED)
    often = finding.frequency.value if finding.frequency else 0
    return _VERDICTS.index(finding.verdict), rival, bool(finding.readings), gravity, -often


def _weight(comparison: Comparison) -> tuple[float, float]:
    """The largest real change in a share of games, and then how often the readings part."""
    impacts = [impact for pair in comparison.pairs for impact in pair.impacts]
    shares = (c for i in impacts for c in i.changes if not c.within_noise and c._unit == "share")
    return _most(abs(change.difference.value) for change in shares), _most(
        i.reached.value for i in impacts if i.reached
    )


def _most(values: Iterable[float]) -> float:
    return max(values, default=0.0)


def _turns(finding: Finding) -> int:
    return finding.witness.turns if finding.witness else 0


def _spell(variant: Variant) -> str:
    return " with ".join(f"{name}={reading}" for name, reading in variant)
