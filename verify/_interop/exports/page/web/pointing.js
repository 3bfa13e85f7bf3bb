// Choosing a move by clicking tiles. spots.py says which places a move is about.

import { facts } from "facts";

const FEWEST_NAMED = 4;

// A picture may draw a place without reading it, like a numbered lid. A panel with a tile named for
// nearly each move of a rule is taken to do so, if those tiles show nothing that could be that name.
function namedTiles({ moves: own }, panels, view) {
  if (own[0].args.length !== 1 || !own[0].spots.length) return [];
  const isLid = ({ shape, text, places }) =>
    shape !== "label" && places.every((place) => String(view[place]) !== text);
  for (const { rows } of panels) {
    const lids = rows.flat().filter(isLid);
    const named = own.map(({ args }) => [lids.filter(({ text }) => text === args[0])]);
    if (
      named.filter(([tiles]) => tiles.length === 1).length >= Math.max(FEWEST_NAMED, own.length - 1)
    )
      return named;
  }
  return [];
}

export class Pointing {
  chosen = []; // the tiles clicked so far
  #clicks = new Map(); // for each move that the picture has, the tiles that will do for each click
  #legal;

  constructor(panels, view, mover, legal) {
    const showing = new Map();
    for (const tile of panels.flatMap(({ rows }) => rows.flat())) {
      if (tile.shape === "label") continue;
      for (const place of tile.places) showing.set(place, [...(showing.get(place) ?? []), tile]);
    }
    const fits = ([place, seat, value]) =>
      (seat ?? mover) === mover && (value === null || String(view[place]) === value);
    const tilesOf = (spot) => spot.filter(fits).flatMap(([place]) => showing.get(place) ?? []);
    for (const rule of facts.rules.filter(({ chance, moves }) => !chance && moves.length)) {
      const named = namedTiles(rule, panels, view);
      rule.moves.forEach((move, n) => {
        const clicks = [move.spots.map(tilesOf), named[n]].find(
          (own) => own?.length && own.every((tiles) => tiles.length),
        );
        if (clicks) this.#clicks.set(move, clicks);
      });
    }
    this.#legal = legal;
  }

  has(move) {
    return this.#clicks.has(move);
  }

  /** The legal moves that the chosen tiles begin, or make up if they are a set. */
  get candidates() {
    if (!this.chosen.length) return this.#legal;
    const isWhole = (move) =>
      !move.rule.isSet || this.#clicks.get(move).length === this.chosen.length;
    return this.#legal.filter((move) => this.#begins(move, this.chosen) && isWhole(move));
  }

  /** What a click on the tile means: its `kind`, the `moves` it leads to, and the tiles then `chosen`. */
  meaning(tile) {
    if (this.chosen.includes(tile))
      return { kind: "chosen", moves: [], chosen: this.chosen.filter((own) => own !== tile) };
    const ways = [[...this.chosen, tile], [tile]].map((chosen) => ({
      chosen,
      all: [...this.#clicks.keys()].filter((move) => this.#begins(move, chosen)),
    }));
    for (const { chosen, all } of ways) {
      const legal = all.filter((move) => this.#legal.includes(move));
      if (legal.length) return { kind: "legal", moves: legal, chosen };
    }
    const refused = ways.find(({ all }) => all.length)?.all;
    return refused && { kind: "refused", moves: refused, chosen: [] };
  }

  #begins(move, chosen) {
    const clicks = this.#clicks.get(move) ?? [];
    return chosen.every((tile, n) => (move.rule.isSet ? clicks.flat() : clicks[n])?.includes(tile));
  }
}
