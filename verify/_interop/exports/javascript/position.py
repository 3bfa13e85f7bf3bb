"""The set-up, the deals and the views of a game, as terms."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from rulespec._core.nodes import FALSE, TRUE, Node
from rulespec._core.system import Deal, Domain, Sight
from rulespec._language.components import dealing
from rulespec._language.components.decks import Deck, Discards
from rulespec._language.components.piles import Hand, Pile
from rulespec._language.expr import Expr
from rulespec._language.places import Places
from rulespec._language.types import Type
from . import terms
from .core import TRUTH
from .helpers import Function
from .layout import Key, Part, as_key, is_array
from .rules import alone
from .terms import NEXT, Data, Term, arrow, block, call, const, do, method, term, var
from .text import plural
from .translation import Translation, watched

_DEALS = watched(dealing.deal, "items", "targets", "cards", "each", "type", "such_that")
_SHOWN = watched(Places.show, "expr")

DEALT, VIEWER, SHOW = map(terms.Variable, ("dealt", "viewer", "show"))


class WrittenDeal(NamedTuple):
    declared: Deal
    items: Term
    into: Function
    such_that: Function


def written_deals(t: Translation) -> Iterator[WrittenDeal]:
    for deal, step in zip(t.system.deals, t.recording.calls[_DEALS], strict=True):
        items, targets, cards, each, kind, such_that = step.operands
        statements: list[Term] = []
        start = 0
        for target, share in zip(targets, dealing._shares(len(cards), targets, each), strict=True):
            statements += _giving(t, target, kind, range(start, start + share))
            start += share
        if isinstance(items, Deck):
            statements.append(_counting(t, items, kind, var(DEALT), -1))
        # The interpreter takes no notice of a fault in this condition.
        is_risky = isinstance(such_that, Expr) and such_that._hazards
        test = t.core.value(such_that._node, TRUTH) if is_risky else t.value(such_that)
        listed = tuple(const(deal.domain.decode(code)).data for code in deal.cards)
        yield WrittenDeal(
            deal, const(listed, f"{deal.name} items"), alone(block(*statements)), alone(test)
        )


def _giving(t: Translation, target: Any, kind: Type, slots: range) -> Iterator[Term]:
    cells = [target._top] if isinstance(target, Discards) else target._cells()
    if isinstance(target, Hand):
        some = method("slice", var(DEALT), const(slots.start), const(slots.stop))
        yield _counting(t, target, kind, some, 1)
    if isinstance(target, Pile) and t.converted(var(DEALT), kind, target.top._type).op == "var":
        some = method("slice", var(DEALT), const(slots.start), const(slots.stop))
        yield do("dealOnto", t.place(target, NEXT), some)
    elif isinstance(target, Discards) or not isinstance(target, Hand):
        for cell, slot in zip(cells, slots, strict=False):
            item = t.converted(term("index", var(DEALT), const(slot)), kind, cell._type)
            yield term("=", t.layout.place(cell._node, NEXT), item)


def _counting(t: Translation, hand: Hand, kind: Type, items: Term, change: int) -> Term:
    kinds = Type("enum", tuple(hand._kinds()))
    item = terms.Variable(t.vocabulary.noun_of(kinds) or "item")
    count = term("index", t.place(hand, NEXT), t.converted(var(item), kind, kinds))
    return term("for", items, block(term("+=", count, const(change))), data=(item,))


def before_deal(t: Translation) -> dict[Node, Data]:
    """What each variable starts with, if nothing is dealt."""
    starts = {
        v.node: v.start.low if v.start.op == "const" else v.node.low for v in t.system.variables
    }
    for items, targets, *_ in (step.operands for step in t.recording.calls[_DEALS]):
        for hand in (target for target in targets if isinstance(target, Hand)):
            starts |= {count._node: 0 for count in hand._counts}
        if isinstance(items, Deck):
            starts |= {count._node: items._copies[card] for card, count in items._counts.items()}
    return {n: const(t.layout.variables[n].domain.decode(code)).data for n, code in starts.items()}


def first_value(part: Part, starts: dict[Node, Data]) -> Term:
    def join(items: dict[Key, Term]) -> Term:
        keys, values = list(items), list(items.values())
        usual = max(values, key=values.count)
        if len(items) < 5 and sum(value.size for value in values) < 12:
            usual = term("nothing")
        if is_array(keys):
            if values.count(usual) < len(values):
                return term("array", *values)
            if usual.op == "const":
                return method("fill", call("Array", const(len(keys))), usual)
            return method("map", call("range", const(0), const(len(keys))), arrow([], usual))
        if 2 * values.count(usual) < len(values):
            return term("object", *values, data=tuple(key.value for key in keys))
        alike = call(
            "each", const(tuple(k.value for k in keys), plural(keys[0].noun)), arrow([], usual)
        )
        others = {key.value: value for key, value in items.items() if value is not usual}
        if not others:
            return alike
        return term("object", term("...", alike), *others.values(), data=(None, *others))

    return part.folded(lambda variable: const(starts[variable.node]), join)


def range_of(t: Translation, name: str, domain: Domain) -> Term:
    if domain.kind == "int":
        return call("between", const(domain.low), const(domain.high))
    values = [const(domain.decode(code)) for code in range(max(domain.low, 0), domain.high + 1)]
    if len(values) > 3:
        values = [
            term("...", const(domain.labels, plural(t.vocabulary.noun(domain.labels) or name)))
        ]
    return call("oneOf", *[terms.NULL] * (domain.low < 0), *values)


def written_view(t: Translation) -> Function:
    """Statements that show each sight, in the interpreter's order."""
    shown = [step.operands[0] for step in t.recording.calls[_SHOWN]]
    sights = t.system.sights
    stored = sights[: len(sights) - len(shown)]
    lines = [_showing(t, sight, t.layout.place(sight.value, terms.NOW)) for sight in stored]
    for sight, expr in zip(sights[len(stored) :], shown, strict=True):
        # A value that nobody sees may have a fault, which then does not count.
        is_risky = expr._hazards and TRUE not in sight.seen
        value = t.core.value(sight.value, sight.domain) if is_risky else t.value(expr)
        lines.append(_showing(t, sight, value))
    return alone(term("sequence", *lines))


