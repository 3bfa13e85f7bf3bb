"""The module's text: the game's own part first, and then what plays any game."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from itertools import product
from typing import Any

from rulespec import System
from rulespec._core.nodes import TRUE
from rulespec._core.system import Condition
from rulespec._language.draft import DraftRule
from rulespec._language.types import label
from . import position, rules
from .constants import literal, type_of
from .declarations import declarations
from .game import Written, written
from .helpers import Function, Helper
from .layout import Part, is_array
from .printing import Printer
from .terms import NEXT, NO, NOW, NULL, YES, Term, block, call, const, term
from .text import (
    HARD,
    WIDTH,
    Doc,
    camel,
    comment,
    group,
    indented,
    laid_out,
    listed,
    plural,
    property_key,
    quoted,
    unused,
)

_DECLARED = re.compile(r"^(?:export )?(?:async )?(?:function|const|class) (\w+)", re.MULTILINE)
_OWN = (
    "game", "beforeDeal", "showAll", "show",
    "RANGES", "DEALS", "RULES", "RESTRICTIONS", "ENDINGS", "BY_ITSELF",
)  # fmt: skip


def _source(name: str) -> str:
    return files(__package__).joinpath(f"{name}.js").read_text(encoding="utf-8")


def to_javascript(system: System, *, port: bool = True) -> str:
    """The text of the module. With `port`, it speaks the port protocol when node runs it."""
    return _Module(written(system)).text(port)


def with_declarations(system: System) -> tuple[str, str]:
    """The module, and its declarations for TypeScript."""
    game = written(system)
    return _Module(game).text(port=True), declarations(game.translation)


class _Module:
    def __init__(self, game: Written) -> None:
        self.translation, self.system = game.translation, game.translation.system
        _, self._rules, self._restrictions, self._endings, self._deals, self._view = game

    def text(self, port: bool) -> str:
        toolbox = {_DECLARED.findall(tool)[0]: tool for tool in _source("toolbox").split("\n\n")}
        engine, server = _source("engine"), _source("port")
        t, taken = self.translation, [*toolbox, *_DECLARED.findall(engine + server), *_OWN]
        self._printer = printer = Printer(t.vocabulary, t.helpers, taken)
        names = [self._names(rule.declared) for rule in self._rules]
        sections = {
            "The position": [self._state(), self._set_up(), self._ranges(), *self._dealing()],
            "The rules": [
                text
                for rule, n in zip(self._rules, names, strict=True)
                for text in self._rule(rule, n)
            ],
            "What is demanded or forbidden": [self._restricting()],
            "How the game ends": [self._ending()],
            "What each seat sees": [self._viewing()],
        }
        index = self._index(names)
        sections["What the rules have in common"] = list(self._helpers())
        sections["The list of rules"] = [index]
        sections = {"Names and tables": [printer.constants.declarations()], **sections}
        sections["Tools"] = _needed(toolbox, printer.calls)
        sections["Playing: from here on, the code is the same for every game"] = [engine]
        if port:
            sections["The port protocol, for `rulespec conform`"] = [self._by_itself(), server]
        body = (_section(title, texts) for title, texts in sections.items() if any(texts))
        return "\n\n".join([self._heading(), *body]) + "\n"

    def _heading(self) -> str:
        system = self.system
        about = system.about
        lines = [
            f"{system.title}, for {system.players}. {about.spec.summary}",
            "Written by `rulespec export`. A rule's effects read the position `now` and write to "
            "`next`, which starts as a copy of it.",
            *(f"Reading {a.name}={a.chosen}: {a.readings[a.chosen]}" for a in about.ambiguities),
            *system.notes,
            *["The rulebook's sentences are quoted as restated."] * about.spec.restated,
        ]
        facts = {key: getattr(system, key) for key in ("name", "title", "players", "parameters")}
        data = _from_json(json.loads(json.dumps(facts | {"readings": system.readings})))
        return comment(lines) + "\n" + laid_out(group("export const game = ", data, ";"))

    def _state(self) -> str:
        def line(part: Part) -> str:
            return f"@property {{{_loose_type(part)}}} {part.name}"

        tags = ["@typedef {object} State", *map(line, self.translation.layout.parts)]
        said = "The declarations beside this module have the exact types."
        return comment([said], tags)

    def _set_up(self) -> str:
        t = self.translation
        starts = position.before_deal(t)
        entries = {
            part.name: self._printer.expression(position.first_value(part, starts), part.name)
            for part in t.layout.parts
        }
        lines = indented(HARD, "return ", _object(entries), ";")
        function = laid_out(group("function beforeDeal() {", lines, HARD, "}"))
        return comment([], ["@type {() => State}"]) + function

    def _ranges(self) -> str:
        t = self.translation
        entries = {
            part.name: self._printer.expression(
                position.range_of(t, part.name, part.domain), part.name
            )
            for part in t.layout.parts
            if part.domain
        }
        kind = "Record<string, (value: any) => boolean>"
        return _constant("RANGES", kind, _object(entries), "What each cell may hold.")

    def _dealing(self) -> Iterator[str]:
        printer = self._printer
        entries = [
            _object(
                {
                    "name": quoted(deal.name),
                    "items": printer.expression(items, "deal"),
                    "count": str(len(deal.slots)),
                    "into": printer.arrow("deal", [NEXT.data, position.DEALT], into),
                    "suchThat": such_that.body is not YES and self._test("deal", such_that),
                }
            )
            for deal, items, into, such_that in self._deals
        ]
        sentences = self.system.about.sentences("set-up", "deal")
        yield _constant("DEALS", "Dealing[]", listed("[", entries, "]"), *sentences)

    def _test(self, inside: str, function: Function) -> Doc:
        return self._printer.arrow(inside, [NOW.data], function)

    def _names(self, rule: DraftRule) -> list[str]:
        verbs = "is due" if rule.chance else "check", "apply", "weigh"
        return [unused([camel(f"{verb} {rule.name}")], self._printer.taken) for verb in verbs]

    def _rule(self, rule: rules.WrittenRule, names: Sequence[str]) -> Iterator[str]:
        declared, check, apply, weight = rule
        said = [*filter(None, [declared.meaning]), *self.system.about.quoting(declared.cites)]
        if declared.chance:
            yield self._function(names[0], [NOW], check, "boolean", said, check)
            said = []
        elif check.body.args:
            passing = check._replace(body=block(check.body, term("return", NULL)))
            yield self._function(names[0], [NOW], passing, "string | null", said, check)
            said = []
        yield self._function(names[1], [NOW, NEXT], apply, "void", said, check)
        if not _is_even(weight):
            yield self._function(names[2], [NOW], weight, "number", [], check)

    def _function(
        self,
        name: str,
        leading: Sequence[Term],
        function: Function,
        returns: str,
        said: Sequence[str],
        typed: Function,
    ) -> str:
        text = self._printer.declaration(name, [part.data for part in leading], function)
        names = text[text.index("(") + 1 : text.index(")")].replace(",", " ").split()
        types = ["State"] * len(leading) + [
            type_of(typed.values.get(parameter, ())) for parameter in function.parameters
        ]
        signature = ", ".join(f"{n}: {kind}" for n, kind in zip(names, types, strict=True))
        return comment(said, [f"@type {{({signature}) => {returns}}}"]) + text

    def _index(self, names: Sequence[Sequence[str]]) -> str:
        about, entries = self.system.about, []
        for (rule, check, _, weight), (checks, applies, weighs) in zip(
            self._rules, names, strict=True
        ):
            fields = {
                "name": quoted(rule.name),
                "kind": quoted(rule.kind),
                "choices": bool(rule.parameters)
                and self._printer.expression(_choices(rule), rule.name),
                "isDue" if rule.chance else "check": (rule.chance or bool(check.body.args))
                and checks,
                "apply": applies,
                "weight": not _is_even(weight) and weighs,
                "waitsFor": _texts(rules.waits_for(self.translation, rule)),
                "sentences": _texts(about.quoting(rule.cites)),
            }
            entries.append(_object(fields))
        return _constant("RULES", "Rule[]", listed("[", entries, "]"))

    def _restricting(self) -> str:
        def by_rule(tests: Mapping[str, Function]) -> Doc:
            return _object({rule: self._test(rule, test) for rule, test in tests.items()})

        entries = [
            _object(
                {
                    "sentences": _texts(self.system.about.quoting(declared._about.cites)),
                    "kind": quoted(declared._kind),
                    "when": when.body is not YES and self._test(declared._kind, when),
                    "ifAble": declared._if_able and "true",
                    "moves": by_rule(moves),
                    "exceptions": bool(others) and listed("[", list(map(by_rule, others)), "]"),
                    "reason": quoted(Condition(TRUE, restriction=declared._about).failure),
                }
            )
            for declared, when, moves, others in self._restrictions
            if when.body is not NO
        ]
        return _constant("RESTRICTIONS", "Restriction[]", listed("[", entries, "]"))

    def _ending(self) -> str:
        entries = []
        for ending, when, winners, scores in self._endings:
            has_winners = any(node.high for node in ending.winners)
            fields = {
                "name": quoted(ending.name),
                "atOnce": ending.at_once and "true",
                "when": self._test(ending.name, when),
                "winners": has_winners and self._test("winners", winners),
                "scores": bool(ending.scores) and self._test("scores", scores),
            }
            said = comment(self.system.about.quoting(ending.cites), indent="  ").splitlines()
            above = [doc for line in said for doc in (line[2:], HARD)]
            entries.append(group(*above, _object(fields)))
        first = "Of several endings that apply, the first counts."
        return _constant("ENDINGS", "Ending[]", listed("[", entries, "]"), first)

    def _viewing(self) -> str:
        text = self._printer.declaration(
            "showAll", [NOW.data, position.VIEWER, position.SHOW], self._view
        )
        said = (
            "Each value has a name, and a hidden one also has a test of whether the viewer sees it."
        )
        return comment([said], ["@type {(now: State, viewer: number, show: Show) => void}"]) + text

    def _helpers(self) -> Iterator[str]:
        done: list[Helper] = []
        while waiting := list(self._printer.helpers)[len(done) :]:
            for helper in waiting:
                function = self.translation.helpers.functions[helper]
                reads = self.translation.helpers.reads_position(helper)
                leading = [NOW] * reads + [NEXT] * helper.is_effect
                name = self._printer.helpers[helper]
                yield self._function(
                    name, leading, function, helper.returns, [helper.doc], function
                )
            done += waiting

    def _by_itself(self) -> str:
        chores = self.system.about.chores
        names = [
            rule.name
            for rule in self.system.about.rules
            if rule.kind == "step"
            or (rule.name in chores and chores[rule.name].kind in ("refill", "run out"))
        ]
        said = "The rules that leave nothing to chance, so that a tester does not mention them."
        return _constant("BY_ITSELF", "string[]", literal(tuple(names)), said)


def _section(title: str, texts: Sequence[str]) -> str:
    heading = f"// ---- {title} ".ljust(WIDTH, "-")
    return "\n\n".join([heading, *(text.strip() for text in texts if text)])


def _is_even(weight: Function) -> bool:
    return weight.body.op == "block" or (weight.body.op == "const" and weight.body.data == 1)


def _choices(rule: DraftRule) -> Term:
    rows = [tuple(map(label, arguments)) for arguments, _ in rule.moves.values()]
    columns = [tuple(dict.fromkeys(column)) for column in zip(*rows, strict=True)]
    if rows != list(product(*columns)):  # only a shuffle's are not
        return call("swapsAmong", const(len(columns[1])))
    return call("combinations", *map(const, columns, map(plural, rule.parameters)))


def _loose_type(part: Part) -> str:
    def join(items: Mapping[Any, str]) -> str:
        inner = next(iter(items.values())) if len(set(items.values())) == 1 else "any"
        return f"{inner}[]" if is_array(list(items)) else f"Record<string, {inner}>"

    return part.folded(lambda v: {"int": "Int", "bool": "boolean"}.get(v.domain.kind, "any"), join)


def _texts(texts: Sequence[str]) -> Doc | bool:
    return bool(texts) and listed("[", list(map(quoted, texts)), "]")


def _object(fields: Mapping[str, Doc | bool]) -> Doc:
    """What is False is left out."""
    given = {key: doc for key, doc in fields.items() if not isinstance(doc, bool)}
    return listed("{", [group(f"{property_key(key)}: ", doc) for key, doc in given.items()], "}")


def _from_json(value: Any) -> Doc:
    if isinstance(value, dict):
        return _object({key: _from_json(item) for key, item in value.items()})
    if isinstance(value, list):
        return listed("[", list(map(_from_json, value)), "]")
    return quoted(value) if isinstance(value, str) else json.dumps(value)


def _constant(name: str, kind: str, value: Doc, *said: str) -> str:
    return comment(said, [f"@type {{{kind}}}"]) + laid_out(group(f"const {name} = ", value, ";"))


def _needed(toolbox: Mapping[str, str], called: set[str]) -> list[str]:
    """The tools that are called, and those that they call."""
    needed = [name for name in toolbox if name in called]
    for name in needed:
        inner = re.findall(r"(\w+)(?:\(|\.get)", toolbox[name])
        needed += [
            other for other in dict.fromkeys(inner) if other in toolbox and other not in needed
        ]
    return [tool for name, tool in toolbox.items() if name in needed]
