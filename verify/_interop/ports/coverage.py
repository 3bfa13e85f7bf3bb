"""What a set of plays reaches, as the interpreter finds on replaying them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from rulespec import Result, RulespecError, State, System
from rulespec._base.errors import counted, listing
from rulespec._core.deals import every_deal, set_up
from rulespec._core.nodes import Node
from verify._results.encoding import Encoded
from . import goals
from .plays import Play, after, is_sound, rivals
from .replies import difference
from .session import Offer, expected

_MOST_DEALS = 100_000
_NAMES_SHOWN = 6


@dataclass(frozen=True)
class Tally:
    """The names of the things of one kind that were reached, and of the rest."""

    covered: tuple[str, ...]
    missed: tuple[str, ...]


_NONE = Tally((), ())


@dataclass(frozen=True)
class Coverage(Encoded):
    """What the plays reach. Unless they exhaust the game, what is missed may just be too rare."""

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
    overlaps: Tally = _NONE
    """The pairs of endings that hold in one position."""
    results: Tally = _NONE
    """For each ending, who may win it and the branches of its scores."""
    extremes: Tally = _NONE
    """The least and the greatest value of each variable that is a number."""
    scores: tuple[int, int] | None = None
    """The lowest and the highest final score, if there was any."""
    positions: int = 0
    """How many different positions are reached."""
    exhausted: bool = False
    """Whether every legal move is made in every position. What is missed then cannot arise."""

    def lines(self) -> list[str]:
        """The coverage in words."""
        lines = [
            f"{counted(self.plays, 'play')}, {counted(self.steps, 'move')} and "
            f"{counted(self.refusals, 'illegal move')}."
        ]
        absent = "Cannot arise" if self.exhausted else "Not reached"
        for title, tally, rest in (
            ("Rules played", self.rules, absent),
            ("Moves played", self.moves, absent),
            ("Endings reached", self.endings, absent),
            ("Two endings at once", self.overlaps, absent),
            ("Branches of winners and scores", self.results, absent),
            ("Extremes of variables", self.extremes, absent),
            ("Other readings ruled out", self.readings, "Not told apart"),
        ):
            if total := len(tally.covered) + len(tally.missed):
                missed = f" {rest}: {listing(tally.missed, _NAMES_SHOWN)}." if tally.missed else ""
                lines.append(f"{title}: {len(tally.covered)} of {total}.{missed}")
        if self.scores:
            lines.append(f"Final scores: from {self.scores[0]:,} to {self.scores[1]:,}.")
        return lines

    def _brief(self) -> str:
        """One line, for a further number of players."""
        size = f"{counted(self.plays, 'play')} and {counted(self.steps, 'move')}"
        if self.exhausted:
            return f"{size}, which exhaust the game."
        tallies = (self.rules, self.endings, self.overlaps, self.results)
        missed = [name for tally in tallies for name in tally.missed]
        return f"{size}." + f" Not reached: {listing(missed, _NAMES_SHOWN // 2)}." * bool(missed)


class Reach:
    """The positions and the moves of the plays so far."""

    def __init__(self, game: System) -> None:
        self._game = game
        self.made: dict[State, set[str]] = {}
        """For each position, the moves that were made in it."""
        self.steps = self.refusals = 0

    def note(self, play: Play) -> None:
        made: set[str] = set()
        for move, legal, state in play.steps(self._game):
            if not legal:
                self.refusals += 1
                continue
            if move:
                self.steps += 1
                made.add(move)
            made = self.made.setdefault(state, set())

    @property
    def ends(self) -> dict[State, Result]:
        return {s: s.result for s in self.made if not s._legal and s.result}

    def met_at_an_end(self, conditions: Collection[Node]) -> set[Node]:
        truths = zip(*(state._evaluate(*conditions) for state in self.ends), strict=True)
        return {node for node, met in zip(conditions, truths, strict=False) if any(met)}

    def spans(self) -> dict[Node, tuple[int, int]]:
        """The least and the greatest value that each variable has had."""
        columns = zip(*(state._values for state in self.made), strict=True)
        return {n: (min(c), max(c)) for n, c in zip(self._game.nodes, columns, strict=False)}

    def scores(self) -> tuple[int, int] | None:
        scores = [score for result in self.ends.values() for score in result.scores]
        return (min(scores), max(scores)) if scores else None

    def is_exhausted(self) -> bool:
        """Whether nothing leads out of these positions, and every set-up is one of them."""
        game = self._game
        for state, made in self.made.items():
            if any(move not in made and after(state, move) for move in state.legal_moves):
                return False
        deals = every_deal(game, _MOST_DEALS) if self.made else None
        starts = (State(game, set_up(game, deal)) for deal, _ in deals or ())
        return bool(deals) and all(state in self.made or not is_sound(state) for state in starts)


def measure(
    game: System, plays: Sequence[Play], offer: Offer, *, readings: bool = True
) -> Coverage:
    reach = Reach(game)
    for play in plays:
        reach.note(play)
    moves = set().union(*reach.made.values())
    rules = {move.rule for move in game.moves if move.name in moves}
    endings = {result.ending for result in reach.ends.values()}
    others = {str(choice): rival for choice, rival in rivals(game).items()} if readings else {}
    aimed = [(play, play.purpose) for play in plays if play.purpose in others]
    parted = {name for play, name in aimed if parting(game, others[name], play, offer) is not None}

    def at_an_end(cases: dict[str, Node]) -> Tally:
        met = reach.met_at_an_end(cases.values())
        return _tally(cases, {name for name, node in cases.items() if node in met})

    return Coverage(
        rules=_tally((rule.name for rule in game.about.rules if not rule.optional), rules),
        moves=_tally((move.name for move in game.moves), moves),
        endings=_tally((ending.name for ending in game.endings), endings),
        readings=_tally(others, parted),
        plays=len(plays),
        steps=reach.steps,
        refusals=reach.refusals,
        overlaps=at_an_end(goals.overlaps(game)),
        results=at_an_end(goals.results(game)),
        extremes=_extremes(game, reach.spans()),
        scores=reach.scores(),
        positions=len(reach.made),
        exhausted=reach.is_exhausted(),
    )


def _tally(names: Iterable[str], reached: set[str]) -> Tally:
    listed = list(names)
    covered = tuple(name for name in listed if name in reached)
    return Tally(covered, tuple(name for name in listed if name not in reached))


def _extremes(game: System, spans: dict[Node, tuple[int, int]]) -> Tally:
    covered, missed = [], []
    for node in (variable.node for variable in goals.numbers(game)):
        for bound, nearest in zip((node.low, node.high), spans.get(node, ()), strict=False):
            if nearest == bound:
                covered.append(f"{node.name}={bound}")
            else:
                missed.append(f"{node.name}={bound} (nearest {nearest})")
    return Tally(tuple(covered), tuple(missed))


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
