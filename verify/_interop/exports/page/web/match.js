// A play in progress: the only holder of the true position.

import * as rules from "rules";
import { facts, moves } from "facts";
import { movesBetween } from "knowledge";

const MOST_IN_A_ROW = 5000; // moves without one of a person's

export function byWeight(chances, luck) {
  let left = luck * chances.reduce((sum, { weight }) => sum + weight, 0);
  return (chances.find(({ weight }) => (left -= weight) < 0) ?? chances.at(-1)).move;
}

// `by` made `move`, which led here. `by` is null for chance.
function position(reach, move, by, before) {
  const here = { move, by, state: before?.state, mover: null, legal: [], chances: [], seen: [] };
  try {
    const state = reach();
    const legal = rules.legalMoves(state).map(({ name }) => moves.get(name));
    const [result, chances] = [rules.result(state), rules.chances(state)];
    return {
      ...here,
      state,
      legal,
      result,
      chances,
      mover: legal.length ? rules.mover(state) : null,
    };
  } catch (error) {
    if (!(error instanceof rules.FaultError)) throw error;
    return { ...here, fault: error.message };
  }
}

export class Match {
  #luck = []; // for each move, so that taking one back does not throw the dice anew

  constructor(people, deal = rules.randomDeal()) {
    const state = rules.setUp(deal);
    this.people = people;
    this.deal = deal;
    this.positions = [position(() => state, null, null, { state })];
    this.#settle();
  }

  get now() {
    return this.positions.at(-1);
  }

  get isEndless() {
    const last = this.positions.findLastIndex(({ mover }) => this.people.includes(mover));
    return this.positions.length - last > MOST_IN_A_ROW;
  }

  get canUndo() {
    return this.positions.some(({ by }) => this.people.includes(by));
  }

  /** Makes the move, and then those of chance. */
  play(move) {
    this.#step(move);
    this.#settle();
  }

  /** Takes back the last move that a person made, and all that followed it. */
  undo() {
    this.positions.length = this.positions.findLastIndex(({ by }) => this.people.includes(by));
  }

  /**
   * All that the seat has seen, position by position: its view, who had just moved, and the moves
   * which that may have been. With `forgetful`, it does not even know its own moves.
   */
  seenBy(seat, forgetful = false) {
    return this.positions.map((here, number) => {
      const { state, move, by, seen } = here;
      if (!seen[seat]) {
        const view = rules.view(state, seat);
        const before = this.positions[number - 1]?.seen[seat].public.view;
        const suspects = !move
          ? []
          : facts.hidesNothing
            ? [move]
            : movesBetween(before, view, by === null);
        const watched = { view, by, suspects };
        seen[seat] = {
          public: watched,
          own: by === seat ? { view, by, suspects: [move] } : watched,
        };
      }
      return forgetful ? seen[seat].public : seen[seat].own;
    });
  }

  trace() {
    return {
      ...facts.trace,
      deal: this.deal,
      moves: this.positions.slice(1).map(({ move }) => move.name),
    };
  }

  #step(move) {
    const { state, mover } = this.now;
    this.positions.push(position(() => rules.apply(state, move.name), move, mover, this.now));
  }

  #settle() {
    while (this.now.chances.length && !this.isEndless) {
      const luck = (this.#luck[this.positions.length] ??= Math.random());
      this.#step(moves.get(byWeight(this.now.chances, luck).name));
    }
  }
}
