// rulespec conform crazy-eights -- node crazy-eights-port.js
const { serve, oneAtATime } = require("./port-adapter.cjs");
const { CrazyEights, SUITS, handSize, shuffled } = require("./crazy-eights.js");

const name = ({ suit, rank }) => `${suit}-${rank}`;
const BUTTONS = {
  suit: SUITS.map((suit) => ["name_suit", suit]),
  "pick-up": [["pick_up"]],
  draw: [["draw"]],
  pass: [["pass_turn"]],
};
const moves = ({ playable, buttons }) => [
  ...playable.map((card) => ["play", name(card)]),
  ...buttons.flatMap((button) => BUTTONS[button]),
];

serve({
  players: [2, 3, 4, 5, 6, 7],
  start: (players, chance) => new CrazyEights(players, chance.shuffle),
  arrange: (order, { kind }, players) =>
    (kind === "deal" ? oneAtATime(order, players, handSize(players)) : order).reverse(),
  actions: {
    play: (game, card) => game.play(game.hand.find((held) => name(held) === card)),
    name_suit: (game, suit) => game.chooseSuit(suit),
    draw: (game) => game.draw(),
    pick_up: (game) => game.pickUp(),
    pass_turn: (game) => game.pass(),
  },
  moves,
  mover: (game) => game.turn,
  result: ({ outcome }) =>
    outcome && { winners: outcome.winners, scores: outcome.counts.map((count) => -count) },
  name,
  views: {
    hand: (game, seat) => ({ [seat]: game.hands[seat].map(name) }),
    "deck.size": (game) => game.stock.length,
  },
  own: { shuffle: shuffled },
});
