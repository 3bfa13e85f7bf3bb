"""A game in the PRISM language, which PRISM, PRISM-games and Storm read."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from rulespec import LimitError, System, load
from rulespec._core.nodes import FALSE, TRUE, Node, add, and_, const, eq, ite, not_, or_, walk
from rulespec._core.sides import seats_in_words, side_of, sides_among
from rulespec._core.system import Move, Variable
from rulespec._language.policy import BEST, UNIFORM
from rulespec._loading import GameRef, with_policies
from verify._analyses.odds.odds import seat_policies
from verify._engines.markov.aims import secrets
from verify._transforms.unfolding import deals_as_moves, noise_as_moves

_LARGEST_INTEGER = 2**31 - 1
_DEEPEST_INLINE = 8
_CONDITIONS = ("eq", "lt", "not", "and", "or")


def to_prism(game: GameRef, *, policy: str | Sequence[str] | None = UNIFORM) -> str:
    """A `dtmc` for fixed policies. Seats with `best` choose: in an `mdp`, or as rivals an `smg`."""
    game = load(game)
    policies = seat_policies(game, policy or UNIFORM)
    free = [seat for seat, name in enumerate(policies) if name == BEST]
    chain = with_policies(game, [UNIFORM if name == BEST else name for name in policies])
    system, begun = deals_as_moves(noise_as_moves(chain))
    rivals = len(sides_among(game.sides, free)) > 1
    kind = "smg" if rivals else "mdp" if free else "dtmc"
    writer = _Writer(system)

    choosers = {f"seat{seat}": eq(system.mover, const(seat)) for seat in free}
    if not rivals and free:
        choosers = {"team": or_(*choosers.values())}
    actions: dict[str, list[str]] = {name: [] for name in choosers}
    commands: list[str] = []
    for name, to_move in choosers.items():
        for move in (move for move in system.moves if not move.chance):
            action = writer.identifier(f"{name}_{move.name}" if rivals else f"do_{move.name}")
            if written := list(writer.choice(action, and_(to_move, move.guard), move)):
                actions[name].append(action)  # PRISM-games refuses one that no command has
                commands += written
    for when, chance in ((not_(or_(*choosers.values())), False), (TRUE, True)):
        for group in _overlapping([move for move in system.moves if move.chance == chance]):
            commands += writer.lottery(when, group)
    playing = _any_legal(system.moves)
    commands.append(f"[rest] faulted | {writer.condition(not_(playing))} -> true;")

    labels = [f'label "{name}" = {text};' for name, text in _labels(system, begun, writer)]
    moving = _any_legal([move for move in system.moves if move.rule])
    begins = f"first | new_turn & !{writer.condition(system.settling)}"
    turn = f"({begins}) & !faulted & {writer.condition(moving)}"
    shared = ["luck", "rest"] if any(line.startswith("[luck]") for line in commands) else ["rest"]
    first = next(iter(actions), "")
    players = [
        f"player {name} {', '.join(f'[{a}]' for a in listed)} endplayer"
        for name, owned in actions.items()
        if rivals and (listed := shared * (name == first) + owned)
    ]
    lines = [
        *_heading(game, policies, not secrets(chain).isdisjoint(chain.nodes)),
        f"// Ask, for example: {_question(game, free, rivals)}",
        kind,
        *players,
        "",
        *writer.formulas,
        "",
        "module game",
        *(f"  {writer.declaration(variable)}" for variable in system.variables),
        "  first : bool init true; // no move has been made",
        "  new_turn : bool init false;",
        "  faulted : bool init false; // a faulty move was made",
        "",
        *(f"  {line}" for line in commands),
        "endmodule",
        "",
        *labels,
        f'rewards "turns"\n  {turn} : 1;\nendrewards',
    ]
    return "\n".join(lines) + "\n"


def _question(game: System, free: Sequence[int], rivals: bool) -> str:
    if not free:
        return 'P=? [F "wins_0"] or R{"turns"}=? [F "over"]'
    side = side_of(game.sides, free[0])
    coalition = ",".join(f"seat{seat}" for seat in free if seat in game.sides[side])
    return f"<<{coalition}>> " * rivals + f'Pmax=? [F "wins_{side}"]'


def _heading(game: System, policies: Sequence[str], has_secrets: bool) -> Iterator[str]:
    yield f"// {_quoted(game.title)} for {game.players}, policies {_quoted(list(policies))}"
    if 1 < len(game.sides) < game.players:
        named = (f"wins_{n} is for {seats_in_words(side)}" for n, side in enumerate(game.sides))
        yield f"// Sides: {'; '.join(named)}"
    if game.readings:
        yield f"// Readings: {_quoted(dict(game.readings))}"
    if parameters := {p.name: p.value for p in game.about.parameters if not p.is_table}:
        yield f"// Parameters: {_quoted(parameters)}"
    yield from (f"// Note: {_quoted(note)}" for note in game.notes)
    if BEST in policies and (has_secrets or not game.hides_nothing):
        yield "// All-seeing: the players who choose here see what the rules hide."


def _labels(system: System, begun: Node, writer: "_Writer") -> Iterator[tuple[str, str]]:
    def ends(results: Iterable[Node]) -> str:
        pairs = zip(system.endings, results, strict=True)
        return writer.condition(or_(*(and_(ending.condition, holds) for ending, holds in pairs)))

    endings = system.endings
    yield "over", writer.condition(system.over)
    won = [ending.won_by(system.sides) for ending in endings]
    for side in range(len(system.sides)):
        yield f"wins_{side}", ends(sole[side] for sole in won)
    undecided, draws = [not_(or_(*sole)) for sole in won], [system.is_draw(e.name) for e in endings]
    if system.team:
        yield "lost", ends(map(and_, undecided, (const(not draw) for draw in draws)))
    if any(draws) or not system.team:
        yield "tie", ends(map(and_, undecided, map(const, draws)))
    yield "stuck", writer.condition(not_(or_(system.over, system.faulty, _any_legal(system.moves))))
    yield "faulty", f"faulted | {writer.condition(system.faulty)}"
    for ending in endings:
        yield writer.identifier(f"ending_{ending.name}"), writer.condition(ending.condition)
    for claim in system.properties:
        holds = (
            and_(begun, claim.holds) if claim.kind == "sometimes" else or_(not_(begun), claim.holds)
        )
        if claim.kind != "ranking":
            yield writer.identifier(f"{claim.kind}_{claim.name}"), writer.condition(holds)


def _factored(moves: Sequence[Move]) -> tuple[Node, list[Node]]:
    """What the guards share, and the rest of each. Checkers write each formula out in full."""
    parts = [_conjuncts(move.guard) for move in moves]
    shared = [part for own in parts[:1] for part in own if all(part in other for other in parts)]
    return and_(*shared), [and_(*(part for part in own if part not in shared)) for own in parts]


def _any_legal(moves: Sequence[Move]) -> Node:
    kinds = [[m for m in moves if m.rule], [m for m in moves if not m.rule]]
    return or_(*(and_(shared, or_(*guards)) for shared, guards in map(_factored, kinds)))


def _overlapping(moves: Sequence[Move]) -> list[list[Move]]:
    """Groups such that moves of different groups are plainly never legal together."""
    pins = {move: dict(map(_pin, _conjuncts(move.guard))) for move in moves}

    def apart(a: Move, b: Move) -> bool:
        return any(pins[b].get(node, value) is not value for node, value in pins[a].items())

    groups, left = [], list(moves)
    while left:
        group = [left.pop(0)]
        for member in group:
            group += [move for move in left if not apart(member, move)]
            left = [move for move in left if apart(member, move)]
        groups.append(group)
    return groups


def _pin(condition: Node) -> tuple[Node, Node]:
    """An expression, and the value that the condition gives it."""
    if condition.op == "eq" and condition.args[1].op == "const":
        return condition.args[0], condition.args[1]
    return (condition.args[0], FALSE) if condition.op == "not" else (condition, TRUE)


def _conjuncts(condition: Node) -> dict[Node, None]:
    found, waiting = {condition: None}, [condition]
    for node in waiting:
        if node.op == "and":
            waiting += [arg for arg in node.args if arg not in found]
            found |= dict.fromkeys(node.args)
    return {node: None for node in found if node.op != "and"}


def _quoted(text: object) -> str:
    """One line of ASCII, so that no name can end a comment."""
    return json.dumps(text, default=str)


class _Writer:
    """Names and expressions. PRISM keeps conditions and numbers apart, and the core does not."""

    def __init__(self, system: System) -> None:
        self.formulas: list[str] = []
        self._settling = system.settling
        self._taken: set[str] = set()
        self._texts = {node: self.identifier(f"v_{node.name}") for node in system.nodes}
        self._depths: Counter[Node] = Counter()
        roots = [n for m in system.moves for n in (m.guard, m.weight, *(u for _, u in m.updates))]
        self._uses = Counter([*roots, *(arg for node in walk(roots) for arg in node.args)])
        self._named = {system.settling, *(move.guard for move in system.moves)}

    def identifier(self, name: str) -> str:
        name = name.replace("endmodule", "end_module")  # Storm finds it even inside a name
        stem = identifier = re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_")
        copies = 1
        while identifier in self._taken:
            copies += 1
            identifier = f"{stem}_{copies}"
        self._taken.add(identifier)
        return identifier

    def declaration(self, variable: Variable) -> str:
        node, domain = variable.node, variable.domain
        self._check(node)
        meaning = f": {_quoted(dict(enumerate(domain.labels)))}" if domain.kind == "enum" else ""
        codes = f"[{node.low}..{max(node.high, node.low + 1)}] init {variable.start.low}"
        return f"{self._texts[node]} : {codes}; // {_quoted(node.name)}{meaning}"

    def choice(self, action: str, guard: Node, move: Move) -> Iterator[str]:
        for holds, update in self._cases(move):
            if (case := and_(guard, holds)) is not FALSE:
                yield f"[{action}] !faulted & {self.condition(case)} -> {update};"

    def lottery(self, when: Node, moves: Sequence[Move]) -> Iterator[str]:
        """One command that draws among the legal moves. An illegal one has probability 0."""
        if and_(when, or_(*(move.guard for move in moves))) is FALSE:
            return
        shared, guards = _factored(moves)
        total = add(*(ite(g, move.weight, FALSE) for g, move in zip(guards, moves, strict=True)))
        self._named.add(total)
        branches = [
            (f"{self.number(weight)}/{self.number(total)} : {update}", move.name)
            for guard, move in zip(guards, moves, strict=True)
            for holds, update in self._cases(move)
            if (weight := ite(and_(guard, holds), move.weight, FALSE)) is not FALSE
        ]
        yield f"[luck] !faulted & {self.condition(and_(when, shared, or_(*guards)))} ->"
        for n, (branch, name) in enumerate(branches, 1):
            end = ";" if n == len(branches) else ""
            yield f"  {'+' if n > 1 else ' '} {branch}{end} // {_quoted(name)}"

    def _cases(self, move: Move) -> Iterator[tuple[Node, str]]:
        updates = [f"({self._texts[old]}'={self._within(new, old)})" for old, new in move.updates]
        turn = f"{self.condition(move.ends_turn)} | new_turn & {self.condition(self._settling)}"
        updates += [f"(new_turn'=({turn}))", "(first'=false)"] if move.rule else []
        yield not_(move.faulty), " & ".join(updates) or "true"
        yield move.faulty, "(faulted'=true)"

    def _within(self, new: Node, variable: Node) -> str:
        """A checker may work out the update of a move that has probability 0."""
        text = self.number(new)
        text = f"max({variable.low}, {text})" if new.low < variable.low else text
        return f"min({variable.high}, {text})" if new.high > variable.high else text

    def condition(self, node: Node) -> str:
        if node.op == "const":
            return "true" if node.low else "false"
        return self._text(node) if node.op in _CONDITIONS else f"({self._text(node)} != 0)"

    def number(self, node: Node) -> str:
        if node.op == "const":
            self._check(node)
            return f"({node.low})" if node.low < 0 else str(node.low)
        return f"({self._text(node)} ? 1 : 0)" if node.op in _CONDITIONS else self._text(node)

    def _text(self, root: Node) -> str:
        for node in walk([root], self._texts):
            if node.args:
                self._check(node)
                text = self._operation(node)
                self._depths[node] = 1 + max(self._depths[arg] for arg in node.args)
                shared = self._uses[node] > 1 or node in self._named
                if (shared and len(text) > 24) or self._depths[node] > _DEEPEST_INLINE:
                    name = f"f{len(self.formulas)}"
                    self.formulas.append(f"formula {name} = {text};")
                    text, self._depths[node] = name, 0
                self._texts[node] = text
        return self._texts[root]

    def _operation(self, node: Node) -> str:
        args = node.args
        if node.op in ("and", "or"):
            return f"({(' & ' if node.op == 'and' else ' | ').join(map(self.condition, args))})"
        if node.op == "not":
            return f"(!{self.condition(args[0])})"
        first, *rest = map(self.number, args)
        if node.op == "ite":
            return f"({self.condition(args[0])} ? {rest[0]} : {rest[1]})"
        if node.op == "pick":
            return self._pick(first, rest, args[0])
        if node.op in ("div", "mod"):
            risky = args[1].low <= 0 <= args[1].high
            divisor = f"({rest[0]} = 0 ? 1 : {rest[0]})" if risky else rest[0]
            text = f"floor({first} / {divisor})"
            text = f"({first} - {rest[0]} * {text})" if node.op == "mod" else text
            return f"({rest[0]} = 0 ? 0 : {text})" if risky else text
        sign = {"add": " + ", "mul": " * ", "eq": " = ", "lt": " < "}[node.op]
        return f"({sign.join([first, *rest])})"

    def _pick(self, index: str, options: Sequence[str], node: Node) -> str:
        def among(first: int, last: int) -> str:  # by halves, as parsers dislike deep nesting
            if first == last:
                return options[first]
            middle = (first + last + 1) // 2
            return f"({index} < {middle} ? {among(first, middle - 1)} : {among(middle, last)})"

        text = among(0, len(options) - 1)
        return f"({index} < 0 ? {options[-1]} : {text})" if node.low < 0 else text

    def _check(self, node: Node) -> None:
        if max(-node.low, node.high) > _LARGEST_INTEGER:
            raise LimitError(
                "A value of this game may not fit the PRISM language's 32-bit integers."
            )
