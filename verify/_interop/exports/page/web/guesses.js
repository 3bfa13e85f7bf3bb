// Guesses at the true position. Each is a whole play, from the deal on, that would have looked the
// same to a seat. They are made from `Match.seenBy` alone, which is here called `seen`.

import * as rules from "rules";
import { facts, moves } from "facts";

export const any = (items) => items[Math.floor(Math.random() * items.length)];
const mostly = (favoured, others) => (favoured.length && Math.random() < 0.85 ? favoured : others);

// The values of a view that differ from the wanted ones, by name.
function misfits(view, wanted) {
  const names = [];
  for (const name in wanted) if (view[name] !== wanted[name]) names.push(name);
  for (const name in view) if (!Object.hasOwn(wanted, name)) names.push(name);
  return names;
}

// A random order in which heavier things come first as often as chance has it.
function inRandomOrder(weighted) {
  const keyed = weighted.map(({ move, weight }) => [-Math.log(Math.random()) / weight, moves.get(move.name)]);
  return keyed.sort(([a], [b]) => a - b).map(([, move]) => move);
}

// The legal moves that the seat may have watched here, the planned one first.
function options(state, { by, suspects }, planned) {
  if (rules.mover(state) !== by) return [];
  const legal = by === null ? rules.chances(state) : rules.legalMoves(state).map((move) => ({ move, weight: 1 }));
  const fitting = inRandomOrder(legal).filter((move) => suspects.includes(move));
  return fitting.includes(planned) ? [planned, ...fitting.filter((move) => move !== planned)] : fitting;
}

/**
 * Plays on from the last of `states` for as long as the play fits, by `plan` where it can. If it
 * stops short, `off` counts the values that were wrong, and `hints` are words for what they need.
 */
function follow(seat, seen, deal, plan, states) {
  while (states.length < seen.length) {
    const at = states.length;
    const wanted = seen[at].view;
    let closest = { off: Infinity, view: {}, wrong: [] };
    try {
      for (const move of at ? options(states[at - 1], seen[at], plan[at]) : [null]) {
        const state = at ? rules.apply(states[at - 1], move.name) : rules.setUp(deal);
        const view = rules.view(state, seat);
        const wrong = misfits(view, wanted);
        if (wrong.length < closest.off) closest = { off: wrong.length, view, wrong, move, state };
        if (!wrong.length) break;
      }
    } catch {
      // A guess with a fault, or with a deal that the set-up forbids, fits nothing.
    }
    if (closest.off) {
      const named = seen[at].suspects.length === 1 ? seen[at].suspects[0].args : [];
      const shown = closest.wrong.flatMap((name) => [String(wanted[name]), ...name.split(/[[\]]/)]);
      return { deal, plan, states, off: closest.off, hints: new Set([...named, ...shown]) };
    }
    plan[at] = closest.move;
    states.push(closest.state);
  }
  return { deal, plan, states, off: 0, hints: new Set() };
}

// Two items of a deal change places. Either may be one that was left out.
function redealt(seat, seen, { deal, plan, hints }) {
  const [name, cards] = any(facts.deals);
  const all = [...deal[name], ...cards];
  for (const item of deal[name]) all.splice(all.lastIndexOf(item), 1);
  const places = [...all.keys()];
  const [i, j] = [any(mostly(places.filter((n) => hints.has(String(all[n]))), places)), any(places)];
  [all[i], all[j]] = [all[j], all[i]];
  return follow(seat, seen, { ...deal, [name]: all.slice(0, deal[name].length) }, [...plan], []);
}

// An unseen move becomes another: one that the hints name, or anything but that.
function replayed(seat, seen, { deal, plan, states, hints }, unseen) {
  const isHinted = (move) => move.args.some((word) => hints.has(word));
  const shownAt = new Map(); // a card that has since been shown is likely to be right
  for (const at of states.keys()) {
    if (seen[at].suspects.length === 1) for (const word of plan[at].args) shownAt.set(word, at);
  }
  const loose = unseen.filter((at) => !plan[at].args.some((word) => shownAt.get(word) > at));
  const blamed = loose.filter((at) => isHinted(plan[at]));
  const at = any(mostly(Math.random() < 0.5 && blamed.length ? blamed : loose, unseen));
  const others = seen[at].suspects.filter((move) => move !== plan[at]);
  const move = any(mostly(others.filter(isHinted), others));
  const twin = loose.find((other) => plan[other] === move) ?? at; // it takes the old move's place
  const changed = Object.assign([...plan], { [twin]: plan[at] }, { [at]: move });
  return follow(seat, seen, deal, changed, states.slice(0, Math.min(at, twin)));
}

/** One random change, which is kept unless the play fits worse for it. */
function mended(seat, seen, guess) {
  const unseen = [...guess.states.keys()].filter((at) => seen[at].suspects.length > 1);
  const redeals = facts.deals.length && (!unseen.length || Math.random() < 0.5);
  if (!redeals && !unseen.length) return guess;
  const next = redeals ? redealt(seat, seen, guess) : replayed(seat, seen, guess, unseen);
  return (next.states.length - guess.states.length || guess.off - next.off) < 0 ? guess : next;
}

const MOST_GUESSES = 40;
const PATIENCE = 60; // changes to one guess before the next has its turn

export class Guesses {
  #seat;
  #seen = [];
  #kept = [];

  constructor(seat) {
    this.#seat = seat;
  }

  /** Works on the guesses, a little between two yields, until all of them fit what has been seen. */
  *update(seen) {
    const seat = this.#seat;
    const shared = seen.findLastIndex((step, at) => step === this.#seen[at]) + 1; // short, after an undo
    this.#seen = seen;
    this.#kept = this.#kept.map((guess) => ({ ...guess, states: guess.states.slice(0, shared) }));
    this.#kept.sort((a, b) => b.states.length - a.states.length);
    do {
      for (let n = 0; n < MOST_GUESSES; n++) {
        const { deal, plan, states } = this.#kept[n] ?? { deal: rules.randomDeal(), plan: [], states: [] };
        // One that fits is changed too, or the guesses would grow stale.
        this.#kept[n] = mended(seat, seen, follow(seat, seen, deal, plan, states));
        yield;
        for (let tries = 0; this.#kept[n].off && tries < PATIENCE; tries++) {
          const reached = this.#kept[n].states.length;
          this.#kept[n] = mended(seat, seen, this.#kept[n]);
          if (this.#kept[n].states.length > reached) tries = 0;
          yield;
        }
      }
    } while (this.positions.length < MOST_GUESSES);
  }

  /** Those that fit so far. */
  get positions() {
    return this.#kept.filter(({ states }) => states.length === this.#seen.length).map(({ states }) => states.at(-1));
  }
}
