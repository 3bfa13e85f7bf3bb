// Crazy Eights, as an app has it: one shuffled stock, whose top card is its last.
"use strict";

const SUITS = ["clubs", "diamonds", "hearts", "spades"];
const RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "jack", "queen", "king", "ace"];
const PENALTIES = { 8: 50, jack: 10, queen: 10, king: 10, ace: 1 };

function shuffled(cards) {
  const keyed = cards.map((card) => ({ card, key: Math.random() }));
  return keyed.sort((a, b) => a.key - b.key).map(({ card }) => card);
}

const pack = () => SUITS.flatMap((suit) => RANKS.map((rank) => ({ suit, rank })));
const handSize = (players) => (players === 2 ? 7 : 5);

class CrazyEights {
  constructor(players, shuffle = shuffled) {
    this.shuffle = shuffle;
    this.stock = shuffle(players > 5 ? [...pack(), ...pack()] : pack());
    this.hands = Array.from({ length: players }, () => []);
    for (let round = 0; round < handSize(players); round++) {
      for (const hand of this.hands) hand.push(this.stock.pop());
    }
    while (this.stock.at(-1).rank === "8") this.stock = shuffle(this.stock);
    Object.assign(this, { discards: [], turn: players - 1, direction: 1, debt: 0, passes: 0 });
    this.lay(this.stock.pop());
  }

  get hand() {
    return this.hands[this.turn];
  }

  get cardsToDraw() {
    return this.stock.length + this.discards.length - 1;
  }

  get playable() {
    if (this.suit === null) return [];
    if (this.debt > 0) return this.hand.filter(({ rank }) => rank === "2");
    const ranks = ["8", this.discards.at(-1).rank];
    return this.hand.filter(({ suit, rank }) => suit === this.suit || ranks.includes(rank));
  }

  get outcome() {
    const penalty = ({ rank }) => PENALTIES[rank] ?? Number(rank);
    const counts = this.hands.map((hand) => hand.reduce((sum, card) => sum + penalty(card), 0));
    const lowest = Math.min(...counts);
    if (lowest > 0 && this.passes < this.hands.length) return null;
    return { counts, winners: [...counts.keys()].filter((seat) => counts[seat] === lowest) };
  }

  // The buttons that the screen shows beside the playable cards.
  get buttons() {
    if (this.suit === null) return ["suit"];
    if (this.debt > 0) return ["pick-up"];
    if (this.playable.length > 0) return [];
    return [this.cardsToDraw > 0 && !this.hasDrawn ? "draw" : "pass"];
  }

  play(card) {
    this.hand.splice(this.hand.indexOf(card), 1);
    this.passes = 0;
    this.lay(card);
  }

  chooseSuit(suit) {
    this.suit = suit;
    this.advance();
  }

  draw() {
    this.take();
    this.hasDrawn = true;
  }

  pickUp() {
    for (; this.debt > 0; this.debt--) if (this.cardsToDraw > 0) this.take();
    this.advance();
  }

  pass() {
    if (this.cardsToDraw === 0) this.passes += 1;
    this.advance();
  }

  lay(card) {
    this.discards.push(card);
    this.suit = card.rank === "8" ? null : card.suit;
    if (card.rank === "ace") this.direction *= -1;
    if (card.rank === "2") this.debt += 2;
    if (card.rank === "queen") this.advance();
    if (card.rank !== "8") this.advance();
  }

  take() {
    if (this.stock.length === 0) {
      this.stock = this.shuffle(this.discards.splice(0, this.discards.length - 1));
    }
    this.hand.push(this.stock.pop());
  }

  advance() {
    this.turn = (this.turn + this.direction + this.hands.length) % this.hands.length;
    this.hasDrawn = false;
  }
}

module.exports = { CrazyEights, SUITS, handSize, shuffled };
