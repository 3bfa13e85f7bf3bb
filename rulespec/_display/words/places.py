"""Places in words."""

from functools import lru_cache
from typing import NamedTuple

from rulespec._core.about import Keys
from rulespec._core.nodes import Node
from rulespec._core.system import Place, System, Value, spell
from .english import as_words, fields_of, filled, is_noun, is_plural, quoted, spaced

_PARTS = {"size": "the size of {}", "top": "the top of {}"}


class _Index(NamedTuple):
    places: dict[str, Place]  # of each variable
    kinds: dict[str, str]  # of each component
    held: set[str]  # the variables of piles and hands
    flags: dict[Place, Node]  # the places that are true or false


def place_in_words(game: System, name: str) -> str:
    """A variable, a shown value, a pile or a hand. `stack[2][0]` is `the top of stack 2`."""
    index = _index(game)
    component, keys = place = index.places.get(name) or Place.called(name)
    if name in index.held:
        holder = _whole(game, Place(component, keys[:-1]))
        if index.kinds[component] == "hand":
            return f"the count of {spaced(keys[-1])} in {holder}"
        if depth := int(keys[-1]):
            return f"place {depth + 1} of {holder}"
        return _whole(game, Place(f"{component}.top", keys[:-1]))
    is_kept_by_component = name.startswith("=") or index.kinds.get(component) == "internal"
    if is_kept_by_component and ("place", component) not in game.about.phrases:
        return _bookkeeping(game, place)
    return _whole(game, place)


def holding_in_words(game: System, name: str, *, has: bool) -> str | None:
    """That a hand has an item or lacks it, if the variable is a hand's count of one."""
    index = _index(game)
    if name not in index.held or index.kinds[index.places[name].component] != "hand":
        return None
    component, (*owner, item) = index.places[name]
    hand = _whole(game, Place(component, tuple(owner)))
    return f"{spaced(item)} {'is' if has else 'is not'} in {hand}"


def content_in_words(value: Value) -> str:
    """What a place holds."""
    return "empty" if value is None else spaced(spell(value))


@lru_cache(maxsize=16)
def _index(game: System) -> _Index:
    components = game.about.components
    flags = {s.place: s.value for s in game.sights if s.domain.kind == "bool"}
    return _Index(
        {v.name: v.place for v in game.variables if v.place.component},
        {Place.called(c.name).component: c.kind for c in components},
        {n for c in components if c.kind in ("pile", "hand") for _, row in c.rows for n in row},
        flags | {v.place: v.node for v in game.variables if v.domain.kind == "bool"},
    )


def _whole(game: System, place: Place) -> str:
    component, keys = place
    phrases, flag = game.about.phrases, _index(game).flags.get(place)
    phrase = phrases.get(("place", component))
    if phrase and (keys or not fields_of(phrase)):
        return filled(phrase, _fields(game, place))
    if flag is not None and flag.op != "const" and flag in phrases:
        return quoted(phrases[flag].format())
    owner, _, part = component.rpartition(".")
    if owner and part in _PARTS:
        return _PARTS[part].format(_whole(game, Place(owner, keys)))
    return _default(game, place)


def _fields(game: System, place: Place) -> dict[str, str]:
    known = game.about.keys
    keys = known.get(place.component) or known.get(place.component.removesuffix(".top"), Keys())
    parts = keys.parts.get(place.keys[-1], ()) if place.keys else ()
    fields = {f"key[{number}]": spaced(part) for number, part in enumerate(parts)}
    return fields | {"key": " ".join(map(spaced, place.keys))}


def _default(game: System, place: Place) -> str:
    """A name that would not read as a noun is quoted."""
    index, (component, keys) = _index(game), place
    kind, keyed = index.kinds.get(component), game.about.keys.get(component)
    meaning, key = keyed and keyed.meaning, " ".join(map(spaced, keys))
    noun = as_words(component)
    the = f"the {noun}"
    if place in index.flags or not is_noun(noun):
        the = noun = f"“{noun}”"
        if kind == "pile":
            the, noun = f"the {noun} pile", f"{noun} pile"
    if not keys:
        return f"one {noun}" if keyed and kind == "pile" else the
    if meaning in ("seat", "side"):
        return f"{meaning} {key}'s {noun}"
    if kind == "grid":
        return f"field {key}" + f" of {the}" * (list(index.kinds.values()).count("grid") > 1)
    if meaning == "die" or noun == "dice":
        return f"die {key}" + f" of {the}" * (noun not in ("die", "dice"))
    if meaning == "place":
        return f"place {key} of {the}"
    if key[:1].isdigit() and not (is_plural(noun) or noun.endswith("”")):
        return f"{noun} {key}"
    return f"{the} for {key}"


def _bookkeeping(game: System, place: Place) -> str:
    """What a component keeps for itself."""
    component, keys = place
    owner, _, part = component.rpartition(".")
    match part, keys:
        case "reversed", ():
            return "“the order of play is reversed”"
        case "rolling", ():
            return quoted(f"{_whole(game, Place(owner))} is being thrown")
        case "seen-by", (*own, seat):
            seen = place_in_words(game, str(Place(owner, tuple(own))))
            return quoted(f"seat {seat} has seen {seen}")
        case "owes", (taker, *own):
            taking = place_in_words(game, str(Place(taker, tuple(own))))
            return f"the number of cards still to be drawn to {taking}"
        case "left", ():
            return f"the number of swaps left in the shuffle “{spaced(owner)}”"
        case "key", (name,):
            return f"{place_in_words(game, name)} when the shuffle began"
        case "kept", ():
            return "the number of turns that are remembered"
        case "fresh", ():
            return "“nobody has moved in this turn”"
        case _, (age, name) if age.isdigit():
            turns = int(age) + 1
            return f"{place_in_words(game, name)} {turns} turn{'s' * (turns > 1)} ago"
    return _whole(game, place)
