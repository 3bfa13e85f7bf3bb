"""A spec's syntax, with each name traced to where it is bound and where it is read."""

import ast
from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache

Slip = tuple[int, str]
"""A line, and what is wrong there."""

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)


@dataclass(eq=False)
class Variable:
    scope: ast.AST | None
    bindings: list[ast.AST] = field(default_factory=list)
    reads: list[ast.Name] = field(default_factory=list)


class File:
    """A comprehension's names count as its function's, which can only hide a slip."""

    def __init__(self, tree: ast.Module) -> None:
        self.parent: dict[ast.AST, ast.AST] = {}
        self.scope: dict[ast.AST, ast.AST] = {}
        self.within: defaultdict[ast.AST, list[ast.AST]] = defaultdict(list)  # each scope's nodes
        self._variables: dict[tuple[ast.AST, str], Variable] = {}
        self._borrowed: set[tuple[ast.AST, str]] = set()
        nodes: list[ast.AST] = [tree]
        for node in nodes:
            for child in ast.iter_child_nodes(node):
                inside = isinstance(node, _SCOPES) and _is_inside(child, node)
                scope = node if inside or node is tree else self.scope[node]
                if isinstance(child, ast.arg):  # its default and annotation are outside
                    scope = self.parent[node]
                self.parent[child], self.scope[child] = node, scope
                self.within[scope].append(child)
                nodes.append(child)
                if isinstance(child, ast.Global | ast.Nonlocal):
                    self._borrowed |= {(scope, name) for name in child.names}
        bound = [(node, name) for node in nodes if (name := _bound_by(node))]
        for node, name in bound:
            if (key := (self.scope[node], name)) not in self._borrowed:
                self._variables.setdefault(key, Variable(self.scope[node]))
        for node, name in bound:
            self._find(node, name).bindings.append(node)
        for node in nodes:
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
                self.variable(node).reads.append(node)

    def variable(self, name: ast.Name) -> Variable:
        return self._find(name, name.id)

    def meaning(self, node: ast.AST) -> ast.AST:
        """For a name that is bound once, the value or the function that it stands for."""
        match self.variable(node).bindings if isinstance(node, ast.Name) else []:
            case [ast.FunctionDef() as function]:
                return function
            case [target]:
                return self.assigned(target) or node
        return node

    def assigned(self, target: ast.AST) -> ast.expr | None:
        """What is assigned to this, and to nothing else."""
        match self.parent[target]:
            case ast.Assign(targets=[only], value=value) | ast.AnnAssign(target=only, value=value):
                return value if only is target else None
        return None

    def _find(self, node: ast.AST, name: str) -> Variable:
        scope = self.scope.get(node)
        while scope and (scope, name) not in self._variables:
            scope = self.scope.get(scope)
            while isinstance(scope, ast.ClassDef):  # a method does not see its class's names
                scope = self.scope[scope]
        return self._variables[scope, name] if scope else Variable(None)


def _is_inside(child: ast.AST, scope: ast.AST) -> bool:
    return isinstance(child, ast.stmt) or (isinstance(scope, ast.Lambda) and child is scope.body)


def _bound_by(node: ast.AST) -> str | None:
    match node:
        case ast.Name(ctx=ast.Load()):
            return None
        case ast.Name(id=name) | ast.arg(arg=name):
            return name
        case ast.alias():
            return node.asname or node.name.partition(".")[0]
    return getattr(node, "name", None) or getattr(node, "rest", None)


@lru_cache(maxsize=16)
def _parsed(text: str) -> File | None:
    try:
        return File(ast.parse(text))
    except (SyntaxError, ValueError):
        return None


@dataclass(frozen=True)
class Syntax:
    file: File
    nodes: list[ast.AST]  # of the spec's function and those that it names: a file may have others
    game: str  # what the function calls its `Game`

    @classmethod
    def of(cls, text: str, line: int) -> "Syntax | None":
        """Of the function that begins on this line. None if the source is gone."""
        file = _parsed(text)
        for node in file.within if file else ():
            match node:
                case ast.FunctionDef(args=ast.arguments(args=[game, *_]), decorator_list=marks):
                    if file and line == (marks[0] if marks else node).lineno:
                        return cls(file, _reached(file, node), game.arg)
        return None

    def declaring(self, node: ast.AST, *words: str) -> ast.Call | None:
        """The node, if it calls one of these methods of the game."""
        match node:
            case ast.Call(func=ast.Attribute(value=ast.Name(id=self.game), attr=word)):
                return node if word in words else None
        return None


def _reached(file: File, function: ast.AST) -> list[ast.AST]:
    scopes, nodes = [function], []
    for scope in scopes:
        nodes += file.within[scope]
        for node in file.within[scope]:
            meant = file.meaning(node)
            if isinstance(meant, _SCOPES) and meant not in scopes:
                scopes.append(meant)
    return nodes
