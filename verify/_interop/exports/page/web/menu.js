// The legal moves as buttons, grouped by rule, and the way to ask about the others.

import { button, capital, make } from "dom";
import { facts, moves } from "facts";

const MOST_IN_FULL = 3; // of one rule; more are told by their arguments alone
const MOST_OPEN = 12; // more are folded away, if the picture offers them too
const MOST_IN_A_GROUP = 30; // more are grouped again, by their first argument

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}

// A rule's words, with these in the places of its arguments.
export const filled = (rule, parts) =>
  rule.around.reduce((text, words, n) => text + (parts[n - 1] ?? "…") + words);

function folded(title, count, content) {
  return make("details", {}, make("summary", {}, `${title} (${count})`), content);
}

export function menu(legal, pointing, play) {
  const row = (some, label) =>
    make(
      "div",
      { className: "buttons" },
      some.map((move) =>
        button(label(move), () => play(move), {
          className: "move",
          ariaLabel: capital(move.words),
        }),
      ),
    );
  const inFull = (move) => capital(move.words);
  const groups = [...grouped(legal, (move) => move.rule)];
  const few = groups.filter(([, own]) => own.length <= MOST_IN_FULL).flatMap(([, own]) => own);
  const many = groups
    .filter(([, own]) => own.length > MOST_IN_FULL)
    .map(([rule, own]) => {
      const title = capital(filled(rule, []));
      let content = row(own, own[0].brief.length === 1 ? (move) => move.brief[0] : inFull);
      if (own.length > MOST_IN_A_GROUP && own[0].brief.length > 1) {
        content = [...grouped(own, (move) => move.brief[0])].map(([first, some]) =>
          folded(`${first}, …`, some.length, row(some, inFull)),
        );
      }
      const isPictured = own.every((move) => pointing.has(move)) && !pointing.chosen.length;
      if (isPictured && legal.length > MOST_OPEN) return folded(title, own.length, content);
      return make("div", { role: "group", ariaLabel: title }, make("h3", {}, title), content);
    });
  return make("div", { className: "menu" }, few.length && row(few, inFull), many);
}

export function askWhyNot(legal, explain) {
  const groups = facts.rules.flatMap((rule) => {
    const illegal = rule.chance ? [] : rule.moves.filter((move) => !legal.includes(move));
    const options = illegal.map((move) => make("option", { value: move.name }, move.words));
    return options.length > 1 ? make("optgroup", { label: filled(rule, []) }, options) : options;
  });
  const onchange = ({ target }) => target.value && explain([moves.get(target.value)]);
  const prompt = make("option", { value: "" }, "Why can't I …?");
  return (
    groups.length &&
    make("select", { onchange, ariaLabel: "Ask why a move is not allowed" }, prompt, groups)
  );
}

export function refusal({ move, clauses, sentences }) {
  const because = clauses.length ? `: ${clauses.join(", or ")}` : "";
  return make(
    "div",
    { className: "refusal", role: "alert" },
    make("p", {}, `“${capital(move.words)}” is not allowed${because}.`),
    sentences.length && make("p", {}, `${facts.says}: `, make("q", {}, sentences.join(" "))),
  );
}
