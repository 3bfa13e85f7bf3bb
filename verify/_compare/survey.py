"""One set of playouts, put to every use: a system's figures, its rival, its gaps, its defects."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice

from rulespec import RulespecError, System, Trace
from rulespec._core.deals import count_deals
from rulespec._core.nodes import Node
from rulespec._language.policy import BEST, UNIFORM
from verify._budget import MOST_DEALS
from verify._check.properties import hopes, invariants
from verify._compare.parting import AGREE, agreement, settle
from verify._findings import Change, Figure, Figures, Impact, Pair
from verify._graph.breaches import breaches
from verify._hunting import MIXED, Playable, Sample, shortest
from verify._inquiry import COMPUTED_STATES, Effort, Inquiry
from verify._native.playouts import Status
from verify._product import Product
from verify._statistics import difference, figures
from verify._witness import holds

_MOVES_TO_GET_STUCK = 200


@dataclass(frozen=True)
class Order:
    """What to survey."""

    playable: Playable
    effort: Effort
    rival: System | None = None
    labels: tuple[str, str] = ("", "")  # of the rival, and of the system played
    polish: bool = True
    gaps: Mapping[str, System] = field(default_factory=dict)  # the system with each gap unruled
    defects: bool = False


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
    unused: frozenset[str]  # rules that never applied, and goals never met
    capped: int  # games that went on past the move cap
    complete: bool


def survey(order: Order) -> Survey:
    system = order.playable.system
    rival = Product(system, order.rival) if order.rival else None
    gaps = {name: Product(system, other, f"gap.{name}.") for name, other in order.gaps.items()}
    playable = order.playable
    for product in filter(None, [rival, *gaps.values()]):
        chains = {policy: product.attached_to(chain) for policy, chain in playable.chains.items()}
        playable = Playable(product.attached_to(playable.system), chains)

    fails = breaches(system) if order.defects else {}
    wanted = hopes(system) if order.defects else {}
    inquiry = Inquiry(
        playable,
        {AGREE: agreement(rival)} if rival else {},
        order.effort,
        support=invariants(system),
        watched=[*(gap.parted for gap in gaps.values()), *fails.values(), *wanted.values()],
    )
    # A spec's own policies reach what random play does not. Without any, mixed play has to.
    wants_mixed = order.defects and (len(playable.chains) == 1 or order.effort.level > 1)
    played = list(islice(inquiry.samples(), len(playable.chains) + wants_mixed))
    fair = {sample.policy: sample for sample in played if sample.policy != MIXED}
    pair = settle(rival, inquiry, order.labels, polish=order.polish) if rival else None
    leads = {name: _lead(played, goal, system, goal) for name, goal in fails.items()}
    opened = {name: _lead(played, p.parted, p.second, p.second.stuck) for name, p in gaps.items()}
    return Survey(
        figures={policy: _figures(order, s) for policy, s in fair.items()} | _best_play(order),
        reached={policy: _reached(inquiry, sample) for policy, sample in fair.items() if rival},
        pair=pair,
        leads={name: lead for name, lead in leads.items() if lead},
        gaps={name: lead for name, lead in opened.items() if lead},
        avoided=frozenset(n for n, p in gaps.items() if not any(s.hits(p.parted) for s in played)),
        unused=frozenset(n for n, goal in wanted.items() if not any(s.hits(goal) for s in played)),
        capped=sum(int((sample.batch.status == Status.CAPPED).sum()) for sample in played),
        complete=not order.effort.budget.expired,
    )


def _lead(samples: list[Sample], watched: Node, system: System, goal: Node) -> Lead | None:
    """A play of `system` to the goal, from where the watched condition held.

    A game can go on for a few moves after it has come to a gap, before it is stuck.
    """
    found = shortest([sample.shortest(watched) for sample in samples])
    if not found or not set(system.deals) <= set(found.game.deals):
        return None
    deal = {deal.name: found.deal[deal.name] for deal in system.deals}
    moves, state = list(found.moves), Trace(system, found.moves, deal).final
    for _ in range(_MOVES_TO_GET_STUCK):
        if holds(goal, state):
            return Lead(Trace(system, moves, deal), sum(s.hits(watched) for s in samples))
        if holds(system.any_fault, state) or not state.legal_moves:
            break
        moves.append(state.legal_moves[0])
        state = state.apply(moves[-1])
    return None


def _figures(order: Order, sample: Sample) -> Figures:
    chain = order.playable.chains[sample.policy]
    if count_deals(chain) <= MOST_DEALS:
        from verify._odds.figures import computed_figures

        if computed := computed_figures(chain, UNIFORM, order.effort.budget, COMPUTED_STATES):
            return replace(computed, policy=sample.policy)
    return figures(sample.batch, chain, sample.policy)


def _best_play(order: Order) -> dict[str, Figures]:
    from verify._odds.figures import computed_figures
    from verify._odds.strategy import has_best_play

    system = order.playable.system
    with suppress(RulespecError):  # the scores are not zero-sum
        if has_best_play(system) and (
            best := computed_figures(system, BEST, order.effort.budget, COMPUTED_STATES)
        ):
            return {BEST: best}
    return {}


def _reached(inquiry: Inquiry, sample: Sample) -> Figure:
    chain, parted = inquiry.playable.chains[sample.policy], inquiry.goals[AGREE]
    if count_deals(chain) <= MOST_DEALS:
        from verify._odds.figures import reach_probability

        if computed := reach_probability(chain, parted, inquiry.effort.budget, COMPUTED_STATES):
            return computed
    return sample.frequency(parted)


def weighed(first: Survey, second: Survey, between: Survey) -> Pair:
    """The pair that `between` settled, with how much it matters."""
    assert between.pair
    if between.pair.verdict == "same":
        return between.pair
    impacts = [
        Impact(policy, between.reached.get(policy), both, _changes(*both))
        for policy in first.figures
        if policy in second.figures
        for both in [(first.figures[policy], second.figures[policy])]
    ]
    return replace(between.pair, impacts=tuple(impacts))


def _changes(a: Figures, b: Figures) -> tuple[Change, ...]:
    alone = len(a.wins) == 1
    measures = [
        *(
            ("wins" if alone else f"wins of seat {s}", *both)
            for s, both in enumerate(zip(a.wins, b.wins, strict=False))
        ),
        ("ties", a.ties, b.ties),
        ("unfinished", a.unfinished, b.unfinished),
        ("mean turns", a.mean_turns, b.mean_turns),
    ]
    return tuple(
        Change(name, x, y, difference(x, y))
        for name, x, y in measures
        if x and y and (x.value or y.value or name.startswith("wins"))
    )
