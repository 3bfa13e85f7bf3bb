// What follows from a seat's views. Nothing here is given a position, so nothing can give one away.

import { facts, moves } from "facts";

const all = (f) => (x) => (x.includes(undefined) ? undefined : f(...x));

// As in rulespec/_core/evaluate.py, but an operand is undefined if the seat cannot tell it.
const MEANING = {
  add: all((...x) => x.reduce((a, b) => a + b)),
  mul: (x) => (x.includes(0) ? 0 : all((a, b) => a * b)(x)),
  div: all((a, b) => (b ? Math.floor(a / b) : 0)),
  mod: all((a, b) => (b ? ((a % b) + b) % b : 0)),
  eq: all((a, b) => +(a === b)),
  lt: all((a, b) => +(a < b)),
  not: all((a) => 1 - a),
  and: (x) => (x.includes(0) ? 0 : all(() => 1)(x)),
  or: (x) => (x.includes(1) ? 1 : all(() => 0)(x)),
  ite: ([test, a, b]) => (test === undefined ? undefined : test ? a : b),
  pick: ([at, ...x]) => (at === undefined ? undefined : at in x ? x[at] : x.at(-1)),
  var: () => undefined,
};

function codesIn(view) {
  return facts.sights.map(({ name, labels }) => {
    if (!Object.hasOwn(view, name)) return undefined;
    return labels.length || view[name] === null ? labels.indexOf(view[name]) : +view[name];
  });
}

// The values of the first of `facts.nodes`, as far as these codes decide it.
function evaluate(codes, count = facts.nodes.length) {
  const values = [];
  facts.sights.forEach(({ node }, sight) => node === null || (values[node] ??= codes[sight]));
  facts.nodes.slice(0, count).forEach(([op, ...operands], node) => {
    values[node] ??= op === "const" ? operands[0] : MEANING[op](operands.map((x) => values[x]));
  });
  return values;
}

function couldBe(values, root, code) {
  const open = new Set([root]);
  for (const node of open) {
    const [op, test, a, b] = facts.nodes[node];
    if (values[node] === code || (values[node] === undefined && op !== "ite")) return true;
    if (values[node] !== undefined) continue;
    if (values[test] !== 0) open.add(a);
    if (values[test] !== 1) open.add(b);
  }
  return false;
}

/** In a game for the score, each seat's score if the game ended here. */
export function scoresIn(view) {
  const values = evaluate(codesIn(view), Math.max(...facts.scores) + 1);
  return facts.scores.map((node) => values[node] ?? 0);
}

/** The moves, of chance or of a player, that could have led from one view to the next. */
export function movesBetween(before, after, byChance) {
  const [old, now] = [before, after].map(codesIn);
  const values = evaluate(old);
  const changed = [...facts.sights.keys()].filter(
    (n) =>
      facts.sights[n].reads && old[n] !== undefined && now[n] !== undefined && old[n] !== now[n],
  );
  return [...moves.values()].filter(
    ({ rule, guard, updates }) =>
      rule.chance === byChance &&
      values[guard] !== 0 &&
      changed.every((n) => updates.some(([written]) => facts.sights[n].reads.includes(written))) &&
      updates.every(
        ([sight, node]) => now[sight] === undefined || couldBe(values, node, now[sight]),
      ),
  );
}

/**
 * Why none of these moves is legal, told of the one that comes closest. If no condition can be
 * seen to fail, all that are in doubt are given, since naming one would give a hidden thing away.
 */
export function whyNot(view, illegal) {
  const values = evaluate(codesIn(view));
  const failing = (move) => move.conditions.filter(([node]) => values[node] === 0);
  const move = illegal.reduce((a, b) => (failing(b).length < failing(a).length ? b : a));
  const sure = failing(move).slice(0, 1);
  const blamed = sure.length
    ? sure
    : move.conditions.filter(([node]) => values[node] === undefined);
  const reasons = blamed.map(([, reason]) => facts.reasons[reason]);
  return {
    move,
    clauses: [...new Set(reasons.map(([clause]) => clause))].filter(Boolean),
    sentences: [...new Set(reasons.flatMap(([, sentences]) => sentences))],
  };
}
