"""What the page's scripts are told about a game, beside its module. All of it is public."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from rulespec import System
from rulespec._core.about import RuleInfo
from rulespec._core.nodes import TRUE, Node, not_, support, walk
from rulespec._core.system import Condition, Move, Sight, spell
from rulespec._display.conditions import as_written, node_in_words
from rulespec._display.words import move_in_words, place_in_words
from rulespec._display.words.moves import argument_in_words, run_in_words
from rulespec._trace import FORMAT, VERSION, describe_game
from .spots import Spots

_BLANK = "\0"
_NUMBER = f"0\1{_BLANK}"


def facts(game: System) -> dict[str, Any]:
    spec, teller = game.about.spec, _Teller(game)
    views = [tuple(sight.seen[seat] for sight in game.sights) for seat in range(game.players)]
    return {
        "name": game.name,
        "players": game.players,
        "sides": game.sides,
        "forScore": spec.payoff == "score",
        "draws": [ending.name for ending in game.endings if game.is_draw(ending.name)],
        "hidesNothing": game.hides_nothing,
        "viewpoints": list(map(views.index, views)),  # equal for seats that always see the same
        "says": spec.says,
        # A trace names the spec by its file alone, so the page gives no folder away.
        "trace": {"format": FORMAT, "version": VERSION, **describe_game(game, beside=spec.file)},
        "deals": [[deal.name, list(map(deal.domain.decode, deal.cards))] for deal in game.deals],
        "scores": teller.scores(),  # first, so that its nodes are too
        "rules": list(map(teller.rule, game.about.rules)),
        "sights": teller.sights(),
        "reasons": list(teller.reasons),
        "nodes": teller.nodes,
    }


class _Teller:
    def __init__(self, game: System) -> None:
        self.nodes: list[list[int | str]] = []  # each an operator, and its operands by number
        self.reasons: dict[tuple[str, tuple[str, ...]], int] = {}
        self._game = game
        self._numbers: dict[Node, int] = {}
        self._spots = Spots(game)
        self._sights = {sight.name: number for number, sight in enumerate(game.sights)}
        self._possible = set(game.moves)

    def rule(self, rule: RuleInfo) -> dict[str, Any]:
        moves = [move for move in rule.moves if move in self._possible]
        spots, is_set = self._spots.of(rule, moves)
        return {
            "name": rule.name,
            "chance": rule.chance,
            "automatic": rule.kind == "step",
            "pooled": rule.kind == "under way",  # a shuffle, a draw or a throw is told at once
            "around": self._around(moves[0]) if moves else [],
            "isSet": is_set,
            "moves": [self._move(*pair) for pair in zip(moves, spots, strict=True)],
        }

    def scores(self) -> list[int]:
        game = self._game
        scored = (e.scores for e in game.endings if e.scores and game.about.spec.payoff == "score")
        return list(map(self._number, next(scored, ())))

    def sights(self) -> list[dict[str, Any]]:
        game = self._game
        kinds = {n: c.kind for c in game.about.components for _, row in c.rows for n in row}
        return [
            {
                "name": sight.name,
                "node": self._numbers.get(sight.value),
                "labels": sight.domain.labels,
                "words": None
                if set(sight.seen) == {TRUE} or kinds.get(sight.name) == "internal"
                else place_in_words(game, sight.name),
                "counts": kinds.get(sight.name) == "hand",
                "reads": self._reads(sight, kinds),
            }
            for sight in game.sights
        ]

    def _reads(self, sight: Sight, variables: Collection[str]) -> list[int] | None:
        """The sights of which a move must write one to change this one, if all are sights."""
        names = (
            [sight.name] if sight.name in variables else [v.name for v in support([sight.value])]
        )
        return [self._sights[n] for n in names] if self._sights.keys() >= set(names) else None

    def _move(self, move: Move, spots: Sequence[object]) -> dict[str, Any]:
        told: dict[str, Any] = {
            "name": move.name,
            "words": move_in_words(self._game, move.name),
            "args": list(map(spell, move.arguments)),
            "brief": list(map(argument_in_words, move.arguments)),
        }
        if not move.chance:
            told["spots"] = spots
            told["conditions"] = [
                [self._number(c.node), self._reason(move, c)] for c in move.conditions
            ]
        if not self._game.hides_nothing:
            told["guard"] = self._number(move.guard)
            told["updates"] = [
                [self._sights[old.name], self._number(new)]
                for old, new in move.updates
                if old.name in self._sights
            ]
        return told

    def _around(self, move: Move) -> list[str]:
        """The words around the arguments."""
        chore = self._game.about.chores.get(move.rule)
        if chore and chore.kind == "shuffle":
            return [run_in_words(self._game, [move, move])]
        # A number is told after its parameter's name, so its blank must begin like one.
        blanks = (_NUMBER if argument_in_words(a)[:1].isdigit() else _BLANK for a in move.arguments)
        words = run_in_words(self._game, [replace(move, arguments=tuple(blanks))])
        return words.replace(_NUMBER, _BLANK).split(_BLANK)

    def _reason(self, move: Move, condition: Condition) -> int:
        about, sentence = self._game.about, condition.restriction
        sentences = about.quoting(sentence.cites if sentence else about.cites_of(move.rule))
        if sentence:
            clause = condition.failure * (not sentences or sentence.kind == "must")
        else:  # the spec's own text is for its author, and the last resort
            last_resort = as_written(condition, holds=False) * (not sentences)
            clause = node_in_words(self._game, not_(condition.node)) or last_resort
        return self.reasons.setdefault((clause, sentences), len(self.reasons))

    def _number(self, root: Node) -> int:
        for node in walk([root], self._numbers):
            self._numbers[node] = len(self.nodes)
            operands = [node.low] if node.op == "const" else [self._numbers[a] for a in node.args]
            self.nodes.append([node.op, *operands])
        return self._numbers[root]
