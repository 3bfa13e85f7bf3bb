"""Compiles a small subset of Python, so that the engine's inner loops can be read as Python.

Every value is a 64-bit integer that wraps around, unsigned for `>>` and `//`. A parameter is an
`int` or an array (`U8`, `U32` or `I64`), whose indices are not checked. There are assignments,
`if`, `while`, `for` over a `range`, `break`, `return`, and calls within the module. Names in
capitals are constants, and a `for` over `unrolled(CONSTANT)` is written out in full.
"""

import ast
import ctypes
import linecache
from collections.abc import Callable, Mapping
from functools import cache, partial
from itertools import count
from typing import Any, TypeAlias

from .machine import Code, pointer

U8: TypeAlias = memoryview
U32: TypeAlias = memoryview
I64: TypeAlias = memoryview

unrolled = range

# These exist only in compiled code.
lowest_bit: Callable[[int], int] = NotImplemented
count_bits: Callable[[int], int] = NotImplemented
prefetch: Callable[[memoryview, int], None] = NotImplemented
call: Callable[[int, memoryview, int], None] = NotImplemented  # a function, by its address

_ELEMENTS = {"U8": "i8", "U32": "i32", "I64": "i64"}
_OPERATORS = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.BitAnd: "and", ast.BitOr: "or",
    ast.BitXor: "xor", ast.LShift: "shl", ast.RShift: "lshr", ast.FloorDiv: "udiv",
}  # fmt: skip
_COMPARISONS = {
    ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "slt", ast.LtE: "sle", ast.Gt: "sgt", ast.GtE: "sge",
}  # fmt: skip
_INTRINSICS = {
    "lowest_bit": "call i64 @llvm.cttz.i64(i64 {}, i1 true)",
    "count_bits": "call i64 @llvm.ctpop.i64(i64 {})",
    "min": "call i64 @llvm.smin.i64(i64 {}, i64 {})",
    "max": "call i64 @llvm.smax.i64(i64 {}, i64 {})",
}
_DECLARATIONS = """
declare i64 @llvm.cttz.i64(i64, i1)
declare i64 @llvm.ctpop.i64(i64)
declare i64 @llvm.smin.i64(i64, i64)
declare i64 @llvm.smax.i64(i64, i64)
declare void @llvm.prefetch.p0(ptr, i32, i32, i32)
"""


class Compiled:
    """A function as machine code. Call it with keywords; it ignores those it has no use for."""

    def __init__(self, function: Callable[..., int], **constants: int) -> None:
        name, definitions = function.__name__, _definitions(function.__code__.co_filename)
        constants = {**function.__globals__, **constants}
        texts: dict[str, str] = {}
        wanted = [name]
        for needed in wanted:
            if needed not in texts:
                translation = _Translation(definitions[needed], constants)
                texts[needed] = translation.text(inline=needed != name)
                wanted += translation.callees
        self._code = Code("\n".join([_DECLARATIONS, *texts.values()]), tidy=True)
        self._parameters = [parameter.arg for parameter in definitions[name].args.args]
        kinds = [
            ctypes.c_void_p if _element(parameter) else ctypes.c_int64
            for parameter in definitions[name].args.args
        ]
        self._function = ctypes.CFUNCTYPE(ctypes.c_int64, *kinds)(self._code.address(name))

    def __call__(self, **arguments: int | memoryview) -> int:
        return self.bind(**arguments)()

    def bind(self, **arguments: int | memoryview) -> Callable[[], int]:
        given = [arguments[name] for name in self._parameters]
        return partial(
            self._function, *[pointer(a) if isinstance(a, memoryview) else int(a) for a in given]
        )


compiled = cache(Compiled)


@cache
def _definitions(file: str) -> dict[str, ast.FunctionDef]:
    module = ast.parse("".join(linecache.getlines(file)))
    return {node.name: node for node in module.body if isinstance(node, ast.FunctionDef)}


def _element(parameter: ast.arg) -> str | None:
    return _ELEMENTS.get(getattr(parameter.annotation, "id", ""))


