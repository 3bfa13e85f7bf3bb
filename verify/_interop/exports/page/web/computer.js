// The computer as a player. Where anything is hidden, it is given only what its seat has seen.

import { facts, moves } from "facts";
import { Guesses, any } from "guesses";
import { Search, losesAtOnce, winsAtOnce } from "search";

const SLICE = 40; // milliseconds of work, before the page may answer a click
const MOST_TRIES = 4000;

/** Runs `work` until it ends or `mayGoOn(steps, milliseconds)` says no. */
async function run(work, mayGoOn) {
  const start = performance.now();
  for (
    let steps = 0, rested = start;
    mayGoOn(steps, performance.now() - start) && !work.next().done;
    steps++
  ) {
    if (performance.now() - rested < SLICE) continue;
    await new Promise((resume) => setTimeout(resume));
    rested = performance.now();
  }
}

export class Computer {
  #seat;
  #guesses;

  constructor(seat) {
    this.#seat = seat;
    this.#guesses = new Guesses(seat);
  }

  /** `mayGoOn` limits the guessing, and then the search. */
  async choose(match, mayGoOn) {
    const { legal, state } = match.now;
    if (legal.length === 1) return legal[0];
    const names = legal.map((move) => move.name);
    const positions = facts.hidesNothing
      ? [state]
      : await this.guess(match.seenBy(this.#seat), mayGoOn);
    return moves.get(positions.length ? await this.#best(positions, names, mayGoOn) : any(names));
  }

  async guess(seen, mayGoOn) {
    await run(this.#guesses.update(seen), mayGoOn);
    return this.#guesses.positions;
  }

  async #best(positions, names, mayGoOn) {
    const always = (test) => (name) =>
      !facts.forScore && positions.every((state) => test(state, this.#seat, name));
    const winning = names.find(always(winsAtOnce));
    if (winning) return winning;
    const search = new Search();
    function* tries() {
      for (let n = 0; n < MOST_TRIES; n++)
        yield search.tryOut(positions[n % positions.length], names);
    }
    await run(tries(), mayGoOn);
    const ranked = search.ranking(this.#seat, names);
    return ranked.find((name) => !always(losesAtOnce)(name)) ?? ranked[0];
  }
}
