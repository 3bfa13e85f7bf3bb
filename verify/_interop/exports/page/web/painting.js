// The picture as data. pictures/scripts.py packs its Python, which Brython runs here.

import { facts } from "facts";

const brython = globalThis.__BRYTHON__;

const tile = ([text, shape, colour, icon, marked, hidden, places, _item]) => ({
  text,
  shape,
  colour,
  icon,
  marked,
  hidden,
  places,
  _item,
});

/** Gives a function from a view to its panels. `hidden` names what is out of the view, or is to be marked so. */
export function painter(script, library) {
  Object.assign(brython, {
    use_VFS: true,
    VFS: library,
    stdlib_module_names: Object.keys(library),
  });
  const module = brython.runPythonSource(`${script}\npaint = painter(picture, game)\n`);
  const paint = brython.pyobj2jsobj(brython.module_getattr(module, "paint"));
  return (view, hidden) => {
    const names = Object.keys(view);
    const values = names.map((name) => view[name] ?? 0);
    const painted = paint(
      names,
      values,
      names.filter((name) => view[name] === null),
      hidden,
    );
    // Brython has its own kind of string for a text with an emoji.
    return JSON.parse(JSON.stringify(painted)).map(([title, slanted, rows]) => ({
      title,
      slanted,
      rows: rows.map((row) => row.map(tile)),
    }));
  };
}

const scripts = [...facts.pictures];
let paint = null;

/** Why the spec's own picture was given up, if it was. */
export let problem = "";

function painting(use) {
  try {
    return use((paint ??= painter(scripts[0], facts.library)));
  } catch (error) {
    if (scripts.length === 1) throw error;
    const cause = error.args ? brython.builtins.repr(error) : error;
    problem = `This is the default picture, as the spec's own failed here with ${cause}.`;
    scripts.shift();
    paint = null;
    return painting(use);
  }
}

/** Loading takes a moment, which is best spent while people choose their seats. */
export const prepare = () => painting(() => {});

export const panelsOf = (view, hidden) => painting((draw) => draw(view, hidden));
