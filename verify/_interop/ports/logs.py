"""Checking the games that an app has recorded, one to a line."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache, partial
from typing import Any

from rulespec import LimitError, RulespecError, State, System, load
from rulespec._base.errors import counted
from rulespec._base.files import MEGABYTE, StrPath, read_text
from rulespec._core.deals import is_dealt
from rulespec._loading import GameRef, with_players
from verify._results.encoding import Encoded
from verify._results.witness import Witness
from verify._runtime.budget import OUT_OF_TIME, Budget, Progress
from verify._runtime.limits import limited
from . import citing
from .following import FORMS, Entry, Follower, WrongError
from .protocol import LONGEST_LINE, Message, position
from .replies import Failure, difference, excerpt, flaw_in_result
from .spelling import move_name, word

VERSION = 1
LARGEST_LOG = 200 * MEGABYTE

_GAMES_BETWEEN_NEWS = 200
_LAID_OUT = re.compile(r"\s*[\[{] *\n *[{\"]")
_ONE_TO_A_LINE = "Write each game on one line."


@dataclass(frozen=True)
class LogLine:
    """A line of a log that breaks the rules, or cannot be read."""

    path: str
    line: int | None
    """Its number, from 1. None if the whole file cannot be read."""
    kind: str
    """`deal`, `move`, `mover`, `chance` or `result`; or `unreadable`."""
    message: str
    id: str | None = None
    """What the line calls its game."""
    entry: int | None = None
    """Which of its `moves` is the first that is wrong, from 1."""
    cites: tuple[str, ...] = ()
    """Sentences of the rulebook."""
    witness: Witness | None = None
    """The game for as long as it kept to the rules."""

    def __str__(self) -> str:
        where = [f"{self.path}:{self.line}"] * bool(self.line)
        where += [f"game {self.id}"] * bool(self.id) + [f"move {self.entry}"] * bool(self.entry)
        return f"{', '.join(where)}: {self.message}" if where else self.message


@dataclass(frozen=True)
class LogCheck(Encoded):
    """The outcome of checking recorded games. `str()` of it is the report."""

    game: System
    passed: int = 0
    """How many games keep to the rules."""
    without_result: int = 0
    """How many of those state no result, so that only their moves were checked."""
    wrong: tuple[LogLine, ...] = ()
    errors: tuple[LogLine, ...] = ()
    """The lines and files that cannot be read."""
    complete: bool = True
    """False if a limit left some lines unchecked."""
    _setback: str = field(default=OUT_OF_TIME, repr=False)

    @property
    def conforms(self) -> bool | None:
        """False if a game breaks the rules. Otherwise None, unless every line was checked."""
        return False if self.wrong else (self.complete and not self.errors) or None

    def _added(self) -> dict[str, Any]:
        return {"conforms": self.conforms}

    def __str__(self) -> str:
        verdict = (
            f"Games that keep to the rules: {self.passed:,} of {self.passed + len(self.wrong):,}."
        )
        if self.errors:
            verdict += f" {counted(len(self.errors), 'line')} could not be read."
        lines = [verdict]
        for found in (*self.wrong, *self.errors):
            lines += [str(found), *(f"  {self.game.about.spec.says}: {s}" for s in found.cites)]
        if self.without_result:
            lines.append(
                f"No result was stated, or checked, in {counted(self.without_result, 'game')}."
            )
        if not self.complete:
            lines.append(f"{self._setback}, so the later lines were not checked.")
        return "\n  ".join(lines)


@limited
def check_logs(
    game: GameRef,
    *paths: StrPath,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    progress: Progress | None = None,
) -> LogCheck:
    """Check recorded games, and name the first illegal move or wrong result in each."""
    if not paths:
        raise RulespecError("Name one or more files of recorded games.")
    built, budget = load(game), Budget.of(time_limit, memory_limit, progress)
    played_by = cache(partial(with_players, built))
    passed, without_result, found = 0, 0, list[LogLine]()

    def outcome() -> LogCheck:
        errors = tuple(line for line in found if line.kind == "unreadable")
        wrong = tuple(line for line in found if line.kind != "unreadable")
        return LogCheck(built, passed, without_result, wrong, errors)

    for done, (path, number, text) in enumerate(_lines(paths, found.append)):
        if budget.expired:
            return _cut_short(outcome(), OUT_OF_TIME)
        if done % _GAMES_BETWEEN_NEWS == 0:
            budget.report(f"Checking {path}, line {number:,}")
            budget.so_far(_cut_short, outcome())
        here = LogLine(path, number, "unreadable", "")
        try:
            record = _record(text, built)
            here = replace(here, id=None if record.get("id") is None else word(record["id"])[:80])
            if wrong := _judged(played_by(record.get("players", built.players)), record, here):
                found.append(wrong)
            else:
                passed, without_result = passed + 1, without_result + (not record.get("result"))
        except LimitError:
            raise
        except RulespecError as error:
            found.append(replace(here, message=str(error)))
    return outcome()


def _cut_short(outcome: LogCheck, why: str) -> LogCheck:
    return replace(outcome, complete=False, _setback=why)


def _lines(
    paths: tuple[StrPath, ...], complain: Callable[[LogLine], None]
) -> Iterator[tuple[str, int, str]]:
    for path in map(str, paths):
        try:
            text = read_text(path, LARGEST_LOG)
            if not text.strip():
                raise RulespecError(f"{path} holds no games.")
            if _LAID_OUT.match(text):
                raise RulespecError(f"{path} is laid out over many lines. {_ONE_TO_A_LINE}")
        except RulespecError as error:
            complain(LogLine(path, None, "unreadable", str(error)))
            continue
        lines = enumerate(text.split("\n"), 1)
        # Files that were joined end to end keep their byte-order marks.
        yield from (
            (path, n, line) for n, raw in lines if (line := raw.strip().strip("\ufeff\x1a"))
        )


def _record(text: str, game: System) -> Message:
    if len(text) > LONGEST_LINE:
        raise RulespecError(f"It is longer than the limit of {LONGEST_LINE // MEGABYTE} MB.")
    try:
        record = json.loads(text, parse_float=_number)
    except (ValueError, RecursionError) as error:
        where = f" at column {error.colno}" if isinstance(error, json.JSONDecodeError) else ""
        raise RulespecError(f"It is cut off or not JSON{where}. {_ONE_TO_A_LINE}") from None
    _need(isinstance(record, dict), "A line must be an object, with one game's `moves`")
    record = {key: value for key, value in record.items() if value is not None}
    version, name = record.get("version", VERSION), record.get("game", game.name)
    _need(
        version == VERSION, f"It has version {excerpt(version)}, and this rulespec reads {VERSION}"
    )
    _need(name == game.name, f"It is a game of {excerpt(name)}, not of {game.name}")
    _need(isinstance(record.get("moves"), list), "It needs `moves`, which is a list")
    _need(type(record.get("players", 0)) is int, "`players` must be a whole number")
    _need(is_dealt(record.get("deal", {})), "`deal` must hold a list for each deal")
    _need(type(record.get("automatic", False)) is bool, "`automatic` must be true or false")
    if "result" in record and (flaw := flaw_in_result(record["result"])):
        raise RulespecError(f"{flaw}.")
    return record


def _number(text: str) -> float:
    """Some languages write 4 as 4.0."""
    number = float(text)
    return int(number) if number.is_integer() else number


def _need(holds: bool, rule: str) -> None:
    if not holds:
        raise RulespecError(f"{rule}.")


def _as_spelt(game: System, name: str) -> str:
    """A move's own name, if it is the only one that differs just in case and spaces."""
    matches = [] if name in game.named else _loosely_named(game).get(_loose(name), [])
    return matches[0] if len(matches) == 1 else name


