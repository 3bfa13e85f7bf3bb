// Brings the steppers of one Stage (stepper.py) to life. The bits of SVG arrive escaped.
// Every other text is set as text, never as markup.

const MOVES_LISTED = 10;

function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

// What stands in backticks is set as code.
function prose(text) {
  return text.split(/`([^`]+)`/).map((part, place) => (place % 2 ? make("code", "", part) : part));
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
      const lit = /^<(rect|path)/.test(pieces[piece]) ? "rs-lit" : "rs-lit-label";
      return `<g transform="translate(${x} ${y})"${before.has(identity) ? "" : ` class="${lit}"`}>${pieces[piece]}</g>`;
    });
    return `<div class="rs-panel"><svg ${root} viewBox="0 0 ${width} ${height}" style="--w:${width}px">${tiles.join("")}</svg></div>`;
  });
  table.innerHTML = panels.join("");
  return table;
}

// A panel too wide for the screen scrolls, as shrinking would make its labels unreadable.
function scrollToWhatIsLit(panel) {
  const lit = panel.querySelector(".rs-lit")?.getBoundingClientRect();
  panel.classList.toggle("rs-scrolls", panel.scrollWidth > panel.clientWidth);
  if (lit) panel.scrollLeft = lit.right + 8 - panel.getBoundingClientRect().right;
}

function ending(side, rival) {
  const outcome = make("p", `rs-outcome rs-${side.standing}`, make("b", "", ...prose(side.outcome)));
  const own = (move) => rival && !rival.legal.includes(move);
  const legal = [...side.legal].sort((a, b) => own(b) - own(a));
  for (const move of legal.slice(0, MOVES_LISTED)) {
    outcome.append(" ", make("span", own(move) ? "rs-move rs-only" : "rs-move", ...prose(move)));
  }
  if (legal.length > MOVES_LISTED) outcome.append(` and ${legal.length - MOVES_LISTED} more`);
  return outcome;
}

function pane(data, sides, side, number) {
  const place = (s) => Math.max(0, Math.min(number - s.skipped, s.frames.length - 1));
  const rival = sides.find((s) => s !== side);
  const frame = side.frames[place(side)];
  const other = rival ? rival.frames[place(rival)] : side.frames[place(side) - 1];
  const parted = rival && String(frame.slice(3)) !== String(other.slice(3));
  const atEnd = place(side) === side.frames.length - 1;
  const [when, move, changes] = frame.slice(0, 3).map((text) => data.pieces[text]);
  const told = make("p", "rs-told", make("b", "", when), " ", ...prose(move));
  told.append(make("span", "rs-changes", ...prose(changes)));
  told.setAttribute("aria-live", "polite");
  const element = make("div", "rs-side");
  if (side.label) element.append(make("p", "rs-label", ...prose(side.label)));
  if (atEnd && side.facts.length) element.append(make("p", "rs-facts", ...prose(side.facts.join(" "))));
  element.append(told, picture(data, frame, other));
  if (atEnd) element.append(ending(side, rival));
  element.classList.toggle("rs-echo", side !== sides[0] && !parted && !atEnd);
  return element;
}

function build(data, stepper) {
  const { sides, viewer } = data.plays[stepper.dataset.play];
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
    panes.querySelectorAll(".rs-panel").forEach(scrollToWhatIsLit);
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
  const lit = sides.length > 1 ? "differs between the two" : "has just changed";
  const hidden = viewer ? `Both are drawn as seat ${viewer} sees them.` : "Dashed: hidden from some player.";
  const key = make("p", "rs-key", `${hidden} Blue: ${lit}.`);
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
