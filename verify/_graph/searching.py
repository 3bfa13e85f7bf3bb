"""Where a search begins, and which engine runs it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol, get_args

from rulespec import LimitError, RulespecError, System, Trace, load, random_deal
from rulespec._core.deals import decode, every_deal
from rulespec._core.evaluate import Program
from rulespec._core.nodes import Node
from rulespec._core.system import Values
from rulespec._errors import unknown
from rulespec._files import StrPath, read_document
from rulespec._loading import GameRef, find_spec, split_reference
from rulespec._trace import FORMAT, LARGEST_TRACE, VERSION
from verify._budget import MOST_DEALS, Budget
from verify._graph.sizes import most_states
from verify._witness import Witness, confirm

Engine = Literal["auto", "networkx", "native"]
ENGINES: tuple[str, ...] = get_args(Engine)

# In states times moves. Below this, Python is done before LLVM has loaded.
_SMALL = 20_000
_WORTH_OPTIMISING = 5_000_000  # states


class Found(Protocol):
    """What either engine found. States are numbered in the order found, the starts first."""

    @property
    def states(self) -> int: ...
    @property
    def transitions(self) -> int: ...
    @property
    def layers(self) -> tuple[int, ...]: ...
    @property
    def complete(self) -> bool: ...
    @property
    def limit(self) -> str | None: ...
    @property
    def hits(self) -> tuple[int | None, ...]: ...
    def values(self, index: int) -> Values: ...
    def path(self, index: int) -> tuple[int, list[str]]: ...


class TooManyDeals(LimitError):
    pass


@dataclass(frozen=True)
class Origin:
    """The states that a search begins with."""

    system: System
    deals: Mapping[Values, Values]  # each of those states, and a deal that gives it
    opening: Trace | None = None  # if there is one state: the play that leads to it

    @property
    def is_set_up(self) -> bool:
        """Whether every play of the game begins here."""
        return not (self.opening and (self.opening.moves or self.system.deals))

    def witness(self, found: Found, index: int, goal: Node) -> Witness:
        start, moves = found.path(index)
        opening = self.opening or Trace(
            self.system, (), decode(self.system, self.deals[found.values(start)])
        )
        trace = Trace(self.system, [*opening.moves, *moves], opening.deal)
        return confirm(trace, goal, "moves" if self.is_set_up else None)


def game_and_opening(game: GameRef, start: Trace | StrPath | None) -> tuple[System, Trace | None]:
    """The game to search, and the play to go on from.

    A play brings its own players, parameters and readings, unless the game is already built.
    """
    if start is None:
        return load(game), None
    spec = game.about.spec if isinstance(game, System) else find_spec(game)
    if isinstance(start, Trace):
        played = start.game.name
    else:
        reference = str(read_document(start, FORMAT, VERSION, LARGEST_TRACE).get("game"))
        played = split_reference(reference)[1] or reference
    if played != spec.name:
        raise RulespecError(f"That is a play of {played[:80]}, not of {spec.name}.")
    trace = start if isinstance(start, Trace) else Trace.load(start, game=spec)
    system = game if isinstance(game, System) else trace.game
    return system, Trace(system, trace.moves, trace.deal)


def origin_of(system: System, opening: Trace | None, seed: int | None) -> Origin:
    """The end of a play, or else every deal, or else the one deal that the seed picks."""
    if opening is None:
        if (deals := every_deal(system, MOST_DEALS)) is not None:
            set_up = Program([variable.start for variable in system.variables], system.slots)
            return Origin(system, {tuple(set_up(deal)): deal for deal, _ in deals})
        if seed is None:
            raise TooManyDeals(
                f"{system.name} can be dealt in more than {MOST_DEALS:,} ways, too many to search. "
                "Take one deal with --seed N, or one position with --from TRACE. "
                "`check` covers all deals by other means."
            )
        opening = Trace(system, (), random_deal(system, seed))
    return Origin(system, {opening.final._values: ()}, opening)


def engine_for(system: System, engine: str) -> str:
    if engine not in ENGINES:
        raise RulespecError(unknown("engine", engine, ENGINES))
    if engine != "auto":
        return engine
    return "networkx" if most_states(system) * len(system.moves) < _SMALL else "native"


def search(
    origin: Origin,
    watch: Sequence[Node],
    budget: Budget,
    *,
    engine: str,
    max_states: int | None,
    stop: bool = False,
    keep_edges: bool = False,
) -> Found:
    """Breadth first, noting the first state in which each watch holds. `stop` ends it at a hit."""
    system, starts = origin.system, list(origin.deals)
    if max_states is not None and max_states < 1:
        raise RulespecError("The limit on states must be more than 0.")
    if engine_for(system, engine) == "networkx":
        from verify._graph.walking import walk

        return walk(system, starts, watch, budget, max_states=max_states, stop=stop)
    from verify._native.explorer import Explorer

    quick = min(most_states(system), max_states or _WORTH_OPTIMISING) < _WORTH_OPTIMISING
    return Explorer(system, watch, quick=quick).run(
        budget,
        starts=starts,
        max_states=max_states,
        stop="any" if stop else "never",
        keep_edges=keep_edges,
    )


def edges_of(system: System, found: Any) -> Iterator[tuple[int, int, str]]:
    """Each edge's source, target and move, in the order of the sources and then of the moves."""
    names = [move.name for move in system.moves]
    if hasattr(found, "graph"):
        order = {name: number for number, name in enumerate(names)}
        for source in range(found.states):
            yield from sorted(found.graph.edges(source, keys=True), key=lambda e: order[e[2]])
        return
    offsets, targets, moves = (column.data for column in found.edges)
    for source in range(found.states):
        for edge in range(offsets[source], offsets[source + 1]):
            yield source, targets[edge], names[moves[edge]]
