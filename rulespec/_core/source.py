"""Places in a spec's source, for messages that quote the author's own words."""

import ast
import linecache
import os
from dataclasses import dataclass
from functools import lru_cache


@dataclass(frozen=True)
class Source:
    file: str
    line: int
    end: tuple[int | None, int | None] = (None, None)  # of the expression: line and column

    def __str__(self) -> str:
        return f"{os.path.basename(self.file)}:{self.line}"

    @property
    def text(self) -> str:
        return linecache.getline(self.file, self.line).strip()

    def syntax(self) -> list[ast.AST]:
        """The syntax that spans this line, outermost first. Empty if the file is gone."""
        return [n for n in syntax_of(self.file) if n.lineno <= self.line <= (n.end_lineno or 0)]

    def statement(self) -> ast.expr | None:
        """The expression here, if it is a statement of its own."""
        return _statements("".join(linecache.getlines(self.file))).get(self.end)

    def arguments(self) -> list[str]:
        """The arguments, as written, of the `when` or `then` that is called here."""
        for node in self.syntax():
            if isinstance(node, ast.Call) and (node.end_lineno, node.end_col_offset) == self.end:
                name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
                return list(map(ast.unparse, node.args)) if name in ("when", "then") else []
        return []


def syntax_of(file: str) -> list[ast.expr | ast.stmt]:
    return _parse("".join(linecache.getlines(file)))


@lru_cache(maxsize=16)
def _parse(text: str) -> list[ast.expr | ast.stmt]:
    try:
        tree = ast.parse(text)
    except (SyntaxError, ValueError):
        return []
    return [node for node in ast.walk(tree) if isinstance(node, (ast.expr, ast.stmt))]


@lru_cache(maxsize=16)
def _statements(text: str) -> dict[tuple[int | None, int | None], ast.expr]:
    bare = (node.value for node in _parse(text) if isinstance(node, ast.Expr))
    return {(node.end_lineno, node.end_col_offset): node for node in bare}
