// Reads [{module, plays}] and says, for each play, all that the module tells of each position.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

function told(game, state) {
  const seats = Array.from({ length: game.game.players }, (_, seat) => seat);
  const answers = {
    moves: game.legalMoves(state).map(({ name, rule, args }) => [name, rule, args]),
    weights: game.chances(state).map(({ weight }) => weight),
    mover: game.mover(state),
    result: game.result(state),
    views: [undefined, ...seats].map((seat) => game.view(state, seat)),
  };
  return JSON.parse(JSON.stringify(answers, (_, value) => (Object.is(value, -0) ? "-0" : value)));
}

function follow(game, { deal, moves, refused }) {
  const positions = [];
  try {
    let state = game.setUp(deal);
    for (let n = 0; n <= moves.length; n++) {
      positions.push({ ...told(game, state), refusal: refused[n] && game.whyNot(state, refused[n]) });
      if (n < moves.length) state = game.apply(state, moves[n]);
    }
  } catch (error) {
    positions.push(error instanceof game.FaultError ? "fault" : String(error.stack));
  }
  return positions;
}

const answers = [];
for (const { module, plays } of JSON.parse(readFileSync(0, "utf8"))) {
  const game = await import(pathToFileURL(module));
  answers.push(plays.map((play) => follow(game, play)));
}
console.log(JSON.stringify(answers));
