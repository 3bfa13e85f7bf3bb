/** What a view holds under a name. */
export type Value = boolean | number | string | null;

/** A source of numbers from 0 up to, but not including, 1. The default is `Math.random`. */
export type Random = () => number;

export interface Result {
  readonly ending: Ending;
  /** Seats. With none it is a draw, or a team's loss. */
  readonly winners: readonly number[];
  /** By seat, or empty if the game keeps no score. */
  readonly scores: readonly number[];
}

export interface Refusal {
  readonly reason: string;
  /** What the rulebook says about it. */
  readonly sentences: readonly string[];
}

export interface Settled {
  readonly state: State;
  /** What chance did on the way, in order. */
  readonly outcomes: Move[];
}

/** What was fixed when the module was written. */
export declare const game: {
  readonly name: string;
  readonly title: string;
  readonly players: number;
  readonly parameters: Readonly<Record<string, unknown>>;
  readonly readings: Readonly<Record<string, string>>;
};

/** A move is not legal in this position. */
export declare class IllegalMoveError extends Error {}

/** The rules ask for something impossible. That is a defect of the spec, not of its caller. */
export declare class FaultError extends Error {}

/** Shuffle what the set-up deals. The result is the `deal` of a trace. */
export declare function randomDeal(random?: Random): Deal;

/** The position after the set-up. Chance may be to move in it: see `settle`. */
export declare function setUp(deal?: Deal): State;

/** The seat to move, from 0. It is null if chance is to move or the game is over. */
export declare function mover(state: State): number | null;

/** The moves open to the mover, or the outcomes open to chance. */
export declare function legalMoves(state: State): Move[];

/** Each outcome with its weight if chance is to move, and otherwise nothing. */
export declare function chances(state: State): { readonly move: Move; readonly weight: number }[];

/** How the game has ended, or null. */
export declare function result(state: State): Result | null;

/** Why a move is not legal, with the rulebook's sentences. It is null if the move is legal. */
export declare function whyNot(state: State, move: Move | string): Refusal | null;

/** The position after one move, a player's or chance's. The position given is not changed. */
export declare function apply(state: State, move: Move | string): State;

/** Let chance move until a player is to move or the game is over. */
export declare function settle(state: State, random?: Random): Settled;

/** Make a player's move, and then let chance settle what follows from it. */
export declare function play(state: State, move: Move | string, random?: Random): Settled;

/** What a seat sees, by name. Without a seat it is everything, hidden or not. */
export declare function view(state: State, seat?: number): Record<string, Value>;
