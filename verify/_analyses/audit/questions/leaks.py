"""`leak`: something is still hidden from a seat, and yet what that seat sees gives it away.

Only a cause counts: a move or a shown value that depends on the secret. What can be worked out
by elimination, or from how a rival chooses to play, is part of the game.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from rulespec import State, System
from rulespec._base.errors import listing
from rulespec._core import nodes
from rulespec._core.evaluate import Program
from rulespec._core.nodes import FALSE, TRUE, Node, or_
from rulespec._core.sides import side_of
from rulespec._core.system import Move, Sight, Value, spell
from rulespec._display.words import place_in_words, rule_in_words
from rulespec._interpreter.secrecy import known
from rulespec._interpreter.view import holders
from verify._results.questions import Question
from verify._results.witness import Witness
from .scene import Example, Scene, Suspicion
from .wording import asked

_MOST_VALUES = 1000  # of a secret that is tried value by value
_MOST_STEPS = 60  # that are followed until a player is to move


class _Secrets:
    """What some seat does not always see."""

    def __init__(self, system: System) -> None:
        self.system = system
        variables = set(system.nodes)
        self.sights = {s.value: s for s in reversed(system.sights) if s.value in variables}
        hidden = {n: s for n, s in self.sights.items() if any(seen is not TRUE for seen in s.seen)}
        self.cards = {
            name: (holder, card)
            for holder, (names, kinds) in holders(system).items()
            for name, card in zip(names, kinds, strict=False)
        }
        """For each count in a hand: the hand and the card."""
        self.cells = {node: s for node, s in hidden.items() if s.name not in self.cards}
        self.counts = {n: s for n, s in hidden.items() if s.name in self.cards and _is_shown(s)}
        self._said = {
            rule.name: _set_by_choice(rule.moves) - hidden.keys() - {system.mover}
            for rule in system.about.rules
            if not rule.chance
        }
        self._conditions = Counter((m.rule, c.node) for m in system.moves for c in m.conditions)

    def is_answer(self, move: Move, told: Node, place: Node) -> bool:
        """Whether what it tells turns on what another rule has openly chosen, such as a guess."""
        # A rule with a move for each guess tells them apart by a condition.
        own = (c.node for c in move.conditions if self._conditions[move.rule, c.node] == 1)
        read = set(nodes.support([told, *(own if move.arguments else ())])) - {place}
        return any(read & said for rule, said in self._said.items() if rule != move.rule)

    def is_own_card(self, state: State, seat: int, name: str, move: Move) -> bool:
        """Whether it is a count in a hand that only this seat's side sees, and does not rise."""
        count = next((sight for sight in self.counts.values() if sight.name == name), None)
        if count is None:
            return False
        sides, new = self.system.sides, dict(move.updates).get(count.value, count.value)
        seers = {s for s in range(self.system.players) if _sees(state, s, count)}
        is_own = seat in seers and seers <= set(sides[side_of(sides, seat)])
        return is_own and not state._holds(nodes.lt(count.value, new))

    def are_read_by(self, node: Node) -> bool:
        return not self.cells.keys().isdisjoint(nodes.support([node]))


def _set_by_choice(moves: Sequence[Move]) -> set[Node]:
    """The variables that these moves do not all treat alike."""
    updates = Counter(update for move in moves for update in move.updates)
    return {old for (old, _), count in updates.items() if count < len(moves)}


def _is_shown(sight: Sight) -> bool:
    return any(seen is not FALSE for seen in sight.seen)


def leaks(system: System) -> Iterator[Suspicion]:
    if len(system.sides) < 2 or system.hides_nothing:
        return
    secrets = _Secrets(system)
    choices: dict[str, list[Move]] = defaultdict(list)
    copies: dict[str, list[Move]] = defaultdict(list)
    for move in system.moves:
        if any(old in secrets.counts or old in secrets.cells for old, _ in move.updates):
            choices[move.rule if move.arguments else ""].append(move)
        if _telling(secrets, move):
            copies[move.rule].append(move)
    for find, groups in ((_by_choosing, choices), (_by_copying, copies)):
        for moves in groups.values():
            legal = or_(*(move.succeeds for move in moves))
            read = [node for move in moves for node in move.expressions]
            yield Suspicion([legal], partial(_judge, partial(find, secrets, moves), legal, read))
    shown = [s for s in system.sights if secrets.sights.get(s.value) is not s]
    if shown := [sight for sight in shown if secrets.are_read_by(sight.value)]:
        choosing, read = system.deciding, [sight.value for sight in shown]
        yield Suspicion(
            [choosing], partial(_judge, partial(_by_showing, secrets, shown), choosing, read)
        )


