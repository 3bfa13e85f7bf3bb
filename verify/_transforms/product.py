"""Two systems in lock-step, as one system that every engine can work on."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from rulespec import RulespecError, System, Trace
from rulespec._core import nodes
from rulespec._core.nodes import FALSE, TRUE, Node, and_, const, ne, not_, or_
from rulespec._core.system import Deal, Domain, Move, Sight, Variable


@dataclass(frozen=True)
class Product:
    """`first` is played, and `second` follows the same moves for as long as it can.

    Variables that must always be equal in both are kept once. The rest of the second's get a
    prefix, and so do its deals where they differ.
    """

    first: System
    second: System
    prefix: str = "second="
    dealt_alike: bool = False  # the two are known to get the same set-up from one deal

    @cached_property
    def system(self) -> System:
        return self.attached_to(self.first)

    def attached_to(self, played: System) -> System:
        """Add the follower to `first`, or to a system made from it, such as a policy's chain."""
        follows = {move.name: self._following(move) for move in self.second.moves}
        lost = ((self.in_step, FALSE),)
        copies = [
            Variable(self.read(v.node), v.domain, self.read(v.start))
            for v in self.second.variables
            if v.node not in self._shared
        ]
        twins = [v.node for v in self.second.variables if v.node in self.first.nodes]
        alike = [nodes.eq(node, self.read(node)) for node in twins]
        hints = [self.in_step, *alike, *map(self.read, self.second.hints)]
        return replace(
            played,
            variables=(
                *played.variables,
                *copies,
                Variable(self.in_step, _FLAG, TRUE),
                *filter(None, [self._turn_is_over]),
            ),
            deals=(*played.deals, *map(self._renamed, self._own_deals)),
            moves=tuple(
                replace(m, updates=m.updates + follows.get(m.name, lost) + self._counting(m))
                for m in played.moves
            ),
            hints=tuple(h for h in dict.fromkeys([*played.hints, *hints]) if h is not TRUE),
        )

    @cached_property
    def in_step(self) -> Node:
        """The second has been able to make every move so far."""
        return nodes.own(f"{self.prefix}=in step", 0, 1)

    def read(self, node: Node) -> Node:
        """An expression of the second system, in the product's variables."""
        if node not in self._translated:
            self._translated[node] = nodes.substitute([node], self._renaming)[0]
        return self._translated[node]

    @cached_property
    def aspects(self) -> dict[str, Node]:
        """For each aspect of play, the condition that the two disagree on it here."""
        a, b, read = self.first, self.second, self.read
        theirs = {move.name: move for move in b.moves}
        ours = {move.name: move for move in a.moves}
        guards = [
            (ours[n].guard if n in ours else FALSE, read(theirs[n].guard) if n in theirs else FALSE)
            for n in ours | theirs
        ]
        both = [(ours[name], theirs[name]) for name in ours if name in theirs]
        names = [ending.name for ending in a.endings + b.endings]
        deciding = not_(or_(a.over, a.chance_to_move))
        over = self._turn_is_over
        found = {
            "set-up": const(not self.dealt_alike and bool(self._own_deals or own_deals(a, b))),
            "fault": or_(ne(a.faulty, read(b.faulty)), *map(self._faults_differ, both)),
            "result": or_(
                a.over if set(a.sides) != set(b.sides) else FALSE,
                *(
                    ne(x, read(y))
                    for x, y in zip(_outcome(a, names), _outcome(b, names), strict=True)
                ),
            ),
            "mover": or_(
                ne(a.chance_to_move, read(b.chance_to_move)),
                and_(deciding, ne(a.mover, read(b.mover))),
            ),
            "legal moves": or_(*(ne(x, y) for x, y in guards)),
            "turn": or_(
                *(and_(x.succeeds, ne(x.ends_turn, read(y.ends_turn))) for x, y in both),
                and_(over.node, ne(a.settling, read(b.settling))) if over else FALSE,
            ),
            "chances": self._chances_differ(both),
            "view": or_(*(self._seen_differently(*pair) for pair in self._common_sights)),
        }
        sound = not_(a.faulty)  # nothing else means anything in a faulty position
        return {
            aspect: and_(self.in_step, differs, TRUE if aspect in ("set-up", "fault") else sound)
            for aspect, differs in found.items()
        }

    @cached_property
    def parted(self) -> Node:
        return or_(*self.aspects.values())

    @cached_property
    def sees_more(self) -> Node:
        """Something that only one of the two declares is in view, and tells something."""
        common = {sight.name for sight, _ in self._common_sights}
        telling = []
        for system, read in ((self.first, lambda node: node), (self.second, self.read)):
            fixed = {v.node: v.start for v in system.variables if v.start.op == "const"}
            for sight in system.sights:
                if sight.name not in common:
                    changed = ne(sight.value, fixed[sight.value]) if sight.value in fixed else TRUE
                    telling.append(read(and_(or_(*sight.seen), changed)))
        return and_(self.in_step, not_(self.first.faulty), or_(*telling))

    def split(self, trace: Trace) -> tuple[Trace, Trace]:
        """A play of the product, as a play of each of the two."""
        own = {deal.name for deal in self._own_deals}
        ours = {deal.name: trace.deal[deal.name] for deal in self.first.deals}
        theirs = {
            deal.name: trace.deal[self.prefix * (deal.name in own) + deal.name]
            for deal in self.second.deals
        }
        return Trace(self.first, trace.moves, ours), Trace(self.second, trace.moves, theirs)

    @cached_property
    def _own_deals(self) -> list[Deal]:
        return [] if self.dealt_alike else own_deals(self.second, self.first)

    @cached_property
    def _turn_is_over(self) -> Variable | None:
        """It is needed only if the two can disagree on whether a move starts a turn."""
        ours = {move.name: move.settles for move in self.first.moves}
        if all(ours.get(move.name, move.settles) == move.settles for move in self.second.moves):
            return None
        return Variable(nodes.own(f"{self.prefix}=turn is over", 0, 1), _FLAG, FALSE)

    def _counting(self, move: Move) -> tuple[tuple[Node, Node], ...]:
        over = self._turn_is_over
        stays = and_(over.node, self.first.settling) if over else FALSE
        return ((over.node, or_(move.ends_turn, stays)),) if over else ()

    @cached_property
    def _shared(self) -> set[Node]:
        """The largest set of variables that start alike and are updated alike, from each other."""
        redealt = {slot for deal in self._own_deals for slot in deal.slots}
        ours = {move.name: dict(move.updates) for move in self.first.moves}
        common = set(self.first.variables) & set(self.second.variables)
        shared = {v.node for v in common if redealt.isdisjoint(nodes.support([v.start]))}
        news: dict[Node, list[Node]] = {}
        for move in self.second.moves:
            if move.name in ours:
                shared -= {old for old, _ in set(move.updates) ^ set(ours[move.name].items())}
                for old, new in move.updates:
                    news.setdefault(old, []).append(new)
        if len(shared) < len(self.second.variables):
            reads = {old: set(nodes.support(news.get(old, []))) for old in shared}
            while tainted := {old for old in shared if not reads[old] <= shared}:
                shared -= tainted
        return shared

    @cached_property
    def _renaming(self) -> dict[Node, Node]:
        own = [node for node in self.second.nodes if node not in self._shared]
        own += [slot for deal in self._own_deals for slot in deal.slots]
        return {node: nodes.own(self.prefix + node.name, node.low, node.high) for node in own}

    @cached_property
    def _translated(self) -> dict[Node, Node]:
        """The moves' expressions, translated in one pass because they share so much."""
        roots = [
            n for m in self.second.moves for n in (m.guard, m.succeeds, *dict(m.updates).values())
        ]
        return dict(zip(roots, nodes.substitute(roots, self._renaming), strict=True))

    def _renamed(self, deal: Deal) -> Deal:
        slots = tuple(map(self.read, deal.slots))
        return replace(
            deal, name=self.prefix + deal.name, slots=slots, condition=self.read(deal.condition)
        )

    def _following(self, move: Move) -> tuple[tuple[Node, Node], ...]:
        able = self.read(move.succeeds)
        copies = [
            (self._renaming[old], nodes.ite(able, self.read(new), self._renaming[old]))
            for old, new in move.updates
            if old not in self._shared
        ]
        return (*copies, (self.in_step, and_(self.in_step, able)))

    def _faults_differ(self, pair: tuple[Move, Move]) -> Node:
        ours, theirs = pair
        return and_(ours.guard, self.read(theirs.guard), ne(ours.faulty, self.read(theirs.faulty)))

    def _chances_differ(self, pairs: Sequence[tuple[Move, Move]]) -> Node:
        weights = [
            (a.guard, a.weight, self.read(b.weight)) for a, b in pairs if a.chance and b.chance
        ]
        if all(ours is theirs for _, ours, theirs in weights):
            return FALSE
        our_total = nodes.add(*(nodes.ite(legal, ours, FALSE) for legal, ours, _ in weights))
        their_total = nodes.add(*(nodes.ite(legal, theirs, FALSE) for legal, _, theirs in weights))
        return or_(
            *(
                and_(legal, ne(nodes.mul(ours, their_total), nodes.mul(theirs, our_total)))
                for legal, ours, theirs in weights
            )
        )

    @cached_property
    def _common_sights(self) -> list[tuple[Sight, Sight]]:
        theirs = {sight.name: sight for sight in self.second.sights}
        return [(sight, theirs[sight.name]) for sight in self.first.sights if sight.name in theirs]

    def _seen_differently(self, ours: Sight, theirs: Sight) -> Node:
        unequal = not_(_same_value(ours, replace(theirs, value=self.read(theirs.value))))
        return or_(
            *(
                or_(ne(seen, self.read(also)), and_(seen, unequal))
                for seen, also in dict.fromkeys(zip(ours.seen, theirs.seen, strict=True))
            )
        )


