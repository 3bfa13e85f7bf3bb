// The picture as data. pictures/scripts.py packs its Python, which Brython runs here.

import { facts } from "facts";

const brython = globalThis.__BRYTHON__;
const scripts = [...facts.pictures];
let paint = null;

/** Why the spec's own picture was given up, if it was. */
export let problem = "";

function load(script) {
  Object.assign(brython, { use_VFS: true, VFS: facts.library });
  const module = brython.runPythonSource(`${script}\npaint = painter(picture, game)\n`);
  return brython.pyobj2jsobj(brython.module_getattr(module, "paint"));
}

const tile = ([text, shape, colour, icon, marked, hidden, places]) => ({ text, shape, colour, icon, marked, hidden, places });

/** Loading takes a moment, which is best spent while people choose their seats. */
export function prepare() {
  try {
    paint ??= load(scripts[0]);
  } catch (error) {
    giveUp(error);
  }
}

function giveUp(error) {
  if (scripts.length === 1) throw error;
  const cause = error.args ? brython.builtins.repr(error) : error;
  problem = `This is the default picture, as the spec's own failed here with ${cause}.`;
  scripts.shift();
  paint = load(scripts[0]);
}

/** The panels for a view. `hidden` names what is out of it, or is to be marked as hidden. */
export function panelsOf(view, hidden) {
  const names = Object.keys(view);
  const values = names.map((name) => view[name] ?? 0);
  prepare();
  try {
    const painted = paint(names, values, names.filter((name) => view[name] === null), hidden);
    // Brython has its own kind of string for a text with an emoji.
    return JSON.parse(JSON.stringify(painted)).map(([title, slanted, rows]) => ({
      title,
      slanted,
      rows: rows.map((row) => row.map(tile)),
    }));
  } catch (error) {
    giveUp(error);
    return panelsOf(view, hidden);
  }
}
