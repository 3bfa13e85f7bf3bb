"""Each check fails when rulespec is made to give a wrong answer."""

from dataclasses import replace

import pytest

from rulespec._core.nodes import const, div
from tests.generated.checks import (
    CHECKS,
    Case,
    auditing,
    case,
    comparing,
    guiding,
    outcome,
    questioning,
    searching,
    solving,
    verdicts,
    wording,
)
from tests.generated.declaring import build
from tests.generated.recipe import rewritten
from tests.generated.terms import MOVER, NEXT
from verify._analyses.compare.nameless import telling
from verify._engines.likeness import charts
from verify._engines.likeness.futures import Futures


def assert_caught(name, monkeypatch, wanted=lambda case: True, first=0):
    """Some case fails an assertion of the check, and passes once the fault is taken out."""
    check, _ = CHECKS[name]
    for seed in range(first, 2000):
        if wanted(tried := Case(seed)) and outcome(check, tried)[1].startswith("AssertionError"):
            monkeypatch.undo()
            assert outcome(check, Case(seed))[0] == "checked"
            return
    pytest.fail("No case caught the fault.")


def misbuilt(monkeypatch, module, section, change):
    """As if lowering got each entry of one section wrong."""

    def wrongly(recipe):
        entries = {name: change(entry) for name, entry in getattr(recipe, section).items()}
        return build(replace(recipe, **{section: entries}))

    monkeypatch.setattr(module, "build", wrongly)


def misreported(monkeypatch, module, function, change):
    real = getattr(module, function)
    monkeypatch.setattr(module, function, lambda *args, **kwargs: change(real(*args, **kwargs)))


def each_finding(change):
    return lambda found: replace(found, results=tuple(filter(None, map(change, found.results))))


def replacing(old, new):
    return lambda entry: rewritten(entry, lambda term: new if term == old else term)


@pytest.mark.parametrize(
    ("section", "change"),
    [
        ("shuffles", replacing(MOVER, NEXT)),
        ("endings", lambda ending: ending._replace(at_once=True)),
        ("deals", lambda deal: deal._replace(cards=[*deal.cards, deal.cards[0]])),
        ("sights", lambda sight: sight._replace(to=None)),
        ("rules", replacing(("go_again",), ("both",))),
        ("rules", replacing(("skip",), ("end_turn",))),
        ("rules", lambda rule: rule._replace(kind="chance") if rule.kind == "step" else rule),
        ("restrictions", lambda sentence: sentence._replace(if_able=False)),
        ("rules", lambda rule: rule._replace(weights=rule.weights and [1] * len(rule.over))),
    ],
)
def test_the_model_catches_a_component_that_is_lowered_wrongly(monkeypatch, section, change):
    misbuilt(monkeypatch, case, section, change)
    assert_caught("interpreter", monkeypatch, lambda case: getattr(case.recipe, section))


@pytest.mark.parametrize(
    "name", ["in-range", "never-stuck", "can-finish", "rules-used", "no-peeking", "claim", "goal"]
)
def test_a_false_proof_is_caught(monkeypatch, name):
    def proved(finding):
        return replace(finding, verdict="proved") if finding.name == name else finding

    misreported(monkeypatch, verdicts, "check", each_finding(proved))
    assert_caught("check", monkeypatch, lambda case: is_violated(case, name))


def is_violated(case, name):
    return verdicts.truth.verdicts(case.graph).get(name) == "violated"


def test_a_wrong_word_on_endless_play_is_caught(monkeypatch):
    never = each_finding(lambda finding: replace(finding, endless_by_choice=False))
    misreported(monkeypatch, verdicts, "check", never)
    assert_caught("check-networkx", monkeypatch)


@pytest.mark.parametrize(
    ("name", "measure"), [("check", "moves"), ("check-z3", "turns"), ("shortest-z3", "turns")]
)
def test_a_witness_that_is_not_the_shortest_is_caught(monkeypatch, name, measure):
    def longer(finding):
        if finding.name != "claim" or not finding.witness or not finding.witness.moves:
            return finding
        trace = finding.witness.trace
        node, _ = case.replayed(tried[-1].graph, trace)
        breaks = verdicts.truth.showing(tried[-1].graph, "claim")
        more = [move for move, step in node.steps.items() if step.to and breaks(step.to)]
        trace = replace(trace, moves=[*trace.moves, *more[:1]])
        return replace(finding, witness=replace(finding.witness, trace=trace, fewest=measure))

    tried = []
    misreported(monkeypatch, verdicts, "check", each_finding(longer))
    assert_caught(name, monkeypatch, lambda case: tried.append(case) or is_violated(case, "claim"))


def test_a_comparison_that_is_blind_to_one_aspect_is_caught(monkeypatch):
    blind = replacing(("go_again",), ("both",))
    misbuilt(monkeypatch, comparing, "rules", blind)
    misbuilt(monkeypatch, case, "rules", blind)
    assert_caught("changed", monkeypatch)


