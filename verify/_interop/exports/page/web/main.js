// The page: who plays, and the buttons at the top.

import { button, make } from "dom";
import { facts, seats } from "facts";
import { prepare } from "painting";
import { fit } from "picture";
import { Table } from "table";

const byId = (id) => document.getElementById(id);
const main = document.querySelector("main");
const isComputer = seats.map((seat) => seat > 0);
let table = null;
let lastKey = null; // of the tile that last had the focus

function fitPicture() {
  const drawn = main.querySelector(".picture");
  const isNarrow = getComputedStyle(main.querySelector(".table") ?? main).display !== "grid";
  if (drawn)
    fit(drawn, innerHeight - drawn.getBoundingClientRect().top - scrollY - (isNarrow ? 150 : 24));
}

// The focus stays on its tile or its list if that is still there, so that the keyboard plays on.
function restoreFocus(wasAsking) {
  const same = [...main.querySelectorAll("button.tile")].find(
    (tile) => tile.dataset.key === lastKey,
  );
  const next = [".first", ".tile.legal", ".move", "summary"]
    .map((kind) => main.querySelector(kind))
    .find(Boolean);
  const isStillOfUse =
    main.querySelector(".refusal") || same?.parentElement.querySelector(".legal, .chosen");
  const target = (wasAsking && main.querySelector("select")) || (isStillOfUse && same) || next;
  if (target?.matches(".tile")) {
    for (const tile of target.parentElement.querySelectorAll("button"))
      tile.tabIndex = tile === target ? 0 : -1;
  }
  target?.focus({ preventScroll: true });
}

function show(content, spoken) {
  const focused = document.activeElement;
  const asked = focused.matches(".dock select") && focused.value;
  if (main.contains(focused)) lastKey = focused.dataset.key;
  if (content.matches(".sheet")) lastKey = null; // it would tell the next seat where the last one clicked
  main.replaceChildren(content);
  byId("spoken").textContent = spoken;
  byId("undo").disabled = !table?.match.canUndo;
  byId("save").disabled = byId("again").disabled = !table;
  fitPicture();
  if (asked && main.querySelector("select")) main.querySelector("select").value = asked;
  if (!focused.closest("nav, dialog") || focused.disabled) restoreFocus(asked);
}

function seating() {
  const start = () => {
    table = new Table(
      seats.filter((seat) => !isComputer[seat]),
      show,
    );
    table.goOn();
  };
  const begin = button("Start", start, { className: "first" });
  const row = (seat) => {
    const onchange = ({ target }) => {
      isComputer[seat] = target.value === "computer";
      begin.disabled = isComputer.every(Boolean);
    };
    const options = ["person", "computer"].map((who) =>
      make(
        "option",
        { value: who, selected: (who === "computer") === isComputer[seat] },
        `${who === "person" ? "A" : "The"} ${who}`,
      ),
    );
    return make("label", {}, `Seat ${seat}`, make("select", { onchange }, options));
  };
  const honestly =
    "The computer tries out random games for a second or two, and knows only what its seat has seen.";
  const back = table && button("Back to the game", () => table.goOn());
  table?.leave();
  show(
    make(
      "div",
      { className: "sheet" },
      byId("about").content.cloneNode(true),
      seats.length > 1 && [...seats.map(row), make("p", { className: "quiet" }, honestly)],
      make("div", { className: "buttons" }, begin, back),
    ),
    "",
  );
}

function save() {
  const text = `${JSON.stringify(table.match.trace(), null, 1)}\n`;
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  make("a", { href, download: `${facts.name}-play.json` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

byId("undo").onclick = () => table.undo();
byId("save").onclick = save;
byId("again").onclick = seating;
byId("read").onclick = () => byId("rules").showModal();
for (const kind of ["error", "unhandledrejection"]) {
  addEventListener(kind, ({ error, reason }) =>
    main.prepend(
      make("p", { className: "note", role: "alert" }, `The page has failed: ${error ?? reason}`),
    ),
  );
}
addEventListener("resize", fitPicture);
// A key that is held down would press the next seat's button too.
addEventListener(
  "keydown",
  (event) => event.repeat && event.key === "Enter" && event.preventDefault(),
);
seating();
setTimeout(prepare, 50);
