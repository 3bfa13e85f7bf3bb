// Brings the steppers of one Stage (stepper.py) to life. The bits of SVG arrive escaped.
// Every other text is set as text, never as markup.

function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

// The panels of a frame. What `other` has not got in the same panel is lit.
function picture({ pieces, root }, frame, other) {
  const table = make("div", "rs-table");
  const panels = frame.slice(3).map((panel, index) => {
    const [width, height, ...places] = pieces[panel];
    const theirs = pieces[other?.[index + 3] ?? panel].slice(2);
    const before = new Set(theirs.map((place) => pieces[place][3]));
    const tiles = places.map((place) => {
      const [x, y, piece, identity] = pieces[place];
      const lit = !before.has(identity) && /^<(rect|path)/.test(pieces[piece]);
      return `<g transform="translate(${x} ${y})"${lit ? ' class="rs-lit"' : ""}>${pieces[piece]}</g>`;
    });
    return `<svg ${root} viewBox="0 0 ${width} ${height}" style="--w:${width}px">${tiles.join("")}</svg>`;
  });
  table.innerHTML = panels.join("");
  return table;
}

function ending(side, rival) {
  const outcome = make("p", `rs-outcome rs-${side.standing}`, make("b", "", side.outcome));
  const own = (move) => rival && !rival.legal.includes(move);
  const legal = [...side.legal].sort((a, b) => own(b) - own(a));
  for (const move of legal.slice(0, 16)) {
    outcome.append(" ", make("span", own(move) ? "rs-move rs-only" : "rs-move", move));
  }
  if (legal.length > 16) outcome.append(` and ${legal.length - 16} more`);
  return outcome;
}

function pane(data, sides, side, number) {
  const place = (s) => Math.max(0, Math.min(number - s.skipped, s.frames.length - 1));
  const rival = sides.find((s) => s !== side);
  const frame = side.frames[place(side)];
  const theirs = rival?.frames[place(rival)];
  const parted = rival && String(frame.slice(3)) !== String(theirs.slice(3));
  const atEnd = place(side) === side.frames.length - 1;
  const [who, move, changes] = frame.slice(0, 3).map((text) => data.pieces[text]);
  const told = make("p", "rs-told", make("b", "", who), " ");
  if (move) told.append(make("span", "rs-move", move), " ", make("span", "rs-changes", changes));
  told.setAttribute("aria-live", "polite");
  const element = make("div", "rs-side");
  if (side.label) element.append(make("p", "rs-label", side.label));
  element.append(told, picture(data, frame, parted ? theirs : side.frames[place(side) - 1]));
  if (atEnd) element.append(ending(side, rival));
  element.classList.toggle("rs-echo", side !== sides[0] && !parted && !atEnd);
  return element;
}

function build(data, stepper) {
  const sides = data.plays[stepper.dataset.play];
  const first = Math.max(...sides.map((side) => side.skipped));
  const last = Math.max(...sides.map((side) => side.skipped + side.frames.length - 1));
  const slider = Object.assign(make("input", ""), { type: "range", min: first, max: last });
  slider.setAttribute("aria-label", "Move");
  const counter = make("output", "rs-counter");
  const panes = make("div", "rs-sides");
  const goals = {
    Home: () => first,
    ArrowLeft: () => slider.valueAsNumber - 1,
    ArrowRight: () => slider.valueAsNumber + 1,
    End: () => last,
  };
  const show = (wanted) => {
    slider.value = wanted;
    counter.textContent = `Move ${slider.value} of ${last}`;
    panes.replaceChildren(...sides.map((side) => pane(data, sides, side, slider.valueAsNumber)));
  };
  const button = (sign, title, key) => {
    const element = Object.assign(make("button", "", sign), { type: "button", title });
    element.setAttribute("aria-label", title);
    element.onclick = () => show(goals[key]());
    return element;
  };
  slider.oninput = () => show(slider.value);
  stepper.onkeydown = (event) => {
    if (!goals[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    show(goals[event.key]());
  };
  const controls = make(
    "div", "rs-controls",
    button("«", "First", "Home"), button("‹", "Back", "ArrowLeft"),
    button("›", "Next", "ArrowRight"), button("»", "Last", "End"), slider, counter,
  );
  const lit = sides.length > 1 ? "differs between the two, or else has just changed" : "has just changed";
  const key = make("p", "rs-key", `Dashed: hidden from some player. Blue edge: ${lit}.`);
  stepper.replaceChildren(...(last > first ? [controls] : []), panes, key);
  show(last);
}

// A stepper in a closed <details> is built when that is opened.
function stage(data) {
  for (const stepper of document.querySelectorAll(".rs-stepper")) {
    if (stepper.dataset.stage !== data.name) continue;
    const closed = stepper.closest("details:not([open])");
    if (closed) closed.addEventListener("toggle", () => build(data, stepper), { once: true });
    else build(data, stepper);
  }
}
