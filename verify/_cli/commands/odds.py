from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from typing import Any

import click

from rulespec import LimitError, RulespecError, State, System, Trace, load, start
from rulespec._base.errors import counted
from rulespec._core.sides import sides_among, win_labels
from rulespec._language.policy import BEST
from rulespec._trace import describe_game
from verify._analyses.odds.odds import Number, Odds, odds
from verify._cli import options
from verify._cli.limits import Unanswered, built, keeps_limits
from verify._cli.output import LIMIT_HIT, progress, say, say_heading, say_json
from verify._engines.markov.aims import AIMS, PAYOFF, TURNS
from verify._results.encoding import heading
from verify._results.wording import options_for
from verify._runtime.shell import quoted

_PERCENTILES = (10, 50, 90, 99)


@click.command("odds")
@keeps_limits(wins=None, ties=None, mean_turns=None, mean_scores=None)
@options.game
@click.option(
    "--policy", "policies", metavar="NAME", multiple=True,
    help="uniform (the default), best, or one of the game's. Repeat it to give one for each seat.",
)  # fmt: skip
@click.option(
    "--aim", type=click.Choice(AIMS), default=PAYOFF,
    help="What best play is after: the spec's payoff (the default), or the fewest turns.",
)  # fmt: skip
@click.option("--exact", is_flag=True, help="Give fractions too.")
@click.option("--all-seeing", is_flag=True, help="Let best play see what the rules hide.")
@click.option("--after", metavar="TRACE", help="Start where this saved play ends.")
@click.option(
    "--move", "moves", metavar="NAME", multiple=True, help="Start after this move. Repeatable."
)
@click.option(
    "--property", "properties", metavar="NAME", multiple=True,
    help="A `sometimes` property to give the chance of. Repeatable. Default: all.",
)  # fmt: skip
@options.effort
@options.one_job
@options.as_json
def command(
    game: System,
    policies: Sequence[str],
    after: str | None,
    moves: Sequence[str],
    properties: Sequence[str],
    seed: int,
    as_json: bool,
    **settings: Any,
) -> int | None:
    """Compute who wins, how often and how soon, under given policies or with best play."""
    names = [name.strip() for given in policies for name in _split(given, game)]
    names = names or [BEST if settings["aim"] == TURNS else "uniform"]
    position = built(_position, game, after, moves) if after or moves else None
    if position and not built(_settings, game):  # a saved play brings its own
        game = position.game
    try:
        with progress() as report:
            result = odds(
                game,
                policy=names,
                position=position,
                properties=properties or None,
                progress=report,
                **settings,
            )
    except LimitError as error:
        sampling = _simulate_command(game, names)
        known = {**heading(game), "limit": str(error), "instead": sampling}
        raise Unanswered(f"{error}\nSample the odds instead: {sampling}", known) from None
    if as_json:
        say_json(result.to_json())
    else:
        _show(result)
    return LIMIT_HIT if result.limit else None


def _split(given: str, game: System) -> list[str]:
    return [given] if given in game.about.policies else given.split(",")


def _position(game: System, after: str | None, moves: Sequence[str]) -> State:
    if game.deals and not after:
        raise RulespecError(f"{game.name} begins with a deal, so --move needs --after TRACE too.")
    state = Trace.load(after, game=game).final if after else start(game)
    for move in moves:
        state = state.apply(move)
    return state


def _settings(game: System) -> list[str]:
    return [word for option in options_for(game, load(game.about.spec)) for word in option]


def _as_given(game: System) -> list[str]:
    given = click.get_current_context().params
    if given["after"]:
        return _settings(game)
    words = ["--players", str(game.players)] * (given["players"] is not None)
    for option, key in (("--set", "parameters"), ("--reading", "readings")):
        words += [word for pair in given[key].items() for word in (option, "=".join(pair))]
    return words


def _simulate_command(game: System, policies: Sequence[str]) -> str:
    """It repeats the options given, as there may be no time left to build the usual game."""
    words = ["rulespec", "simulate", describe_game(game)["game"], *_as_given(game)]
    sampled = ["uniform" if name == BEST else name for name in policies]
    if set(sampled) != {"uniform"}:
        words += [word for name in sampled for word in ("--policy", name)]
    return quoted(*words, "--games", "1000000")


def _show(result: Odds) -> None:
    game = result.game
    say_heading(game)
    names = result.policies if len(set(result.policies)) > 1 else result.policies[:1]
    aim = " · for the fewest turns" * (result.aim == TURNS)
    say(f"  Policy {', '.join(names)}{aim} · computed over {result.states:,} positions")
    if result.all_seeing:
        best = [seat for seat, name in enumerate(result.policies) if name == BEST]
        rivals = len(sides_among(game.sides, best)) > 1
        bound = "not the real game's value" if rivals else "an upper bound"
        bound = "a lower bound" if aim else bound
        warning = f"  All-seeing: best play here sees what the rules hide, so this is {bound}."
        say((warning, "yellow"))

    rows: dict[str, Number | str | None] = {}
    if game.team:
        rows |= {"won": result.wins[0], "lost": result.losses}
    else:
        rows |= zip(win_labels(game.sides), result.wins, strict=True)
    if result.ties or not game.team:
        rows["ties"] = result.ties
    rows["never ends"] = result.unfinished
    rows |= {name: p for name, p in (("stuck", result.stuck), ("faulty", result.faulty)) if p}
    if len(result.endings) > 1:
        rows |= {f"ends by {name}": chance for name, chance in result.endings.items()}
    rows |= {f"ever {name}": chance for name, chance in result.properties.items()}
    rows |= {f"mean score of seat {seat}": n for seat, n in enumerate(result.mean_scores or ())}
    for name, number in (("mean turns", result.mean_turns), ("value", result.value)):
        if number is not None:
            rows[name] = number
    for move, value in result.move_values.items():
        rows[f"value after {move}"] = "may never finish" if value is None else value
    width = max(map(len, rows))
    for label, figure in rows.items():
        say(f"  {label:{width}}  ", figure if isinstance(figure, str) else _figure(figure))
    if result.best_moves:
        say("  Best now: ", (", ".join(result.best_moves), "bold"))
    if spread := _spread(result):
        say(f"  Finished within: {spread}")
    error = max(result.error, result.turns_error, result.scores_error, result.value_error or 0)
    if error and not result.exact:
        say((f"  Before rounding, no figure is out by more than {_rounded_up(error)}.", "dim"))
    if result.limit:
        say((f"  {result.limit}", "yellow"))


def _figure(number: Number | None) -> str:
    if number is None:
        return "unknown"
    if not isinstance(number, Fraction):
        return f"{number:z.9f}"
    from verify._engines.markov.rationals import spell

    return f"{float(number):z.9f} = {spell(number)}"


def _spread(result: Odds) -> str:
    finished = sum(result.lengths.values()) + result.longer
    so_far = dict(zip(result.lengths, accumulate(result.lengths.values()), strict=True))
    reached = {}
    for percent in _PERCENTILES:
        enough = [turns for turns, share in so_far.items() if share >= finished * percent / 100]
        if enough:
            reached[enough[0]] = so_far[enough[0]] / finished
    return ", ".join(f"{counted(n, 'turn')} {share:.1%}" for n, share in reached.items())


def _rounded_up(error: float) -> str:
    return f"{error * 1.5:.0e}"
