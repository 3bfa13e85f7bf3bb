import math
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from rulespec import LimitError, RulespecError, System
from rulespec._base.errors import counted
from rulespec._base.files import check_writable
from rulespec._core.sides import win_labels
from rulespec._language.policy import search_strength
from verify._cli import options
from verify._cli.limits import keeps_limits
from verify._cli.output import LIMIT_HIT, VIOLATED, progress, say, say_heading, say_json
from verify._results.wording import digits_for
from verify._runtime.budget import Budget
from verify._runtime.limits import within

if TYPE_CHECKING:
    from verify._analyses.simulation import Simulation
    from verify._results.figures import Figure


@click.command("simulate")
@keeps_limits(
    games=0, moves=0, wins=None, ties=None, stuck=None, unfinished=None, mean_turns=None,
    mean_scores=None, seconds=0, complete=False,
)  # fmt: skip
@options.game
@click.option(
    "--games", type=int, metavar="N", help="How many to play. Default: 10,000, or 100 with search."
)
@click.option(
    "--policy", "policies", metavar="NAME", multiple=True,
    help="How the players choose: one policy for all seats, or one for each. Default: uniform.",
)  # fmt: skip
@click.option(
    "--max-moves", default=10_000, metavar="N", help="Cut a game off here. Default: 10,000."
)
@click.option("--trace", "number", type=int, metavar="N", help="Save game N, counting from 0.")
@click.option("--out", metavar="FILE", help="Where to save it. Default: GAME-N.json.")
@options.force
@options.effort
@options.jobs
@options.scheduler
@options.as_json
def command(
    game: System,
    policies: tuple[str, ...],
    number: int | None,
    out: str | None,
    force: bool,
    as_json: bool,
    **settings: Any,
) -> int:
    """Play random games: who wins, how long it takes and how often each rule fires."""
    from verify._analyses.simulation import check_number, simulate

    names = [name.strip() for given in policies or ["uniform"] for name in given.split(",")]
    if settings["games"] is None:
        settings["games"] = 100 if any(search_strength(name, game) for name in names) else 10_000
    if number is not None:
        check_number(number, max(settings["games"], 1))
        out = f"{game.name}-{number}.json" if out is None else out
        check_writable(out, overwrite=force)
    elif out is not None:
        raise RulespecError("--out saves one game: say which with --trace N.")
    with progress() as report:
        result = simulate(game, policy=names, progress=report, **settings)
    saved = None
    if out is not None and number is not None and number < result.games:
        with suppress(LimitError):
            within(Budget.of(), partial(result.trace, number)).save(out, overwrite=force)
            saved = out
    if as_json:
        say_json({**result.to_json(), "trace": saved})
    else:
        _say(result)
        if saved:
            say(f"Game {number} is saved as {saved}.")
    whole = result.complete and (saved or number is None)
    return VIOLATED if result.fault else 0 if whole else LIMIT_HIT


def _say(result: "Simulation") -> None:
    say_heading(result.game)
    policies = ", ".join(result.policies if len(set(result.policies)) > 1 else result.policies[:1])
    games = counted(result.games, "game")
    say(f"{games} · policy {policies} · seed {result.seed} · 95% intervals in brackets")
    if not result.complete:
        say((f"{result._setback}; these figures are for the games played by then.", "yellow"))

    shares = dict(zip(win_labels(result.game.sides), result.wins, strict=True))
    if result.game.team:
        shares["losses"] = result.losses
    if result.ties.value or not result.game.team:
        shares["ties"] = result.ties
    shares |= {"stuck": result.stuck, "unfinished": result.unfinished}
    shares |= {"faulty": result.faulty} if result.fault else {}
    remarks = {name: f"  see --trace {number}" for name, number in result.examples.items()}
    if "unfinished" in remarks:
        remarks["unfinished"] = f"  after {result.max_moves:,} moves;{remarks['unfinished'][1:]}"
    rows = {name: _percent(figure) + remarks.get(name, "") for name, figure in shares.items()}
    if result.mean_turns:
        span = f"{min(result.lengths):,} to {max(result.lengths):,}"
        rows["mean turns"] = f"{_number(result.mean_turns)}  finished games took {span}"
    _say_rows("Results", rows)
    if result.mean_scores:
        scores = enumerate(result.mean_scores)
        _say_rows("Mean scores", {f"seat {seat}": _number(s, -math.inf) for seat, s in scores})
    if len(result.endings) > 1:
        _say_rows("Endings", {name: _percent(figure) for name, figure in result.endings.items()})
    _say_rows(
        "Times that each rule fires in a game",
        {
            name: f"{_number(use.per_game)}  in {_percentage(use.games.value)} of games"
            for name, use in result.rules.items()
        },
    )
    if result.fault:
        say((f"The spec has a fault: {result.fault}", "red"))


def _say_rows(title: str, rows: dict[str, str]) -> None:
    say((title, "bold"))
    width = max(map(len, rows), default=0)
    for name, text in rows.items():
        say(f"  {name:{width}}  {text}")


def _percentage(share: float) -> str:
    """With enough digits that rare never reads as never, nor usual as always."""
    return f"{share:.{digits_for(2, 100 * share)}%}"


def _percent(figure: "Figure") -> str:
    value, low, high = map(_percentage, (figure.value, figure.low, figure.high))
    return f"{value:>7} ({low} to {high})"


def _number(figure: "Figure", least: float = 0) -> str:
    return f"{figure.value:z7.2f} ({max(figure.low, least):z.2f} to {figure.high:z.2f})"
