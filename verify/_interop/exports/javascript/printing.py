"""Terms as text, with a name for each helper, table and variable."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from .constants import Constants, are_short, literal
from .helpers import Function, Helper, Helpers
from .terms import NEXT, NOW, Term, Variable, parts, var
from .text import (
    HARD,
    LAST,
    RESERVED,
    SOFT,
    SPACE,
    Break,
    Doc,
    camel,
    group,
    in_backticks,
    indented,
    is_name,
    laid_out,
    listed,
    property_key,
    quoted,
    separated,
    unused,
)
from .vocabulary import Vocabulary

_BINDING = {
    "arrow": 1, "...": 1, "?:": 2, "??": 3, "||": 3, "&&": 4, "===": 5, "!==": 5, "<": 6, "<=": 6,
    ">": 6, ">=": 6, "+": 7, "*": 8, "/": 8, "%": 8, "!": 9, "negative": 9,
}  # fmt: skip
_TIGHTEST = 10

Scope = Mapping[Variable, str]


class Printer:
    def __init__(self, vocabulary: Vocabulary, helpers: Helpers, taken: Iterable[str]) -> None:
        self._helpers = helpers
        self.taken = {*RESERVED, *taken, "now", "next"}
        self.helpers: dict[Helper, str] = {}
        """Those that have been called so far, with their names."""
        self.calls: set[str] = set()
        """The functions of the runtime that have been called so far."""
        self.constants = Constants(vocabulary, self.taken, self.calls)
        self._inside = ""
        self._avoided: set[str] = set()

    def declaration(self, name: str, leading: Sequence[Variable], function: Function) -> str:
        """A function of the module."""
        names, scope = self._enter(name, [*leading, *function.parameters], function.body)
        body = function.body
        lines = self._statements(body, scope) if body.op == "block" else self._returns(body, scope)
        return laid_out(group(f"function {name}({', '.join(names)}) ", self._braces(lines)))

    def arrow(self, inside: str, leading: Sequence[Variable], function: Function) -> Doc:
        """A function as a value, without the last parameters if it has no use for them."""
        variables = [*leading, *function.parameters]
        used = {part.data for part in parts(function.body) if part.op == "var"}
        while variables and variables[-1] not in used:
            variables.pop()
        names, scope = self._enter(inside, variables, function.body)
        passed_on = function.body.op == "helper" and function.body.args == tuple(
            map(var, variables)
        )
        if passed_on and self._helpers.reads_position(function.body.data):
            return self._callee(function.body)
        return group(*self._arrow(names, function.body, scope))

    def expression(self, found: Term, inside: str) -> Doc:
        return self._term(found, self._enter(inside, [], found)[1])

    def _enter(
        self, name: str, variables: Sequence[Variable], body: Term
    ) -> tuple[list[str], Scope]:
        self._inside = name
        self._avoided = {*RESERVED, "range"}  # a list of numbers may be written with it
        for part in parts(body):
            if part.op in ("helper", "call") and part.data != "show":
                self._avoided.add(self._callee(part))
        return self._bind(variables, {})

    def _bind(self, variables: Sequence[Any], scope: Scope) -> tuple[list[str], Scope]:
        names, inner = [], dict(scope)
        for variable in variables:
            if isinstance(variable, tuple):
                some, inner = self._bind(variable, inner)  # type: ignore[assignment]
                names.append(f"[{', '.join(some)}]")
            elif variable in (NOW.data, NEXT.data):
                names.append(variable.name)
            else:
                name = camel(variable.name or "key")
                taken = {*self._avoided, *inner.values(), "now", "next"}
                other = camel(f"other {name}" if name in inner.values() else f"the {name}")
                inner[variable] = unused([name, other, name], taken)
                names.append(inner[variable])
        return names, inner

    def _callee(self, found: Term) -> str:
        if found.op == "call":
            self.calls.add(found.data)
            return str(found.data)
        called: Helper = found.data
        helper = self._helpers.same.get(called, called)
        if helper not in self.helpers:
            name = camel(helper.name)
            self.helpers[helper] = unused([name, f"{name}Of", name], self.taken)
        return self.helpers[helper]

    def _term(self, found: Term, scope: Scope, tightness: int = 0) -> Doc:
        doc = self._bare(found, scope)
        is_negative = found.op == "const" and type(found.data) is int and found.data < 0
        binding = _BINDING["negative"] if is_negative else _BINDING.get(found.op, _TIGHTEST)
        if binding >= tightness:
            return doc
        return group("(", indented(SOFT, doc), SOFT, ")")

    def _bare(self, found: Term, scope: Scope) -> Doc:
        op, args = found.op, found.args
        binding = _BINDING.get(op, _TIGHTEST)

        def operand(n: int, tightness: int = binding) -> Doc:
            return self._term(args[n], scope, tightness)

        match op:
            case "const":
                return self.constants.value(found.data, found.noun, self._inside)
            case "var":
                return scope.get(found.data) or found.data.name
            case "member":
                return group(operand(0), f".{found.data}")
            case "index":
                holder, key = args
                head = self._holder(holder, scope)
                if key.op == "const" and is_name(key.data):
                    return group(head, f".{key.data}")
                return group(head, "[", operand(1, 0), "]")
            case "call":
                return self._arguments(self._callee(found), args, scope)
            case "helper":
                given = args if self._helpers.reads_position(found.data) else args[1:]
                return self._arguments(self._callee(found), given, scope)
            case "method":
                return self._arguments(group(operand(0), f".{found.data}"), args[1:], scope)
            case "arrow":
                names, inner = self._bind(found.data, scope)
                return group(*self._arrow(names, args[0], inner))
            case "array":
                items = [self._term(arg, scope) for arg in args]
                return listed("[", items, "]", fills=all(arg.op == "const" for arg in args))
            case "object":
                entries = [
                    group("" if key is None else f"{property_key(key)}: ", self._term(arg, scope))
                    for key, arg in zip(found.data, args, strict=True)
                ]
                return listed("{", entries, "}", fills=are_short(entries))
            case "template":
                return self._template(found, scope)
            case "!" | "negative" | "...":
                sign = "-" if op == "negative" else op
                return group(sign, operand(0, 3 if op == "..." else binding + 1))
            case "?:":
                test, yes, no = operand(0, 4), operand(1, 4), operand(2, 2)
                return group(test, indented(SPACE, "? ", indented(yes), SPACE, ": ", indented(no)))
            case "+":
                return self._sum(args, scope)
            case "&&" | "||" | "??":
                items = [self._term(arg, scope, 5) for arg in args]
                return group(*separated(items, f" {op}", SPACE), fills=len(items) > 8)
        left = 9 if op in "*/%" and args[0].op != op else binding + (op not in "*/%")
        gap = " " if args[1].size < 8 else SPACE
        return group(operand(0, left), f" {op}", gap, operand(1, binding + 1))

    def _holder(self, holder: Term, scope: Scope) -> Doc:
        if holder.op == "const":
            return self.constants.table(holder.data, holder.noun, self._inside)
        return self._term(holder, scope, _TIGHTEST)

    def _template(self, found: Term, scope: Scope) -> str:
        plain, text, is_filled = found.data[0], [in_backticks(found.data[0])], False
        for arg, after in zip(found.args, found.data[1:], strict=True):
            if arg.op == "const":
                text.append(in_backticks(f"{arg.data}{after}"))
                plain += f"{arg.data}{after}"
            else:
                text.append(f"${{{laid_out(self._term(arg, scope))}}}{in_backticks(after)}")
                is_filled = True
        return f"`{''.join(text)}`" if is_filled else quoted(plain)

    def _sum(self, args: Sequence[Term], scope: Scope) -> Doc:
        docs: list[Doc] = [self._term(args[0], scope, 7)]
        for arg in args[1:]:
            if arg.op == "negative":
                docs += [" -", SPACE, self._term(arg.args[0], scope, 8)]
            elif arg.op == "const" and arg.data < 0:
                docs += [" -", SPACE, literal(-arg.data)]
            else:
                docs += [" +", SPACE, self._term(arg, scope, 8)]
        return group(*docs)

    def _arrow(self, names: Sequence[str], body: Term, scope: Scope) -> list[Doc]:
        head = f"({', '.join(names)}) =>"
        if body.op != "block":
            doc = self._term(body, scope, _TIGHTEST + 1 if body.op == "object" else 1)
            if body.op in ("array", "object"):
                return [head, " ", doc]
            return [head, indented(SPACE, doc)]
        if [line.op for line in body.args] == ["do"]:
            return [head, indented(SPACE, self._term(body.args[0].args[0], scope))]
        return [head, " ", self._braces(self._statements(body, scope))]

    def _arguments(self, callee: Doc, args: Sequence[Term], scope: Scope) -> Doc:
        if not args or args[-1].op != "arrow" or any(arg.op == "arrow" for arg in args[:-1]):
            return group(callee, listed("(", [self._term(arg, scope) for arg in args], ")"))
        first = [doc for arg in args[:-1] for doc in (self._term(arg, scope), ", ")]
        names, inner = self._bind(args[-1].data, scope)
        last = self._arrow(names, args[-1].args[0], inner)
        return group(callee, "(", *first, *last, *[LAST] * (len(last) == 2), ")")

    def _braces(self, lines: Sequence[Doc]) -> Doc:
        return group("{", indented(HARD, *separated(lines, HARD)), HARD, "}") if lines else "{}"

    def _returns(self, value: Term, scope: Scope) -> list[Doc]:
        lines: list[Doc] = []
        is_chain = value.op == "?:" and (value.args[2].op == "?:" or value.size > 24)
        while is_chain and value.op == "?:":
            test, then, value = value.args
            lines.append(self._headed(self._test("if", test, scope), self._returns(then, scope)))
        doc = self._term(value, scope)
        if value.op in ("&&", "||", "+"):
            doc = group(indented(Break("", "("), doc), Break("", after=")"))
        return [*lines, group("return ", doc, ";")]

    def _test(self, keyword: str, test: Term, scope: Scope) -> Doc:
        return group(f"{keyword} (", indented(SOFT, self._term(test, scope)), SOFT, ")")

    def _headed(self, head: Doc, lines: Sequence[Doc]) -> Doc:
        """On one line if it is short, and otherwise with braces."""
        short = group(head, " ", *lines)
        is_short = len(lines) == 1 and short.flat and len(short.flat) <= 94
        is_simple = is_short and not str(group(*lines).flat).startswith(("if ", "for "))
        return short if is_simple else group(head, " ", self._braces(lines))

    def _statements(self, body: Term, scope: Scope) -> list[Doc]:
        return [self._statement(line, scope) for line in body.args]

    def _statement(self, found: Term, scope: Scope) -> Doc:
        op, args = found.op, found.args
        if op == "for":
            over = self._term(args[0], scope)
            [name], inner = self._bind([found.data] if found.data[1:] else found.data, scope)
            head: Doc = group(f"for (const {name} of ", over, ")")
            return self._headed(head, self._statements(args[1], inner))
        if op == "if":
            head, then = self._test("if", args[0], scope), self._statements(args[1], scope)
            if not (rest := self._statements(args[2], scope)):
                return self._headed(head, then)
            is_chain = [line.op for line in args[2].args] == ["if"]
            otherwise = rest[0] if is_chain else self._braces(rest)
            return group(head, " ", self._braces(then), " else ", otherwise)
        if op == "return":
            return group(*separated(self._returns(args[0], scope), HARD))
        docs = [self._term(arg, scope) for arg in args]
        if op == "swap":
            return group(listed("[", docs, "]"), " = ", listed("[", docs[::-1], "]"), ";")
        if op == "do":
            return group(docs[0], ";")
        head = group("const ", docs[0], " =") if op == "let" else group(docs[0], f" {op}")
        is_long = args[1].op in ("&&", "||", "+")
        return group(head, *([indented(SPACE, docs[1])] if is_long else [" ", docs[1]]), ";")
