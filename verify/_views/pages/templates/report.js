// A link to an item opens it, and takes the keyboard there.
function reveal(id) {
  const target = document.getElementById(id);
  if (!target?.matches("details")) return;
  target.open = true;
  setTimeout(() => target.querySelector("summary").focus({ preventScroll: true }));
}

// A link to the rulebook lights the whole of its phrase, which other marks may cut into runs.
function light(link) {
  const [start, end] = link.dataset.span.split(" ").map(Number);
  const book = document.getElementById(link.hash.slice(1))?.closest(".rulebook");
  for (const run of document.querySelectorAll("[data-at]")) {
    const at = Number(run.dataset.at);
    run.classList.toggle("shown", run.closest(".rulebook") === book && start <= at && at < end);
  }
}

// With the focus elsewhere, the arrow keys go to the open play that is nearest the screen's middle.
function stepNearest(event) {
  if (!["ArrowLeft", "ArrowRight"].includes(event.key)) return;
  const distance = (stepper) => {
    const { top, bottom } = stepper.getBoundingClientRect();
    return Math.max(top - innerHeight / 2, innerHeight / 2 - bottom);
  };
  const [nearest] = [...document.querySelectorAll(".rs-stepper")]
    .filter((stepper) => stepper.querySelector("input") && !stepper.closest("details:not([open])"))
    .sort((a, b) => distance(a) - distance(b));
  nearest?.onkeydown(event);
  if (event.defaultPrevented && distance(nearest) > innerHeight / 2) nearest.scrollIntoView();
}

addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (link?.dataset.span) light(link);
  reveal(link?.hash.slice(1));
});
addEventListener("hashchange", () => reveal(location.hash.slice(1)));
addEventListener("keydown", stepNearest);
reveal(location.hash.slice(1));
