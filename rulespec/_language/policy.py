"""Policies: how a player chooses, from what they see and what they remember."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from math import lcm
from typing import Any

from rulespec._base.errors import RulespecError, require, unknown
from rulespec._core import nodes
from rulespec._core.nodes import FALSE, TRUE, Node, and_, const, not_, or_
from rulespec._core.system import Domain, Place, System, Variable
from .arrays import Array, one_per
from .draft import Draft, new_variable
from .effects import Cell, Effects, Rule, resolve, together
from .expr import Expr, choose, total
from .mistakes import mistake
from .types import BOOL, INT, Finite

UNIFORM, BEST, SEARCH = "uniform", "best", "search"  # the policies that no spec need declare
USUAL_STRENGTH, GREATEST_STRENGTH = 4000, 1_000_000

_NEW_TURN = Variable(nodes.own("policy.new-turn", 0, 1), Domain("bool", 0, 1), TRUE)
_LARGEST_DIE = 2**30


class Player:
    """One seat's side of a policy.

    A policy may mention any state, but whatever the seat cannot see just then reads as its
    lowest value: None, False or the least number.
    """

    def __init__(self, draft: Draft, seat: int) -> None:
        self.seat = seat
        """The seat that this run of the policy's function is for."""
        self._draft = draft
        self._memory: dict[Node, Variable] = {}
        self._recalled: dict[Node, Node] = {}  # each memory cell, after all `remember`s so far
        self._noise: list[Node] = []
        self._tiers: list[dict[str, Node]] = []

    def prefer(
        self, rule: Callable[..., Rule], where: Callable[..., Expr | bool] | Expr | bool = True
    ) -> None:
        """Play this rule if it is legal and no earlier preference is.

        `where` narrows it: a condition, or a function of the rule's parameters. Among the
        preferred moves, or among all if none is preferred, the player picks evenly.
        """
        tests = self._draft.players_rule(rule, "me.prefer").where(where)
        wishes = {move: test._node for move, test in tests.items()}
        self._tiers.append(dict(zip(wishes, self._as_seen(list(wishes.values())), strict=True)))

    def variable(self, name: str, *, of: Finite, start: object = None) -> Cell:
        """A cell of the player's own memory."""
        variable, cell = new_variable(Place.called(f"=seat{self.seat}.{name}"), of, start)
        if variable.node in self._memory:
            raise mistake(f"There is already a memory called {name!r}.", "Give each its own name.")
        self._memory[variable.node] = variable
        return cell

    def array(self, name: str, *, per: Finite, of: Finite, start: object = None) -> Array[Cell]:
        """An array of the player's own memory."""
        return one_per(
            Place(name), per, lambda entry, _: self.variable(str(entry), of=of, start=start)
        )

    def remember(self, *effects: Effects) -> None:
        """Update the memory in every position, before anyone moves. Calls apply in order."""
        updates, _ = resolve(together(*effects))
        for variable in updates:
            if variable not in self._memory:
                raise mistake(f"A policy cannot change `{variable.name}`.", "Use me.variable(...).")
        news = self._as_seen(list(updates.values()))
        news = nodes.substitute(news, self._recalled)
        for variable, new in zip(updates, news, strict=True):
            fits = not_(nodes.outside(new, variable.low, variable.high))
            self._recalled[variable] = nodes.ite(fits, new, self._recalled.get(variable, variable))

    def sees(self, cell: Cell) -> Expr:
        """Whether the player can see this cell now."""
        seen = self._draft.seen
        return Expr(or_(*(and_(is_it, seen[v][self.seat]) for is_it, v in cell._targets)), BOOL)

    @property
    def new_turn(self) -> Expr:
        """Whether a turn has just begun, anyone's. What settles the last move comes before that."""
        return Expr(_NEW_TURN.node, BOOL)

    def chance(self, probability: Fraction) -> Expr:
        """A condition that holds with this probability, drawn afresh in each position."""
        if not (isinstance(probability, Fraction | int) and 0 <= probability <= 1):
            raise mistake(f"{probability!r} is not an exact probability.", "Use Fraction(1, 6).")
        if probability.denominator > _LARGEST_DIE:
            raise mistake("This probability is too fine.", "Use limit_denominator(1_000_000).")
        return self._roll(probability.denominator) < probability.numerator

    def pick(self, options: Mapping[Any, Expr]) -> Expr:
        """One of the keys whose conditions hold, picked evenly. None if none holds."""
        faces = lcm(*range(1, len(options) + 1))
        if not options or faces > _LARGEST_DIE:
            raise mistake("`pick` takes 1 to 22 options.", "Pick among more in two steps.")
        tests = list(options.values())
        rank = self._roll(faces) % total(tests)
        picked: Any = None
        for place, key in reversed(list(enumerate(options))):
            picked = choose(tests[place] & (rank == total(tests[:place])), key, picked)
        return Expr(picked._node, picked._type)

    def _roll(self, faces: int) -> Expr:
        if faces == 1:
            return Expr(FALSE, INT)
        self._noise.append(nodes.own(f"noise.seat{self.seat}.{len(self._noise)}", 0, faces - 1))
        return Expr(self._noise[-1], INT)

    def _as_seen(self, roots: Sequence[Node]) -> list[Node]:
        seen = {node: by_seat[self.seat] for node, by_seat in self._draft.seen.items()}
        shown: dict[Node, Node] = {}
        for sight in self._draft.shown:
            if sight.seen[self.seat] is not FALSE and sight.value.op != "const":
                shown[sight.value] = or_(shown.get(sight.value, FALSE), sight.seen[self.seat])
        blanked = nodes.substitute(
            roots, {n: nodes.own(str(i), n.low, n.high) for i, n in enumerate(shown)}
        )
        for variable in nodes.support(blanked):
            if seen.get(variable) is FALSE:
                raise mistake(
                    f"Seat {self.seat} never sees `{variable.name}`, so its policy cannot use it.",
                    "Use what the game reveals or shows.",
                )
        masks = {n: nodes.ite(when, n, const(n.low)) for n, when in seen.items()}
        for value, unshown in zip(shown, nodes.substitute(list(shown), masks), strict=True):
            masks[value] = nodes.ite(shown[value], value, unshown)
        return nodes.substitute(roots, masks)

    def _weights(self, system: System) -> dict[str, Node]:
        """1 for each move that the player would consider now, else 0."""
        guards = {move.name: move.guard for move in system.moves if not move.chance}
        wanted: dict[str, Node] = dict.fromkeys(guards, FALSE)
        undecided = TRUE
        for tier in self._tiers:
            wishes = dict(
                zip(tier, nodes.substitute(list(tier.values()), self._recalled), strict=True)
            )
            wishes = {name: wish for name, wish in wishes.items() if name in guards}
            for name, wish in wishes.items():
                wanted[name] = or_(wanted[name], and_(undecided, wish))
            met = or_(*(and_(guards[name], wish) for name, wish in wishes.items()))
            undecided = and_(undecided, not_(met))
        return {name: or_(wish, undecided) for name, wish in wanted.items()}


