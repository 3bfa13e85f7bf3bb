"""What the wording of all the questions shares."""

from collections.abc import Iterable, Sequence

from rulespec import State, System
from rulespec._base.errors import listing
from rulespec._core.about import QuestionKind
from rulespec._core.sides import seats_in_words, win_in_words
from rulespec._core.system import Ending
from verify._results.questions import Question


def asked(
    system: System,
    kind: QuestionKind,
    about: Sequence[str],
    summary: str,
    ask: str,
    answers: Sequence[str],
    phrases: Iterable[str],
) -> Question:
    """`phrases` are those that the declarations in question cite."""
    return Question(
        kind,
        tuple(about),
        summary[0].upper() + summary[1:],
        ask,
        tuple(answers),
        (system.players,),
        readings=system.about.rival_readings,
        cites=system.about.quoting(list(dict.fromkeys(phrases))),
    )


def on_endings(system: System, *names: str) -> list[str]:
    """What these endings cite, or all if none is named."""
    endings = system.about.endings
    return [phrase for e in endings if e.name in names or not names for phrase in e.cites]


def side_in_words(system: System, side: int) -> str:
    return seats_in_words(system.sides[side])


def is_contest(system: System) -> bool:
    """Whether there are rivals, and the spec names winners and not only scores."""
    return len(system.sides) > 1 and _names_winners(system)


def _names_winners(system: System) -> bool:
    return any(won.high for ending in system.endings for won in ending.winners)


def result_in_words(state: State, ending: Ending) -> str:
    game = state.game
    seats = [seat for seat, won in enumerate(state._evaluate(*ending.winners)) if won]
    scores = state._evaluate(*ending.scores)
    if scores and not (ending.draw or _names_winners(game)):
        return f"the {'scores are' if scores[1:] else 'score is'} {listing(scores)}"
    if not seats:
        result = "the game is drawn" if game.is_draw(ending.name) else "the game is lost"
    elif game.team:
        result = "the game is won"
    else:
        result = win_in_words(tuple(seats))
    return result + f" (scores {listing(scores)})" * bool(scores)