def _showing(t: Translation, sight: Sight, value: Term) -> Term:
    audiences = [
        (node, [seat for seat, _ in seats])
        for node, seats in groupby(enumerate(sight.seen), lambda pair: pair[1])
    ]
    tests = [
        term("&&", _is_seat(seats, len(sight.seen)), t.core.value(node, TRUTH))
        for node, seats in audiences
        if node is not FALSE
    ]
    is_public = set(sight.seen) == {TRUE}
    args = [_name(t, sight, value), value, *([] if is_public else [term("||", *tests)])]
    return term("do", call("show", *args))


def _is_seat(seats: Sequence[int], players: int) -> Term:
    tests = [term("===", var(VIEWER), const(seat, "seat")) for seat in seats]
    return terms.YES if len(seats) == players else term("||", *tests)


def _name(t: Translation, sight: Sight, value: Term) -> Term:
    """The name with its keys as constants, so that a loop can fill them in."""
    keys = [Key(as_key(key), "") for key in sight.place.keys]
    if sight.value in t.layout.paths and value is t.layout.place(sight.value, terms.NOW):
        own = t.layout.paths[sight.value][1]
        pieces = _around(sight.name, sight.place.component, own)
        if pieces:
            return term("template", *(const(*key) for key in own), data=pieces)
    pieces = _around(sight.name, sight.place.component, keys)
    if not pieces:
        return const(sight.name)
    return term("template", *(const(*key) for key in keys), data=pieces)


def _around(name: str, component: str, keys: Sequence[Key]) -> tuple[str, ...]:
    """The text before, between and after the keys in a name."""
    pieces, end = [], len(name)
    for key in reversed(keys):
        at = name.rfind(str(key.value), len(component), end - 1)
        if at < 0:
            return ()
        pieces.append(name[at + len(str(key.value)) : end])
        end = at
    return (name[:end], *reversed(pieces))
