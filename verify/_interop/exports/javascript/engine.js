/**
 * @typedef {number & {}} Int A number whose type no comparison narrows.
 * @typedef {string | number} Argument
 * @typedef {boolean | number | string | null} Value
 * @typedef {{ name: string, rule: string, args: Argument[] }} Move
 * @typedef {{ move: Move, weight: number }} Chance
 * @typedef {{ ending: string, winners: number[], scores: number[] }} Result
 * @typedef {{ reason: string, sentences: string[] }} Refusal
 * @typedef {Record<string, any[]>} Deal
 * @typedef {() => number} Random
 * @typedef {(now: State, ...args: any[]) => boolean} Test
 * @typedef {(now: State, next: State, ...args: any[]) => void} Effect
 * @typedef {(name: string, value: Value, isSeen?: boolean) => void} Show
 */

/**
 * @typedef {object} Rule
 * @property {string} name
 * @property {"player" | "chance" | "die" | "step" | "under way"} kind
 * @property {Argument[][]} [choices] The arguments of each of its moves.
 * @property {(now: State, ...args: any[]) => string | null} [check] Why a player may not.
 * @property {Test} [isDue] Whether it applies, if it is not a player's.
 * @property {Effect} apply
 * @property {(now: State, ...args: any[]) => number} [weight]
 * @property {string[]} [waitsFor] The shuffles, draws and throws that are finished first.
 * @property {string[]} [sentences]
 */

/**
 * @typedef {object} Restriction
 * @property {"must" | "never"} kind
 * @property {Test} [when]
 * @property {boolean} [ifAble] It applies only if one of its moves is still open.
 * @property {Record<string, Test>} moves By rule, the moves that it demands or forbids.
 * @property {Record<string, Test>[]} [exceptions]
 * @property {string} reason
 * @property {string[]} [sentences]
 */

/**
 * @typedef {object} Ending
 * @property {string} name
 * @property {boolean} [atOnce] It does not wait for shuffles, draws, throws and steps.
 * @property {Test} when
 * @property {(now: State) => boolean[]} [winners]
 * @property {(now: State) => number[]} [scores]
 */

/**
 * @typedef {object} Dealing
 * @property {string} name
 * @property {Value[]} items
 * @property {number} count How many of the items are given out.
 * @property {(next: State, dealt: any[]) => void} into
 * @property {Test} [suchThat]
 */

/** A move is not legal in this position. */
export class IllegalMoveError extends Error {
  name = "IllegalMoveError";
}

/** The rules ask for something impossible. That is a defect of the spec, not of its caller. */
export class FaultError extends Error {
  name = "FaultError";
}

/** @type {(problem: string) => never} */
function fault(problem) {
  throw new FaultError(`The rules have a fault: ${problem}.`);
}

/** @type {(value: unknown) => boolean} */
function isCells(value) {
  return typeof value === "object" && value !== null;
}

/** @type {(cells: any) => any} */
function copyOf(cells) {
  const copy = Array.isArray(cells) ? cells.slice() : { ...cells };
  for (const key of Object.keys(copy)) if (isCells(copy[key])) copy[key] = copyOf(copy[key]);
  return copy;
}

/** @type {(old: any, changed: any, key: string, name: string) => void} */
function checkChanges(old, changed, key, name) {
  const value = changed[key];
  if (Object.is(value, -0)) changed[key] = 0;
  if (value === old[key]) return;
  if (!Object.hasOwn(old, key)) {
    fault(`\`${name}\` has no such index`);
  } else if (isCells(old[key])) {
    for (const inner of Object.keys(value)) checkChanges(old[key], value, inner, name);
  } else if (Object.hasOwn(RANGES, name) && !RANGES[name](value)) {
    fault(`\`${name}\` leaves its range`);
  }
}

/** @type {(now: State, effect: Effect, args?: Argument[]) => State} */
function after(now, effect, args = []) {
  const next = copyOf(now);
  effect(now, next, ...args);
  for (const name of Object.keys(next)) checkChanges(now, next, name, name);
  return next;
}

/** @typedef {{ rule: Rule, move: Move }} Option */

/** @type {Option[]} */
const OPTIONS = RULES.flatMap((rule) =>
  (rule.choices ?? [[]]).map((args) => {
    const name = args.length ? `${rule.name}(${args.join(", ")})` : rule.name;
    return { rule, move: { name, rule: rule.name, args } };
  }),
);
const BY_NAME = new Map(OPTIONS.map((option) => [option.move.name, option]));

/** @type {(...kinds: Rule["kind"][]) => Option[]} */
const ofKind = (...kinds) => OPTIONS.filter(({ rule }) => kinds.includes(rule.kind));
const UNDER_WAY = ofKind("under way");
const STEPS = ofKind("step");
const THROWS = ofKind("die");
const OUTCOMES = ofKind("die", "chance");
const DECISIONS = ofKind("player");

