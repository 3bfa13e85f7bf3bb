import os
import sys
from collections.abc import Sequence
from itertools import zip_longest

import click

from rulespec import RulespecError, System, Trace
from rulespec._base.errors import require
from rulespec._base.tiles import width
from verify._authoring.match import Match, play
from verify._cli import options
from verify._cli.output import progress, say, say_heading
from verify._cli.pictures import gloss, plain_words, say_picture, say_step
from verify._runtime.shell import quoted

HELP = """\
Type a move's name, with or without the brackets, or the number of its line. Or:
  why MOVE    why a move is legal or not     undo   take back the last move
  save FILE   save the play as a trace       look   draw the board again
  rules       the rulebook                   quit"""

_MOST_LISTED = 60
_MOST_TOLD = 40


@click.command("play")
@options.game
@click.option(
    "--against", metavar="POLICY",
    help="uniform, search, best or a policy of the game plays the other seats. Default: people.",
)  # fmt: skip
@click.option(
    "--seat", "seats", type=int, metavar="N", multiple=True,
    help="With --against, a seat for a person. Repeatable. Default: 0.",
)  # fmt: skip
@click.option("--seed", type=int, metavar="N", help="Fixes the deal and the dice. Default: any.")
@click.option("--resume", metavar="TRACE", help="Go on from a saved play, with its settings.")
@options.force
def command(
    game: System,
    against: str | None,
    seats: Sequence[int],
    seed: int | None,
    resume: str | None,
    force: bool,
) -> None:
    """Play in the terminal, with other people or against the computer."""
    trace = Trace.load(resume, game=game) if resume else None
    everyone = range((trace.game if trace else game).players)
    require("seat", seats, everyone)
    if seats and not against:
        raise RulespecError("Say who plays the other seats, such as --against uniform.")
    policies = {seat: against for seat in everyone if against and seat not in (seats or [0])}
    seed = int.from_bytes(os.urandom(4)) if seed is None else seed
    with progress() as report:
        match = play(trace or game, policies=policies, seed=seed, progress=report)
    say_heading(match.game)
    say((HELP, "dim"))
    _Session(match, force, resume).run()


class _Session:
    def __init__(self, match: Match, force: bool, resumed: str | None) -> None:
        self.match = match
        self.force = force
        self.ours = {resumed}  # files that `save` may write again
        self.told = dict.fromkeys(match.people, 0)  # how many moves each person has heard of
        self.at_screen: int | None = None
        sights = match.game.sights
        self.private = any(len({sight.seen[s] for s in match.people}) > 1 for sight in sights)

    def run(self) -> None:
        try:
            self.show()
            while (line := _ask(self.prompt())) not in ("quit", "exit", "q"):
                try:
                    self.obey(line)
                except RulespecError as error:
                    say((str(error), "red"))
        except EOFError:
            say()

    def prompt(self) -> str:
        return "> " if self.match.mover is None else f"seat {self.match.mover}> "

    def obey(self, line: str) -> None:
        match = self.match
        word, _, rest = (part.strip() for part in line.partition(" "))
        if (move := _meant(line, match)) in match.legal_moves:
            self.go(match.apply(move))
        elif word == "undo":
            self.go(match.undo())
        elif word == "why" and rest:
            say(match.why(_meant(rest.removeprefix("not "), match)))
        elif word == "save" and rest:
            file = os.path.expanduser(rest.strip("\"'"))
            match.trace.save(file, overwrite=self.force or file in self.ours)
            self.ours.add(file)
            say(f"Saved. See it: rulespec replay {quoted(file)}")
        elif word == "rules":
            book = match.game.about.spec.rulebook
            if book and match.game.about.spec.restated:
                say((f"{match.game.about.spec.says}:", "dim"))
            say(book.text.strip() if book else match.game.about.spec.summary or "No rulebook.")
        elif word == "look":
            self.show()
        elif word in ("", "help", "?", "why", "save"):
            say(HELP)
        elif line.isdecimal() and match.legal_moves:
            say((f"Choose a line of the list, from 1 to {len(match.legal_moves)}.", "red"))
        else:
            say((match.why(move), "red"))

    def go(self, match: Match) -> None:
        self.match = match
        self.told = {seat: min(count, match._made) for seat, count in self.told.items()}
        self.show()

    def show(self) -> None:
        match = self.match
        seats = list(match.people)
        if self.private and match.mover is not None:
            self.hand_over(match.mover)
            seats = [match.mover]
        since = max(min(self.told[seat] for seat in seats), match._made - _MOST_TOLD)
        steps = match.steps(seats, since)
        for step, following in zip_longest(steps, steps[1:]):
            say_step(step)
            if following and following.out_of_view and following.actor != "chance":
                say_picture(step.state, seats)  # the last chance to see what is covered next
        self.told |= dict.fromkeys(seats, match._made)
        say_picture(match.state, seats)
        say((match.outcome, "bold"))
        _say_menu(match)
        if match.mover is None:
            say(("You can still undo, save FILE or quit.", "dim"))

    def hand_over(self, seat: int) -> None:
        if self.at_screen not in (None, seat):
            if sys.stdout.isatty():
                print("\033[2J\033[3J\033[H", end="")  # the scroll-back too
            if _ask(f"Hand over to seat {seat}, then press Enter. ") in ("quit", "exit", "q"):
                raise EOFError
        self.at_screen = seat


def _say_menu(match: Match) -> None:
    listed = match.legal_moves[:_MOST_LISTED]
    room = max(map(width, listed), default=0)
    for number, move in enumerate(listed, 1):
        words = gloss(match.game, move)
        beside = [(f"{' ' * (room - width(move))}   {words}", "dim")] if words else []
        say((f"{number:>4}  ", "bold"), move, *beside)
    if len(match.legal_moves) > _MOST_LISTED:
        say(f"      and {len(match.legal_moves) - _MOST_LISTED:,} more: type a name.")
    if warning := _warning(match):
        say(warning)


def _ask(prompt: str) -> str:
    line = input(prompt).strip()
    if not sys.stdin.isatty():
        say(line)
    return line


def _meant(line: str, match: Match) -> str:
    """The move that a line names: by its number, or in any case and punctuation."""
    legal = match.legal_moves
    if line.isdecimal() and len(line) < 7 and 1 <= int(line) <= len(legal):
        return legal[int(line) - 1]
    names = match.game.named
    if line in names:
        return line
    alike = [name for name in names if plain_words(name) == plain_words(line)]
    of_rule = [name for name in names if plain_words(names[name].rule) == plain_words(line)]
    open_now = [name for name in of_rule if name in legal]
    if not alike and len(open_now) > 1:
        raise RulespecError(f"Which one? {', '.join(open_now[:_MOST_LISTED])}")
    possible = {move.name for move in match.game.moves}
    return next(iter(alike or open_now or [name for name in of_rule if name in possible]), line)


def _warning(match: Match) -> str:
    """If moves have numbers of their own, and those are not their numbers in the list."""
    for line, name in enumerate(match.legal_moves[:_MOST_LISTED], 1):
        move = match.game.named[name]
        if len(move.arguments) == 1 and isinstance(own := move.arguments[0], int) and own != line:
            typed = " ".join(plain_words(name))
            return f"A number alone picks a line of this list: for {name}, type {line} or {typed}."
    return ""
