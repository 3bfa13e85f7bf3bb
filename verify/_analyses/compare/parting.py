"""Where two systems part, or a proof that they never do."""

from collections.abc import Sequence
from dataclasses import replace

from rulespec import State, System, Trace, random_deal
from rulespec._base.errors import listing
from rulespec._core.nodes import FALSE, not_
from verify._analyses.answers import basis, remarks
from verify._results.findings import Cause, Difference, Method, Pair
from verify._results.witness import Witness, disagreement
from verify._runtime.budget import Budget
from verify._search.inquiry import Answer, Clauses, Ground, Inquiry
from verify._transforms.product import Product, own_deals
from .differences import differences

AGREE = "agree"

ASPECTS = {
    "set-up": "the set-up", "fault": "whether the spec breaks down", "result": "the result",
    "mover": "who moves", "legal moves": "the legal moves", "chances": "the chances",
    "turn": "whether a move ends the turn", "view": "what is seen",
}  # fmt: skip


def follower(
    system: System, rival: System, labels: tuple[str, str], budget: Budget
) -> Product | Pair:
    """The two in lock-step, or the verdict if their set-ups are not known to be the same."""
    if not (own_deals(system, rival) or own_deals(rival, system)):
        return Product(system, rival)
    from .set_ups import compare_set_ups, dealt_like  # z3 is slow to import

    unlike, players = compare_set_ups(rival, system, budget), (system.players,)
    if unlike is True:
        return Product(system, dealt_like(rival, system), dealt_alike=True)
    if unlike is False:
        summary = "They write the deal differently, and it has too many outcomes to compare."
        return Pair(labels, "unknown", Method.EXHAUSTION, summary, players)
    first, second = (
        Trace(game, (), random_deal(game) if deal is None else deal)
        for game, deal in zip((rival, system), unlike.deals, strict=True)
    )
    set_up = listing((f"{name}={value}" for name, value in unlike.set_up.items()), 8)
    odds = ("possible" if p is None else f"chance {p}" for p in unlike.chances)
    found = (Difference("set-up", *(f"{set_up}: {text}" for text in odds)),)
    witness, summary = Witness(first, "moves", second), "They part from the start, over the set-up."
    return Pair(labels, "differ", Method.EXHAUSTION, summary, players, witness, found)


def agreement(product: Product) -> Clauses:
    clauses = [
        (f"they agree on {ASPECTS[name]}", not_(node)) for name, node in product.aspects.items()
    ]
    return [*clauses, ("they make the same moves", product.in_step)]


def settle(
    product: Product, rival: System, inquiry: Inquiry, labels: tuple[str, str], *, polish: bool
) -> Pair:
    """The verdict. The product plays the second of the two, and the `rival` follows."""
    ours, theirs = ([sight.name for sight in s.sights] for s in (product.first, product.second))
    seen = [name for name in ours if name in theirs]
    answer = inquiry.answer(AGREE) if polish else _as_found(inquiry)
    if answer.verdict == "proved" and product.sees_more is not FALSE:
        # State that only one declares comes last: as a rule it is just bookkeeping.
        claim = {AGREE: [("both show the same things", not_(product.sees_more))]}
        answer = replace(inquiry, claims=claim, watched=()).answer(AGREE, polish=polish)
        seen = list(dict.fromkeys(ours + theirs))
    return _pair(product, rival, answer, labels, seen)


def _as_found(inquiry: Inquiry) -> Answer:
    """A play need not be replayed on the product, since it will be on each of the two."""
    goal = inquiry.goals[AGREE]
    for sample in () if goal is FALSE or inquiry.graph else inquiry.samples():
        if play := sample.shortest(goal):
            return Answer("violated", Method.PLAYOUTS, witness=Witness(play))
    return inquiry.answer(AGREE, polish=False)


def _pair(
    product: Product, rival: System, answer: Answer, labels: tuple[str, str], seen: Sequence[str]
) -> Pair:
    players = (product.first.players,)
    ground = f" ({basis(answer)})" if answer.ground else ""
    if answer.verdict == "proved" and _alike(product.first, rival):
        summary = "The spec declares the same rules under both. Does it forget to use the reading?"
        return Pair(labels, "same", answer.method, summary, players, _cause=Cause.SAME_RULES)
    if answer.verdict == "proved":
        summary = f"They are the same game: proved by {answer.method}{ground}."
        return Pair(labels, "same", answer.method, summary, players, _basis=ground)
    if not answer.witness:
        summary = f"No difference was found{ground}, but none was ruled out."
        advice = remarks(answer)[0] if answer.verdict == "unknown" else "Try --deep."
        return Pair(labels, "unknown", answer.method, f"{summary} {advice}", players)
    second, first = product.split(answer.witness.trace)
    if product.second is not rival:
        from .set_ups import as_play_of

        first = as_play_of(rival, first)
    found = differences(first, second, seen)
    if not found:
        raise disagreement(first)
    witness = Witness(first, answer.witness.fewest, twin=second)
    moment = f"in turn {witness.turns}" if witness.moves else "from the start"
    summary = f"They part {moment}, over {_subject(found[0], first.final, second.final)}."
    summary += " Guided search found the play." * (answer.ground is Ground.GUIDED_SEARCH)
    return Pair(labels, "differ", answer.method, summary, players, witness, found)


def _alike(a: System, b: System) -> bool:
    """Whether two readings of one spec built the very same rules."""

    def rules(system: System) -> list[object]:
        moves = [(m.name, m.guard, m.updates, m.weight, m.ends_turn) for m in system.moves]
        return [moves, system.variables, system.deals, system.endings, system.sights]

    return a.about.spec.identity == b.about.spec.identity and rules(a) == rules(b)


def _subject(difference: Difference, a: State, b: State) -> str:
    if (
        difference.aspect == "result"
        and a.result
        and b.result
        and a.result.winners == b.result.winners
        and a.game.is_draw(a.result.ending) == b.game.is_draw(b.result.ending)
    ):
        return "the scores" if a.result.scores != b.result.scores else "how it ends"
    if difference.aspect == "view" and all(
        a.view(s).keys() == b.view(s).keys() for s in range(a.game.players)
    ):
        return "the position"
    return ASPECTS[difference.aspect]
