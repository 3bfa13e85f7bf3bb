"""A Sphinx extension with the directives `rulespec-game` and `rulespec-trace`."""

import json
import os
import sys
from collections.abc import Callable, Iterator
from hashlib import sha256
from importlib.metadata import version
from typing import Any, ClassVar
from urllib.parse import quote

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective
from sphinx.util.osutil import relative_uri
from sphinx.util.typing import ExtensionMetadata

from rulespec import RulespecError, System, Trace, load
from rulespec._base.errors import require
from rulespec._base.neighbours import beside
from rulespec._base.shipped import SHIPPED
from rulespec._loading import split_reference
from rulespec._trace import describe_game
from verify._interop.exports.exporting import export
from verify._views.pages.manual import PARTS, Manual, notes, stepper

__all__ = ["setup"]

_log = logging.getLogger(__name__)


def setup(app: Sphinx) -> ExtensionMetadata:
    """Sphinx calls this when `extensions` lists "verify.sphinx"."""
    app.add_directive("rulespec-game", _Game)
    app.add_directive("rulespec-trace", _Trace)
    app.connect("doctree-resolved", _make_offers)
    return {"version": version("rulespec"), "parallel_read_safe": True, "parallel_write_safe": True}


class _Offer(nodes.General, nodes.Element):
    """Where the link to a game's page will be. Only a builder for the web spends time on one."""


def _make_offers(app: Sphinx, tree: nodes.document, document: str) -> None:
    for offer in list(tree.findall(_Offer)):
        try:
            is_web = app.builder.format == "html" and not app.builder.name.startswith("epub")
            offer.replace_self([_link(app, offer, document)] if is_web else [])
        except RulespecError as error:
            _log.warning(str(error), location=offer)
            offer.replace_self([])


def _link(app: Sphinx, offer: _Offer, document: str) -> nodes.paragraph:
    game = load(offer["game"], **offer["settings"])
    variant = json.dumps(describe_game(game, beside=app.srcdir / "conf.py")).encode()
    path = f"_play/{game.name}-{sha256(variant).hexdigest()[:8]}.html"
    (app.outdir / path).parent.mkdir(parents=True, exist_ok=True)
    for warning in export(game, to="html", out=app.outdir / path, overwrite=True).warnings:
        _log.warning(warning, location=offer)
    address = relative_uri(app.builder.get_target_uri(document), quote(path))
    words = nodes.strong(text=f"Play {game.title} in your browser")
    return nodes.paragraph("", "", nodes.reference("", "", words, refuri=address))


def _names(text: str | None) -> list[str]:
    return (text or "").replace(",", " ").split()


def _assignments(text: str | None) -> dict[str, str]:
    pairs = [word.partition("=") for word in _names(text)]
    if not all(name and equals for name, equals, _ in pairs):
        raise ValueError("write NAME=VALUE, with spaces between several")
    return {name: value for name, _, value in pairs}


def _sources(game: System) -> Iterator[str]:
    """The spec, its rulebook, its tables, and the modules imported from its folder."""
    spec = game.about.spec
    yield from (spec.file, spec.rulebook_file)
    tables = (parameter for parameter in game.about.parameters if parameter.is_table)
    yield from (os.path.join(spec._folder, str(table.default)) for table in tables)
    with beside(spec._folder):  # another spec's modules may have the same names
        modules = sys.modules.copy()
    for name, module in modules.items():
        file = getattr(module, "__dict__", {}).get("__file__") or ""  # wakes no lazy module
        package = os.path.join(spec._folder, name.partition(".")[0], "")
        if os.path.dirname(file) == spec._folder or file.startswith(package):
            yield file


class _Directive(SphinxDirective):
    required_arguments = 1
    final_argument_whitespace = True

    def run(self) -> list[nodes.Node]:
        try:
            return self.render(f"{self.env.docname}-{self.env.new_serialno('rulespec')}")
        except RulespecError as error:
            self.env.note_reread()  # the mistake may be in a file that is not known yet
            raise self.error(str(error)) from None

    def render(self, name: str) -> list[nodes.Node]:
        raise NotImplementedError

    def file(self, written: str) -> str:
        """A path as Sphinx's own directives read it. The page is rebuilt when the file changes."""
        path = self.env.relfn2path(written)[1]
        self.env.note_dependency(path)
        return path

    def depend_on(self, game: System) -> None:
        for file in filter(os.path.isfile, _sources(game)):
            self.env.note_dependency(file)


class _Game(_Directive):
    option_spec: ClassVar[dict[str, Callable[[str], Any]]] = {
        "parts": _names,
        "players": directives.positive_int,
        "readings": _assignments,
        "set": _assignments,
        "properties": _names,
        "time-limit": float,
        "playable": directives.flag,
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
        settings = {key: options.get(key) for key in ("players", "readings")}
        game = load(reference, parameters=parameters, **settings)
        manual = Manual(game, name, options.get("properties", ()), options.get("time-limit"))
        parts = options.get("parts") or list(PARTS)
        shown: list[nodes.Node] = [*notes(game)]
        if "playable" in options:
            offer = _Offer(game=reference, settings=settings | {"parameters": parameters})
            self.set_source_info(offer)
            shown.append(offer)
        require("part", parts, PARTS)
        for part in parts:
            title, make = PARTS[part]
            body = make(manual)
            shown += [self.section(title, body)] if body and title and len(parts) > 1 else body
        self.depend_on(game)  # only now, as drawing may import more
        return shown

    def section(self, title: str, body: list[nodes.Node]) -> nodes.section:
        section = nodes.section("", nodes.title(text=title), *body)
        section["names"].append(nodes.fully_normalize_name(title))
        self.state.document.note_implicit_target(section, section)
        return section


class _Trace(_Directive):
    def render(self, name: str) -> list[nodes.Node]:
        trace = Trace.load(self.file(self.arguments[0]))
        shown = [*notes(trace.game), *stepper(trace, name)]
        self.depend_on(trace.game)
        return shown
