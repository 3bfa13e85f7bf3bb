"""How each word of the language that makes an effect is said in JavaScript.

A statement reads the position `now` and writes to `next`, so those of one move need no order.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from rulespec._core.nodes import FALSE, TRUE, Node, support
from rulespec._core.system import Move
from rulespec._language import effects as language
from rulespec._language.components import shuffling
from rulespec._language.components.decks import Deck
from rulespec._language.components.dice import Dice, Die
from rulespec._language.components.holders import alternatives
from rulespec._language.components.piles import Hand, Pile
from rulespec._language.draft import Made
from rulespec._language.effects import Cell, Effect, Rule
from rulespec._language.expr import Expr, lift, number, varies
from rulespec._language.ordering import _Sequence, in_order, repeat
from rulespec._language.types import INT, Type
from .core import NUMBER
from .helpers import Helper
from .places import UnrecordedError
from .recording import code_of
from .terms import (
    NEXT,
    NO,
    NOW,
    NULL,
    Term,
    arrow,
    block,
    call,
    const,
    do,
    if_,
    method,
    replaced,
    term,
)
from .translation import Translation, watched, word

_STEPS = watched(_Sequence.add, "self", "effect")
SHUFFLES = watched(shuffling.shuffle, "left", "items", "keys", "name")
_POOLS = watched(Dice.__init__, "self", "name")
DECKS = watched(Deck._declare_draws, "self", "takers", "drawing", "names")
_DRAWS = watched(Deck.draw, "self", "count", "to", "or_fewer")


@word(language.together, "parts")
def _together(t: Translation, _: Effect, parts: list[Effect]) -> Term:
    return t.effects(parts)


@word(Rule.otherwise, "self", "body")
def _otherwise(t: Translation, _: Effect, rule: Rule, body: Effect) -> Term:
    return if_(t.value(rule._head._guard), t.effect(rule._body), t.effect(body))


@word(language.fault_if, "broken", "problem")
def _fault_if(t: Translation, made: Effect, broken: Expr, problem: str) -> Term:
    if not t.faults(made._hazards, problem):
        return block()
    without_keys = re.sub(r"(\[[^`]*\])+`", "`", problem)  # so that it is the same in each move
    return if_(t.value(broken), do("fault", const(without_keys)))


@word(Cell.set, "self", "value")
def _set(t: Translation, _: Effect, cell: Cell, value: object) -> Term:
    return term("=", t.place(cell, NEXT), t.typed(value, cell._type))


@word(Cell.add, "self", "amount")
def _add(t: Translation, _: Effect, cell: Cell, amount: object) -> Term | None:
    return term("+=", t.place(cell, NEXT), t.number(amount)) if cell._type is INT else None


@word(Cell.swap, "self", "other")
def _swap(t: Translation, _: Effect, cell: Cell, other: Cell) -> Term | None:
    if cell._type != other._type:
        return None
    return term("swap", t.place(cell, NEXT), t.place(other, NEXT))


@word(Pile.put, "self", "item")
def _put(t: Translation, _: Effect, pile: Pile, item: object) -> Term:
    return do("putOnTop", t.place(pile, NEXT), t.typed(item, pile.top._type))


@word(Pile.remove, "self", "depth")
def _remove(t: Translation, _: Effect, pile: Pile, depth: object) -> Term:
    is_top = not varies(depth) and depth == 0
    return do("takeOut", t.place(pile, NEXT), *([] if is_top else [t.number(depth)]))


@word(Pile._gain, "self", "source")
def _put_all(t: Translation, _: Effect, pile: Pile, source: Pile) -> Term | None:
    if pile.top._type != source.top._type:
        return None
    return do("putAllOnTop", t.place(pile, NEXT), t.place(source))


@word(Hand._change, "self", "item", "amount")
def _change(t: Translation, _: Effect, hand: Hand, item: object, amount: int) -> Term | None:
    if not varies(item):
        return None
    kind = t.typed(item, Type("enum", tuple(hand._kinds())))
    return term("+=", term("index", t.place(hand, NEXT), kind), const(amount))


def _stages(t: Translation, effects: Sequence[Effect]) -> list[list[Effect]]:
    """Effects in a row may as well happen at once, until one uses what an earlier has changed."""

    def components(variables: Iterable[Node]) -> set[str]:
        return {t.layout.paths[v][0].name if v in t.layout.paths else v.name for v in variables}

    stages: list[list[Effect]] = []
    changed: set[str] = set()
    for effect in effects:
        written = components(write.variable for write in effect._writes)
        roots = [n for write in effect._writes for n in (write.reached, write.value)]
        if not stages or changed & (
            written | components(support([*roots, *effect._hazards.values()]))
        ):
            stages.append([])
            changed = set()
        stages[-1].append(effect)
        changed |= written
    return stages


def _step(t: Translation, *effects: Effect) -> Term:
    with t.passing({}):  # a parameter was worked out in an earlier position
        return arrow([NOW.data, NEXT.data], t.effects(effects))


@word(in_order, "sequence")
def _in_order(t: Translation, _: Effect, sequence: _Sequence) -> Term:
    effects = t.recording.called_on(_STEPS, sequence)
    stages = _stages(t, effects)
    if len(stages) < 2:
        return t.effects(effects)
    steps = term("array", *(_step(t, *stage) for stage in stages))
    return do("inOrder", NOW, NEXT, term("...", steps))


@word(repeat, "count", "until", "rounds", "body")
def _repeat(
    t: Translation, _: Effect, count: Expr | None, until: object, rounds: int, body: Effect
) -> Term:
    if count is not None:
        return do("repeatTimes", NOW, NEXT, t.number(count), const(rounds), _step(t, body))
    with t.passing({}):
        done = arrow([NOW.data], t.value(until))
    return do("repeatUntil", NOW, NEXT, done, const(rounds), _step(t, body))


@word(Die._stopping, "self", "effect")
def _landing(t: Translation, _: Effect, die: Die, effect: Effect) -> Term:
    still = term("=", t.place(die._rolling, NEXT), NO)
    rolling = die._rolling._node
    if any(write.variable is rolling and not write.cell for write in effect._writes):
        # Effects in order pass on only what they change, so they must find the die still.
        first = arrow([NOW.data, NEXT.data], block(still))
        return do("inOrder", NOW, NEXT, first, _step(t, effect))
    return term("sequence", still, t.effect(effect))


@word(Deck.draw, "self", "count", "to", "or_fewer")
def _draw(t: Translation, _: Effect, deck: Deck, count: object, to: Any, or_fewer: bool) -> Term:
    wanted = t.number(count)
    if number(count)._node.low < 0:
        wanted = call("Math.max", wanted, const(0))

    def owe(place: Term) -> Term:
        if not or_fewer:
            return term("+=", replaced(place, {_ROOT: NEXT}), wanted)
        more = term("+", replaced(place, {_ROOT: NOW}), wanted)
        capped = call("Math.min", more, const(deck._copies.total()))
        return term("=", replaced(place, {_ROOT: NEXT}), capped)

    found = alternatives(t.recording.draft, to)
    counters = [deck._takers[each.place].owed._node for each in found]
    if all(each.is_it._node is TRUE for each in found):
        return block(*(owe(t.layout.place(counter, _ROOT)) for counter in counters))
    entry = t.places.entry(to)
    if not entry or t.places.entry(entry.holder) or isinstance(entry.holder, Pile):
        raise UnrecordedError
    keys = t.keys(entry.holder, entry.key)
    if keys[1:] or isinstance(to, Cell) != isinstance(next(iter(entry.holder)), Cell):
        raise UnrecordedError
    return owe(term("index", t.layout.place(counters[0], _ROOT, 1), keys[0]))


_ROOT = term("root")


def chore(t: Translation, rule: str, arguments: Sequence[Any]) -> Term | None:
    """A deck's card goes to the first place that is owed one, and a face to the first die."""
    for _, (dice, name), _ in t.recording.calls[_POOLS]:
        if name == rule:
            in_the_air = method("indexOf", t.place(dice), NULL)
            face = t.typed(arguments[0], dice[0]._type)
            return term("=", term("index", t.place(dice, NEXT), in_the_air), face)
    for _, (deck, takers, _, names), _ in t.recording.calls[DECKS]:
        if names[0] == rule:
            [card], serving = arguments, block()
            for taker in reversed(takers):
                one_less = term("+=", t.place(taker.owed, NEXT), const(-1))
                served = term("sequence", one_less, t.effect(taker.takes[card]))
                serving = if_(term(">", t.place(taker.owed), const(0)), served, serving)
            return term("sequence", t.effect(deck._losing[card]), serving)
    return None