@lru_cache(maxsize=16)
def _loosely_named(game: System) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name in game.named:
        found.setdefault(_loose(name), []).append(name)
    return found


def _loose(name: str) -> str:
    return "".join(name.casefold().split())


def _entry(game: System, number: int, given: object) -> Entry:
    if isinstance(given, str):
        return Entry("move", _as_spelt(game, given))
    if isinstance(given, dict) and type(seat := given.get("seat")) in (int, type(None)):
        if isinstance(name := given.get("move") or move_name(given), str):
            return Entry("move", _as_spelt(game, name), seat)
        if isinstance(given.get("order"), list):
            return Entry("order", list(map(word, given["order"])))
        for form in ("face", "card"):
            if form in given:
                return Entry(form, word(given[form]))
    forms = ", ".join(f"`{form}`" for form in ("move", "rule", *FORMS.values()))
    raise RulespecError(f"Move {number}, {excerpt(given)}, must be a name, or have one of {forms}.")


def _need_same_settings(game: System, record: Message) -> None:
    for key, option in (("parameters", "--set"), ("readings", "--reading")):
        _need(isinstance(stated := record.get(key, {}), dict), f"`{key}` must be an object")
        for name, value in getattr(game, key).items():
            mend = f"Give {option} {name}={word(stated.get(name))[:80]}"
            _need(stated.get(name, value) == value, f"It was played with other {key}. {mend}")


def _judged(game: System, record: Message, here: LogLine) -> LogLine | None:
    _need_same_settings(game, record)
    entries = [_entry(game, number, given) for number, given in enumerate(record["moves"], 1)]
    dealt = record.get("deal", {})
    for deal in game.deals:
        _need(deal.name in dealt, f"Its `deal` needs a list for {deal.name}")
    follower = Follower(game, entries, record.get("automatic", False))
    try:
        failure, at = _wrong_result(follower.follow(dealt), record.get("result")), None
        kind = "result"
    except WrongError as wrong:
        if wrong.kind == "deal":
            return replace(here, kind="deal", message=wrong.message)
        names = (wrong.move,) if wrong.move else ()
        failure = Failure("refusal" if names else "chances", wrong.message, names)
        kind, at = wrong.kind, follower.at
    if failure is None:
        return None
    trace = follower.trace
    cites = citing.sentences(game, failure, trace, ())
    return replace(
        here, kind=kind, message=failure.message, entry=at, cites=cites, witness=Witness(trace)
    )


def _wrong_result(state: State, stated: Message | None) -> Failure | None:
    """A log need not state the scores."""
    right = position(state, views=False)
    if not stated:
        return None
    scores = stated.get("scores") or (right["result"] or {}).get("scores")
    if not difference(right, right | {"result": stated | {"scores": scores}}):
        return None
    ours = excerpt(right["result"]) if right["result"] else "that the game is not over"
    return Failure("result", f"The log says {excerpt(stated)}, but the rules say {ours}.")