_FLAG = Domain("bool", 0, 1)


def own_deals(system: System, other: System) -> list[Deal]:
    """The deals that the other does not write in the very same way, to the very same places."""
    theirs = {variable.name: variable.start for variable in other.variables}
    unlike = [
        (v.start, theirs[v.name])
        for v in system.variables
        if theirs.get(v.name, v.start) is not v.start
    ]
    moved = set(nodes.support(start for pair in unlike for start in pair))
    return [deal for deal in system.deals if deal not in other.deals or moved & set(deal.slots)]


def _outcome(system: System, names: Sequence[str]) -> list[Node]:
    """Which ending holds, who has won, whether a team has drawn, and the scores, or else 0."""
    endings, seats = system.endings, range(system.players)
    won = [or_(*(and_(e.condition, e.winners[seat]) for e in endings)) for seat in seats]
    scores = system.scores or [FALSE] * system.players
    named = [or_(*(e.condition for e in endings if e.name == name)) for name in names]
    return [*named, *won, or_(*(e.condition for e in endings if e.draw)), *scores]


def _same_value(a: Sight, b: Sight) -> Node:
    if (a.domain.kind, a.domain.labels) == (b.domain.kind, b.domain.labels):
        return nodes.eq(a.value, b.value)
    if a.domain.kind != "enum":
        a, b = b, a
    if a.domain.kind != "enum":
        return FALSE
    matches = []
    for code in range(a.domain.low, a.domain.high + 1):
        with suppress(RulespecError):  # the other has no such value
            other = b.domain.encode(a.domain.decode(code))
            matches.append(and_(nodes.eq(a.value, const(code)), nodes.eq(b.value, const(other))))
    return or_(*matches)
