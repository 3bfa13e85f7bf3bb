"""Findings and comparisons, as the terminal shows them."""

import os
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby, zip_longest

from rulespec import System, Trace
from rulespec._base.errors import counted, listing
from rulespec._base.files import check_folder_writable, check_writable
from rulespec._core.about import UNRULED
from rulespec._core.system import spell
from verify._results.findings import Cause, Comparison, Finding, Pair
from verify._results.likeness import Likeness
from verify._results.naming import as_written, file_stems
from verify._results.witness import Witness
from verify._results.wording import (
    closures,
    describe_change,
    how_often,
    how_sure,
    players_of,
    when_it_happens,
    who_plays,
)
from verify._runtime.shell import quoted
from .output import LIMIT_HIT, VIOLATED, say

Replay = Callable[[Witness], str | None]
"""Where a witness was saved, if it was."""

_MARKS = {
    "violated": ("✗", "bold red"), "proved": ("✓", "green"), "tested": ("~", "yellow"),
    "unknown": ("?", "magenta"), "differ": ("≠", "bold red"), "same": ("=", "green"),
}  # fmt: skip
_INDENT = " " * 6
_WIDEST_TABLE = 88
_CITES_SHOWN = 4
_MOVES_SHOWN = 24
_ITEMS_SHOWN = 24
_ROWS_SHOWN = 40
_LONGEST_RUN = 3
_MAY_BE_SHORTER = "A shorter play may exist."


class Saver:
    """Writes witnesses into the folder that --out names. It refuses before the long work."""

    def __init__(self, folder: str | None, overwrite: bool, names: Iterable[str]) -> None:
        self._folder, self._overwrite = folder, overwrite
        self._paths: dict[int, str | None] = {}
        self._stems: dict[str, str] = {}
        if folder:
            listed = list(dict.fromkeys(names))
            for name, stem in zip(listed, file_stems(listed, as_written), strict=True):
                self._stems[name] = os.path.join(folder, stem)
                check_writable(f"{self._stems[name]}.json", overwrite=overwrite)
            check_folder_writable(folder)

    def save(self, name: str, witness: Witness | None) -> None:
        if witness:
            stem = self._stems.get(name)
            self._paths[id(witness)] = stem and f"{stem}.json"
            for trace, ending in ((witness.trace, ".json"), (witness.twin, ".twin.json")):
                if stem and trace:
                    trace.save(stem + ending, overwrite=self._overwrite)

    def path_of(self, witness: Witness) -> str | None:
        return self._paths.get(id(witness))

    def say_hint(self) -> None:
        if self._paths and not self._folder:
            say(("Add --out DIR to save the plays for `rulespec replay`.", "dim"))


def exit_code(verdicts: Iterable[str]) -> int:
    found = set(verdicts)
    return VIOLATED if "violated" in found else LIMIT_HIT if "unknown" in found else 0


def say_finding(
    game: System, finding: Finding, replay: Replay, among: Sequence[Finding] = ()
) -> None:
    """`among` are all an audit's findings. A check's heading has its count and readings."""
    settings = [f"{name}={reading}" for name, reading in finding.readings.items()]
    if not settings and any(other.readings for other in among if other.name == finding.name):
        settings = ["default readings"]
    if any(set(other.players) - set(finding.players) for other in among):
        settings.append(players_of(finding.players))
    where = f" ({', '.join(settings)})" if settings and among else ""
    mark, sure = _MARKS[finding.verdict], (how_sure(finding), "dim")
    say("  ", mark, " ", (finding.name, "bold"), where, "   ", sure)
    if finding.verdict in ("violated", "unknown"):
        say(_INDENT, finding.summary)
    if finding.why:
        say(_INDENT, f"Why: {finding.why}")
    for phrase in finding.cites[:_CITES_SHOWN] if finding.verdict == "violated" else ():
        stop = "" if phrase.endswith((".", "!", "?")) else "."
        say(_INDENT, f'{game.about.spec.says} "{phrase}"{stop}')
    if finding.witness and finding._cause is not Cause.HALTS:
        _say_witness(finding.witness, replay, len(finding.players) > 1)
    if finding.frequency:
        say(
            _INDENT,
            how_often(finding.frequency, who_plays(game, finding.policy, finding.players[0])),
        )
    for line in finding.details:
        say(_INDENT, line)
    if finding.closed_by:
        say(_INDENT, f"Closed by: {closures(finding)}.")


def say_comparison(comparison: Comparison, replay: Replay, *, brief: bool = False) -> None:
    if about := comparison.ambiguity:
        restated = " (restated)" * comparison.game.about.spec.restated
        phrase = f'  "{about.cites[0]}"{restated}' if about.cites else ""
        say("  ", (about.name, "bold"), phrase)
        for name, meaning in () if brief else about.readings.items():
            say(_INDENT, (name, "bold"), f": {meaning}")
    for pair in comparison.pairs:
        several = sum(other.readings == pair.readings for other in comparison.pairs) > 1
        _say_pair(comparison.game, pair, replay, brief, several)


