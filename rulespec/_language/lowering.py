"""From a finished draft to the transition system."""

from collections.abc import Sequence
from dataclasses import replace

from rulespec._core import nodes
from rulespec._core.about import About, Correction, EndingInfo, RuleInfo
from rulespec._core.nodes import FALSE, Node, and_, const, not_, or_
from rulespec._core.system import Ending, Fault, Move, Property, Sight, System, only_one
from .clashes import clashes
from .draft import NO_SEAT, SETTLED, Draft, DraftEnding
from .expr import Hazards, merge, only_if
from .moves import as_faults, common_denominator, lower_rule, with_records
from .precedence import Precedence
from .restrictions import restricted
from .shuffles import Shuffles


def lower(draft: Draft) -> System:
    scale = common_denominator(draft)
    shuffles = Shuffles(draft)
    lowered = [made for rule in draft.rules for made in lower_rule(draft, rule, scale, shuffles)]
    unrestricted = [move for move, _ in lowered if not move.chance]
    choices, choice_hazards = restricted(unrestricted, draft.restrictions)
    own = list(({move.name: move for move, _ in lowered} | {m.name: m for m in choices}).values())
    first = Precedence(draft, own, shuffles)
    endings, ending_hazards = _lower_endings(draft.endings, first.unsettled)

    going = not_(or_(*(ending.condition for ending in endings)))
    pairs = zip(endings, draft.endings, strict=True)
    not_cut_short = not_(or_(*(ending.condition for ending, given in pairs if given.at_once)))
    hazards = {and_(going, first.players_turn): [choice_hazards]}
    for move, risks in lowered:
        asked = first.asked.get(move.name)
        reached = (
            and_(going, first.turn[move.name]) if asked is None else and_(not_cut_short, asked)
        )
        hazards.setdefault(reached, []).append(risks)
    kinds = {rule.name: rule.kind for rule in draft.rules}
    outcomes = [move for move in own if kinds[move.rule] in ("chance", "die")]
    no_outcome = only_if(and_(going, first.chances_turn), _all_weights_zero(draft, outcomes))
    in_guards = (only_if(reached, merge(*risks)) for reached, risks in hazards.items())
    faults = as_faults(merge(*draft.hazards, ending_hazards, *in_guards, no_outcome))
    sound = not_(or_(*(fault.condition for fault in faults)))

    turnless = all(move.ends_turn is FALSE for move in own)
    moves = [
        replace(
            move,
            guard=and_(
                move.guard, nodes.lt(FALSE, move.weight), going, first.turn[move.name], sound
            ),
            ends_turn=const(not move.chance) if turnless else move.ends_turn,
            settles=kinds[move.rule] == "under way" or (turnless and move.chance),
        )
        for move in own
    ]
    moves = with_records(draft, moves, shuffles)
    possible = tuple(move for move in moves if move.guard is not FALSE)
    seen = ((draft.variables[node], by_seat) for node, by_seat in draft.seen.items())
    sights = [Sight(v.place, v.node, v.domain, tuple(by_seat)) for v, by_seat in seen]
    claims = [_once_settled(claim, not_(first.unsettled)) for claim in draft.properties]
    rankings = [
        _ranking(name, m + draft.countdowns, possible) for name, m in draft.rankings.items()
    ]
    waiting = [m.guard for m in outcomes] + [e.test._node for e in draft.endings if not e.at_once]
    corrections = [*shuffles.corrections(or_(*waiting)), _no_seat(faults)]
    about = replace(
        _about(draft, moves, corrections),
        clashes=clashes(unrestricted, draft.restrictions, and_(going, first.players_turn, sound)),
        endings=tuple(_by_itself(ending, first.unsettled, sound) for ending in draft.endings),
        shuffled=shuffles.items(),
    )
    return System(
        players=draft.players,
        sides=draft.sides,
        variables=(*draft.variables.values(), *shuffles.variables),
        deals=tuple(draft.deals),
        moves=possible,
        mover=draft.mover,
        endings=tuple(replace(e, condition=and_(e.condition, sound)) for e in endings),
        sights=(*sights, *draft.shown),
        faults=faults,
        properties=(*claims, *rankings),
        hints=tuple(draft.hints),
        settling=_settling(possible),
        about=about,
    )


