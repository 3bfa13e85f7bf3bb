"""`@spec`, which marks a function as a game's rules."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from rulespec._base.errors import RulespecError
from rulespec._base.rulebook import Rulebook
from rulespec._base.tiles import Panel
from rulespec._core.spec import Spec
from rulespec._core.system import System
from rulespec._interpreter.view import View
from .game import Game
from .mistakes import mistake

MOST_PLAYERS = 16


def _counts(players: int | Sequence[int]) -> range:
    given = list(players[: MOST_PLAYERS + 1]) if isinstance(players, Sequence) else [players]
    mend = "Write players=2, players=[2, 4] or players=range(2, 5)."
    if not given or not all(isinstance(n, int) and 1 <= n <= MOST_PLAYERS for n in given):
        raise mistake(f"A game has 1 to {MOST_PLAYERS} players.", mend)
    listed = sorted(set(given))
    counts = range(listed[0], listed[-1] + 1, listed[1] - listed[0] if listed[1:] else 1)
    if list(counts) != listed:
        raise mistake("The player counts must be evenly spaced.", mend)
    return counts


def spec(
    *,
    players: int | Sequence[int],
    title: str | None = None,
    rulebook: str | None = None,
    restated: bool = False,
    team: bool = False,
    payoff: Literal["win", "score"] = "win",
    picture: Callable[[System, View], Iterable[Panel]] | None = None,
) -> Callable[[Callable[[Game], None]], Spec]:
    """Mark a function of a :class:`Game` as a game's rules. Its name is the game's.

    `rulebook` is a text or Markdown file beside the spec. If it is `restated` rather than the
    published text, every quotation says so. A `team` wins or loses together.
    `payoff` says what best play maximises: the chance to win, or the score.
    `picture` draws a position: it takes the game and a :class:`View`, and gives some panels.
    """
    counts = _counts(players)
    if payoff not in ("win", "score"):
        raise mistake(f"There is no payoff {payoff!r}.", 'Write payoff="win" or payoff="score".')
    if picture is not None and not callable(picture):
        raise mistake("`picture` must be a function.", "Write def picture(game, view): ...")

    def mark(define: Callable[[Game], None]) -> Spec:
        file = define.__code__.co_filename
        # A notebook makes up a file's name for each cell, in a temporary folder.
        in_a_cell = define.__module__ == "__main__" and "__file__" not in define.__globals__
        folder = os.getcwd() if in_a_cell else os.path.dirname(file)
        path = os.path.join(folder, rulebook) if rulebook else ""
        try:
            book = Rulebook.read(path) if path else None
        except RulespecError as error:
            raise mistake(str(error), "A rulebook's path starts from the spec's folder.") from None
        name = define.__name__.replace("_", "-")
        summary = " ".join((define.__doc__ or "").split())
        return Spec(
            name,
            title or name,
            counts,
            team,
            payoff,
            book,
            file,
            summary,
            define,
            picture,
            path,
            restated,
            _folder=folder,
        )

    return mark