def _say_pair(game: System, pair: Pair, replay: Replay, brief: bool, several: bool) -> None:
    first, second = pair.readings
    where = f" ({players_of(pair.players)})" if brief and several else ""
    say("    ", _MARKS[pair.verdict], f" {first} / {second}{where}  ", pair.summary)
    if pair.witness and brief and not pair.witness.shortest:
        say(_INDENT, (_MAY_BE_SHORTER, "dim"))
    if pair.witness and not brief:
        _say_witness(pair.witness, replay)
        _say_table(
            [("", first, second), *((d.aspect, d.first, d.second) for d in pair.differences)]
        )
    told = brief and UNRULED in pair.readings  # as a finding, with how often the game gets stuck
    for impact in () if told else pair.impacts:
        if brief and impact.figures[0].players != pair.players[0]:
            continue
        real = [describe_change(change) for change in impact.changes if not change.within_noise]
        who = who_plays(game, impact.policy, impact.figures[0].players)
        if impact.reached:
            say(_INDENT, how_often(impact.reached, who, "They part in"))
        elif real or not brief:
            say(_INDENT, f"With {who}:")
        if not brief:
            real = [describe_change(change) for change in impact.changes]
        for line in real:
            say(_INDENT, "  ", line)


def say_likeness(pair: Likeness, names: tuple[str, str], replay: Replay) -> None:
    """`names` are the two specs as the user gave them."""
    say("    ", _MARKS[pair.verdict], f" {names[0]} / {names[1]}  ", pair.summary)
    rows = pair._rows
    if rows:
        _say_table([("", *names), *(rows[-_ROWS_SHOWN:] if pair.witness else rows[:_ROWS_SHOWN])])
    if rows[_ROWS_SHOWN:]:
        say(_INDENT, (f"These are {_ROWS_SHOWN} of {len(rows):,} rows. --json has all.", "dim"))
    if pair.witness:
        sure = "No play shows it in an earlier turn." if pair.witness.shortest else _MAY_BE_SHORTER
        if pair.witness.moves:
            say(_INDENT, (sure, "dim"))
        if path := replay(pair.witness):
            for name, file in zip(names, (path, f"{path[:-5]}.twin.json"), strict=True):
                say(_INDENT, f"See it in {name}: rulespec replay {quoted(file)}")


def _say_witness(witness: Witness, replay: Replay, names_players: bool = False) -> None:
    players = f" ({counted(witness.trace.game.players, 'player')})" * names_players
    say(_INDENT, when_it_happens(witness).removesuffix("."), players, ".")
    if path := replay(witness):
        say(_INDENT, f"See it: rulespec replay {quoted(path)}")
        return
    dealt = witness.trace.deal
    if 0 < sum(map(len, dealt.values())) <= _ITEMS_SHOWN:
        say(_INDENT, (f"Dealt: {_as_dealt(witness.trace)}", "dim"))
    runs = [(move, len(list(run))) for move, run in groupby(witness.moves)]
    moves = [f"{move} ×{n}" if n > _LONGEST_RUN else ", ".join([move] * n) for move, n in runs]
    if moves:
        say(_INDENT, (listing(moves, _MOVES_SHOWN), "dim"))


def _as_dealt(trace: Trace) -> str:
    """What the deals put where."""
    state = next(trace.states())
    dealt = {v.name for v in trace.game.variables if v.start.op != "const"}
    parts = []
    for part in trace.game.about.components:
        for row, names in part.rows:
            held = [
                (column, state[n]) for column, n in zip_longest(part.columns, names) if n in dealt
            ]
            items = (
                [c for c, n in held for _ in range(int(n or 0))]
                if part.kind == "hand"
                else [spell(v) for _, v in held]
            )
            parts += [f"{part.name}{f'[{row}]' * bool(row)} = {' '.join(items)}"] * bool(held)
    return "; ".join(parts)


def _say_table(rows: Sequence[tuple[str, str, str]]) -> None:
    """The first row names two readings. If they do not fit side by side, each gets a line."""
    *widths, last = (max(map(len, column)) for column in zip(*rows, strict=True))
    if sum(widths) + last > _WIDEST_TABLE:
        for aspect, *sides in rows[1:]:
            say(_INDENT, aspect)
            for reading, side in zip(rows[0][1:], sides, strict=True):
                say(_INDENT, "  ", (reading, "bold"), f": {side}")
        return
    for number, (aspect, first, second) in enumerate(rows):
        line = f"{aspect:<{widths[0]}}  {first:<{widths[1]}}  | {second}"
        say(_INDENT, (line, "" if number else "bold"))