/** @type {(now: State) => (option: Option) => boolean} */
function appliesIn(now) {
  return ({ rule, move }) =>
    rule.isDue ? rule.isDue(now, ...move.args) : !rule.check?.(now, ...move.args);
}

/**
 * What has to be settled first: shuffles, draws and throws under way, or else the first step.
 * @type {(now: State) => Option[]}
 */
function unsettled(now) {
  const due = UNDER_WAY.filter(appliesIn(now));
  const step = due.length === 0 && STEPS.find(appliesIn(now));
  if (step) return [step];
  const busy = new Set(due.map(({ rule }) => rule.name));
  return due.filter(({ rule }) => !rule.waitsFor?.some((name) => busy.has(name)));
}

/**
 * The players' moves that the restrictions leave. It notes which restriction forbids each other.
 * @type {(now: State, forbidden: Map<Move, Restriction>) => Option[]}
 */
function decisions(now, forbidden) {
  /** @type {(tests: Record<string, Test>, move: Move) => boolean} */
  const covers = (tests, { rule, args }) => Object.hasOwn(tests, rule) && tests[rule](now, ...args);
  let open = DECISIONS.filter(appliesIn(now));
  for (const restriction of RESTRICTIONS) {
    const { kind, when, ifAble, moves, exceptions = [] } = restriction;
    if (when && !when(now)) continue;
    if (ifAble && !open.some(({ move }) => covers(moves, move))) continue;
    open = open.filter(({ move }) => {
      const isExcused = () => exceptions.some((tests) => covers(tests, move));
      const stays =
        kind === "must" ? covers(moves, move) || isExcused() : isExcused() || !covers(moves, move);
      if (!stays) forbidden.set(move, restriction);
      return stays;
    });
  }
  return open;
}

/** @type {(now: State, outcomes: Option[]) => Chance[]} */
function weighed(now, outcomes) {
  const all = outcomes.map(({ rule, move }) => ({
    move,
    weight: rule.weight?.(now, ...move.args) ?? 1,
  }));
  if (all.some(({ weight }) => weight < 0)) fault("a weight is negative");
  if (all.every(({ weight }) => weight === 0)) fault("every weight is zero");
  return all.filter(({ weight }) => weight > 0);
}

/**
 * @typedef {object} Situation
 * @property {Result | null} result
 * @property {Move[]} moves
 * @property {Chance[]} chances
 * @property {Map<Move, Restriction>} forbidden
 */

/** @type {(now: State) => Situation} */
function examine(now) {
  /** @type {Situation} */
  const found = { result: null, moves: [], chances: [], forbidden: new Map() };
  /** @type {Option[] | undefined} */
  let known;
  const due = () => (known ??= unsettled(now));
  const ending = ENDINGS.find(({ atOnce, when }) => (atOnce || due().length === 0) && when(now));
  if (ending) {
    const winners = (ending.winners?.(now) ?? []).flatMap((won, seat) => (won ? [seat] : []));
    const scores = (ending.scores?.(now) ?? []).map((score) => score || 0); // and not -0
    return { ...found, result: { ending: ending.name, winners, scores } };
  }
  // A die that is rolling lands before any step.
  const yields = due()[0]?.rule.kind === "step" && THROWS.some(appliesIn(now));
  const outcomes = due().length > 0 && !yields ? due() : OUTCOMES.filter(appliesIn(now));
  if (outcomes.length > 0) found.chances = weighed(now, outcomes);
  const open = outcomes.length > 0 ? found.chances : decisions(now, found.forbidden);
  return { ...found, moves: open.map(({ move }) => move) };
}

/** @type {WeakMap<State, Situation>} */
const SITUATIONS = new WeakMap();

/**
 * No position is ever changed, so each is examined only once.
 * @type {(state: State) => Situation}
 */
function situation(state) {
  const found = SITUATIONS.get(state) ?? examine(state);
  SITUATIONS.set(state, found);
  return found;
}

/** @type {<T>(items: T[], random: Random) => T[]} */
function shuffled(items, random) {
  const order = [...items];
  for (let place = order.length - 1; place > 0; place--) {
    const other = Math.floor(random() * (place + 1));
    [order[place], order[other]] = [order[other], order[place]];
  }
  return order;
}

/** @type {(dealing: Dealing, dealt: Value[]) => boolean} */
function isAcceptable({ into, suchThat }, dealt) {
  if (!suchThat) return true;
  const state = beforeDeal();
  into(state, dealt);
  return suchThat(state);
}

/** @type {(dealing: Dealing, random: Random) => Value[]} */
function dealOut(dealing, random) {
  for (let tries = 0; tries < 200_000; tries++) {
    const dealt = shuffled(dealing.items, random).slice(0, dealing.count);
    if (isAcceptable(dealing, dealt)) return dealt;
  }
  return fault(`no deal of ${dealing.name} met its condition`);
}

