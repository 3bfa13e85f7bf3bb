"""The part of `Game` that is settled before play: parameters, tables and readings."""

import os
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, TypeVar, cast

from rulespec._base.errors import RulespecError, listing, require, unknown
from rulespec._core.about import (
    QUESTION_KINDS,
    UNRULED,
    Ambiguity,
    Assumption,
    Intention,
    Parameter,
    QuestionKind,
)
from rulespec._core.system import spell
from .draft import Cites, Draft
from .mistakes import mistake
from .tables import YES_OR_NO, Column, is_copy, load_table

P = TypeVar("P", int, bool, str, Fraction)

_MOST_SWITCHES = 8


class Reading(str):
    """The chosen reading's name. Comparing it with a name that is no reading is a mistake."""

    names: tuple[str, ...]

    def __eq__(self, other: object) -> bool:
        if other not in self.names:
            raise mistake(unknown("reading", other, self.names))
        return str(self) == other

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__


class Settings:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._seats = range(draft.players)  # one object, to tell it from any other range

    @property
    def players(self) -> int:
        """How many play."""
        return self._draft.players

    @property
    def seats(self) -> range:
        """The players' seats, from 0. Seat 0 moves first."""
        return self._seats

    def parameter(
        self, name: str, default: P, *, allowed: Sequence[P] | None = None, meaning: str = ""
    ) -> P:
        """A number, text or Boolean that `--set NAME=VALUE` can change.

        A parameter whose default is a Fraction is a probability.
        """
        self._draft.claim("parameter", name)
        if not isinstance(default, int | str | Fraction):
            raise mistake(
                f"{default!r} cannot be a parameter.", "Use an int, bool, str or Fraction."
            )
        value = _parse(name, self._draft.given_parameters.get(name, default), default)
        if allowed is not None and value not in allowed:
            choice = (
                f"from {allowed[0]} to {allowed[-1]}"
                if isinstance(allowed, range)
                else f"one of {listing(allowed)}"
            )
            raise RulespecError(f"The parameter {name} must be {choice}, not {value}.")
        stored = [str(v) if isinstance(v, Fraction) else v for v in (value, default)]
        few = [False, True] if isinstance(default, bool) else allowed or ()
        switches = tuple(v for v in few if v != value) if len(few) <= _MOST_SWITCHES else ()
        self._draft.parameters.append(
            Parameter(name, stored[0], stored[1], meaning, switches=switches)
        )
        return cast(P, value)

    def table(
        self,
        name: str,
        default: str,
        columns: Sequence[Column],
        *,
        rows: int | None = None,
        most_rows: int = 1000,
        stand_in: bool = False,
        meaning: str = "",
    ) -> list[dict[str, Any]]:
        """A table, such as a card list, that `--set NAME=FILE` can replace. Each row is a dict.

        `default` is a file beside the spec. Another number of `rows` is accepted with a warning.
        A default that is a `stand_in` for unknown data is called that beside every figure.
        """
        draft = self._draft
        draft.claim("parameter", name)
        shipped = os.path.join(draft.spec._folder, default)
        source = draft.given_parameters.get(name, shipped)
        table = load_table(name, source, columns, most_rows)
        if stand_in and (source is shipped or is_copy(table, name, shipped, columns)):
            draft.notes.append(
                f"The {name} table is a stand-in: figures are not about the published game."
            )
        if rows is not None and len(table.rows) != rows:
            draft.notes.append(f"Warning: the {name} table has {len(table.rows)} rows, not {rows}.")
        draft.parameters.append(Parameter(name, table.cells, default, meaning, is_table=True))
        return table.rows

    def ambiguity(
        self, name: str, readings: Mapping[str, str], *, cites: Cites = (), why: str = ""
    ) -> str:
        """A phrase that can be read in several ways. Returns the name of the reading in force.

        `readings` maps each name to its meaning. The first is the default; `why` says why.
        """
        draft = self._draft
        draft.claim("ambiguity", name)
        if not isinstance(readings, Mapping) or len(readings) < 2:
            raise mistake(
                f"The ambiguity {name!r} needs a dict of two or more readings and their meanings.",
                "With no rival reading, use game.assume(...).",
            )
        for reading_name in readings:
            draft.claim(f"reading of {name}", reading_name)
        chosen = draft.given_readings.get(name, next(iter(readings)))
        require(f"reading of {name} called", [chosen], readings)
        phrases = draft.cite(cites, "ambiguity", name)
        draft.ambiguities.append(Ambiguity(name, dict(readings), chosen, phrases, why))
        reading = Reading(chosen)
        reading.names = tuple(readings)
        return reading

    def gap(
        self, name: str, readings: Mapping[str, str], *, cites: Cites = (), why: str = ""
    ) -> str:
        """A case on which the rulebook is silent: an ambiguity with the extra reading `unruled`.

        Under `unruled`, declare no rule for the case. The audit then finds the play that is stuck.
        """
        if isinstance(readings, Mapping):
            readings = {**readings, UNRULED: "The rulebook has no rule for this."}
        return self.ambiguity(name, readings, cites=cites, why=why)

    def assume(self, text: str, *, cites: Cites = ()) -> None:
        """Record a decision that has no rival worth modelling."""
        self._draft.assumptions.append(
            Assumption(text, self._draft.cite(cites, "assumption", text))
        )

    def intended(self, kind: QuestionKind, *about: str, why: str) -> None:
        """Settle the audit's questions of one kind, with the reason.

        With the names of endings, rules or places, it settles only the questions `about` them all.
        """
        if kind not in QUESTION_KINDS:
            raise mistake(unknown("kind of question", kind, QUESTION_KINDS))
        if not (isinstance(why, str) and why.strip()):
            raise mistake("A settled question needs a reason.", 'Give one: why="...".')
        if about and kind in ("forced-result", "stalling", "unfair-seats", "many-ties"):
            raise mistake(f"The question {kind} is about the whole game.", "Leave out the names.")
        names = tuple(str(getattr(name, "__name__", name)) for name in about)
        self._draft.intentions.append(Intention(kind, names, why))

    def cite(self, *phrases: str) -> None:
        """Mark phrases as covered by the declarations nearby, such as a list of components."""
        self._draft.cite(phrases, "set-up", "")


def _parse(name: str, given: object, default: object) -> Any:
    text = spell(given).strip()
    if isinstance(default, str):
        return str(given)
    try:
        if isinstance(default, bool):
            return YES_OR_NO[text.lower()]
        if isinstance(default, int):
            return int(text)
        if "e" not in text.lower() and 0 <= Fraction(text) <= 1:
            return Fraction(text).limit_denominator(1_000_000)
    except (KeyError, ValueError, ZeroDivisionError):
        pass
    kinds = {bool: "true or false", int: "a whole number", Fraction: "a probability from 0 to 1"}
    raise RulespecError(f"The parameter {name} must be {kinds[type(default)]}, not {text[:80]!r}.")
