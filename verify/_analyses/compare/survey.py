"""One set of playouts, put to every use: a system's figures, its rival, its gaps, its defects."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from random import Random

from rulespec import RulespecError, System, Trace
from rulespec._core.deals import count_deals
from rulespec._core.nodes import Node, or_
from rulespec._language.policy import BEST, UNIFORM
from verify._analyses.breaches import breaches
from verify._analyses.check.properties import invariants
from verify._analyses.check.usage import hopes
from verify._engines.bots import play_on
from verify._engines.graph.origins import MOST_DEALS
from verify._results.figures import Figure, Figures
from verify._results.findings import Method, Pair
from verify._search.inquiry import COMPUTED_STATES, Claim, Effort, Inquiry
from verify._search.sampling.hunting import MIXED, Sample, soonest_of
from verify._search.sampling.searched import searched_figures
from verify._search.sampling.totals import Totals
from verify._transforms.playable import Playable
from verify._transforms.product import Product
from .parting import AGREE, agreement, follower, settle

_MOVES_TO_GET_STUCK = 200
_OFTEN = 100  # games that part from the rival, which give their share to within a fifth


@dataclass(frozen=True)
class Order:
    """What to survey."""

    playable: Playable
    effort: Effort
    rival: System | None = None
    labels: tuple[str, str] = ("", "")  # of the rival, and of the system played
    polish: bool = True
    gaps: Mapping[str, System] = field(default_factory=dict)  # the system with each gap unruled
    known: Collection[str] = ()  # gaps of which it matters only whether they are avoided
    defects: bool = False
    watching: Callable[[System], Sequence[Node]] | None = None  # more conditions to look out for


@dataclass(frozen=True)
class Lead:
    """A play that shows a defect, not yet made short."""

    trace: Trace
    games: int  # that showed it


@dataclass(frozen=True)
class Survey:
    figures: dict[str, Figures]  # by policy
    reached: dict[str, Figure]  # by policy: the share of games that part from the rival
    pair: Pair | None
    leads: dict[str, Lead]  # by property
    gaps: dict[str, Lead]
    avoided: frozenset[str]  # gaps that no game came to
    unused: frozenset[Claim]  # rules that never applied, and goals never met
    used: frozenset[Claim]
    capped: int  # games that went on past the move cap
    complete: bool
    missed: frozenset[Node] = frozenset()  # of those that the order was watching


def survey(order: Order) -> Survey:
    system = order.playable.system
    beside = (
        follower(system, order.rival, order.labels, order.effort.budget) if order.rival else None
    )
    rival, pair = (None, beside) if isinstance(beside, Pair) else (beside, None)
    gaps = {name: Product(system, other, f"gap {name}=") for name, other in order.gaps.items()}
    playable = order.playable
    for product in filter(None, [rival, *gaps.values()]):
        playable = playable.changed(product.attached_to)

    fails = breaches(system) if order.defects else {}
    wanted = hopes(system) if order.defects else {}
    more = order.watching(system) if order.watching else ()
    inquiry = Inquiry(
        playable,
        {AGREE: agreement(rival)} if rival else {},
        order.effort,
        support=invariants(system),
        watched=[*(gap.parted for gap in gaps.values()), *fails.values(), *wanted.values(), *more],
    )
    fairly = islice(inquiry.samples(), len(playable.chains))
    played = list(hunted(inquiry) if order.defects else fairly)
    if rival and sum(sample.hits(inquiry.goals[AGREE]) for sample in played) < _OFTEN:
        for sample in played:
            sample.fill_up(order.effort.budget)
    fair = {sample.policy: sample for sample in played if sample.policy != MIXED}
    if rival and order.rival:
        pair = settle(rival, order.rival, inquiry, order.labels, polish=order.polish)
    leads = {name: _lead(played, goal, system, goal) for name, goal in fails.items()}
    opened = {
        name: _lead(played, gap.parted, gap.second, gap.second.stuck)
        for name, gap in gaps.items()
        if name not in order.known
    }
    used = frozenset(hope for hope, goal in wanted.items() if any(s.hits(goal) for s in played))
    return Survey(
        figures={policy: _figures(order, s) for policy, s in fair.items()}
        | _best_play(order)
        | _searched(order, fair.get(UNIFORM)),
        reached={policy: _reached(inquiry, sample) for policy, sample in fair.items() if rival},
        pair=pair,
        leads={name: lead for name, lead in leads.items() if lead},
        gaps={name: lead for name, lead in opened.items() if lead},
        avoided=frozenset(n for n, p in gaps.items() if not any(s.hits(p.parted) for s in played)),
        unused=frozenset(wanted) - used,
        used=used,
        capped=sum(len(sample.capped) for sample in played),
        complete=not order.effort.budget.expired,
        missed=frozenset(node for node in more if not any(s.hits(node) for s in played)),
    )


def hunted(inquiry: Inquiry) -> Iterator[Sample]:
    """A spec's own policies reach what random play does not. Without any, mixed play has to."""
    policies = len(inquiry.playable.chains)
    return islice(inquiry.samples(), policies + (policies == 1 or inquiry.effort.level > 1))


