"""Test vectors: the tester's plays with the right answers, for ports whose CI has no Python."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import Any

from rulespec import RulespecError, System, Trace, load
from rulespec._base.files import MEGABYTE, StrPath, read_document, write_text
from rulespec._core.deals import is_dealt
from rulespec._loading import GameRef
from rulespec._trace import corrected, describe_game, noting, rebuild_game
from verify._runtime.budget import Budget, Progress
from verify._runtime.limits import limited
from .coverage import Coverage, measure
from .plays import Play
from .protocol import Message, position
from .steering.planning import plan

FORMAT = "rulespec-vectors"
VERSION = 1
LARGEST_VECTORS = 200 * MEGABYTE


@dataclass(frozen=True, repr=False)
class Vectors:
    """Plays to test a port with. :func:`vectors` makes them."""

    game: System
    _plays: Sequence[Play]

    @cached_property
    def coverage(self) -> Coverage:
        """What the plays reach."""
        return measure(self.game, self._plays, offer=True)

    def to_json(self) -> dict[str, Any]:
        """The document that :meth:`save` writes."""
        document: dict[str, Any] = json.loads(self._text())
        return document

    def save(self, path: StrPath, *, overwrite: bool = False) -> None:
        """Write the vectors as JSON."""
        write_text(path, self._text(beside=path), overwrite=overwrite)

    @classmethod
    def load(cls, path: StrPath, *, game: GameRef | None = None) -> "Vectors":
        """Read saved vectors, and make sure that their answers are still the spec's.

        This runs the spec file that they name, unless `game` replaces it.
        """
        document = read_document(path, FORMAT, VERSION, LARGEST_VECTORS)
        name = document.get("game")
        if isinstance(game, System) and str(name).rpartition(":")[2] != game.name:
            raise RulespecError(f"{path} is for {str(name)[:80]}, not {game.name}.")
        built = rebuild_game(document, path, game)
        stored = document.get("plays")
        if not (isinstance(stored, list) and stored):
            raise RulespecError(f"{path} is damaged: `plays` must be a list of one or more plays.")
        plays, flaws = [], []
        for number, entry in enumerate(stored, 1):
            try:
                plays.append(play := _read_play(entry))
                made = [step["move"] for step in entry["steps"][1:]]
                own = corrected(document, Trace(built, made, play.deal))
                if not own:
                    _check_answers(built, play, entry["steps"])
                flaws += own
            except RulespecError as error:
                raise RulespecError(f"{path}, play {number}: {error}") from None
        return cls(noting(built, list(dict.fromkeys(flaws))), plays)

    def __repr__(self) -> str:
        return f"<{len(self._plays)} plays of {self.game.name}>"

    def _text(self, beside: StrPath | None = None) -> str:
        """One step a line, so that a change to the spec gives a readable diff."""
        head = {
            "format": FORMAT,
            "version": VERSION,
            **describe_game(self.game, beside),
            "notes": self.game.notes,
            "coverage": self.coverage.to_json(),
        }
        plays = [
            f'{{"purpose":{_line(play.purpose)},"deal":{_line(play.deal)},"steps":[\n'
            + ",\n".join(map(_line, _steps(self.game, play)))
            + "\n]}"
            for play in self._plays
        ]
        keys = [f"{_line(key)}:{_line(value)},\n" for key, value in head.items()]
        return "{\n" + "".join(keys) + '"plays":[\n' + ",\n".join(plays) + "\n]}\n"


@limited
def vectors(
    game: GameRef,
    *,
    seed: int = 0,
    effort: int = 1,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    progress: Progress | None = None,
) -> Vectors:
    """The plays that :func:`conform` would use with this seed and effort."""
    built, budget = load(game), Budget.of(time_limit, memory_limit, progress)
    return Vectors(built, list(plan(built, seed, effort, budget)))


def _line(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _steps(game: System, play: Play) -> list[Message]:
    steps: list[Message] = []
    before: list[Message] = [{}] * game.players
    for move, legal, state in play.steps(game):
        if not legal:
            steps[-1].setdefault("refuse", []).append(move)
            continue
        step = {"move": move, **position(state, views=True)}
        views = step.pop("views")
        pairs = list(zip(before, views, strict=True))
        shown = [{n: v for n, v in new.items() if old.get(n, ...) != v} for old, new in pairs]
        hidden = [[name for name in old if name not in new] for old, new in pairs]
        step |= {key: v for key, v in (("shown", shown), ("hidden", hidden)) if any(v)}
        steps.append(step)
        before = views
    return steps


def _read_play(stored: Any) -> Play:
    deal, steps = (stored.get(k) if isinstance(stored, dict) else None for k in ("deal", "steps"))
    if not is_dealt(deal):
        raise RulespecError("It is damaged: `deal` must hold a list for each deal.")
    if not (isinstance(steps, list) and all(isinstance(step, dict) for step in steps)):
        raise RulespecError("It is damaged: `steps` must be a list of objects.")
    return Play(deal, tuple(_attempts(steps)), str(stored.get("purpose", "")))


def _check_answers(game: System, play: Play, steps: Sequence[Message]) -> None:
    nothing: Message = {}
    for number, (ours, theirs) in enumerate(
        zip_longest(_steps(game, play), steps, fillvalue=nothing), 1
    ):
        for key in ("move", "moves", "mover", "result", "chances", "shown", "hidden", "refuse"):
            if _unordered(key, ours.get(key)) != _unordered(key, theirs.get(key)):
                raise RulespecError(
                    f"`{key}` in step {number} is not what the spec gives. The file is damaged, "
                    "or the spec has changed. Write the vectors again."
                )


def _attempts(steps: Sequence[Message]) -> Iterator[str]:
    for number, step in enumerate(steps, 1):
        refuse = step.get("refuse", [])
        moves = [step.get("move")] * (number > 1) + (refuse if type(refuse) is list else [None])
        for move in moves:
            if not (isinstance(move, str) and move):
                raise RulespecError(f"It is damaged: the moves of step {number} must be names.")
            yield move


def _unordered(key: str, value: object) -> object:
    """Declaring a spec's rules in another order does not change the game."""
    return sorted(map(str, value)) if key == "moves" and isinstance(value, list) else value
