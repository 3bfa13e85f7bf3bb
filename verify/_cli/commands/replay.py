import click

from rulespec._base.errors import listing
from rulespec._interpreter.view import View
from verify._authoring.replay import LAST, replay
from verify._cli import options
from verify._cli.output import progress, say, say_heading, say_json
from verify._cli.pictures import say_picture, say_step


@click.command("replay")
@click.argument("trace")
@click.option("--game", metavar="GAME", help="Use this spec, not the one that the trace names.")
@click.option("--seat", type=int, metavar="N", help="Show only what this seat sees.")
@click.option(
    "--last", type=click.IntRange(1), default=LAST, metavar="N",
    help=f"Show only the last N moves. Default: {LAST}.",
)  # fmt: skip
@click.option(
    "--draw", type=click.Choice(["moves", "turns", "ends"]), default="turns",
    help="Draw the board after each move, after each turn (the default) or at both ends only.",
)  # fmt: skip
@options.as_json
def command(
    trace: str, game: str | None, seat: int | None, last: int, draw: str, as_json: bool
) -> None:
    """Step through a saved play, such as one that shows a finding."""
    with progress() as report:
        shown = replay(trace, game=game, seat=seat, last=last, progress=report)
    if as_json:
        return say_json(shown.to_json())
    seats = None if seat is None else [seat]
    say_heading(shown.trace.game)
    if seat is not None:
        say((f"As seat {seat} sees it.", "dim"))
    elif View(shown.start)._hidden or View(shown.final)._hidden:
        say(("What is in {braces} is hidden from some player.", "dim"))
    if shown.skipped:
        total = shown.steps[-1].number
        say(f"The first {shown.skipped:,} moves are legal. To see them too, add --last {total}.")
    state, turn = shown.start, 0
    for step in shown.steps:
        if not turn or draw == "moves" or (draw == "turns" and step.turn != turn):
            say_picture(state, seats)
        if step.turn != turn:
            say((f"Turn {step.turn}", "underline"))
        say_step(step)
        state, turn = step.state, step.turn
    say_picture(state, seats)
    legal = f" Legal: {listing(shown.legal_moves)}." if shown.legal_moves else ""
    say((shown.outcome, "bold red" if shown.standing in ("stuck", "fault") else "bold"), legal)
    return None
