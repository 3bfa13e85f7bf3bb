"""The shipped apps pass through the adapters, and each fault planted in them is caught."""

import shutil
import sys
from functools import cache
from random import Random

import pytest

from rulespec import load, random_deal, start
from tests.test_verify.interop.ports.apps import APPS, session_with
from verify._interop.ports.fairness.examining import examine
from verify._interop.ports.plays import Play, wander
from verify._interop.ports.replies import Failure
from verify._runtime.budget import Budget

# For each game: its players, how many random games are played, the app, and its port.
PORTS = {
    "mummy": (3, 3, "mummy.js", ["node", "mummy-port.js"]),
    "crazy-eights": (5, 4, "crazy-eights.js", ["node", "crazy-eights-port.js"]),
    "yacht": (2, 1, "yacht_app.py", [sys.executable, "yacht_port.py"]),
}
# What is replaced, by what, and what the tester should find.
FAULTS = [
    ("mummy", "this.ring = this.shuffle(this.ring);", "", "chances"),
    ("mummy", '"mummy", "mummy", "mummy"', '"mummy", "mummy"', "chances"),
    ("mummy", "this.isOpening = false;", "", "chances"),
    ("mummy", "place === this.uncovered", "false", "legal moves"),
    ("mummy", "this.points[this.seat]", "this.points[0]", "result"),
    ("mummy", "this.stacks[stack].shift()", "this.stacks[stack].shiftt()", "crash"),
    ("mummy", "(last + 1)", "last", "fairness"),
    ("crazy-eights", "this.shuffle(this.discards", "Array.from(this.discards", "legal moves"),
    ("crazy-eights", "splice(0, this.discards.length - 1)", "slice()", "chances"),
    ("crazy-eights", "a.key - b.key", "Math.random() - 0.5", "fairness"),
    ("yacht", "random.randint(1, 6)", "random.randrange(1, 6)", "fairness"),
    ("yacht", "self.rolls_left = 3", "self.rolls_left = 4", "legal moves"),
]


def marked(*case):
    return pytest.param(*case, marks=[pytest.mark.system] * (PORTS[case[0]][-1][0] == "node"))


@cache
def games_of(name):
    players, count, *_ = PORTS[name]
    game = load(name, players=players)
    deals = [random_deal(game, seed) for seed in range(count)]
    moves = (wander(start(game, deal=deal), Random(n), 400) for n, deal in enumerate(deals))
    return game, list(map(Play, deals, map(tuple, moves)))


def verdict(name, folder, most=None):
    (game, plays), (program, port) = games_of(name), PORTS[name][-1]
    with session_with(game, [program, folder / port]) as session:
        failure = session.first_failure(game, plays[:most])
        return failure or examine(game, session, 1, Budget.of())


@pytest.mark.parametrize("name", list(map(marked, PORTS)))
def test_the_app_conforms(name):
    outcome = verdict(name, APPS)
    assert not isinstance(outcome, Failure), outcome.message
    assert outcome.tested and not outcome.untested


@pytest.mark.parametrize(("name", "old", "new", "kind"), [marked(*fault) for fault in FAULTS])
def test_a_planted_fault_is_caught(tmp_path, name, old, new, kind):
    shutil.copytree(APPS, tmp_path, dirs_exist_ok=True)
    app = tmp_path / PORTS[name][2]
    assert app.read_text().count(old) == 1
    app.write_text(app.read_text().replace(old, new))
    assert verdict(name, tmp_path, 1 if kind == "fairness" else None).kind == kind


@pytest.mark.parametrize(
    ("name", "shipped"), [("a.js", "port-adapter.cjs"), ("a.py", "port_adapter.py")]
)
def test_serve_writes_an_adapter_but_not_over_a_file(cli, tmp_path, name, shipped):
    assert cli("serve", "--adapter", tmp_path / name).code == 0
    assert (tmp_path / name).read_text() == (APPS / shipped).read_text()
    assert "already exists" in cli("serve", "--adapter", tmp_path / name).err
    assert "port_adapter.py" in cli("serve", "--adapter", tmp_path / "a.rs").err


def test_describe_says_where_a_decks_cards_are_dealt(cli):
    described = cli("serve", "crazy-eights", "--describe").out
    assert "to hand[0] (7 items), hand[1] (7 items), discards\n" in described
