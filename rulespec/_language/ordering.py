"""Effects that happen one after another. They become one effect, by substitution."""

from dataclasses import replace

from rulespec._core import nodes
from rulespec._core.nodes import FALSE, TRUE, Node
from .effects import Effect, Effects, Write, fault_if, resolve, together, when
from .expr import Expr, Hazards, condition, merge, number
from .mistakes import mistake
from .types import INT

MOST_REPEATS = 1000


def in_order(*effects: Effects) -> Effect:
    """Each effect reads what those before it have left. A list counts as one effect."""
    sequence = _Sequence()
    for effect in effects:
        sequence.add(together(effect))
    return sequence.effect()


def repeat(
    *effects: Effects,
    times: Expr | int | None = None,
    until: Expr | None = None,
    most: int | None = None,
) -> Effect:
    """The effects in order, again and again: so many `times`, or `until` a condition holds.

    `times` is read once, beforehand, and `until` before each round. It is a fault if that would
    take over `most` rounds. With `times`, `most` may be left out.
    """
    if (times is None) == (until is None):
        raise mistake("How often is this repeated?", "Give either times= or until=.")
    count = None if times is None else number(times)
    if most is None and count is None:
        raise mistake("A loop needs a bound.", "Say with most= how many rounds it can take.")
    rounds = min(n for n in (most, None if count is None else count._node.high) if n is not None)
    if rounds > MOST_REPEATS:
        raise mistake(
            f"A loop has at most {MOST_REPEATS:,} rounds.", "Give a lower most=, or use a step."
        )
    body, sequence = in_order(*effects), _Sequence()
    too_low = f"the loop needs more than {rounds} rounds"
    if count is not None:
        for made in range(rounds):
            sequence.add(body, provided=(count > made)._node)
        return together(sequence.effect(), fault_if(count > rounds, too_low))
    going = ~condition(until)
    round_ = when(going).then(body)
    for _ in range(rounds):
        sequence.add(round_)
    sequence.add(fault_if(going, too_low))
    return sequence.effect()


class _Sequence:
    def __init__(self) -> None:
        self._writes: dict[Node, Write] = {}
        self._values: dict[Node, Node] = {}  # of the variables written so far
        self._hazards: list[Hazards] = []

    def add(self, effect: Effect, provided: Node = TRUE) -> None:
        """`provided` is about the state before the whole sequence."""
        _, hazards = resolve(effect)
        roots = [*hazards.values(), *(n for w in effect._writes for n in (w.reached, w.value))]
        now = dict(zip(roots, nodes.substitute(roots, self._values), strict=True))
        self._hazards.append({key: nodes.and_(provided, now[c]) for key, c in hazards.items()})
        for write in effect._writes:
            variable, value = write.variable, now[write.value]
            reached = nodes.and_(provided, now[write.reached])
            after = nodes.ite(reached, value, self._values.get(variable, variable))
            Expr(after, INT)  # refuses what has grown too deep or too large
            if earlier := self._writes.get(variable):
                reached, value = nodes.or_(earlier.reached, reached), after
            self._writes[variable] = replace(write, reached=reached, value=value, cell=())
            self._values[variable] = after

    def effect(self) -> Effect:
        hazards = merge(*self._hazards)
        return Effect(self._writes.values(), {k: c for k, c in hazards.items() if c is not FALSE})