def unsurveyed(players: int, labels: tuple[str, str] | None, why: str) -> Survey:
    """In place of a survey that was stopped from outside. `labels` are as for an order."""
    summary = f"{why} before there was an answer."
    pair = labels and Pair(labels, "unknown", Method.PLAYOUTS, summary, (players,))
    return Survey({}, {}, pair, {}, {}, frozenset(), frozenset(), frozenset(), 0, complete=False)


def _lead(samples: list[Sample], watched: Node, system: System, goal: Node) -> Lead | None:
    """A play of `system` to the goal, from where the watched condition held.

    A game can go on for a few moves after it has come to a gap, before it is stuck.
    """
    found = soonest_of(samples, watched)
    if not found or not set(system.deals) <= set(found.game.deals):
        return None
    deal = {deal.name: found.deal[deal.name] for deal in system.deals}
    state, _, fault = Trace(system, found.moves, deal)._played
    if fault:
        return None
    stop = or_(goal, system.any_fault)
    rest = list(
        play_on(state, lambda s, _: s.legal_moves[0], Random(), _MOVES_TO_GET_STUCK, until=stop)
    )
    trace = Trace(system, [*found.moves, *(step.move for step in rest)], deal)
    return Lead(trace, sum(s.hits(watched) for s in samples)) if trace.final._holds(goal) else None


def _figures(order: Order, sample: Sample) -> Figures:
    chain = order.playable.chains[sample.policy]
    if count_deals(chain) <= MOST_DEALS:
        from verify._search.computing import computed_figures

        if computed := computed_figures(chain, UNIFORM, order.effort.budget, COMPUTED_STATES):
            return replace(computed, policy=sample.policy)
    return Totals.of(sample.batch).figures(chain, sample.policy, sample.cap)


def _best_play(order: Order) -> dict[str, Figures]:
    from verify._engines.markov.aims import has_best_play
    from verify._search.computing import computed_figures

    system = order.playable.system
    with suppress(RulespecError):  # the scores are not zero-sum
        if has_best_play(system) and (
            best := computed_figures(system, BEST, order.effort.budget, COMPUTED_STATES)
        ):
            return {BEST: best}
    return {}


def _searched(order: Order, uniform: Sample | None) -> dict[str, Figures]:
    """Unasked, rival readings are searched only where their witnesses are polished too."""
    asked, effort = order.effort.searchers, order.effort
    if not (asked and uniform) or (order.rival and not order.polish and not asked.is_asked_for):
        return {}
    length = int(uniform.batch.moves.mean())
    return searched_figures(order.playable.system, asked, length, effort.seed, effort.budget)


def _reached(inquiry: Inquiry, sample: Sample) -> Figure:
    chain, parted = inquiry.playable.chains[sample.policy], inquiry.goals[AGREE]
    if count_deals(chain) <= MOST_DEALS:
        from verify._search.computing import reach_probability

        if computed := reach_probability(chain, parted, inquiry.effort.budget, COMPUTED_STATES):
            return computed
    return sample.frequency(parted)
