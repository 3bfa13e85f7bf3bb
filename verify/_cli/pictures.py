"""Printing positions and moves, for `replay` and `play`."""

import re
import shutil
from collections.abc import Collection

from rulespec import State, System
from rulespec._display import text
from rulespec._display.picture import draw
from rulespec._display.steps import Step
from rulespec._display.words import move_in_words
from .output import say


def say_picture(state: State, seats: Collection[int] | None) -> None:
    say()
    columns = shutil.get_terminal_size((100, 24)).columns - 4
    for line in text.lines(draw(state, seats).panels, columns):
        say("    ", *line)
    say()


def say_step(step: Step) -> None:
    changes = [(f"   {step.summary}", "dim")] if step.summary else []
    words = gloss(step.state.game, step.move) if step.seat is None else ""
    move = [words, (f" [{step.move}]", "dim")] if words else [(step.move, "bold")]
    say((f"{step.number:>3}. ", "dim"), f"{step._who}: ", *move, *changes)


def gloss(game: System, move: str) -> str:
    """The move in words, if those say more than its name. A move that is not seen has none."""
    words = move_in_words(game, move) if move in game.named else move
    return "" if plain_words(words) == plain_words(move) else words


def plain_words(text: str) -> list[str]:
    return re.sub(r"[(),_]", " ", text.casefold()).split()
