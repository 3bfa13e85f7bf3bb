"""Warnings of what is surely a slip, though the spec runs. Where in doubt, there is none."""

import linecache
from functools import lru_cache

from rulespec._core.source import Source
from rulespec._core.spec import Spec
from rulespec._language.mistakes import Makers
from .declarations import dice_that_never_land, strange_readings
from .effects import Dropped
from .syntax import Slip, Syntax


def warnings(spec: Spec, made: Makers) -> list[str]:
    """The notes for a spec whose function has just run, and made effects in these places."""
    code = getattr(spec.define, "__code__", None)
    if code is None:
        return []
    file = code.co_filename
    slips, dropped = _read("".join(linecache.getlines(file)), code.co_firstlineno)
    if dropped:
        slips = [*slips, *dropped.effects({end for where, end in made if where == file})]
    return [f"Warning: {Source(file, line)}: {words}" for line, words in sorted(set(slips))]


@lru_cache(maxsize=64)
def _read(text: str, line: int) -> tuple[list[Slip], Dropped | None]:
    """All that is the same in every build."""
    syntax = Syntax.of(text, line)
    if syntax is None:
        return [], None
    return [*strange_readings(syntax), *dice_that_never_land(syntax)], Dropped(syntax)
