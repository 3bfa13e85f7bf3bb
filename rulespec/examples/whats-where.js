// What's Where, Pharaoh?, with the few lines that let rulespec test it:
//   rulespec conform whats-where -- node whats-where.js
"use strict";

const TREASURES = ["mummy", "amulet", "cat", "crown", "scarab", "vase"];
const FIELDS = ["a1", "b1", "c1", "a2", "b2", "c2", "a3", "b3", "c3"];

function areNeighbours(a, b) {
  const rows = Math.abs(Math.floor(a / 3) - Math.floor(b / 3));
  const columns = Math.abs((a % 3) - (b % 3));
  return rows + columns === 1;
}

class Game {
  constructor(players, chips) {
    const pyramid = (number) => ({ number, stack: chips.slice(3 * number - 3, 3 * number) });
    this.board = [1, 2, 3, 4, null, 5, 6, 7, 8].map((number) => number && pyramid(number));
    this.hands = Array.from({ length: players }, () => new Set());
    this.seat = 0;
    this.moved = [];
    this.acted = false;
  }

  get lifted() {
    return this.moved[2];
  }

  get winner() {
    return this.hands.findIndex((hand) => hand.size === TREASURES.length);
  }

  // Each legal move's name, and the function that plays it.
  options() {
    const options = new Map();
    const hand = this.hands[this.seat];
    if (this.winner >= 0) return options;
    if (!this.lifted) {
      const to = this.board.indexOf(null);
      this.board.forEach((pyramid, from) => {
        if (areNeighbours(from, to) && !this.moved.includes(pyramid)) {
          options.set(`slide(${FIELDS[from]}, ${FIELDS[to]})`, () => this.slide(from, to));
        }
      });
    } else if (this.acted || this.lifted.stack.length > 0) {
      options.set("cover", () => this.endTurn());
      if (!this.acted && !hand.has(this.lifted.stack[0])) options.set("take", () => this.take());
    } else if (hand.size > 0) {
      for (const kind of hand) options.set(`put_back(${kind})`, () => this.putBack(kind));
    } else {
      options.set("put_back_nothing", () => this.endTurn());
    }
    return options;
  }

  slide(from, to) {
    this.moved.push(this.board[from]);
    this.board[to] = this.board[from];
    this.board[from] = null;
  }

  take() {
    this.hands[this.seat].add(this.lifted.stack.shift());
    this.acted = true;
  }

  putBack(kind) {
    this.hands[this.seat].delete(kind);
    this.lifted.stack.push(kind);
    this.acted = true;
  }

  endTurn() {
    this.seat = (this.seat + 1) % this.hands.length;
    this.moved = [];
    this.acted = false;
  }
}

// The protocol.

function view(game) {
  const seen = {};
  FIELDS.forEach((field, i) => (seen[`board[${field}]`] = game.board[i]?.number ?? null));
  game.hands.forEach((hand, seat) => {
    for (const kind of TREASURES) seen[`found[${seat}][${kind}]`] = hand.has(kind) ? 1 : 0;
  });
  if (game.lifted) seen[`under[${game.lifted.number}][0]`] = game.lifted.stack[0] ?? null;
  return seen;
}

function position(game) {
  const over = game.winner >= 0;
  return {
    moves: [...game.options().keys()],
    mover: over ? null : game.seat,
    result: over ? { winners: [game.winner] } : null,
    views: game.hands.map(() => view(game)),
  };
}

let players, game;

function answer(request) {
  if (request.op === "hello") {
    players = request.players;
    return { protocol: 1, views: ["board", "found", "under"] };
  }
  if (request.op === "start") {
    game = new Game(players, request.deal.under);
    return position(game);
  }
  const play = game.options().get(request.move);
  if (!play) return { refused: "not a legal move" };
  play();
  return position(game);
}

if (require.main === module) {
  require("readline")
    .createInterface({ input: process.stdin })
    .on("line", (line) => console.log(JSON.stringify(answer(JSON.parse(line)))));
}

module.exports = { answer };
