"""`check` against the oracles: verdicts, witnesses, "shortest" and frequencies."""

from itertools import islice

from pytest import approx

from rulespec import load
from tests.generated.model.graph import Unfit
from tests.generated.oracles import properties as truth
from tests.generated.oracles.odds import Play
from verify import check
from verify._engines.smt.measures import guess_ranking
from verify._engines.smt.prover import Prover
from verify._runtime.budget import Budget
from verify._search.rankings import moves_made
from verify._search.sampling.hunting import samples
from verify._transforms.playable import Playable
from .case import replayed


def properties(case, engine):
    graph, expected = case.graph, truth.verdicts(case.graph)
    findings = check(case.game, engine=engine).results
    assert {finding.name for finding in findings} == set(expected)
    is_whole = engine != "z3"
    for finding in findings:
        if is_whole or finding.verdict in ("proved", "violated"):
            assert finding.verdict == expected[finding.name], (finding.name, finding.verdict)
        if finding.witness:
            witness(graph, finding)
            assert finding.witness.fewest or not is_whole or finding.name == "no-peeking"
        if finding.name == "can-finish" and (is_whole or finding.endless_by_choice is not None):
            assert finding.endless_by_choice == truth.endless_by_choice(graph)
    if is_whole:
        _frequencies(graph, findings)


def shortest_by_z3(case):
    """Only what some play shows, since it is the failed proofs that take z3 long."""
    graph = case.graph
    names = ("in-range", "never-stuck", *graph.recipe.claims)
    shown = [name for name in names if any(map(truth.showing(graph, name), graph.nodes))]
    if not shown:
        raise Unfit
    for finding in check(case.game, properties=shown, engine="z3").results:
        assert finding.witness or finding.verdict in ("tested", "unknown"), finding.name
        if finding.witness:
            witness(graph, finding)


def inferred_ranking(case):
    """The oracle's graph has no circle if a ranking is proved, whatever was guessed."""
    system, budget = load(case.game), Budget.of()
    sample = next(samples(Playable.of(system), [], 0, 1, budget))
    made = list(islice(moves_made(sample, 0), 2))  # so few that the guess is often wrong
    guess = guess_ranking(system, made)
    if guess and Prover(system, budget).prove_ranking(guess, made, with_lemmas=False):
        assert not truth.has_a_circle(case.graph)


def witness(graph, finding):
    """It shows what it should, in the turn that it says, and no sooner if it says that."""
    name, shown = finding.name, finding.witness
    node, turn = replayed(graph, shown.trace)
    assert shown.turns == turn, (name, shown.moves)
    if name == "no-peeking":
        twin, _ = replayed(graph, shown.twin)
        assert node.views[node.mover] == twin.views[twin.mover]
        assert node.steps.keys() != twin.steps.keys()
        return
    if name == "can-finish":
        test = (
            truth.showing(graph, "never-stuck")
            if node.is_stuck
            else truth.trapped(graph).__contains__
        )
    else:
        test = truth.showing(graph, name)
    assert (not node or node.is_faulty) if name == "in-range" else test(node), (name, shown.moves)
    if shown.fewest:
        least = truth.fewest(graph, test, with_faulty_move=name == "in-range")[shown.fewest]
        claimed = {"moves": len(shown.moves), "turns": turn}[shown.fewest]
        assert claimed == least, (name, shown.fewest, shown.moves)


def _frequencies(graph, findings):
    play = Play(graph, ["uniform"] * graph.recipe.players)
    for finding in findings:
        if finding.name == "in-range" and finding.witness:
            chance = play.figures()[0]["faulty"]
        elif finding.name in ("never-stuck", "claim", "goal") and finding.witness:
            chance = play.chance_to_meet(truth.showing(graph, finding.name))
        else:
            continue
        assert finding.frequency.value == approx(chance, abs=1e-7), finding.name
