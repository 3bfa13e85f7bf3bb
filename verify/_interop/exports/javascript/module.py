"""The module's text, straight from the core."""

import json
from collections.abc import Sequence

from rulespec import RulespecError, System
from rulespec._core.nodes import Node, walk
from rulespec._core.system import Domain

_FORMS = {
    "mul": "{} * {}", "div": "div({}, {})", "mod": "mod({}, {})", "eq": "+({} === {})",
    "lt": "+({} < {})", "not": "1 - {}", "ite": "{} ? {} : {}",
}  # fmt: skip
_JOINS = {"add": " + ", "and": " & ", "or": " | "}

_API = """
const div = (a, b) => (b ? Math.floor(a / b) : 0);
const mod = (a, b) => (b ? ((a % b) + b) % b : 0);
const pick = (i, ...options) => options[i] ?? options.at(-1);
const decode = (d, c) => (d === "int" ? c + 0 : d === "bool" ? !!c : (d[c] ?? null));
export class IllegalMoveError extends Error {}
export class FaultError extends Error {}
const refuse = (hits, problems) => {
  if (hits.includes(1)) throw new FaultError(problems[hits.indexOf(1)]);
};
const named = new Map(MOVES.map((m) => [m.move.name, m]));
export function randomDeal(random = Math.random) {
  return Object.fromEntries(DEALS.map((d) => {
    for (;;) {
      const left = [...d.cards];
      const draw = () => left.splice(Math.floor(random() * left.length), 1)[0];
      const codes = Array.from({ length: d.slots }, draw);
      if (d.fits(codes)[0]) return [d.name, codes.map((c) => decode(d.domain, c))];
    }
  }));
}
export function setUp(deal = randomDeal()) {
  const code = (d, item) => d.cards.find((c) => decode(d.domain, c) === item);
  return { values: starts(DEALS.flatMap((d) => deal[d.name].map((item) => code(d, item)))) };
}
function open({ values }) {
  refuse(faults(values), PROBLEMS);
  const g = guards(values);
  return MOVES.flatMap((m, i) => (g[2 * i] ? [{ ...m, weight: g[2 * i + 1] }] : []));
}
export function legalMoves(state) { return open(state).map((m) => m.move); }
export function chances(state) {
  return open(state).filter((m) => m.chance).map(({ move, weight }) => ({ move, weight }));
}
export function mover(state) {
  return result(state) || chances(state).length ? null : state.values[0];
}
export function result({ values }) {
  refuse(faults(values), PROBLEMS);
  for (const [ending, test] of ENDINGS) {
    const [holds, ...rest] = test(values);
    const winners = [...rest.slice(0, game.players).keys()].filter((seat) => rest[seat]);
    if (holds) return { ending, winners, scores: rest.slice(game.players).map((n) => n + 0) };
  }
  return null;
}
export function whyNot(state, move) {
  const m = named.get(move.name ?? move);
  if (!m) return { reason: "there is no such move", sentences: [] };
  if (legalMoves(state).includes(m.move)) return null;
  if (result(state)) return { reason: "the game is over", sentences: [] };
  const otherwise = m.chance ? "something else comes first" : "chance is to move";
  return m.why[m.tests(state.values).indexOf(0)] ?? { reason: otherwise, sentences: [] };
}
export function apply(state, move) {
  const refusal = whyNot(state, move), name = move.name ?? move;
  if (refusal) throw new IllegalMoveError(`${name} is not legal: ${refusal.reason}.`);
  const m = named.get(name), values = [...state.values];
  refuse(m.faults(values), m.problems);
  m.updates(values).forEach((code, i) => { values[m.places[i]] = code + 0; });
  return { values };
}
export function settle(state, random = Math.random) {
  const outcomes = [];
  for (let all = chances(state); all.length; all = chances(state)) {
    let left = random() * all.reduce((sum, c) => sum + c.weight, 0);
    outcomes.push((all.find((c) => (left -= c.weight) < 0) ?? all.at(-1)).move);
    state = apply(state, outcomes.at(-1));
  }
  return { state, outcomes };
}
export function play(state, move, random = Math.random) {
  return settle(apply(state, move), random);
}
export function view({ values }, seat) {
  const codes = sights(values), step = game.players + 1;
  return Object.fromEntries(SIGHTS.flatMap(([name, domain], i) =>
    seat === undefined || codes[i * step + 1 + seat]
      ? [[name, decode(domain, codes[i * step])]] : []));
}
"""


def _json(value: object) -> str:
    return json.dumps(value).replace("<", "\\u003c")


def _function(roots: Sequence[Node], inputs: Sequence[Node]) -> str:
    names, lines = {node: f"v[{i}]" for i, node in enumerate(inputs)}, []
    for node in walk(roots, names):
        if max(node.high, -node.low) >= 2**52:
            raise RulespecError("A number here could be too large for JavaScript.")
        args = [names[arg] for arg in node.args]
        names[node] = f"n{len(lines)}" if args else f"({node.low})"
        if node.op in _FORMS:
            lines.append(f"const {names[node]} = {_FORMS[node.op].format(*args)};\n")
        elif args:
            text = _JOINS[node.op].join(args) if node.op in _JOINS else f"pick({', '.join(args)})"
            lines.append(f"const {names[node]} = {text};\n")
    return f"(v) => {{\n{''.join(lines)}return [{', '.join(names[r] for r in roots)}]; }}"


def _domain(domain: Domain) -> str:
    return _json(domain.labels if domain.kind == "enum" else domain.kind)


def to_javascript(system: System, *, port: bool = True) -> str:
    def of(*roots: Node) -> str:
        return _function(roots, system.nodes)

    about, moves = system.about, list(system.named.values())
    entries = []
    for move in moves:
        why = [
            {
                "reason": c.failure,
                "sentences": about.quoting(
                    c.restriction.cites if c.restriction else about.cites_of(move.rule)
                ),
            }
            for c in move.conditions
        ]
        data = {
            "move": {"name": move.name, "rule": move.rule, "args": move.arguments},
            "chance": move.chance,
            "why": why,
            "problems": list(map(str, move.faults)),
            "places": [system.nodes.index(old) for old, _ in move.updates],
        }
        entries.append(
            f"{{ ...{_json(data)}, tests: {of(*(c.node for c in move.conditions))}, "
            f"faults: {of(*(f.condition for f in move.faults))}, "
            f"updates: {of(*(new for _, new in move.updates))} }}"
        )
    facts = {key: getattr(system, key) for key in ("name", "title", "players", "parameters")}
    deals = (
        f"{{ name: {_json(d.name)}, cards: {_json(d.cards)}, slots: {len(d.slots)}, "
        f"domain: {_domain(d.domain)}, fits: {_function([d.condition], d.slots)} }}"
        for d in system.deals
    )
    endings = (
        f"[{_json(e.name)}, {of(e.condition, *e.winners, *e.scores)}]" for e in system.endings
    )
    sights = (f"[{_json(s.name)}, {_domain(s.domain)}]" for s in system.sights)
    return f"""export const game = {_json(facts | {"readings": system.readings})};
const MOVES = [{", ".join(entries)}];
const DEALS = [{", ".join(deals)}];
const ENDINGS = [{", ".join(endings)}];
const SIGHTS = [{", ".join(sights)}];
const PROBLEMS = {_json(list(map(str, system.faults)))};
const faults = {of(*(fault.condition for fault in system.faults))};
const guards = {of(*(node for move in moves for node in (move.guard, move.weight)))};
const sights = {of(*(node for s in system.sights for node in (s.value, *s.seen)))};
const starts = {_function([v.start for v in system.variables], system.slots)};
{_API}"""
