// What has happened, in words. It is told from `Match.seenBy` alone, so it keeps every secret.

import { joined } from "dom";
import { facts } from "facts";
import { filled } from "menu";

const MOST_SIGHTS = 12;
const LONGEST_LINE = 100; // in letters, after which a step begins a new one

const ruleOf = ({ suspects }) =>
  new Set(suspects.map((move) => move.rule)).size === 1 ? suspects[0].rule : null;

// One move, or all the steps of one shuffle, draw or throw.
function deed(run) {
  const [rule, { suspects }] = [ruleOf(run[0]), run[0]];
  if (!rule) return run[0].by === null ? "" : "a hidden move";
  if (run.length === 1 && suspects.length === 1 && !rule.pooled) return suspects[0].words;
  if (!rule.pooled) {
    const told = (word, n) => (suspects.every(({ brief }) => brief[n] === word) ? word : "?");
    return suspects.every(({ words }) => words === suspects[0].words)
      ? suspects[0].words
      : filled(rule, suspects[0].brief.map(told));
  }
  const shown = run.flatMap((step) =>
    step.suspects.length === 1 ? [step.suspects[0].brief[0]] : [],
  );
  const unseen = run.length - shown.length;
  return filled(rule, [joined([...shown, ...(unseen ? [`${unseen} unseen`] : [])])]);
}

// What came into view, for it may be gone again by the time that the seat looks.
function glimpsed(before, after) {
  const fresh = facts.sights.filter(
    ({ name, words, counts }) =>
      words &&
      Object.hasOwn(after, name) &&
      !Object.hasOwn(before, name) &&
      after[name] !== (counts ? 0 : null),
  );
  const told = fresh.slice(0, MOST_SIGHTS).map(({ name, words }) => `${words} is ${after[name]}`);
  return joined(
    fresh.length > MOST_SIGHTS ? [...told, `${fresh.length - MOST_SIGHTS} more`] : told,
  );
}

/** The sentences for the steps from number `first` on. */
export function sentences(seen, first) {
  const told = [];
  let isListing = false; // whether the last line ends with steps
  for (let start = Math.max(first, 1), end; start < seen.length; start = end) {
    const rule = ruleOf(seen[start]);
    for (end = start + 1; rule?.pooled && end < seen.length && ruleOf(seen[end]) === rule;) end++;
    const { by } = seen[start];
    const who = by !== null ? `Seat ${by}` : rule?.automatic ? "Automatically" : "By chance";
    const what = deed(seen.slice(start, end));
    const sight = glimpsed(seen[start - 1].view, seen[end - 1].view);
    const line = [what && `${who}: ${what}.`, sight && `You see that ${sight}.`]
      .filter(Boolean)
      .join(" ");
    if (!line) continue;
    // A step is no news by itself, so it shares the line of the move that set it off.
    if (!rule?.automatic || !told.length || told.at(-1).length > LONGEST_LINE) told.push(line);
    else if (isListing) told.push(told.pop().replace(/\.$/, ";") + line.slice(who.length + 1));
    else told.push(`${told.pop()} ${line}`);
    isListing = rule?.automatic && !sight;
  }
  return told;
}

const seatsInWords = (some) => `seat${some.length > 1 ? "s" : ""} ${joined(some.map(String))}`;

function verdict({ ending, winners }) {
  if (facts.sides.length === 1) {
    const who = facts.players > 1 ? "the team" : "the player";
    return `${who} ${winners.length ? "wins" : facts.draws.includes(ending) ? "draws" : "loses"}`;
  }
  if (!winners.length) return "nobody wins";
  const isShared =
    facts.sides.filter((side) => side.some((seat) => winners.includes(seat))).length > 1;
  return `${seatsInWords(winners)} ${isShared ? "share the win" : winners.length > 1 ? "win" : "wins"}`;
}

/** How a play that cannot go on has ended, as `rulespec replay` says it. Empty if it can. */
export function outcome(match) {
  const { fault, result, legal } = match.now;
  if (fault) return fault;
  if (result) {
    const scores = result.scores.length ? ` Scores: ${result.scores.join(", ")}.` : "";
    return `Game over (${result.ending}): ${verdict(result)}.${scores}`;
  }
  if (!legal.length) return "Stuck: the game is not over, yet no rule applies.";
  return match.isEndless ? "Stopped: no person has had a move for too long." : "";
}