/**
 * Shuffle what the set-up deals. The result is the `deal` of a trace.
 * @type {(random?: Random) => Deal}
 */
export function randomDeal(random = Math.random) {
  return Object.fromEntries(DEALS.map((dealing) => [dealing.name, dealOut(dealing, random)]));
}

/**
 * The position after the set-up. Chance may be to move in it: see `settle`.
 * @type {(deal?: Deal) => State}
 */
export function setUp(deal = randomDeal()) {
  return after(beforeDeal(), (_, next) => {
    for (const dealing of DEALS) {
      const dealt = Object.hasOwn(deal, dealing.name) ? deal[dealing.name] : [];
      const left = [...dealing.items];
      /** @type {(item: Value) => boolean} */
      const take = (item) => left.includes(item) && left.splice(left.indexOf(item), 1).length > 0;
      if (dealt.length !== dealing.count || !dealt.every(take) || !isAcceptable(dealing, dealt)) {
        throw new RangeError(`The set-up cannot deal ${JSON.stringify(dealt)} as ${dealing.name}.`);
      }
      dealing.into(next, dealt);
    }
  });
}

/**
 * The seat to move, from 0. It is null if chance is to move or the game is over.
 * @type {(state: State) => number | null}
 */
export function mover(state) {
  const { result, chances } = situation(state);
  return result || chances.length > 0 ? null : state.mover;
}

/**
 * The moves open to the mover, or the outcomes open to chance.
 * @type {(state: State) => Move[]}
 */
export function legalMoves(state) {
  return [...situation(state).moves];
}

/**
 * Each outcome with its weight if chance is to move, and otherwise nothing.
 * @type {(state: State) => Chance[]}
 */
export function chances(state) {
  return [...situation(state).chances];
}

/**
 * How the game has ended, or null. With no winners it is a draw, or a team's loss.
 * @type {(state: State) => Result | null}
 */
export function result(state) {
  return situation(state).result;
}

/** @type {(move: Move | string) => string} */
const nameOf = (move) => (typeof move === "string" ? move : move.name);

/**
 * Why a move is not legal, with the rulebook's sentences. It is null if the move is legal.
 * @type {(state: State, move: Move | string) => Refusal | null}
 */
export function whyNot(state, move) {
  const option = BY_NAME.get(nameOf(move));
  if (!option) return { reason: "there is no such move", sentences: [] };
  const { result, moves, chances, forbidden } = situation(state);
  if (moves.includes(option.move)) return null;
  if (result) return { reason: "the game is over", sentences: [] };
  const { kind, check, sentences = [] } = option.rule;
  const restriction = forbidden.get(option.move);
  if (restriction) return { reason: restriction.reason, sentences: restriction.sentences ?? [] };
  if (kind !== "player") return { reason: "chance cannot do that now", sentences };
  if (chances.length > 0) return { reason: "chance is to move", sentences: [] };
  return { reason: check?.(state, ...option.move.args) ?? "", sentences };
}

/**
 * The position after one move, a player's or chance's. The position given is not changed.
 * @type {(state: State, move: Move | string) => State}
 */
export function apply(state, move) {
  const option = BY_NAME.get(nameOf(move));
  const refusal = whyNot(state, move);
  if (!option || refusal) {
    throw new IllegalMoveError(`${nameOf(move)} is not legal: ${refusal?.reason}.`);
  }
  return after(state, option.rule.apply, option.move.args);
}

/**
 * Let chance move until a player is to move or the game is over.
 * @type {(state: State, random?: Random) => { state: State, outcomes: Move[] }}
 */
export function settle(state, random = Math.random) {
  const outcomes = [];
  for (let all = chances(state); all.length > 0; all = chances(state)) {
    if (outcomes.length === 1_000_000) fault("chance never stops moving");
    let left = random() * all.reduce((sum, { weight }) => sum + weight, 0);
    const { move } = all.find(({ weight }) => (left -= weight) < 0) ?? all[all.length - 1];
    outcomes.push(move);
    state = apply(state, move);
  }
  return { state, outcomes };
}

/**
 * Make a player's move, and then let chance settle what follows from it.
 * @type {(state: State, move: Move | string, random?: Random) => ReturnType<typeof settle>}
 */
export function play(state, move, random = Math.random) {
  return settle(apply(state, move), random);
}

/**
 * What a seat sees, by name. Without a seat it is everything, hidden or not.
 * @type {(state: State, seat?: number) => Record<string, Value>}
 */
export function view(state, seat) {
  if (seat !== undefined && !(Number.isInteger(seat) && seat >= 0 && seat < game.players)) {
    throw new RangeError(`There is no seat ${seat}.`);
  }
  /** @type {[string, Value][]} */
  const seen = [];
  showAll(state, seat ?? 0, (name, value, isSeen = true) => {
    if (isSeen || seat === undefined) seen.push([name, value === 0 ? 0 : value]); // and not -0
  });
  return Object.fromEntries(seen);
}
