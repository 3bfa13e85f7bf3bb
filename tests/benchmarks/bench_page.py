"""The computer of an exported page against random play, in Chromium."""

import shutil
import tempfile
from pathlib import Path
from statistics import mean

from harness import Row
from playwright.sync_api import sync_playwright

import verify
from rulespec import load

EXAMPLES = Path(verify.__file__).parent.parent / "rulespec" / "examples"
TRIES = 100  # for each choice. On the page it makes as many as fit into a second.

GAMES = [
    ("tic-tac-toe", {}, 20),
    ("connect-four", {}, 10),
    ("hex", {"size": 7}, 6),
    ("reversi", {"size": 6}, 6),
    (EXAMPLES / "last_mask.py", {}, 60),
    ("yacht", {}, 2),
]

PLAY = """async ([games, tries]) => {
  const [{ Match }, { Computer }, { seats }] = await Promise.all(
    ["match", "computer", "facts"].map((name) => import(name)));
  const results = [];
  let [thinking, choices] = [0, 0];
  for (let n = 0; n < games; n++) {
    const seat = n % seats.length;
    const [match, computer] = [new Match(seats), new Computer(seat)];
    for (let now = match.now; now.legal.length; now = match.now) {
      const start = performance.now();
      const thinks = tries && now.mover === seat && now.legal.length > 1;
      const random = now.legal[Math.floor(Math.random() * now.legal.length)];
      const move = thinks ? await computer.choose(match, (steps) => steps < tries) : random;
      if (thinks) [thinking, choices] = [thinking + performance.now() - start, choices + 1];
      match.play(move);
    }
    const { winners, scores } = match.now.result;
    results.push([String(winners) === String(seat), scores[seat]]);
  }
  return [results, thinking / choices];
}"""


def run():
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for name, parameters, games in GAMES:
            game = load(name, parameters=parameters)
            verify.export(game, to="html", out=(file := Path(folder, f"{game.name}.html")))
            page.goto(file.as_uri())
            results, milliseconds = page.evaluate(PLAY, [games, TRIES])
            if game.players > 1:
                ours, peer = f"wins {sum(won for won, _ in results)} of {games}", ""
            else:
                blind, _ = page.evaluate(PLAY, [20, 0])
                ours, peer = (
                    f"scores {mean(score for _, score in some):.0f} in {len(some)} games"
                    for some in (results, blind)
                )
            size = "".join(f", {key} {value}" for key, value in parameters.items())
            yield Row(game.title + size, f"{ours}, {milliseconds:.0f} ms a choice", peer)
