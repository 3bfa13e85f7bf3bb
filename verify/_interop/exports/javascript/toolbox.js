/**
 * The whole numbers from `start` up to, but not including, `stop`.
 * @type {(start: number, stop: number) => number[]}
 */
function range(start, stop) {
  return Array.from({ length: stop - start }, (_, n) => start + n);
}

/**
 * An object with an entry for each key.
 * @type {<T>(keys: (string | number)[], make: () => T) => Record<string, T>}
 */
function each(keys, make) {
  return Object.fromEntries(keys.map((key) => [key, make()]));
}

/** @type {<T>(items: T[], worth: (item: T) => number) => number} */
function sumOf(items, worth) {
  return items.reduce((sum, item) => sum + worth(item), 0);
}

/** @type {<T>(items: T[], test: (item: T) => boolean) => number} */
function countOf(items, test) {
  return items.filter(test).length;
}

/**
 * How many cells of an array, a board or a pile hold this value.
 * @type {(cells: object, value: unknown) => number}
 */
function occurrences(cells, value) {
  return Object.values(cells).filter((held) => held === value).length;
}

/**
 * The first of the options that have the largest size.
 * @type {(options: any[], sizes: number[]) => any}
 */
function withLargest(options, sizes) {
  return options[sizes.indexOf(Math.max(...sizes))];
}

/**
 * The first of the options that have the smallest size.
 * @type {(options: any[], sizes: number[]) => any}
 */
function withSmallest(options, sizes) {
  return options[sizes.indexOf(Math.min(...sizes))];
}

/** @type {<T>(options: T[], size: (option: T) => number) => any} */
function largestBy(options, size) {
  return withLargest(options, options.map(size));
}

/** @type {<T>(options: T[], size: (option: T) => number) => any} */
function smallestBy(options, size) {
  return withSmallest(options, options.map(size));
}

/**
 * The option at this index, or else the last.
 * @type {(index: number, options: number[]) => number}
 */
function pickFrom(index, options) {
  return options[index] ?? options[options.length - 1];
}

/**
 * Division that rounds down, so -7 by 2 is -4.
 * @type {(a: number, b: number) => number}
 */
function floorDivide(a, b) {
  return b === 0 ? fault("division by zero") : Math.floor(a / b);
}

/**
 * The remainder with the sign of `b`, unlike that of `%`: -7 modulo 2 is 1.
 * @type {(a: number, b: number) => number}
 */
function modulo(a, b) {
  const rest = b === 0 ? fault("division by zero") : a % b;
  return rest !== 0 && Math.sign(rest) !== Math.sign(b) ? rest + b : rest;
}

/** @type {(value: any) => any} */
function present(value) {
  return value ?? fault("an empty value is used");
}

/**
 * `cells[key]`, provided that there is such a key.
 * @type {(cells: any, key: any) => any}
 */
function entry(cells, key) {
  return key !== null && Object.hasOwn(cells, key) ? cells[key] : fault(`${key} is no such index`);
}

/**
 * A hand is a count for each kind of item.
 * @type {(hand: object) => number}
 */
function handSize(hand) {
  return Object.values(hand).reduce((sum, count) => sum + count, 0);
}

/** @type {(hand: any, item: any) => boolean} */
function inHand(hand, item) {
  return item !== null && hand[item] > 0;
}

/**
 * A pile is an array of a fixed length, with its top first and null below its last item.
 * @type {(pile: unknown[]) => number}
 */
function pileSize(pile) {
  return pile.filter((item) => item !== null).length;
}

/** @type {(pile: unknown[], item: unknown) => void} */
function putOnTop(pile, item) {
  if (item === null) fault("nothing is put on a pile");
  if (pile.pop() !== null) fault("a pile is full");
  pile.unshift(item);
}

/** @type {(pile: unknown[], items: unknown[]) => void} */
function putAllOnTop(pile, items) {
  const room = pile.length;
  if (pileSize(pile) + pileSize(items) > room) fault("a pile is full");
  pile.unshift(...items.slice(0, pileSize(items)));
  pile.length = room;
}

/** @type {(pile: unknown[], items: unknown[]) => void} */
function dealOnto(pile, items) {
  pile.splice(0, items.length, ...items);
}

/** @type {(pile: unknown[], depth?: number) => void} */
function takeOut(pile, depth = 0) {
  if ((pile[depth] ?? null) === null) fault("a pile has nothing to take");
  pile.splice(depth, 1);
  pile.push(null);
}

/**
 * Whether a chain of neighbours that all hold this piece joins two sets of places.
 * @type {(board: any, neighbours: any, piece: unknown, from: any[], to: any[]) => boolean}
 */
function connects(board, neighbours, piece, from, to) {
  const chain = new Set(from.filter((place) => board[place] === piece));
  for (const place of chain) {
    for (const near of neighbours[place]) if (board[near] === piece) chain.add(near);
  }
  return to.some((place) => chain.has(place));
}

/** @type {WeakMap<State, Map<string, any>>} */
const MEMORY = new WeakMap();

/**
 * A value that is worked out only once for a position, however often it is needed.
 * @type {(now: State, name: unknown[], workOut: () => any) => any}
 */
function remembered(now, name, workOut) {
  const known = MEMORY.get(now) ?? new Map();
  const key = JSON.stringify(name);
  MEMORY.set(now, known);
  if (!known.has(key)) known.set(key, workOut());
  return known.get(key);
}

/**
 * The swaps that a shuffle of so many places can make: a place, with itself or an earlier one.
 * @type {(places: number) => number[][]}
 */
function swapsAmong(places) {
  return range(1, places).flatMap((place) => range(0, place + 1).map((other) => [place, other]));
}

/**
 * Every way to take one value from each list.
 * @type {(...lists: Argument[][]) => Argument[][]}
 */
function combinations(...lists) {
  /** @type {Argument[][]} */
  const none = [[]];
  return lists.reduce((ways, list) => ways.flatMap((way) => list.map((x) => [...way, x])), none);
}

/**
 * Each effect reads the position that those before it have left.
 * @type {(now: State, next: State, ...effects: Effect[]) => void}
 */
function inOrder(now, next, ...effects) {
  copyChanges(now, effects.reduce((state, effect) => after(state, effect), now), next);
}

/** @type {(now: State, next: State, times: number, most: number, effect: Effect) => void} */
function repeatTimes(now, next, times, most, effect) {
  if (times > most) fault(`the loop needs more than ${most} rounds`);
  inOrder(now, next, ...range(0, times).map(() => effect));
}

/** @type {(now: State, next: State, done: Test, most: number, effect: Effect) => void} */
function repeatUntil(now, next, done, most, effect) {
  let state = now;
  for (let round = 0; !done(state); round++) {
    if (round >= most) fault(`the loop needs more than ${most} rounds`);
    state = after(state, effect);
  }
  copyChanges(now, state, next);
}

/** @type {(old: any, changed: any, target: any) => void} */
function copyChanges(old, changed, target) {
  for (const [key, value] of Object.entries(changed)) {
    if (isCells(value)) copyChanges(old[key], value, target[key]);
    else if (value !== old[key]) target[key] = value;
  }
}

/** @type {(low: number, high: number) => (value: any) => boolean} */
function between(low, high) {
  return (value) => Number.isInteger(value) && value >= low && value <= high;
}

/** @type {(...values: unknown[]) => (value: unknown) => boolean} */
function oneOf(...values) {
  return (value) => values.includes(value);
}
