from typing import Any

import click

from verify._authoring.exercises.feedback import Feedback
from verify._authoring.replay import replay
from verify._cli import options
from verify._cli.limits import keeps_limits
from verify._cli.output import VIOLATED, progress, say, say_heading, say_json
from verify._cli.pictures import say_picture, say_step


@click.command("exercise")
@keeps_limits(right=None)
@click.argument("file")
@options.time_limit
@options.memory_limit
@options.as_json
def command(file: str, as_json: bool, **limits: Any) -> int:
    """Check your answer to one of the manual's exercises."""
    from verify._authoring.exercises.checking import check_exercise

    with progress() as report:
        feedback = check_exercise(file, progress=report, **limits)
    if as_json:
        say_json(feedback.to_json())
    else:
        _say_feedback(feedback)
    return 0 if feedback.right else VIOLATED


def _say_feedback(feedback: Feedback) -> None:
    say_heading(feedback.game)
    mark = ("✓ Right.", "bold green") if feedback.right else ("✗ Not right yet.", "bold red")
    say("  ", mark, " ", feedback.summary)
    if feedback.witness:
        play, seat = replay(feedback.witness.trace), feedback.seat
        for step in play.steps:
            say_step(step)
        sight = "the position" if seat is None else f"what seat {seat} sees"
        say(f"  This is {sight} {'after that play' if play.steps else 'at the start'}:")
        say_picture(play.final, None if seat is None else [seat])
    rows = [("In your spec", feedback.found), ("By the rules", feedback.expected)]
    for label, text in [*rows, *(("Look at", f"“{sentence}”") for sentence in feedback.cites)]:
        if text:
            say("  ", (f"{label:<14}", "bold"), text)
