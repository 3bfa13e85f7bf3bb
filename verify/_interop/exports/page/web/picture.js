// Panels as elements. A tile that has to do with a move is a button.

import { make } from "dom";

const SMALLEST = 0.45; // of a panel's natural size; a wider one scrolls
const LARGEST = 1.7;
const SHORT = /^(.{0,2}|[^a-z]{3})$/u; // such as `10♦`, which is written larger
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const looks = (tile) => tile && JSON.stringify([tile.text, tile.shape, tile.colour, tile.icon]);

function tileElement(tile, offer, isNew) {
  const { text, shape, colour, icon, marked, hidden } = tile;
  const flags = {
    marked,
    unknown: hidden,
    empty: !text && !icon,
    large: SHORT.test(text) && !icon,
    new: isNew,
  };
  const classes = [
    "tile",
    shape,
    colour,
    offer?.kind,
    ...Object.keys(flags).filter((flag) => flags[flag]),
  ];
  const element = make(
    offer ? "button" : "div",
    { className: classes.join(" ") },
    icon && make("i", {}, icon),
    text,
  );
  if (offer) {
    Object.assign(element, { onclick: offer.act, title: offer.label, tabIndex: -1 });
    element.setAttribute("aria-label", `${offer.label} (${text || "empty"})`);
  }
  return element;
}

// A panel is one stop for the tab key. The arrows lead to the nearest tile that lies their way.
function moveFocus(event) {
  const way = ARROWS[event.key];
  if (!way) return;
  event.preventDefault();
  const centre = (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };
  const [x, y] = centre(event.target);
  const distances = [...event.currentTarget.querySelectorAll("button")].flatMap((other) => {
    const [dx, dy] = [centre(other)[0] - x, centre(other)[1] - y];
    const [along, across] = [dx * way[0] + dy * way[1], Math.abs(dx * way[1] + dy * way[0])];
    return along > 1 ? [[along + 3 * across, other]] : [];
  });
  const nearest = distances.sort(([a], [b]) => a - b)[0]?.[1];
  if (!nearest) return;
  [event.target.tabIndex, nearest.tabIndex] = [-1, 0];
  nearest.focus();
}

function panelElement({ title, slanted, rows }, number, before, offers) {
  const grid = make("div", { className: "grid", onkeydown: moveFocus });
  grid.classList.toggle("slanted", slanted);
  const earlier = before?.title === title ? before.rows : [];
  rows.forEach((row, r) => {
    row.forEach((tile, c) => {
      // A hand has no order, so an item that only slides along it is the same as before.
      const old = tile._item
        ? earlier.length && (earlier.flat().find(({ _item }) => _item === tile._item) ?? {})
        : earlier[r]?.[c];
      const isNew = old && tile.shape !== "label" && tile.text !== "" && looks(old) !== looks(tile);
      const element = tileElement(tile, offers.get(tile), isNew);
      // In a slanted panel a tile spans two columns, so that a row can start half a tile later.
      element.style.gridArea = slanted
        ? `${r + 1} / ${2 * c + r + 1} / span 1 / span 2`
        : `${r + 1} / ${c + 1}`;
      element.dataset.key = `tile ${number} ${r} ${c}`;
      grid.append(element);
    });
  });
  const stop =
    grid.querySelector(".chosen") ?? grid.querySelector(".legal") ?? grid.querySelector("button");
  if (stop) stop.tabIndex = 0;
  const heading = title && make("h2", {}, title);
  return make(
    "section",
    { className: "panel", ariaLabel: title || null },
    heading,
    make("div", { className: "frame" }, grid),
  );
}

/** What differs from the panels `before` is lit. `offers` has what a click does, by tile. */
export function picture(panels, before, offers) {
  const elements = panels.map((panel, number) =>
    panelElement(panel, number, before?.[number], offers),
  );
  return make("div", { className: "picture" }, elements);
}

/** Scales the panels of a picture in the document to the room that there is. */
export function fit(element, height) {
  const grids = [...element.querySelectorAll(".grid")];
  for (const grid of grids) grid.style.setProperty("--scale", 1);
  const sizes = grids.map((grid) => grid.getBoundingClientRect());
  const [wide, high] = [element.clientWidth - 12, height - 40];
  const area = sizes.reduce((sum, size) => sum + (size.width + 30) * (size.height + 40), 0);
  const common = Math.min(LARGEST, Math.floor(5 * Math.sqrt((0.65 * wide * high) / area)) / 5); // in steps, to keep still
  grids.forEach((grid, n) => {
    const tall = Math.max(0.7, high / sizes[n].height);
    const scale = Math.min(Math.max(common, 0.9), tall, wide / sizes[n].width);
    grid.style.setProperty("--scale", Math.max(SMALLEST, scale));
    grid.closest(".panel").classList.toggle("tall", sizes[n].height * 0.85 > high);
  });
}
