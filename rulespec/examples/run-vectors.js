// Checks the port against test vectors, with no Python:
//   node run-vectors.js whats-where.vectors.json
"use strict";

const assert = require("assert");
const { answer } = require("./whats-where.js");

const vectors = JSON.parse(require("fs").readFileSync(process.argv[2], "utf8"));
assert.equal(vectors.format, "rulespec-vectors");
assert.equal(vectors.version, 1);

const { game, players, parameters, plays } = vectors;
const offered = answer({ op: "hello", protocol: 1, game, players, parameters }).views;

plays.forEach((play, p) => {
  const views = Array.from({ length: players }, () => ({}));
  play.steps.forEach((step, s) => {
    const position = answer(s ? { op: "move", move: step.move } : { op: "start", deal: play.deal });
    views.forEach((view, seat) => {
      for (const name of step.hidden?.[seat] ?? []) delete view[name];
      for (const [name, value] of Object.entries(step.shown?.[seat] ?? {})) {
        if (offered.includes(name.split("[")[0])) view[name] = value;
      }
    });
    const facts = ({ moves, mover, result }, views) => ({
      where: `play ${p + 1}, step ${s + 1}`,
      moves: moves && [...moves].sort(),
      mover,
      winners: result?.winners,
      views,
    });
    assert.deepStrictEqual(facts(position, position.views), facts(step, views));
    for (const move of step.refuse ?? []) {
      assert.ok(answer({ op: "move", move }).refused, `play ${p + 1} must refuse ${move}`);
    }
  });
});
console.log(`Passed ${plays.length} plays.`);