def _once_settled(claim: Property, settled: Node) -> Property:
    clauses = nodes.substitute([clause for _, clause in claim.clauses], {SETTLED: settled})
    titles = (title for title, _ in claim.clauses)
    return replace(claim, clauses=tuple(zip(titles, clauses, strict=True)))


def _lower_endings(
    declared: Sequence[DraftEnding], unsettled: Node
) -> tuple[list[Ending], Hazards]:
    """Of several that apply, the first counts."""
    endings: list[Ending] = []
    hazards = []
    for ending in declared:
        tested = not_(or_(*(earlier.condition for earlier in endings)))
        tested = tested if ending.at_once else and_(tested, not_(unsettled))
        applies = and_(tested, ending.test._node)
        hazards += [only_if(tested, ending.test._hazards), only_if(applies, ending.hazards)]
        endings.append(Ending(ending.name, applies, ending.winners, ending.scores, ending.draw))
    return endings, merge(*hazards)


def _by_itself(ending: DraftEnding, unsettled: Node, sound: Node) -> EndingInfo:
    waits = FALSE if ending.at_once else unsettled
    has_no_value = or_(*ending.test._hazards.values(), *ending.hazards.values())
    holds = and_(ending.test._node, not_(waits), not_(has_no_value), sound)
    return EndingInfo(ending.name, ending.cites, ending.test._node, holds)


def _settling(moves: Sequence[Move]) -> Node:
    """Whether the next move only settles what the last one began, and so starts no turn."""
    outcomes = [move for move in moves if move.chance and not move.settles]
    ends_turn = or_(*(and_(move.guard, move.ends_turn) for move in outcomes))
    is_step = and_(only_one(outcomes), not_(ends_turn))
    return or_(is_step, *(move.guard for move in moves if move.settles))


def _no_seat(faults: Sequence[Fault]) -> Correction:
    condition = or_(*(fault.condition for fault in faults if fault.problem is NO_SEAT))
    return Correction("a seat that does not exist could win, or be shown something", condition)


def _all_weights_zero(draft: Draft, outcomes: Sequence[Move]) -> Hazards:
    applies = or_(*(move.guard for move in outcomes))
    possible = or_(*(and_(move.guard, nodes.lt(FALSE, move.weight)) for move in outcomes))
    hazards = []
    for rule in draft.rules if possible is not applies else ():
        own = or_(*(move.guard for move in outcomes if move.rule == rule.name))
        hazards.append({("every weight is zero", rule.source): and_(own, not_(possible))})
    return merge(*hazards)  # rules declared in a loop share their line


def _ranking(name: str, measures: Sequence[Node], moves: Sequence[Move]) -> Property:
    by_rule: dict[str, list[Node]] = {}
    for move in moves:
        after = nodes.substitute(measures, dict(move.updates))
        falls = FALSE
        for old, new in reversed(list(zip(measures, after, strict=True))):
            change = nodes.sub(new, old)
            falls = or_(nodes.lt(change, FALSE), and_(nodes.eq(change, FALSE), falls))
        by_rule.setdefault(move.rule, []).append(nodes.implies(move.succeeds, falls))
    clauses = ((f"{rule} lowers the ranking", and_(*parts)) for rule, parts in by_rule.items())
    return Property(name, "ranking", tuple(clauses))


def _about(draft: Draft, moves: Sequence[Move], corrections: Sequence[Correction]) -> About:
    named = {move.name: move for move in moves}
    rules = [
        RuleInfo(
            rule.name,
            rule.cites,
            rule.meaning,
            rule.chance,
            tuple(named[name] for name in rule.moves),
            next((made._source for _, made in rule.moves.values()), None),
            rule.kind,
            rule.optional,
            any(made._weight is not None for _, made in rule.moves.values()),
            parameters=rule.parameters,
        )
        for rule in draft.rules
    ]
    return About(
        spec=draft.spec,
        parameters=tuple(draft.parameters),
        ambiguities=tuple(draft.ambiguities),
        assumptions=tuple(draft.assumptions),
        citations=tuple(draft.citations),
        rules=tuple(rules),
        components=tuple(draft.components),
        policies=tuple(draft.policies),
        notes=tuple(draft.notes),
        phrases=draft.phrases,
        keys=draft.keys,
        chores=draft.chores,
        restrictions=tuple(draft.sentences),
        intentions=tuple(draft.intentions),
        corrections=tuple(c for c in corrections if c.condition is not FALSE),
    )
