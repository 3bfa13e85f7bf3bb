"""A diagram of a game's phases, and of the rules that lead from one to the next."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from itertools import cycle
from random import Random

from rulespec import State, System, Trace, random_deal, start
from rulespec._base.tiles import printable, width
from rulespec._core.system import spell
from rulespec._display.steps import standing
from rulespec._language.policy import UNIFORM
from verify._engines.bots import Bots, play_on

MOVES = 3000
"""How many random moves a diagram rests on."""

Arrows = Mapping[str, Mapping[str, Sequence[str]]]
"""For each phase: the phases that follow, each with the rules that lead there."""

_LONGEST_PLAY = 500
_MOST_PHASES = 24
_LETTER, _ROW, _LANE, _BETWEEN = 7.4, 22, 14, 34
_COLOURS = ("#3f82cf", "#c2701a", "#3f9a55", "#9668d6", "#d1504a", "#2a9aa3")


class _End(str):
    """The label of a phase in which play has stopped."""


def sample_play(game: System, most: int) -> Trace:
    """A random play. The game's last policy makes its choices, as that is likelier to get far."""
    bots = Bots(game, [(game.about.policies or (UNIFORM,))[-1]])
    moves = [move for _, move, _ in _walk(game, bots, 0, most)]
    return Trace(game, moves, random_deal(game, 0))


def arrows(game: System) -> Arrows:
    """What random plays show. In a game without `phases`, a phase is a set of open rules."""
    found: dict[str, dict[str, list[str]]] = {}
    players = cycle([Bots(game, [policy]) for policy in (UNIFORM, *game.about.policies)])
    left = MOVES
    for seed, bots in zip(range(MOVES), players, strict=False):
        for before, move, after in _walk(game, bots, seed, min(left, _LONGEST_PLAY)):
            left -= 1
            rules = found.setdefault(_phase(before), {}).setdefault(_phase(after), [])
            found.setdefault(_phase(after), {})
            if (rule := game.named[move].rule) not in rules:
                rules.append(rule)
        if not left:
            break
    return dict(sorted(found.items(), key=lambda item: isinstance(item[0], _End)))


def _walk(game: System, bots: Bots, seed: int, most: int) -> Iterator[tuple[State, str, State]]:
    played = play_on(start(game, seed=seed), bots.chooser({}), Random(seed), most)
    return ((before, move, after) for before, move, after, _ in played if after)


def _phase(state: State) -> str:
    kind, _ = standing(state)
    if kind != "open":
        return _End(f"■ {state.result.ending if kind == 'over' and state.result else kind}")
    if any(component.kind == "phases" for component in state.game.about.components):
        return spell(state["phase"])
    return " or ".join(dict.fromkeys(move.rule for move in state._legal))


def diagram(found: Arrows) -> str:
    """The phases in a column. An arrow that does not go straight down takes its target's lane."""
    names = list(found)[:_MOST_PHASES]
    below = dict(zip(names, [*names[1:], ""], strict=False))
    labels = {a: {b: ", ".join(r) for b, r in found[a].items() if b in names} for a in names}
    detours = {a: [b for b in labels[a] if b not in (a, below[a])] for a in names}
    lanes = [b for b in names if any(b in targets for targets in detours.values())]
    loops = {a: f"↻ {labels[a][a]}" for a in names if a in labels[a]}
    right = 24 + _length([*names, *loops.values()])
    first_lane = right + 24 + _length([labels[a][b] for a in names for b in detours[a]])
    downward = _length([labels[a].get(below[a], "") for a in names])
    first_lane = max(first_lane, right // 2 + 16 + downward)
    tops, heights, bottom = {}, {}, 2
    for a in names:
        rows = max(len(detours[a]) + (a in lanes), 1 + (a in loops))
        tops[a], heights[a] = bottom, rows * _ROW + 10
        bottom += heights[a] + (_BETWEEN if below[a] in labels[a] else _BETWEEN // 2)

    parts, wide = [], first_lane + _LANE * len(lanes)
    for a in names:
        top, middle, base = tops[a], right // 2, tops[a] + heights[a]
        parts.append(
            f'<rect x="1" y="{top}" width="{right - 1}" height="{heights[a]}" fill="#888" '
            f'fill-opacity=".13" stroke="#888" rx="{2 if isinstance(a, _End) else 12}"/>'
        )
        line = top + heights[a] // 2 + 4 - 9 * (a in loops)
        parts.append(_text(middle, line, a, 'text-anchor="middle" font-weight="700"'))
        parts.append(_text(middle, line + 18, loops.get(a, ""), 'text-anchor="middle"'))
        if label := labels[a].get(below[a]):
            parts.append(_arrow(f"M{middle} {base}V{tops[below[a]] - 1}", "m-4-7 4 7 4-7", "#888"))
            parts.append(_text(middle + 8, base + 20, label))
        for row, b in enumerate(detours[a], a in lanes):
            y, lane = top + 19 + row * _ROW, lanes.index(b)
            route = f"M{right} {y}H{first_lane + lane * _LANE}V{tops[b] + 14}H{right + 1}"
            parts.append(_arrow(route, "m7-4-7 4 7 4", _COLOURS[lane % len(_COLOURS)]))
            parts.append(_text(right + 14, y - 4, labels[a][b]))
    told = "; ".join(f"{a} to {b} by {rules}" for a in names for b, rules in labels[a].items())
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {wide} {bottom}" width="{wide}" '
        'font-family="ui-monospace,monospace" font-size="12" fill="currentColor" role="img" '
        f'style="max-width:100%" aria-label="{escape(told)}">{"".join(parts)}</svg>'
    )


def _length(texts: Sequence[str]) -> int:
    return round(max(map(width, texts), default=0) * _LETTER)


def _text(x: int, y: int, text: str, style: str = "") -> str:
    return f'<text x="{x}" y="{y}" {style}>{escape(printable(text))}</text>' if text else ""


def _arrow(route: str, head: str, colour: str) -> str:
    return f'<path d="{route}{head}" fill="none" stroke="{colour}" stroke-width="1.5"/>'
