"""A whole graph as GraphML or DOT. networkx's own writers need several times the memory."""

import re
from collections.abc import Iterator
from html import escape

from rulespec import System
from rulespec._core.evaluate import Program
from rulespec._core.nodes import TRUE
from verify._analyses.explore.graphs import depths, watched_edges
from verify._analyses.explore.positions import writer
from verify._engines.graph.found import Found, edges_of
from verify._runtime.budget import Budget

_NOT_TEXT = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
_GRAPHML_KEYS = [
    ("graph", "name", "string"), ("graph", "notes", "string"), ("node", "label", "string"),
    ("node", "depth", "int"), ("node", "end", "string"), ("edge", "move", "string"),
]  # fmt: skip


def to_graphml(system: System, found: Found, budget: Budget) -> str:
    def data(**values: object) -> str:
        texts = {
            key: escape(str(value), quote=False) for key, value in values.items() if value != ""
        }
        return "".join(f'<data key="{key}">{text}</data>' for key, text in texts.items())

    moves = {move.name: data(move=move.name) for move in system.moves}
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
        *(
            f'<key id="{key}" for="{owner}" attr.name="{key}" attr.type="{kind}"/>'
            for owner, key, kind in _GRAPHML_KEYS
        ),
        '<graph edgedefault="directed">',
        data(name=system.name, notes=" ".join(system.notes)),
        *(
            f'<node id="n{number}">{data(label=" ".join(parts), depth=depth, end=end)}</node>'
            for number, parts, depth, end in _nodes(system, found)
        ),
        *(
            f'<edge source="n{source}" target="n{target}">{moves[move]}</edge>'
            for source, target, move in watched_edges(system, found, budget)
        ),
        "</graph>",
        "</graphml>\n",
    ]
    return _NOT_TEXT.sub("\ufffd", "\n".join(lines))


def to_dot(system: System, found: Found, budget: Budget) -> str:
    moves = {move.name: _dot_text(move.name) for move in system.moves}
    lines = ["digraph {", f"label={_dot_text(system.title, *system.notes)}", "node [shape=box]"]
    for number, parts, depth, end in _nodes(system, found):
        style = " style=bold" * (depth == 0) + " peripheries=2" * bool(end)
        lines.append(f"n{number} [label={_dot_text(*parts, *filter(None, [end]))}{style}]")
    for source, target, move in watched_edges(system, found, budget):
        lines.append(f"n{source} -> n{target} [label={moves[move]}]")
    return _NOT_TEXT.sub("\ufffd", "\n".join([*lines, "}\n"]))


def _dot_text(*lines: str) -> str:
    """Graphviz reads both backslash escapes and HTML entities in a label."""
    safe = (line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines)
    return '"' + "\\n".join(safe) + '"'


def _nodes(system: System, found: Found) -> Iterator[tuple[int, list[str], int, str]]:
    """Each state's number, its text, its depth, and how play ends there if it does."""
    ends = {ending.name: ending.condition for ending in system.endings}
    names = [*ends, "stuck", "fault"]
    standing = Program([*ends.values(), system.stuck, TRUE], system.nodes)
    write = writer(system)
    going_on = {source for source, _, _ in edges_of(system, found)}
    for number, depth in enumerate(depths(found)):
        values = found.values(number)
        end = "" if number in going_on else names[standing(values).index(1)]
        yield number, write(values), depth, end
