"""The tutorial's port passes, and each fault planted in it is caught at the default effort."""

import shutil
import subprocess

import pytest

from rulespec import load
from tests.places import EXAMPLES
from verify._interop.ports.conformance import conform
from verify._interop.ports.vectors import vectors

pytestmark = pytest.mark.system

PORT = EXAMPLES / "whats-where.js"
GAME = load("whats-where")  # one game for all, so that its plays are chosen once

FROZEN = "this.board.every((p) => !p || this.hands.every((own) => own.has(p.stack[0])))"

# What is replaced, by what, and what the tester should find.
FAULTS = {
    "rows wrap round": (
        "return rows + columns === 1;",
        "return Math.abs(a - b) === 1 || Math.abs(a - b) === 3;",
        "legal moves",
    ),
    "stacks are dealt bottom up": ("3 * number) }", "3 * number).reverse() }", "view"),
    "a second chip may be taken": ("!this.acted && !hand.has", "!hand.has", "legal moves"),
    "five treasures win": ("=== TREASURES.length", "=== 5", "result"),
    "seat 0 gets every win": ("winners: [game.winner]", "winners: [0]", "result"),
    "play goes on after a win": ("if (this.winner >= 0) return options;", "", "legal moves"),
    "a treasure put back is kept too": ("this.hands[this.seat].delete(kind);", "", "view"),
    "a treasure put back is lost": ("this.lifted.stack.push(kind);", "", "view"),
    "the second chip shows": (
        "  return seen;",
        "if (game.lifted) seen[`under[${game.lifted.number}][1]`] = game.lifted.stack[1];"
        "return seen;",
        "view",
    ),
    "cover is accepted at any time": (
        ".get(request.move);",
        ".get(request.move) ?? (request.move === 'cover' && (() => {}));",
        "refusal",
    ),
    "a refusal ends the turn": (
        'if (!play) return { refused: "not a legal move" };',
        "if (!play) { if (game.acted) game.endTurn(); return { refused: 'no' }; }",
        "refusal",
    ),
    "rare: the empty-handed player keeps the turn": (
        '"put_back_nothing", () => this.endTurn()',
        '"put_back_nothing", () => { this.moved = []; }',
        "mover",
    ),
    "rare: the empty-handed player covers": ('"put_back_nothing"', '"cover"', "legal moves"),
    "rare: a last treasure cannot be put back": ("hand.size > 0", "hand.size > 1", "legal moves"),
    "rare: a frozen game is won by seat 0": (
        "get winner() {",
        f"get winner() {{ if ({FROZEN}) return 0;",
        "result",
    ),
    "rare: it crashes on an empty hand": (
        'options.set("put_back_nothing"',
        "options.set([...hand][0].toString()",
        "crash",
    ),
}


def planted(folder, old, new):
    source = PORT.read_text()
    assert source.count(old) == 1
    (folder / PORT.name).write_text(source.replace(old, new))
    return ["node", folder / PORT.name]


def test_the_port_conforms():
    outcome = conform(GAME, ["node", PORT])
    assert outcome.conforms, str(outcome)
    assert outcome.coverage.moves.missed == ()
    assert outcome.coverage.readings.missed == ("three-moves=no-undo",)  # the same game


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught(tmp_path, fault):
    old, new, kind = FAULTS[fault]
    outcome = conform(GAME, planted(tmp_path, old, new))
    assert outcome.conforms is False
    assert outcome.mismatch.kind == kind, str(outcome)
    assert outcome.mismatch.cites
    assert outcome.explained_by == ()
    assert outcome.witness.turns <= 16


def test_a_port_that_lets_a_pyramid_move_twice_follows_another_reading(tmp_path):
    outcome = conform(GAME, planted(tmp_path, " && !this.moved.includes(pyramid)", ""))
    assert outcome.explained_by == ("three-moves=any",)
    assert len(outcome.witness.moves) == 1
    assert outcome.mismatch.cites == ('On your turn, move "exactly 3 pyramids".',)


def test_vectors_judge_the_port_without_python(tmp_path):
    vectors(GAME).save(tmp_path / "vectors.json")
    shutil.copy(EXAMPLES / "run-vectors.js", tmp_path)

    def passes():
        command = ["node", "run-vectors.js", "vectors.json"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0

    shutil.copy(PORT, tmp_path)
    assert passes()
    for fault, (old, new, _) in FAULTS.items():
        planted(tmp_path, old, new)
        assert not passes(), fault
