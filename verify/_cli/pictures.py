"""Printing positions and moves, for `replay` and `play`."""

import shutil
from collections.abc import Collection

from rulespec import State
from rulespec._display import text
from rulespec._display.picture import draw
from rulespec._display.steps import Step
from .output import say


def say_picture(state: State, seats: Collection[int] | None) -> None:
    say()
    columns = shutil.get_terminal_size((100, 24)).columns - 4
    for line in text.lines(draw(state, seats).panels, columns):
        say("    ", *line)
    say()


def say_step(step: Step) -> None:
    changes = [(f"   {step.summary}", "dim")] if step.summary else []
    say((f"{step.number:>3}. ", "dim"), f"{step.actor}: ", (step.move, "bold"), *changes)
