import pytest
import z3

from rulespec import load, spec, when
from verify._engines.smt.prover import Prover
from verify._engines.smt.smtlib import to_smtlib


def answers(script):
    """What z3 prints for a script, with the reader that its own program uses."""
    context = z3.Context()
    printed = z3.Z3_eval_smtlib2_string(context.ref(), script).splitlines()
    assert len(printed) == script.count("\n(check-sat)\n")
    return set(printed)


@pytest.mark.parametrize("game", ["sliding-board", "clears-up", "pig", "tic-tac-toe"])
def test_every_obligation_of_a_sound_game_is_unsat(game):
    assert answers(to_smtlib(game)) == {"unsat"}


def queue(bound=10, names=("a", "b", "c"), title="low"):
    @spec(players=1, title=title)
    def waiting(game):
        line = game.array("line", per=names, of=range(20))
        a, b, c = line
        seed = game.variable("and", of=range(20))

        @game.rule(over={"name": names})
        def shift(name):
            return when(True).then(a.set(b), b.set(c), c.set(seed // 2), seed.set((seed + 1) % 20))

        game.always("low", {title: a < bound})

    return load(waiting)


def test_a_false_claim_leaves_an_obligation_sat():
    assert "sat" in answers(to_smtlib(queue(bound=9)))


def test_a_proof_by_k_induction_is_written_out(monkeypatch):
    monkeypatch.setattr(Prover, "_samples", None)
    script = to_smtlib(queue())
    assert "3 moves from anywhere" in script
    assert answers(script) == {"unsat"}


def test_names_stay_text():
    names = ["a|b", "a\\b", 'Zoë "1" ;)']
    assert answers(to_smtlib(queue(names=names, title='x\n(echo "oops")\r(exit)'))) == {"unsat"}
