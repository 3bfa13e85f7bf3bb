"""What a spec's shuffles mean for the rest of it, once all of it is declared."""

from collections.abc import Iterator, Mapping

from rulespec._core.about import Correction
from rulespec._core.nodes import Node, and_, const, ne, not_, or_, replaced, substitute
from rulespec._core.system import Domain, Place, Variable
from .draft import Draft, DraftShuffle
from .expr import Hazards


class Shuffles:
    def __init__(self, draft: Draft) -> None:
        self._all = draft.shuffles
        self.under_way = or_(*(shuffle.under_way for shuffle in self._all))
        self.turn = {shuffle.rule: not_(self._waits(shuffle)) for shuffle in self._all}
        """For each shuffle's rule, that it need not wait for another."""
        keys = self._keys = {kept: key for s in self._all for key, kept in s.keys.items()}
        changing = self._changing(draft, keys) if keys else set()
        self._needless = {kept: key for kept, key in keys.items() if kept not in changing}
        self._rules = draft.rules
        self.variables = [
            Variable(
                kept,
                draft.variables[key].domain,
                const(key.low),
                Place(f"{s.rule}.key", (key.name,)),
            )
            for s in self._all
            for key, kept in s.keys.items()
            if kept in changing
        ]
        """The copies of those keys that can change before their shuffle is done."""

    def without_needless_keys(
        self, updates: dict[Node, Node], hazards: Hazards
    ) -> tuple[dict[Node, Node], Hazards]:
        if not self._needless:
            return updates, hazards
        updates = {old: new for old, new in updates.items() if old not in self._needless}
        return replaced(updates, self._needless), replaced(hazards, self._needless)

    def mixed_by(self, rule: str) -> list[tuple[Node, Node]]:
        """If this is a shuffle's rule: each place, and when it is among those being shuffled."""
        return [target for shuffle in self._all if shuffle.rule == rule for target in shuffle.named]

    def items(self) -> dict[str, list[tuple[Node, Domain]]]:
        """For each shuffle's rule, what lies in each of its places."""
        found = {}
        for shuffle in self._all:
            values = substitute([value for value, _ in shuffle.items], self._needless)
            found[shuffle.rule] = list(zip(values, (d for _, d in shuffle.items), strict=True))
        return found

    def corrections(self, other_is_due: Node) -> list[Correction]:
        interrupted = or_(
            and_(self.under_way, other_is_due),
            *(and_(s.under_way, self._waits(s)) for s in self._all),
        )
        moved = (
            and_(shuffle.under_way, ne(key, kept))
            for shuffle in self._all
            for key, kept in shuffle.keys.items()
            if kept not in self._needless
        )
        other_places = "a shuffle could act on other places than its move named"
        return [
            Correction("other things could happen in the middle of a shuffle", interrupted),
            Correction(other_places, or_(*moved)),
            *(Correction(other_places, changes, move) for move, changes in self._changed_at_once()),
        ]

    def _changed_at_once(self) -> Iterator[tuple[str, Node]]:
        """A move that changes its own shuffle's key may now fault, or have nothing to swap."""
        for declared in self._rules if self.variables else ():
            for name, (_, rule) in declared.moves.items():
                changes = (
                    and_(keep.reached, write.reached, ne(write.value, write.variable))
                    for keep in rule._body._writes
                    if keep.value is self._keys.get(keep.variable)
                    for write in rule._body._writes
                    if write.variable is keep.value
                )
                yield name, or_(*changes)

    def _waits(self, shuffle: DraftShuffle) -> Node:
        """Two shuffles of the same places are fair only one after the other."""
        earlier = self._all[: self._all.index(shuffle)]
        return or_(*(other.under_way for other in earlier if other.places & shuffle.places))

    def _changing(self, draft: Draft, keys: Mapping[Node, Node]) -> set[Node]:
        changing = {kept for kept, key in keys.items() if any(key in s.places for s in self._all)}
        for declared in draft.rules:
            for _, rule in declared.moves.values():
                written = {write.variable for write in rule._body._writes}
                changing |= {kept for kept in written.intersection(keys) if keys[kept] in written}
        return changing
