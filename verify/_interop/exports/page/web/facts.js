// What facts.py tells about the game. None of it depends on the play.

export const facts = JSON.parse(document.getElementById("facts").textContent);

export const seats = [...Array(facts.players).keys()];

export const moves = new Map(
  facts.rules.flatMap((rule) =>
    rule.moves.map((move) => [move.name, Object.assign(move, { rule })]),
  ),
);
