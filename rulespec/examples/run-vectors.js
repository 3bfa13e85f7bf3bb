// Checks a port against test vectors, with no Python:
//   node run-vectors.js whats-where.vectors.json whats-where.js
// The port is a module that exports `answer`, a function from a request to its reply.
"use strict";

const assert = require("assert");
const { readFileSync } = require("fs");
const { pathToFileURL } = require("url");

const [file, port = `${__dirname}/whats-where.js`] = process.argv.slice(2);
const { format, version, game, players, parameters, plays } = JSON.parse(readFileSync(file, "utf8"));
assert.deepStrictEqual([format, version], ["rulespec-vectors", 1], `${file} holds no vectors.`);

const sum = (weights) => Object.values(weights).reduce((a, b) => a + b, 0);

/** Weights may have any scale, and may be rounded. */
function sameChances(given, right) {
  return Object.keys({ ...given, ...right }).every(
    (move) => Math.abs(given[move] / sum(given) / (right[move] / sum(right)) - 1) <= 1e-5,
  );
}

function compare(position, step, views, where) {
  const facts = ({ moves, mover, result }, views) => ({
    where,
    moves: [...moves].sort(),
    mover: step.moves.length || step.result ? mover : "nobody, as the game is stuck",
    winners: result && [...result.winners].sort(),
    ending: position.result?.ending ? result?.ending : "not named",
    scores: step.result?.scores && result?.scores,
    views,
  });
  assert.ok(position.moves, `${where}: the port answered ${JSON.stringify(position)}`);
  assert.deepStrictEqual(facts(position, views && position.views), facts(step, views));
  if (position.chances && step.chances) {
    const [given, right] = [position.chances, step.chances].map((each) => JSON.stringify(each));
    assert.ok(sameChances(position.chances, step.chances), `${where}: chances ${given}, not ${right}`);
  }
}

function check(answer) {
  const greeting = answer({ op: "hello", protocol: 1, game, players, parameters });
  assert.equal(greeting.protocol, 1, "Vectors need a port that speaks version 1 of the protocol.");
  const offer = greeting.views === true || (greeting.views?.length ? greeting.views : null);
  const offered = (name) => offer === true || offer.some((n) => `${name}[`.startsWith(`${n}[`));

  plays.forEach((play, p) => {
    const views = offer && Array.from({ length: players }, () => ({}));
    play.steps.forEach((step, s) => {
      const where = `play ${p + 1}, step ${s + 1}`;
      views?.forEach((view, seat) => {
        for (const name of step.hidden?.[seat] ?? []) delete view[name];
        for (const [name, value] of Object.entries(step.shown?.[seat] ?? {})) {
          if (offered(name)) view[name] = value;
        }
      });
      const request = s ? { op: "move", move: step.move } : { op: "start", deal: play.deal };
      compare(answer(request), step, views, where);
      for (const move of step.refuse ?? []) {
        assert.ok(answer({ op: "move", move }).refused != null, `${where}: must refuse ${move}`);
      }
    });
  });
  console.log(`Passed ${plays.length} plays.`);
}

import(pathToFileURL(port)).then((module) => check(module.answer ?? module.default.answer));
