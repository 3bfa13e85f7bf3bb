"""Where a user wants a search to begin."""

from rulespec import RulespecError, System, Trace, load, random_deal
from rulespec._base.files import StrPath, read_document
from rulespec._loading import GameRef, find_spec, split_reference
from rulespec._trace import FORMAT, LARGEST_TRACE, VERSION
from verify._engines.graph.origins import MOST_DEALS, Origin, TooManyDeals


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
    try:
        return Origin.after(opening) if opening else Origin.set_up(system)
    except TooManyDeals:
        if seed is not None:
            return Origin.after(Trace(system, (), random_deal(system, seed)))
        raise TooManyDeals(
            f"{system.name} can be dealt in more than {MOST_DEALS:,} ways, too many to search. "
            "Take one deal with --seed N, or one position with --from TRACE. "
            "`check` covers all deals by other means."
        ) from None
