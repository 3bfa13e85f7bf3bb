"""What each seat sees, under the names that a view gives."""

from enum import Enum

from .values import places, require, value


def seats_named(term, at):
    """None means nobody, and a number that is no seat is a fault."""
    seat = value(term, at)
    require(seat is None or 0 <= seat < at["players",])
    return () if seat is None else (seat,)


def stored(recipe, at):
    """Everything, hidden or not."""
    found = {"mover": at["mover",]}
    for where in at:
        if where[0] in recipe.parts:
            found |= _entries(where, at)
    return found


def audiences(recipe, at):
    """The seats for which each sight is open. Any fault in a sight shows here."""
    found = {}
    for name, sight in recipe.sights.items():
        if value(sight.when, at):
            found[name] = range(recipe.players) if sight.to is None else seats_named(sight.to, at)
            if sight.kind == "show" and found[name]:
                value(sight.what, at)
    return found


def views(recipe, at):
    public = {"mover": at["mover",]}
    for where in at:
        if (part := recipe.parts.get(where[0])) and not part.hidden:
            is_open = part.kind != "secret" or value(("all_made",), at)
            public |= _entries(where, at) if is_open else {}
    if recipe.order and recipe.order.reversible:
        public["turn.reversed"] = at["reversed",]
    seats = range(recipe.players)
    public |= {f"tile.seen-by[{seat}]": True for seat in seats if at["looked", seat]}
    if "deck" in recipe.parts:
        public["deck.size"] = len(at["deck",])
        public |= {f"drawn.size[{seat}]": len(at["drawn", seat]) for seat in seats}
    found = [dict(public) for _ in range(recipe.players)]
    for seat, view in enumerate(found):
        view |= _entries(("choice", seat), at) if "choice" in recipe.parts else {}
        view |= _entries(("drawn", seat), at) if "deck" in recipe.parts else {}
        view |= _entries(("tile",), at) if at["looked", seat] else {}
    for name, seats in audiences(recipe, at).items():
        for seat in seats:
            found[seat] |= _shown(name, recipe.sights[name], at)
    return found


def _shown(name, sight, at):
    if sight.kind == "show":
        return {name: value(sight.what, at)}
    if sight.what[0] == "top":
        return dict([next(iter(_entries(*places(sight.what[1], at), at).items()))])
    return {n: held for where in places(sight.what, at) for n, held in _entries(where, at).items()}


def _entries(where, at):
    part, held = at["parts",][where[0]], at[where]
    name = where[0] + "".join(f"[{_key(part.kind, key)}]" for key in where[1:])
    if part.kind == "pile":
        padded = held + (None,) * (part.size - len(held))
        return {f"{name}[{depth}]": label(item) for depth, item in enumerate(padded)}
    if part.kind == "hand":
        return {f"{name}[{label(kind)}]": held.count(kind) for kind in part.of}
    return {f"{name}.rolling" if part.kind == "die" else name: label(held)}


def _key(kind, key):
    return f"{'abc'[key[1]]}{key[0] + 1}" if kind == "grid" else label(key)


def label(item):
    if isinstance(item, Enum):
        return item.name.lower().replace("_", "-")
    return "-".join(map(str, item)) if isinstance(item, tuple) else item
