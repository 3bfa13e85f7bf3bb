// rulespec conform mummy -- node mummy-port.js
const { serve } = require("./port-adapter.cjs");
const { Mummy, randomOrder } = require("./mummy.js");

const name = (chip) => (chip === "phone" ? "mobile-phone" : chip);
const chipsOf = ({ ring, stacks }) => ({ ring, stack: stacks.flat() });

serve({
  players: [2, 3, 4],
  start: (players, chance) => new Mummy(players, chance.shuffle),
  actions: {
    draw: (game, stack) => game.turnChip(stack - 1),
    search: (game, place) => game.movePyramid(place - 1),
  },
  mover: (game) => game.seat,
  result: (game) => game.isOver && { winners: game.leaders, scores: game.points },
  name,
  alike: { "yellow-mummy": "mummy" },
  views: {
    ring: ({ ring, uncovered: at }) => (at === null ? {} : { [at + 1]: name(ring[at]) }),
    height: (game) => game.stacks.map((stack) => stack.length),
  },
  own: { shuffle: randomOrder, deal: (players) => chipsOf(new Mummy(players)) },
});