class _Translation:
    """One function, as LLVM's text."""

    def __init__(self, definition: ast.FunctionDef, constants: Mapping[str, Any]) -> None:
        self.callees: list[str] = []
        self._definition = definition
        self._constants = dict(constants)
        self._kinds = {p.arg: _element(p) for p in definition.args.args}
        self._locals: dict[str, None] = {}
        self._lines: list[str] = []
        self._numbers = count()
        self._loop_ends: list[str] = []

    def text(self, *, inline: bool) -> str:
        for name, element in self._kinds.items():
            if not element:
                self._assign(ast.Name(name), f"%{name}")
        self._block(self._definition.body)
        parameters = ", ".join(f"{'ptr' if e else 'i64'} %{n}" for n, e in self._kinds.items())
        head = f"i64 @{self._definition.name}({parameters}) nounwind"
        return "\n".join(
            [
                f"define internal {head} alwaysinline {{" if inline else f"define {head} {{",
                *(f"%{name}.at = alloca i64" for name in self._locals),
                *self._lines,
                "ret i64 0\n}",
            ]
        )

    def _block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            self._statement(statement)

    def _statement(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Assign([target], value):
                self._assign(target, self._value(value))
            case ast.AugAssign(target, operator, value):
                self._assign(target, self._value(ast.BinOp(target, operator, value)))
            case ast.If(test, body, otherwise):
                yes, no, end = self._labels(3)
                self._lines.append(f"br i1 {self._test(test)}, label %{yes}, label %{no}\n{yes}:")
                self._block(body)
                self._jump(end, then=no)
                self._block(otherwise)
                self._jump(end, then=end)
            case ast.While(test, body):
                top, inside, end = self._labels(3)
                self._jump(top, then=top)
                self._lines.append(f"br i1 {self._test(test)}, label %{inside}, label %{end}")
                self._lines.append(f"{inside}:")
                self._loop_ends.append(end)
                self._block(body)
                self._jump(top, then=self._loop_ends.pop())
            case ast.For(ast.Name(name), ast.Call(ast.Name("unrolled"), [times]), body):
                for number in range(int(self._value(times))):
                    self._constants[name] = number
                    self._block(body)
                self._constants.pop(name, None)
            case ast.For(ast.Name() as counter, ast.Call(ast.Name("range"), [*start, stop]), body):
                limit = ast.Name(f"limit.{next(self._numbers)}")
                self._assign(limit, self._value(stop))
                self._assign(counter, self._value(start[0]) if start else "0")
                step = ast.AugAssign(counter, ast.Add(), ast.Constant(1))
                self._statement(
                    ast.While(ast.Compare(counter, [ast.Lt()], [limit]), [*body, step], [])
                )
            case ast.Break():
                self._jump(self._loop_ends[-1], then=self._labels(1)[0])
            case ast.Return(ast.expr() as value):
                self._lines.append(f"ret i64 {self._value(value)}\n{self._labels(1)[0]}:")
            case ast.Expr(ast.Constant()):
                pass
            case ast.Expr(ast.Call(ast.Name("prefetch"), [ast.Name(array), index])):
                place = self._place(array, index)
                self._lines.append(f"call void @llvm.prefetch.p0(ptr {place}, i32 1, i32 3, i32 1)")
            case ast.Expr(ast.Call(ast.Name("call"), [address, *arguments])):
                function = self._emit(f"inttoptr i64 {self._value(address)} to ptr")
                self._emit(f"call i64 {function}({self._arguments(arguments)})")
            case ast.Expr(value):
                self._value(value)
            case _:
                raise NotImplementedError(ast.unparse(statement))

    def _value(self, expression: ast.expr) -> str:
        match expression:
            case ast.Constant(int(number)):
                return str(int(number))
            case ast.Name(name) if name in self._locals:
                return self._emit(f"load i64, ptr %{name}.at")
            case ast.Name(name):
                return str(int(self._constants[name]))
            case ast.Subscript(ast.Name(array), index):
                element = self._kinds[array]
                loaded = self._emit(f"load {element}, ptr {self._place(array, index)}")
                return loaded if element == "i64" else self._emit(f"zext {element} {loaded} to i64")
            case ast.BinOp(left, operator, right):
                operands = f"{self._value(left)}, {self._value(right)}"
                return self._emit(f"{_OPERATORS[type(operator)]} i64 {operands}")
            case ast.UnaryOp(ast.Invert(), operand):
                return self._emit(f"xor i64 {self._value(operand)}, -1")
            case ast.IfExp(test, then, otherwise):  # both are worked out
                options = f"i64 {self._value(then)}, i64 {self._value(otherwise)}"
                return self._emit(f"select i1 {self._test(test)}, {options}")
            case ast.Compare():
                return self._emit(f"zext i1 {self._test(expression)} to i64")
            case ast.Call(ast.Name(name), arguments) if name in _INTRINSICS:
                return self._emit(_INTRINSICS[name].format(*map(self._value, arguments)))
            case ast.Call(ast.Name(name), arguments):
                self.callees.append(name)
                return self._emit(f"call i64 @{name}({self._arguments(arguments)})")
        raise NotImplementedError(ast.unparse(expression))

    def _test(self, expression: ast.expr) -> str:
        match expression:
            case ast.Compare(left, [operator], [right]):
                operands = f"{self._value(left)}, {self._value(right)}"
                return self._emit(f"icmp {_COMPARISONS[type(operator)]} i64 {operands}")
        return self._emit(f"icmp ne i64 {self._value(expression)}, 0")

    def _assign(self, target: ast.expr, value: str) -> None:
        match target:
            case ast.Name(name):
                self._locals[name] = None
                self._lines.append(f"store i64 {value}, ptr %{name}.at")
            case ast.Subscript(ast.Name(array), index):
                if (element := self._kinds[array]) != "i64":
                    value = self._emit(f"trunc i64 {value} to {element}")
                self._lines.append(f"store {element} {value}, ptr {self._place(array, index)}")
            case _:
                raise NotImplementedError(ast.unparse(target))

    def _arguments(self, arguments: list[ast.expr]) -> str:
        return ", ".join(
            f"ptr %{a.id}"
            if isinstance(a, ast.Name) and self._kinds.get(a.id)
            else f"i64 {self._value(a)}"
            for a in arguments
        )

    def _place(self, array: str, index: ast.expr) -> str:
        offset = self._value(index)
        return self._emit(f"getelementptr {self._kinds[array]}, ptr %{array}, i64 {offset}")

    def _emit(self, instruction: str) -> str:
        name = f"%v.{next(self._numbers)}"
        self._lines.append(f"{name} = {instruction}")
        return name

    def _labels(self, how_many: int) -> list[str]:
        return [f"b.{next(self._numbers)}" for _ in range(how_many)]

    def _jump(self, label: str, *, then: str) -> None:
        self._lines.append(f"br label %{label}\n{then}:")
