// Monte Carlo tree search, with one tree for all the guesses at the position.

import * as rules from "rules";
import { facts, seats } from "facts";
import { any } from "guesses";
import { byWeight } from "match";

const LONGEST = 400; // moves of one game that is tried out
const HASTE = 0.999; // a sooner win is better, and a later loss
const CURIOSITY = 0.5;
const TRUST = 30; // after so many tries, a move's own results count as much as its results anywhere

const sideOf = (seat) => facts.sides.find((side) => side.includes(seat));

// What the end of a game is worth to each seat. A game that does not end is as good as a tie.
function worth(result, length) {
  const tie = facts.forScore || facts.sides.length > 1 ? 0 : -1;
  return seats.map((seat) => {
    if (!result) return tie;
    const side = sideOf(seat);
    const rivals = seats.filter((other) => !side.includes(other));
    if (facts.forScore && result.scores.length) {
      return (
        result.scores[seat] - (rivals.length ? Math.max(...rivals.map((n) => result.scores[n])) : 0)
      );
    }
    const [won, lost] = [side, rivals].map((some) => some.some((n) => result.winners.includes(n)));
    if (!won && !lost) return facts.draws.includes(result.ending) ? 0 : tie;
    return (won - lost) * HASTE ** length;
  });
}

const tally = () => ({ tries: 0, sum: 0 });
const mean = ({ tries, sum }) => sum / (tries || 1);
const entry = (map, key, fresh) => map.get(key) ?? map.set(key, fresh()).get(key);
const branch = () => ({ ...tally(), open: 0, next: new Map(), anywhere: new Map() });

function count(record, value) {
  record.tries += 1;
  record.sum += value;
}

export class Search {
  #root = branch();
  #least = Infinity;
  #most = -Infinity;

  /** Tries out one game from a position in which the mover is to choose among `names`. */
  tryOut(state, names) {
    const path = []; // in the tree: a branch, who chose there, and the branch that they chose
    const made = [];
    let here = this.#root;
    let result = null;
    try {
      while (made.length < LONGEST) {
        const legal = rules.legalMoves(state);
        if (!legal.length) break;
        const seat = rules.mover(state);
        const open = legal
          .map((move) => move.name)
          .filter((name) => made.length || names.includes(name));
        if (!open.length) return;
        const name =
          seat === null
            ? byWeight(rules.chances(state), Math.random()).name
            : here
              ? this.#choose(here, seat, open)
              : any(open);
        const key = `${seat} ${name}`;
        made.push([seat, key]);
        if (here) {
          const next = entry(here.next, key, branch);
          path.push([here, seat, next]);
          here = next.tries ? next : null;
        }
        state = rules.apply(state, name);
      }
      result = rules.result(state);
    } catch (error) {
      if (!(error instanceof rules.FaultError)) throw error;
    }
    this.#learn(path, made, worth(result, made.length));
  }

  /** The seat's moves, the best first. */
  ranking(seat, names) {
    const own = (name) => this.#root.next.get(`${seat} ${name}`) ?? tally();
    const value = (name) => this.#value(this.#root, `${seat} ${name}`);
    return [...names].sort((a, b) => own(b).tries - own(a).tries || value(b) - value(a));
  }

  // Few games can be tried, so a move also gains by those in which it was made only later.
  #value(here, key) {
    const [own, anywhere] = [here.next.get(key) ?? tally(), here.anywhere.get(key)];
    if (!anywhere) return this.#most;
    const share = own.tries / (own.tries + TRUST);
    return share * mean(own) + (1 - share) * mean(anywhere);
  }

  #choose(here, seat, names) {
    const reach = CURIOSITY * (this.#most > this.#least ? this.#most - this.#least : 1);
    let [best, highest] = [any(names), -Infinity];
    for (const name of names) {
      const next = entry(here.next, `${seat} ${name}`, branch);
      next.open += 1;
      const doubt = Math.sqrt(Math.log(next.open) / (next.tries + 1) / names.length);
      const promise = this.#value(here, `${seat} ${name}`) + reach * (doubt + Math.random() / 1000);
      if (promise > highest) [best, highest] = [name, promise];
    }
    return best;
  }

  #learn(path, made, values) {
    this.#least = Math.min(this.#least, ...values);
    this.#most = Math.max(this.#most, ...values);
    path.forEach(([here, seat, next], depth) => {
      count(next, values[seat] ?? 0);
      if (seat === null) return;
      const later = new Set(made.slice(depth).flatMap(([by, key]) => (by === seat ? [key] : [])));
      for (const key of later) count(entry(here.anywhere, key, tally), values[seat]);
    });
  }
}

function winnersAfter(state, name) {
  try {
    const after = rules.apply(state, name);
    return { after, winners: rules.result(after)?.winners ?? [] };
  } catch {
    return { winners: [] }; // the move has a fault, or is not legal in this guess
  }
}

/** Whether the move ends the game with a win for the seat's side alone. */
export function winsAtOnce(state, seat, name) {
  const { winners } = winnersAfter(state, name);
  return winners.length > 0 && winners.every((winner) => sideOf(seat).includes(winner));
}

/** Whether a rival moves next, and can then win at once. */
export function losesAtOnce(state, seat, name) {
  const { after } = winnersAfter(state, name);
  const next = after && rules.mover(after);
  if (!Number.isInteger(next) || sideOf(seat).includes(next)) return false;
  return rules.legalMoves(after).some((reply) => winsAtOnce(after, next, reply.name));
}
