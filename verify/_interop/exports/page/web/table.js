// A match on the screen. The document holds only what the person with the device may see.

import * as rules from "rules";
import { Computer } from "computer";
import { button, capital, make } from "dom";
import { facts, seats } from "facts";
import { whyNot } from "knowledge";
import { Match } from "match";
import { askWhyNot, menu, refusal } from "menu";
import { panelsOf, problem } from "painting";
import { picture } from "picture";
import { Pointing } from "pointing";
import { outcome, sentences } from "story";

const THINKING = 1000; // milliseconds for guessing, and again for searching
const PAUSE = 600; // the least that a person has to look at the position before the computer's move
const MOST_TOLD = 30;

const unseenIn = (...views) =>
  facts.sights
    .map(({ name }) => name)
    .filter((name) => !views.every((view) => Object.hasOwn(view, name)));

export class Table {
  #show;
  #computers;
  #isPrivate; // some people see what others do not
  #holder; // the seat whose view is shown; null before the device is first passed
  #errand = null; // the computer's choice that is waited for
  #panels = null;
  #before = null;
  #isAllShown = false;

  /** `show(content, spoken)` replaces what is on the screen. */
  constructor(people, show) {
    this.match = new Match(people);
    this.#show = show;
    this.#computers = new Map(
      seats.filter((seat) => !people.includes(seat)).map((seat) => [seat, new Computer(seat)]),
    );
    this.#isPrivate = new Set(people.map((seat) => facts.viewpoints[seat])).size > 1;
    this.#holder = this.#isPrivate ? null : people[0];
  }

  undo() {
    this.match.undo();
    this.#panels = null;
    this.#isAllShown = false;
    if (this.#mustPass) this.#cover();
    else this.goOn();
  }

  leave() {
    this.#errand = null;
  }

  /** Shows the position, and lets the computer move if it is to. */
  goOn() {
    this.leave();
    const computer = !outcome(this.match) && this.#computers.get(this.match.now.mover);
    if (this.#holder !== null) this.#look();
    else if (computer) this.#show(make("p", { className: "sheet" }, "The computer begins."), "");
    else if (outcome(this.match)) this.#pickUp(this.match.people[0]);
    else this.#cover();
    if (computer) this.#await(computer);
  }

  get #mustPass() {
    const { mover } = this.match.now;
    return this.#isPrivate && mover !== this.#holder && this.match.people.includes(mover);
  }

  async #await(computer) {
    const errand = (this.#errand = {});
    const pause = new Promise((resume) => setTimeout(resume, PAUSE));
    await new Promise((resume) => setTimeout(resume, 30)); // the browser draws first
    if (this.#errand !== errand) return;
    const move = await computer.choose(
      this.match,
      (_, time) => this.#errand === errand && time < THINKING,
    );
    await pause;
    if (this.#errand === errand) this.#play(move);
  }

  #play(move) {
    this.match.play(move);
    this.goOn();
  }

  #cover() {
    const seat = this.match.now.mover;
    const ask = `Pass the device to seat ${seat}.`;
    this.leave();
    this.#holder = this.#panels = null;
    const ready = button(`I am seat ${seat}`, () => this.#pickUp(seat), { className: "first" });
    this.#show(
      make(
        "div",
        { className: "sheet cover" },
        make("h2", {}, ask),
        make("p", {}, "The others should look away."),
        ready,
      ),
      ask,
    );
  }

  #pickUp(seat) {
    this.#holder = seat;
    this.goOn();
  }

  #look() {
    const { state, mover, legal } = this.match.now;
    const view = rules.view(state, this.#isAllShown ? undefined : this.#holder);
    const hidden = unseenIn(
      ...(this.#isAllShown ? seats.map((seat) => rules.view(state, seat)) : [view]),
    );
    [this.#before, this.#panels] = [this.#panels, panelsOf(view, hidden)];
    const mayMove = !outcome(this.match) && this.match.people.includes(mover) && !this.#mustPass;
    this.#draw(view, mayMove && new Pointing(this.#panels, view, mover, legal));
  }

  // `pointing` is false unless the person with the device is to move.
  #draw(view, pointing, refused) {
    const { match } = this;
    const explain = (illegal) => this.#draw(view, pointing, whyNot(view, illegal));
    const offers = new Map();
    for (const tile of pointing ? this.#panels.flatMap(({ rows }) => rows.flat()) : []) {
      const meaning = pointing.meaning(tile);
      if (meaning)
        offers.set(
          tile,
          this.#offer(meaning, pointing, (illegal) =>
            illegal ? explain(illegal) : this.#draw(view, pointing),
          ),
        );
    }
    const told = this.#story();
    const status = this.#status();
    const isStuck = outcome(match).startsWith("Stuck");
    const canPoint = [...offers.values()].some(({ kind }) => kind === "legal");
    const hint =
      canPoint && (pointing.chosen.length ? "Choose more, or a move." : "Click the picture.");
    const dock = make(
      "section",
      { className: "dock", ariaLabel: "Moves" },
      told.length &&
        !refused &&
        make("p", { className: "latest", ariaHidden: "true" }, told.at(-1)),
      make(
        "h2",
        { className: outcome(match) ? "ended" : "" },
        status,
        hint && make("small", {}, ` ${hint}`),
      ),
      refused && refusal(refused),
      pointing && menu(pointing.candidates, pointing, (move) => this.#play(move)),
      this.#otherButtons(),
      (pointing || isStuck) && askWhyNot(match.now.legal, explain),
    );
    const log =
      told.length &&
      make(
        "ol",
        { className: "log", ariaLabel: "The latest moves" },
        told.map((text) => make("li", {}, text)),
      );
    const drawn = make(
      "div",
      { className: "felt" },
      problem && make("p", { className: "note" }, problem),
      picture(this.#panels, this.#before, offers),
    );
    this.#show(
      make("div", { className: "table" }, drawn, make("div", { className: "aside" }, dock, log)),
      [...told.slice(-3), status].join(" "),
    );
  }

  #offer({ kind, moves, chosen }, pointing, redraw) {
    const isDecided = kind === "legal" && moves.length === 1 && !moves[0].rule.isSet;
    const words =
      kind === "chosen"
        ? "take this choice back"
        : moves[0].words + (moves.length > 1 ? ", or another move" : "");
    const act = () => {
      pointing.chosen = chosen;
      if (isDecided) this.#play(moves[0]);
      else redraw(kind === "refused" && moves);
    };
    return { kind, act, label: kind === "refused" ? `Not allowed: ${words}` : capital(words) };
  }

  #otherButtons() {
    if (outcome(this.match)) {
      const showAll = () => {
        this.#isAllShown = true;
        this.#look();
      };
      return !facts.hidesNothing && !this.#isAllShown && button("Show what was hidden", showAll);
    }
    return (
      this.#mustPass &&
      button(`Hide this, and pass to seat ${this.match.now.mover}`, () => this.#cover(), {
        className: "first",
      })
    );
  }

  #status() {
    const { mover } = this.match.now;
    if (outcome(this.match)) return outcome(this.match);
    if (this.#computers.has(mover)) return `Seat ${mover} is thinking…`;
    if (this.#mustPass) return `Seat ${mover} is next.`;
    return this.match.people.length > 1 ? `Seat ${mover} to move.` : `Your move, as seat ${mover}.`;
  }

  // From the viewer's last turn on, and no further back, which would spoil a game of memory.
  #story() {
    const isShared = !this.#isPrivate && this.match.people.length > 1;
    const seen = this.match.seenBy(this.#holder, isShared);
    const viewer = isShared ? this.match.now.mover : this.#holder;
    return sentences(
      seen,
      seen.findLastIndex(({ by }) => by !== null && by === viewer),
    ).slice(-MOST_TOLD);
  }
}
