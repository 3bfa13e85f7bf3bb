import os
from collections.abc import Sequence
from typing import Any

import click

from rulespec import System, load
from rulespec._base.errors import counted
from rulespec._base.shipped import RULEBOOK_GAMES
from verify._cli import options
from verify._cli.findings import Replay, say_comparison, say_finding
from verify._cli.limits import built, keeps_limits
from verify._cli.output import LIMIT_HIT, VIOLATED, progress, say, say_aside, say_json
from verify._results.findings import Audit, Finding, GameAudit
from verify._results.wording import players_of


@click.command("audit")
@keeps_limits(games=[], complete=False)
@click.argument("games", nargs=-1, metavar="[GAME]...")
@click.option("--out", metavar="DIR", help="Write the report, its JSON and the witnesses there.")
@click.option("--strict", is_flag=True, help="Exit with 1 if anything is violated.")
@click.option("--players", type=int, metavar="N", help="Default: every count the game allows.")
@options.parameters
@options.readings
@options.deep
@options.force
@options.effort
@options.jobs
@options.scheduler
@options.as_json
def command(
    games: tuple[str, ...],
    out: str | None,
    strict: bool,
    force: bool,
    as_json: bool,
    **settings: Any,
) -> int:
    """Find out everything about the rules. With no game: the four rulebook games."""
    from verify._analyses.audit.auditing import audit
    from verify._views.report import check_folder, witness_paths, write_report

    if out:
        check_folder(out, force, games=built(_loaded, games or RULEBOOK_GAMES))
    announced = set()

    def announce(game: System, finding: Finding) -> None:
        readings = ", ".join(f"{name}={reading}" for name, reading in finding.readings.items())
        line = (
            f"Found in {game.title}: {finding.name} is violated{f' ({readings})' * bool(readings)}"
        )
        if line not in announced:
            announced.add(line)
            say_aside(line)

    with progress() as report:
        result = audit(*games, progress=report, on_finding=announce, **settings)
    page = write_report(result, out, overwrite=force) if out else None
    if as_json:
        say_json(result.to_json())
    else:
        paths = witness_paths(result) if out else {}
        for game in result.games:
            _say_game(game, lambda w: os.path.join(out, paths[id(w.trace)]) if out else None)
        _say_closing(result, page)
    if strict and any(f.verdict == "violated" for game in result.games for f in game.results):
        return VIOLATED
    return 0 if result.complete else LIMIT_HIT


def _loaded(games: Sequence[str]) -> list[System]:
    return [load(game) for game in games]


def _say_game(audited: GameAudit, replay: Replay) -> None:
    counts = {count for finding in audited.results for count in finding.players}
    say((audited.game.title, "bold underline"), f" · {players_of(counts)}" if counts else "")
    for note in audited.game.notes:
        say((f"  {note}", "yellow"))
    for finding in audited.results:
        say_finding(audited.game, finding, replay, among=counts)
    compared = [comparison for comparison in audited.ambiguities if comparison.pairs]
    if compared:
        say()
        say(
            ("  Where the readings part", "bold underline"),
            f" · figures for {players_of([audited.game.players])}",
        )
    for comparison in compared:
        say_comparison(comparison, replay, brief=True)
    if audited.uncited:
        say()
        say(("  Sentences of the rulebook that nothing cites", "bold underline"))
    for sentence in audited.uncited:
        say(f"    {sentence}")
    say()


def _say_closing(result: Audit, page: object) -> None:
    defects = sum(len(game._defects) for game in result.games)
    pairs = [pair for game in result.games for c in game.ambiguities for pair in c.pairs]
    differing = sum(pair.verdict == "differ" for pair in pairs)
    say((f"{counted(defects, 'finding')}; {differing} of {len(pairs)} pairs differ.", "bold"))
    if not result.complete:
        say((f"{result._setback}, so some readings and properties are missing.", "yellow"))
    say(
        f"The report is {page}" if page else "Add --out DIR for a report and plays to step through."
    )
