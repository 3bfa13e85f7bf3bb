// Monte Carlo tree search, with one tree for all the guesses at the position.

import * as rules from "rules";
import { facts, seats } from "facts";
import { any } from "guesses";
import { scoresIn } from "knowledge";
import { byWeight } from "match";

const LONGEST = 400; // moves of one game that is tried out
const LONGEST_FOR_SCORE = 60; // in a longer game, luck drowns what one move does to the final score
const HASTE = 0.999; // a sooner win is better, and a later loss
const CURIOSITY = 0.25;
const HEARSAY = 0.2; // what a game counts in which a move was made only later
const MOST_HEARSAY = 30;

const sideOf = (seat) => facts.sides.find((side) => side.includes(seat));
const rivalsOf = (seat) => seats.filter((other) => !sideOf(seat).includes(other));
const scoresOf = (state) => scoresIn(rules.view(state));

function lead(scores, seat) {
  const rivals = rivalsOf(seat).map((rival) => scores[rival]);
  return scores[seat] - (rivals.length ? Math.max(...rivals) : 0);
}

// What the end of a game is worth to a seat. A game that does not end is as good as a tie.
function worth(result, length, seat) {
  const tie = facts.forScore || facts.sides.length > 1 ? 0 : -1;
  if (!result) return tie;
  if (facts.forScore && result.scores.length) return lead(result.scores, seat);
  const [won, lost] = [sideOf(seat), rivalsOf(seat)].map((some) =>
    some.some((n) => result.winners.includes(n)),
  );
  if (!won && !lost) return facts.draws.includes(result.ending) ? 0 : tie;
  return (won - lost) * HASTE ** length;
}

function greediest(state, seat, names) {
  const leads = names.map((name) => lead(scoresOf(rules.apply(state, name)), seat));
  return any(names.filter((_, n) => leads[n] === Math.max(...leads)));
}

const tally = () => ({ tries: 0, sum: 0 });
const branch = () => ({ own: tally(), later: tally(), open: 0, next: new Map() });

function branchOf(here, key) {
  if (!here.next.has(key)) here.next.set(key, branch());
  return here.next.get(key);
}

function count(record, value) {
  record.tries += 1;
  record.sum += value;
}

// Few games can be tried, so a move is also judged by those in which it was made only later.
function judge({ own, later }) {
  const hearsay = Math.min(HEARSAY * later.tries, MOST_HEARSAY);
  const weight = own.tries + hearsay;
  return { weight, mean: (own.sum + (hearsay * later.sum) / (later.tries || 1)) / weight };
}

export class Search {
  #root = branch();
  #least = Infinity;
  #most = -Infinity;
  #isGreedy = false; // games are tried only until a score changes

  /** Tries out one game from a position in which the mover is to choose among `names`. */
  tryOut(state, names) {
    const made = []; // each move with its seat, and with the branch where it was made if in the tree
    const start = this.#isGreedy && String(scoresOf(state));
    let here = this.#root;
    let result = null;
    try {
      while (!result && made.length < LONGEST) {
        const legal = rules.legalMoves(state).map((move) => move.name);
        const open = made.length ? legal : legal.filter((name) => names.includes(name));
        if (!open.length) break;
        const seat = rules.mover(state);
        const name = this.#choose(here, state, seat, open);
        made.push({ here, seat, key: `${seat} ${name}` });
        const next = here && branchOf(here, made.at(-1).key);
        here = next?.own.tries ? next : null;
        state = rules.apply(state, name);
        result = rules.result(state);
        if (start && !result && String(scoresOf(state)) !== start)
          result = { scores: scoresOf(state) };
      }
    } catch (error) {
      if (!(error instanceof rules.FaultError)) throw error;
    }
    const isFirst = this.#most === -Infinity;
    if (isFirst && !this.#isGreedy && facts.scores.length && made.length > LONGEST_FOR_SCORE) {
      this.#isGreedy = true;
    } else {
      this.#learn(
        made,
        seats.map((seat) => worth(result, made.length, seat)),
      );
    }
  }

  /** The seat's moves, first the one that is surest to be good. */
  ranking(seat, names) {
    const atLeast = (name) => {
      const { weight, mean } = judge(branchOf(this.#root, `${seat} ${name}`));
      return weight ? mean - this.#reach / Math.sqrt(weight) : -Number.MAX_VALUE;
    };
    return [...names].sort((a, b) => atLeast(b) - atLeast(a));
  }

  get #reach() {
    return CURIOSITY * (this.#most > this.#least ? this.#most - this.#least : 1);
  }

  #choose(here, state, seat, names) {
    if (seat === null) return byWeight(rules.chances(state), Math.random()).name;
    if (!here) return this.#isGreedy ? greediest(state, seat, names) : any(names);
    const promises = names.map((name) => {
      const next = branchOf(here, `${seat} ${name}`);
      const { weight, mean } = judge(next);
      next.open += 1;
      return weight ? mean + this.#reach * Math.sqrt(Math.log(next.open) / weight) : Infinity;
    });
    const highest = Math.max(...promises);
    return any(names.filter((_, n) => promises[n] === highest));
  }

  #learn(made, values) {
    this.#least = Math.min(this.#least, ...values);
    this.#most = Math.max(this.#most, ...values);
    made.forEach(({ here, seat, key }, depth) => {
      if (!here) return;
      count(branchOf(here, key).own, values[seat] ?? 0);
      const later = new Set();
      for (const move of made.slice(depth)) {
        if (move.seat === null) break; // after chance, the same move is another matter
        if (move.seat === seat && move.key !== key) later.add(move.key);
      }
      for (const other of later) count(branchOf(here, other).later, values[seat]);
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
  return (
    rivalsOf(seat).includes(next) &&
    rules.legalMoves(after).some((reply) => winsAtOnce(after, next, reply.name))
  );
}
