// Guesses at the true position. Each is a whole play, from the deal on, that would have looked the
// same to a seat. They are made from `Match.seenBy` alone, which is here called `seen`.

import * as rules from "rules";
import { facts, moves } from "facts";

const PLAYS = 6; // that are kept from one choice to the next
const PATIENCE = 40; // changes to one of them, before the next has its turn
const CHANGES = 4; // to one that fits, between two of the positions that it gives
const MOST_POSITIONS = 60;

export const any = (items) => items[Math.floor(Math.random() * items.length)];
const mostly = (favoured, others, share = 0.85) =>
  favoured.length && Math.random() < share ? favoured : others;

// The values of a view that differ from the wanted ones, by name.
function misfits(view, wanted) {
  const names = [];
  for (const name in wanted) if (view[name] !== wanted[name]) names.push(name);
  for (const name in view) if (!Object.hasOwn(wanted, name)) names.push(name);
  return names;
}

// The moves that the seat may have watched here: the planned one, and then the legal ones in a
// random order, in which the likelier outcomes of chance come first.
function* options(state, { by, suspects }, planned) {
  if (suspects.length === 1) return yield suspects[0];
  if (suspects.includes(planned)) yield planned;
  const legal =
    by === null
      ? rules.chances(state)
      : rules.legalMoves(state).map((move) => ({ move, weight: 1 }));
  const keyed = legal.map(({ move, weight }) => [
    -Math.log(Math.random()) / weight,
    moves.get(move.name),
  ]);
  yield* keyed
    .sort(([a], [b]) => a - b)
    .map(([, move]) => move)
    .filter((move) => move !== planned && suspects.includes(move));
}

/**
 * Plays on from the last of `states` for as long as the play fits, by `plan` where it can. If it
 * stops short, `off` counts the values that were wrong, and `hints` are words for what they need.
 */
function follow(seat, seen, deal, plan, states) {
  while (states.length < seen.length) {
    const at = states.length;
    const wanted = seen[at].view;
    let closest = { off: Number.MAX_VALUE, wrong: [] };
    for (const move of at ? options(states[at - 1], seen[at], plan[at]) : [null]) {
      try {
        const state = at ? rules.apply(states[at - 1], move.name) : rules.setUp(deal);
        const wrong = misfits(rules.view(state, seat), wanted);
        if (wrong.length < closest.off) closest = { off: wrong.length, wrong, move, state };
        if (!wrong.length) break;
      } catch {
        // In this guess the move is illegal or has a fault, or the set-up forbids the deal.
      }
    }
    if (closest.off) {
      const named = seen[at].suspects.length === 1 ? seen[at].suspects[0].args : [];
      const shown = closest.wrong.flatMap((name) => [
        String(wanted[name]),
        name.split(/[[\]]/).at(-2),
      ]);
      return { deal, plan, states, off: closest.off, hints: new Set([...named, ...shown]) };
    }
    plan[at] = closest.move;
    states.push(closest.state);
  }
  return { deal, plan, states, off: 0, hints: new Set() };
}

// When each word was last named by a move in plain sight. A card that was played is likely to be right.
function lastShown(seen, { states }) {
  const shown = seen
    .slice(0, states.length)
    .flatMap(({ suspects }, at) => (suspects.length === 1 ? [[suspects[0], at]] : []));
  return new Map(shown.flatMap(([move, at]) => move.args.map((word) => [word, at])));
}

// Two items of a deal change places. Either may be one that was left out.
function redealt(seat, seen, guess) {
  const [name, cards] = any(facts.deals);
  const dealt = guess.deal[name];
  const all = [...dealt, ...cards];
  for (const item of dealt) all.splice(all.lastIndexOf(item), 1);
  const shown = lastShown(seen, guess);
  const places = [...all.keys()];
  const hinted = places.filter((n) => guess.hints.has(String(all[n])));
  const loose = [...dealt.keys()].filter((n) => !shown.has(String(all[n])));
  const i = any(mostly(hinted, places));
  const j = any(
    mostly(
      hinted.filter((n) => all[n] !== all[i]),
      mostly(loose, places),
      0.5,
    ),
  );
  [all[i], all[j]] = [all[j], all[i]];
  return follow(
    seat,
    seen,
    { ...guess.deal, [name]: all.slice(0, dealt.length) },
    [...guess.plan],
    [],
  );
}

// An unseen move becomes another: one that the hints name, or anything but that.
function replayed(seat, seen, guess, unseen) {
  const { deal, plan, states, hints } = guess;
  const isHinted = (move) => move.args.some((word) => hints.has(word));
  const shown = lastShown(seen, guess);
  const loose = unseen.filter((at) => !plan[at].args.some((word) => shown.get(word) > at));
  const at = any(
    mostly(
      loose.filter((n) => isHinted(plan[n])),
      mostly(loose, unseen),
      0.5,
    ),
  );
  const others = seen[at].suspects.filter((move) => move !== plan[at]);
  const move = any(mostly(others.filter(isHinted), others));
  const twin = loose.find((other) => plan[other] === move) ?? at; // it takes the old move's place
  const changed = Object.assign([...plan], { [twin]: plan[at] }, { [at]: move });
  return follow(seat, seen, deal, changed, states.slice(0, Math.min(at, twin)));
}

const ahead = (a, b) => a.states.length - b.states.length || b.off - a.off;

/** One random change, which is kept unless the play fits worse for it. */
function mended(seat, seen, guess) {
  const unseen = [...guess.states.keys()].filter((at) => seen[at].suspects.length > 1);
  const redeals = facts.deals.length && (!unseen.length || Math.random() < 0.5);
  if (!redeals && !unseen.length) return guess;
  const next = redeals ? redealt(seat, seen, guess) : replayed(seat, seen, guess, unseen);
  return ahead(next, guess) < 0 ? guess : next;
}

export class Guesses {
  positions = []; // that fit all that has been seen
  #seat;
  #seen = [];
  #plays = [];

  constructor(seat) {
    this.#seat = seat;
  }

  /** Finds `positions` afresh, a little between two yields. */
  *update(seen) {
    const seat = this.#seat;
    const shared = seen.findLastIndex((step, at) => step === this.#seen[at]) + 1; // less, after an undo
    const best = this.#plays.sort(ahead).filter((play) => ahead(play, this.#plays.at(-1)) === 0);
    [this.#seen, this.positions] = [seen, []];
    this.#plays = Array.from({ length: PLAYS }, (_, n) => {
      const { deal, plan, states } = best[n % best.length] ?? {
        deal: rules.randomDeal(),
        plan: [],
        states: [],
      };
      return follow(seat, seen, deal, [...plan], states.slice(0, shared));
    }).sort((a, b) => ahead(b, a));
    const plays = this.#plays;
    for (let n = 0; this.positions.length < MOST_POSITIONS; n = (n + 1) % PLAYS) {
      for (let left = plays[n].off ? PATIENCE : CHANGES; left > 0; left--) {
        const old = plays[n];
        plays[n] = mended(seat, seen, old);
        if (ahead(plays[n], old) > 0) left = plays[n].off ? PATIENCE : 0;
        yield;
      }
      if (!plays[n].off) this.positions.push(plays[n].states.at(-1));
    }
  }
}
