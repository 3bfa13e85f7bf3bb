"""What a set of plays reaches, as the interpreter finds on replaying them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rulespec import RulespecError, System
from rulespec._base.errors import listing
from verify._results.encoding import Encoded
from .plays import Play, rivals
from .replies import difference
from .session import Offer, expected


@dataclass(frozen=True)
class Tally:
    """The names of the things of one kind that were reached, and of the rest."""

    covered: tuple[str, ...]
    missed: tuple[str, ...]


@dataclass(frozen=True)
class Coverage(Encoded):
    """What the plays reach. What is missed may be unreachable, or just too rare."""

    rules: Tally
    moves: Tally
    endings: Tally
    readings: Tally
    """The other readings, as `ambiguity=reading`, that the plays tell from the one in force."""
    plays: int
    steps: int
    """How many legal moves are made."""
    refusals: int
    """How many illegal moves are tried."""

    def lines(self) -> list[str]:
        """The coverage in words."""
        lines = [f"{self.plays:,} plays, {self.steps:,} moves and {self.refusals:,} illegal moves."]
        for title, tally, rest in (
            ("Rules played", self.rules, "Not reached"),
            ("Moves played", self.moves, "Not reached"),
            ("Endings reached", self.endings, "Not reached"),
            ("Other readings ruled out", self.readings, "Not told apart"),
        ):
            if total := len(tally.covered) + len(tally.missed):
                missed = f" {rest}: {listing(tally.missed, 8)}." if tally.missed else ""
                lines.append(f"{title}: {len(tally.covered)} of {total}.{missed}")
        return lines


def measure(game: System, plays: Sequence[Play], offer: Offer) -> Coverage:
    made, endings, refusals = [], set(), 0
    for play in plays:
        for move, legal, state in play.steps(game):
            refusals += not legal
            if move and legal:
                made.append(move)
            if state.result:
                endings.add(state.result.ending)
    moves = set(made)
    rules = {move.rule for move in game.moves if move.name in moves}
    others = {str(choice): rival for choice, rival in rivals(game).items()}
    aimed = [(play, play.purpose) for play in plays if play.purpose in others]
    parted = {name for play, name in aimed if parting(game, others[name], play, offer) is not None}
    return Coverage(
        rules=_tally((rule.name for rule in game.about.rules if not rule.optional), rules),
        moves=_tally((move.name for move in game.moves), moves),
        endings=_tally((ending.name for ending in game.endings), endings),
        readings=_tally(others, parted),
        plays=len(plays),
        steps=len(made),
        refusals=refusals,
    )


def _tally(names: Iterable[str], reached: set[str]) -> Tally:
    listed = list(names)
    covered = tuple(name for name in listed if name in reached)
    return Tally(covered, tuple(name for name in listed if name not in reached))


def parting(game: System, rival: System, play: Play, offer: Offer) -> int | None:
    """After how many attempts a port of `rival` would fail this play, if it would."""
    try:
        for made, (ours, theirs) in enumerate(
            zip(play.steps(game), play.steps(rival), strict=False)
        ):
            if ours[1] and difference(expected(ours[2], offer), expected(theirs[2], offer)):
                return made
    except RulespecError:  # the rival has no such deal
        return 0
    return None
