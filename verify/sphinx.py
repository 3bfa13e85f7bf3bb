"""A Sphinx extension with the directives `rulespec-game` and `rulespec-trace`."""

import os
from collections.abc import Callable
from importlib.metadata import version
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.util.typing import ExtensionMetadata

from rulespec import RulespecError, Trace, load
from rulespec._base.errors import require
from rulespec._base.shipped import SHIPPED
from rulespec._display.stepper import stepper_html
from rulespec._loading import split_reference
from verify._views.pages.manual import PARTS, Manual, html, notes

__all__ = ["setup"]


def setup(app: Sphinx) -> ExtensionMetadata:
    """Sphinx calls this when `extensions` lists "verify.sphinx"."""
    app.add_directive("rulespec-game", _Game)
    app.add_directive("rulespec-trace", _Trace)
    return {"version": version("rulespec"), "parallel_read_safe": True, "parallel_write_safe": True}


def _names(text: str | None) -> list[str]:
    return (text or "").replace(",", " ").split()


def _assignments(text: str | None) -> dict[str, str]:
    pairs = [word.partition("=") for word in _names(text)]
    if not all(name and equals for name, equals, _ in pairs):
        raise ValueError("write NAME=VALUE, with spaces between several")
    return {name: value for name, _, value in pairs}


class _Directive(SphinxDirective):
    required_arguments = 1
    final_argument_whitespace = True

    def run(self) -> list[nodes.Node]:
        try:
            return self.render(f"{self.env.docname}-{self.env.new_serialno('rulespec')}")
        except RulespecError as error:
            raise self.error(str(error)) from None

    def render(self, name: str) -> list[nodes.Node]:
        raise NotImplementedError

    def file(self, written: str) -> str:
        """A path as Sphinx's own directives read it. The page is rebuilt when the file changes."""
        path = self.env.relfn2path(written)[1]
        self.env.note_dependency(path)
        return path


class _Game(_Directive):
    option_spec: ClassVar[dict[str, Callable[[str], Any]]] = {
        "parts": _names,
        "players": directives.positive_int,
        "readings": _assignments,
        "set": _assignments,
        "properties": _names,
        "time-limit": float,
    }

    def render(self, name: str) -> list[nodes.Node]:
        reference, options = self.arguments[0], self.options
        path, which = split_reference(reference)
        if reference not in SHIPPED and path.lower().endswith(".py"):
            reference = self.file(path) + f":{which}" * bool(which)
        parameters = {
            key: self.file(value) if os.path.isfile(self.env.relfn2path(value)[1]) else value
            for key, value in options.get("set", {}).items()
        }
        game = load(
            reference,
            players=options.get("players"),
            parameters=parameters,
            readings=options.get("readings"),
        )
        spec = game.about.spec
        for file in (spec.file, *([spec.rulebook_file] if spec.rulebook_file else [])):
            self.env.note_dependency(file)
        manual = Manual(game, name, options.get("properties", ()), options.get("time-limit"))
        parts = options.get("parts") or list(PARTS)
        shown: list[nodes.Node] = [*notes(game)]
        require("part", parts, PARTS)
        for part in parts:
            title, make = PARTS[part]
            body = make(manual)
            shown += [self.section(title, body)] if body and title and len(parts) > 1 else body
        return shown

    def section(self, title: str, body: list[nodes.Node]) -> nodes.section:
        section = nodes.section("", nodes.title(text=title), *body)
        section["names"].append(nodes.fully_normalize_name(title))
        self.state.document.note_implicit_target(section, section)
        return section


class _Trace(_Directive):
    def render(self, name: str) -> list[nodes.Node]:
        trace = Trace.load(self.file(self.arguments[0]))
        return [*notes(trace.game), html(stepper_html([trace], name=name))]
