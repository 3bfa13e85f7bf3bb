"""Putting the page together."""

import re
from importlib.resources import files
from string import punctuation
from typing import NamedTuple
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from rulespec import System
from rulespec._display.overview import subtitle
from verify._interop.exports.javascript import to_javascript
from .facts import facts
from .pictures.scripts import picture_scripts

_UNQUOTED = " " + re.sub("""[%#<>&"'\\\\]""", "", punctuation)


class Page(NamedTuple):
    text: str
    warnings: tuple[str, ...]


def to_page(game: System) -> Page:
    """One file that needs nothing else. Its scripts are modules, each under a name in a map."""
    own = (file for file in files(__package__).joinpath("web").iterdir() if file.name[-3:] == ".js")
    modules = {file.name[:-3]: file.read_text("utf-8") for file in own}
    modules["rules"] = to_javascript(game, port=False)
    pictures = picture_scripts(game)
    problem = f"The page draws the default picture in place of the spec's, as {pictures.problem}"
    warnings = (problem.removesuffix(".") + ".",) if pictures.problem else ()
    data = facts(game) | {"pictures": pictures.texts, "library": pictures.modules}
    environment = Environment(
        loader=PackageLoader(__package__, "web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    text = environment.get_template("page.html").render(
        game=game,
        subtitle=subtitle(game),
        notes=(*warnings, *game.notes),
        facts=data,
        imports={name: _address(modules[name]) for name in sorted(modules)},
        brython=files("brython").joinpath("data/brython.js").read_text("utf-8"),
    )
    return Page(text, warnings)


def _address(script: str) -> str:
    """As an address, no text in a script can end the element that holds it."""
    return f"data:text/javascript;charset=utf-8,{quote(script, _UNQUOTED, errors='replace')}"