def search_strength(policy: object, system: System) -> int | None:
    """How many games `search` or `search:N` tries out for each choice. None for other policies."""
    if not isinstance(policy, str) or policy in system.about.policies:
        return None
    name, colon, number = policy.partition(":")
    if name != SEARCH:
        return None
    if not colon:
        return USUAL_STRENGTH
    if number.isdecimal() and len(number) < 20 and 1 <= int(number) <= GREATEST_STRENGTH:
        return int(number)
    raise RulespecError(
        f"The strength of `{SEARCH}` is a whole number from 1 to {GREATEST_STRENGTH}, "
        f"as in {SEARCH}:{USUAL_STRENGTH}, and not {number[:80]!r}."
    )


def require_policies(policies: Iterable[str], system: System) -> None:
    """Refuse a name that is no policy of this game."""
    named = [policy for policy in policies if not search_strength(policy, system)]
    require("policy", named, dict.fromkeys([UNIFORM, BEST, SEARCH, *system.about.policies]))


def follow(system: System, draft: Draft, policies: Sequence[str]) -> System:
    """The system in which each seat plays its policy: a Markov chain.

    Moves keep their names and order. A move that the policy would not make is no longer legal.
    """
    players = [Player(draft, seat) for seat in range(system.players)]
    for player, name in zip(players, policies, strict=True):
        if name != UNIFORM:
            if name not in draft.policies:
                raise RulespecError(unknown("policy", name, [UNIFORM, *draft.policies]))
            draft.policies[name](player)
    weights = [player._weights(system) for player in players]
    memory = [variable for player in players for variable in player._memory.values()]
    recalled = {old: new for player in players for old, new in player._recalled.items()}
    # The variable says that a turn is due. It begins once all has settled, as it has for a mover.
    begins, waits = (and_(_NEW_TURN.node, n) for n in (not_(system.settling), system.settling))
    news = nodes.substitute(list(recalled.values()), {_NEW_TURN.node: begins})
    learning = tuple(zip(recalled, news, strict=True))
    read = nodes.support(
        [*(new for _, new in learning), *(w for ws in weights for w in ws.values())]
    )
    counts_turns = _NEW_TURN.node in read
    moves = []
    for move in system.moves:
        chosen = TRUE if move.chance else nodes.pick(system.mover, *(w[move.name] for w in weights))
        turn = ((_NEW_TURN.node, or_(move.ends_turn, waits)),) if counts_turns else ()
        moves.append(
            replace(move, guard=and_(move.guard, chosen), updates=move.updates + learning + turn)
        )
    return replace(
        system,
        variables=(*system.variables, *memory, *([_NEW_TURN] if counts_turns else [])),
        moves=tuple(moves),
        noise=tuple(die for player in players for die in player._noise if die in read),
    )
