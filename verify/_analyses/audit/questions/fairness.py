"""`unfair-seats` and `many-ties`, from the figures of games between equal players."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rulespec import System
from rulespec._display.words import policy_in_words
from rulespec._language.policy import BEST
from verify._results.figures import Figure, Figures, share
from verify._results.questions import Question
from .wording import asked, is_contest, on_endings, side_in_words

UNFAIR = 0.05
"""How far from even a side's share of the wins may be."""
MANY_TIES = 0.2

_OPENINGS = ("turn order", "partnerships")


def fairness(system: System, figures: Figures) -> Iterator[Question]:
    """Best play has its own kind of question, and a policy for each seat makes no equal players."""
    if not is_contest(system) or figures.policy == BEST or "," in figures.policy:
        return
    even, shares = 1 / len(system.sides), _shares_of_the_wins(figures)
    beyond = [max(own.low - even, even - own.high) for own in shares]
    if shares and max(beyond) > UNFAIR:
        # Of two sides, name the one that is favoured.
        side = max(range(len(shares)), key=lambda n: (round(beyond[n], 2), shares[n].value))
        yield _with_figure(_unfair(system, figures, side, shares), shares[side], figures)
    # Where no side of several ever wins alone, the game is there to find a loser, as Old Maid is.
    finds_a_loser = len(system.sides) > 2 and not shares
    if figures.ties.low > MANY_TIES and not finds_a_loser:
        yield _with_figure(_ties(system, figures), figures.ties, figures)


def _shares_of_the_wins(figures: Figures) -> list[Figure]:
    """Of the games that one side won alone. Empty if there are none."""
    wins = figures.wins
    whole = sum(own.value for own in wins)
    if whole and wins[0].kind == "sampled":
        return [share(round(own.value * own.games), round(whole * own.games)) for own in wins]
    least, most = sum(own.low for own in wins), sum(own.high for own in wins)
    return [
        Figure(own.value / whole, own.low / most, min(own.high / least, 1), "computed")
        for own in (wins if least else ())
    ]


def _with_figure(question: Question, figure: Figure, figures: Figures) -> Question:
    is_sampled = figure.kind == "sampled"
    return replace(
        question,
        verdict="tested" if is_sampled else "proved",
        basis=f"{figures.ties.games:,} plays" if is_sampled else "",
        frequency=figure,
        policy=figures.policy,
    )


def _unfair(system: System, figures: Figures, side: int, shares: Sequence[Figure]) -> Question:
    even = 1 / len(shares)
    each = ", ".join(f"{side_in_words(system, n)}: {own.value:.0%}" for n, own in enumerate(shares))
    who, verb = side_in_words(system, side), "get" if system.sides[side][1:] else "gets"
    cited = [citation.phrase for citation in system.about.cited_by("set-up", *_OPENINGS)]
    return asked(
        system,
        "unfair-seats",
        [],
        f"With {_players(system, figures)}, {who} {verb} {shares[side].value:.0%} of the wins, "
        f"where {even:.0%} would be even" + f" ({each})" * (len(shares) > 2) + ".",
        "Should it matter so much where a player sits?",
        [
            "Yes, or players take turns to start over several games.",
            "No: the rules should make up for it, such as by a head start or equal turns for all.",
        ],
        [*cited, *on_endings(system)],
    )


def _ties(system: System, figures: Figures) -> Question:
    return asked(
        system,
        "many-ties",
        [],
        f"With {_players(system, figures)}, {figures.ties.value:.0%} of games have no sole winner.",
        "Should so many games be tied?",
        ["Yes: a tie or a shared win is a fair result.", "No: the rules should break ties."],
        on_endings(system),
    )


def _players(system: System, figures: Figures) -> str:
    return f"{system.players} {policy_in_words(system, figures.policy)}"