def afterwards(t: Translation, move: Move, rule: Rule) -> Iterator[Term]:
    """What depends on the position that the rest of the move leaves."""
    written = {write.variable for write in rule._body._writes}
    draft = t.recording.draft
    for _, (left, items, keys, _), _ in t.recording.calls[SHUFFLES]:
        if left._node in written and isinstance(items, Pile):
            try:
                size = call("pileSize", t.place(items, NOW, keys))
                deepest = call("Math.max", term("+", size, const(-1)), const(0))
            except UnrecordedError:
                [node] = draft.afterwards[left._node].values()
                deepest = t.core.value(node, NUMBER)
            counter = t.place(left, NEXT)
            yield if_(term(">", counter, const(0)), term("=", counter, _on_next(deepest)))
    draws = [step.operands for step in t.recording.calls[_DRAWS]]
    for deck in {id(deck): deck for deck, *_ in draws}.values():
        problem = f"`{deck._name}` has too few cards"
        is_lenient = any(other is deck and or_fewer for other, _, _, or_fewer in draws)
        if not is_lenient and any(fault.problem == problem for fault in move.faults):
            [short] = draft.afterwards[next(iter(deck._takers.values())).owed._node].values()
            is_short = _on_next(t.value(_recorded(t, short)))
            yield if_(is_short, do("fault", const(problem)))


def _on_next(found: Term) -> Term:
    return replaced(found, {NOW: NEXT})


def _recorded(t: Translation, comparison: Node) -> Expr:
    made = (step.result for step in reversed(t.recording.calls[code_of(Expr.__gt__)]))
    return next((expr for expr in made if expr._node is comparison), lift(False))


def records(t: Translation, move: Move) -> Term:
    """How the move changes what the seats have looked at, and the memory of earlier positions."""
    statements = []
    for recorder in t.recording.draft.recorders:
        kept = recorder(Made({}, {}, TRUE, False))
        updates = [(old, new) for old, new in move.updates if old in kept]
        other = recorder(Made({}, {}, FALSE, False))
        usual = [(old, new) for old, new in updates if new is kept[old] is other[old]]
        if usual:
            name = f"remember {t.layout.paths[usual[0][0]][0].name}"
            helper = Helper(name, (), frozenset(), "void", name, "word")
            t.helpers.note(helper, {}, block(*(t.update(*update) for update in usual)))
            statements.append(term("do", term("helper", NOW, NEXT, data=helper)))
        statements += [t.update(*update) for update in updates if update not in usual]
    return block(*statements)
