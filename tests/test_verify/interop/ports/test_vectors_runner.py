"""The example runner, on a port with dice and scores."""

import subprocess

import pytest

from rulespec import spec, when
from tests.places import EXAMPLES
from verify import vectors

pytestmark = pytest.mark.system


@spec(players=1)
def toss(game):
    points = game.variable("points", of=range(3))

    @game.chance(over={"heads": [1, 2]})
    def lands(heads):
        return when().then(points.set(heads)).weighted(heads)

    game.ending("landed", when=points > 0, winners=points == 2, scores=[10 * points])


PORT = """
let points;
export function answer({ op, move }) {
  if (op === "hello") return { protocol: 1 };
  const odds = { "lands(1)": 0.333333, "lands(2)": 0.666667 };
  if (op === "move" && (points || !(move in odds))) return { refused: "no" };
  points = op === "start" ? 0 : Number(move[6]);
  if (!points) return { moves: Object.keys(odds), mover: null, result: null, chances: odds };
  const result = { winners: points === 2 ? [0] : [], scores: [10 * points] };
  return { moves: [], mover: null, result };
}
"""


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("", "", "Passed"),
        (", chances: odds", "", "Passed"),
        ("0.666667", "0.333333", "step 1: chances"),
        ("10 * points", "points", "scores"),
        (", scores: [10 * points]", "", "scores"),
        ("{ winners", '{ ending: "flew", winners', "flew"),
        ("{ protocol: 1 }", "{ protocol: 1, views: true }", "views"),
        ("{ protocol: 1 }", "{ protocol: 2 }", "version 1"),
    ],
)
def test_a_port_without_views_is_judged_by_its_scores_and_chances(tmp_path, old, new, words):
    vectors(toss).save(tmp_path / "toss.json")
    (tmp_path / "toss.mjs").write_text(PORT.replace(old, new))
    command = ["node", EXAMPLES / "run-vectors.js", "toss.json", "toss.mjs"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (run.returncode == 0) == (words == "Passed")
    assert words in run.stdout + run.stderr