class _Leak(NamedTuple):
    secret: Sight | str  # a cell, or a hand's name
    seat: int
    tells: Sequence[str]
    moves: Sequence[Move] = ()  # the one that gives it away, and one to set beside it


def _judge(
    find: "partial[Iterator[_Leak]]", condition: Node, read: Sequence[Node], scene: Scene
) -> Question | None:
    seen = [node for sight in scene.system.sights for node in sight.seen]
    for example in scene.examples(condition, [*read, *seen]):
        for leak in find(example.state):
            return _question(example, leak)
    return None


def _by_choosing(secrets: _Secrets, moves: Sequence[Move], state: State) -> Iterator[_Leak]:
    """Several moves put different things in one hidden place, and one of them shows which."""
    options: dict[Sight | str, list[tuple[Move, Value, Sight]]] = defaultdict(list)
    for move in (m for m in moves if m in state._legal and not state._holds(m.faulty)):
        for place, value, sight in _chosen(secrets, state, move):
            options[place].append((move, value, sight))
    for place, made in options.items():
        afters = {move: state._forced(move) for move, _, _ in made} if made[1:] else {}
        for seat in _onlookers(state) if afters else ():
            views = {move: after.view(seat) for move, after in afters.items()}
            unseen = [(m, value, sight) for m, value, sight in made if sight.name not in views[m]]
            for move, value, sight in unseen:
                others = [other for other, its, _ in unseen if its != value]
                if not others or any(views[other] == views[move] for other in others):
                    continue
                ours, theirs = views[move], views[others[0]]
                tells = [name for name in ours | theirs if ours.get(name) != theirs.get(name)]
                is_open = not move.chance and all(name in secrets.cards for name in tells)
                # A card may be taken from an open hand, or laid face down to be remembered.
                if is_open and (place is not sight or not _sees(afters[move], state.mover, sight)):
                    break
                if all(secrets.is_own_card(state, seat, name, move) for name in tells):
                    break  # whoever loses a card knows which, even if it was drawn blind
                if _stays_hidden(afters[move], seat, sight):
                    yield _Leak(place, seat, tells, (move, others[0]))


def _chosen(
    secrets: _Secrets, state: State, move: Move
) -> Iterator[tuple[Sight | str, Value, Sight]]:
    """Each hidden place that gets something by the choice of this move, and not from elsewhere."""
    for old, new in move.updates:
        if sight := secrets.cells.get(old):
            source = _source(state, new)
            if source.op == "const" and (value := sight.domain.decode(source.low)) is not None:
                yield sight, value, sight
        elif sight := secrets.counts.get(old):
            hand, card = secrets.cards[sight.name]
            if card in map(spell, move.arguments) and state._holds(nodes.lt(old, new)):
                yield hand, card, sight


def _telling(secrets: _Secrets, move: Move) -> list[tuple[Sight, Node]]:
    """What the move works out from a secret, and puts where it may be seen."""
    updates = ((secrets.sights.get(old), old, new) for old, new in move.updates)
    return [
        (sight, new)
        for sight, old, new in updates
        if sight
        and _is_shown(sight)
        and any(node is not old and node in secrets.cells for node in nodes.support([new]))
        and not secrets.is_answer(move, new, old)
    ]


def _by_copying(secrets: _Secrets, moves: Sequence[Move], state: State) -> Iterator[_Leak]:
    """A move leaves a secret where it is, but changes something visible by its value."""
    for move in (m for m in moves if m in state._legal and not state._holds(m.faulty)):
        after, updates, told = state._forced(move), dict(move.updates), _telling(secrets, move)
        for seat in _onlookers(state):
            visible = [(sight, new) for sight, new in told if _sees(after, seat, sight)]
            values = known(state, [seat], [new for _, new in visible])
            for (sight, _), value in zip(visible, values, strict=True):
                if not (secret := _given_away(secrets, state, value)):
                    continue
                is_probe = not move.chance and not _sees(state, state.mover, secret)
                is_kept = _source(state, updates.get(secret.value, secret.value)) is secret.value
                if is_kept and not is_probe and _stays_hidden(after, seat, secret):
                    yield _Leak(secret, seat, [sight.name], [move])