def test_a_comparison_that_minds_the_wording_is_caught(monkeypatch):
    misreported(monkeypatch, comparing, "settle", lambda pair: replace(pair, verdict="differ"))
    assert_caught("reworded", monkeypatch)


def test_readings_that_are_wrongly_called_the_same_are_caught(monkeypatch):
    def same(found):
        return replace(found, pairs=[replace(pair, verdict="same") for pair in found.pairs])

    misreported(monkeypatch, comparing, "compare", same)
    assert_caught("compare", monkeypatch)


@pytest.mark.parametrize(
    ("name", "section", "change"),
    [
        ("odds", "policies", lambda policy: policy._replace(remember=[])),
        ("odds", "rules", replacing(("end_turn",), ("set", MOVER, NEXT))),
        ("best-reply", "policies", lambda policy: policy._replace(luck=policy.luck and 1)),
        ("best-play", "rules", replacing(("end_turn",), ("go_again",))),
    ],
)
def test_the_odds_of_a_slightly_different_game_are_caught(monkeypatch, name, section, change):
    misbuilt(monkeypatch, case, section, change)
    assert_caught(name, monkeypatch, lambda case: "called" in case.recipe.parts)


def test_a_best_reply_that_peeks_is_caught(monkeypatch):
    real = solving.odds
    monkeypatch.setattr(solving, "odds", lambda game, **kw: real(game, **kw | {"all_seeing": True}))
    assert_caught(
        "best-reply",
        monkeypatch,
        lambda case: {"secret", "called"} <= set(case.recipe.parts),
        first=700,  # such cases are rare, and the seeds before these have none
    )


@pytest.mark.parametrize(
    "change",
    [
        lambda finding: replace(finding, closed_by=finding.closed_by[1:]),
        lambda f: replace(f, closed_by=(*f.closed_by, "gap=unruled")) if f.closed_by else f,
        lambda finding: None if finding.readings else finding,
    ],
)
def test_an_audit_that_says_too_much_or_too_little_is_caught(monkeypatch, change):
    def changed(found):
        return replace(found, games=[each_finding(change)(game) for game in found.games])

    misreported(monkeypatch, auditing, "audit", changed)
    assert_caught("audit", monkeypatch, has_only_a_gap)


def has_only_a_gap(case):
    return list(case.recipe.ambiguities) == ["gap"] and len(case.recipe.counts) == 1


def test_a_search_that_misses_a_forced_win_is_caught(monkeypatch):
    monkeypatch.setattr(searching.Player, "choose", lambda _, states, __: states[-1].legal_moves[0])
    assert_caught("search", monkeypatch, lambda case: case.game.hides_nothing)


def test_a_distance_that_is_zero_too_soon_is_caught(monkeypatch):
    misreported(monkeypatch, guiding.Distances, "to", lambda far: div(far, const(2)))
    assert_caught("distances", monkeypatch)


def test_a_guided_play_that_stops_short_is_caught(monkeypatch):
    def clipped(play):
        return play and replace(play, moves=play.moves[:-1])

    misreported(monkeypatch, guiding.Guide, "play_to", clipped)
    assert_caught("guided", monkeypatch)


def test_a_move_that_is_told_by_its_bare_name_is_caught(monkeypatch):
    monkeypatch.setattr(wording, "move_in_words", lambda game, name: name)
    assert_caught("phrases", monkeypatch)


@pytest.mark.parametrize("kind", ["endings-clash", "forced-result", "stalling"])
def test_a_question_that_is_not_raised_is_caught(monkeypatch, kind):
    def without(found):
        [game] = found.games
        others = tuple(question for question in game.questions if question.kind != kind)
        return replace(found, games=(replace(game, questions=others),))

    def may_raise(case):
        graph, recipe = case.graph, case.recipe
        if kind == "endings-clash":
            return questioning.truth.clashing_endings(graph)
        if kind == "stalling":
            return not recipe.team and questioning.truth.can_stall(graph, range(recipe.players))
        return any(questioning.truth.can_force_a_win(graph, side, ()) for side in recipe.sides[1:])

    misreported(monkeypatch, questioning, "audit", without)
    assert_caught("questions", monkeypatch, may_raise)


def test_a_comparison_without_names_that_overlooks_the_winners_is_caught(monkeypatch):
    for module in (charts, telling):
        monkeypatch.setattr(module, "result_of", lambda *result: "over")
    assert_caught("nameless", monkeypatch, first=44)


def test_a_comparison_that_counts_duplicate_moves_is_caught(monkeypatch):
    real = Futures.offers
    monkeypatch.setattr(Futures, "offers", lambda self, spot: (len(spot.after), real(self, spot)))
    assert_caught("disguised", monkeypatch)