def _by_showing(secrets: _Secrets, shown: Sequence[Sight], state: State) -> Iterator[_Leak]:
    for seat in range(state.game.players):
        visible = [sight for sight in shown if _sees(state, seat, sight)]
        cells = [s for s in secrets.sights.values() if _sees(state, seat, s)]
        codes = map(nodes.const, state._evaluate(*(sight.value for sight in cells)))
        filled = dict(zip((sight.value for sight in cells), codes, strict=True))
        values = nodes.substitute([sight.value for sight in visible], filled)
        for sight, value in zip(visible, values, strict=True):
            # To show the cell itself is to reveal it.
            if value.args and (secret := _given_away(secrets, state, value)):
                yield _Leak(secret, seat, [sight.name])


def _given_away(secrets: _Secrets, state: State, value: Node) -> Sight | None:
    """The one secret that the value depends on, if each thing that it may hold gives another."""
    [cell, *others] = nodes.support([value]) or [FALSE]
    secret = None if others or cell.high - cell.low > _MOST_VALUES else secrets.cells.get(cell)
    if not secret or state[secret.name] is None:
        return None
    work_out = Program([value], [cell])
    held = [c for c in range(cell.low, cell.high + 1) if secret.domain.decode(c) is not None]
    return secret if len({work_out([code])[0] for code in held}) == len(held) > 1 else None


def _source(state: State, new: Node) -> Node:
    """The alternative that a value is taken from in this position."""
    while new.op in ("ite", "pick"):
        [index], options = state._evaluate(new.args[0]), new.args[1:]
        index = 1 - index if new.op == "ite" else index
        new = options[index if 0 <= index < len(options) else -1]
    return new


def _onlookers(state: State) -> list[int]:
    """The mover's rivals, or everyone if it is chance's move."""
    sides, mover = state.game.sides, state.mover
    own = () if mover is None else sides[side_of(sides, mover)]
    return [seat for seat in range(state.game.players) if seat not in own]


def _sees(state: State, seat: int | None, sight: Sight) -> bool:
    return seat is not None and state._holds(sight.seen[seat])


def _stays_hidden(state: State, seat: int, secret: Sight) -> bool:
    """Whether it is still there, unseen, when a player next has a move to make."""
    for _ in range(_MOST_STEPS):
        if state._holds(state.game.any_fault) or not state._legal or _sees(state, seat, secret):
            return False
        move = next(iter(state._legal))
        if not move.chance:
            return True
        if _source(state, dict(move.updates).get(secret.value, secret.value)) is not secret.value:
            return False
        state = state._forced(move)
    return False


def _question(example: Example, leak: _Leak) -> Question:
    system, secret = example.state.game, leak.secret
    name = secret if isinstance(secret, str) else secret.name
    what = (
        f"the new card in {place_in_words(system, name)}"
        if name is secret
        else place_in_words(system, name)
    )
    tells = listing((place_in_words(system, tell) for tell in leak.tells), 3)
    rules = [move.rule for move in leak.moves[:1]]
    after = "".join(f" after {rule_in_words(system, rule)}" for rule in rules)
    component = name.partition("[")[0]
    declared = [citation.phrase for citation in system.about.cited_by("set-up", component)]
    question = asked(
        system,
        "leak",
        [component, *rules],
        f"Seat {leak.seat} is not meant to see {what} yet, but{after} can tell it from {tells}.",
        "Is that meant to be given away?",
        ["Yes: it is no secret.", "No: what gives it away should wait, or be hidden too."],
        [*system.about.cites_of(*rules), *declared],
    )
    plays = [example.witness(move.name) for move in leak.moves] or [example.witness()]
    twin = plays[1].trace if plays[1:] else None
    return replace(question, witness=Witness(plays[0].trace, twin=twin))
