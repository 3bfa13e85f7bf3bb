"""Places, moves and policies in words for people: the spec's phrase, or else a default."""

from rulespec._core.system import Place, System
from rulespec._interpreter.state import State
from rulespec._language.policy import BEST, UNIFORM
from rulespec._trace import Trace

_POLICIES = {
    UNIFORM: "who choose at random",
    BEST: "who play perfectly",
    "search": "who look ahead",
    "mixed": "who have random habits",
}
_PARTS = {"size": "the size of {}", "top": "the top of {}"}


def place_in_words(game: System, name: str) -> str:
    """A variable, a shown value, a pile or a hand. `stack[2][0]` is `the top of stack 2`."""
    component, keys = place = Place.called(name)
    for holder in game.about.components:
        if holder.kind in ("pile", "hand") and any(name in names for _, names in holder.rows):
            whole = _whole(game, Place(component, keys[:-1]))
            if holder.kind == "hand":
                return f"the count of {spaced(keys[-1])} in {whole}"
            if depth := int(keys[-1]):
                return f"place {depth + 1} of {whole}"
            return _whole(game, Place(f"{component}.top", keys[:-1]))
    return _whole(game, place)


def move_in_words(game: System, name: str) -> str:
    """`put_back(cat)` is `put back cat`."""
    move = game.named[name]
    arguments = [spaced(str(argument)) for argument in move.arguments]
    if phrase := game.about.phrases.get(("rule", move.rule)):
        parameters = next(rule.parameters for rule in game.about.rules if rule.name == move.rule)
        return phrase.format_map(dict(zip(parameters, arguments, strict=False)))
    return f"{spaced(move.rule)} {', '.join(arguments)}".strip()


def policy_in_words(game: System, name: str) -> str:
    """Such as `players who choose at random`. The name may list a policy for each seat."""
    names = [part.strip() for part in name.split(",")]
    if len(set(names)) == 1:
        return f"players {_who(game, names[0])}"
    seats = (f"{_who(game, own)} in seat {seat}" for seat, own in enumerate(names))
    return f"players {', and '.join(seats)}"


def play_in_words(trace: Trace) -> list[str]:
    """A sentence for each move."""
    steps = zip(trace._sound_states(), trace.moves, strict=False)
    return [_sentence(trace.game, state, move) for state, move in steps]


def spaced(name: str) -> str:
    return name.replace("_", " ").replace(".", " ").lstrip("=")


def _sentence(game: System, state: State, name: str) -> str:
    move = game.named[name]
    if not move.chance:
        actor = f"Seat {state.mover}"
    else:
        actor = "By chance" if len(state._legal) > 1 else "Automatically"
    return f"{actor}: {move_in_words(game, name)}."


def _who(game: System, policy: str) -> str:
    if phrase := game.about.phrases.get(("policy", policy)):
        return phrase.format()
    built_in = policy not in game.about.policies and _POLICIES.get(policy)
    return built_in or f"who follow the policy “{policy}”"


def _whole(game: System, place: Place) -> str:
    component, keys = place
    key = " ".join(map(spaced, keys))
    if phrase := game.about.phrases.get(("place", component)):
        return phrase.format(key=key)
    owner, _, part = component.rpartition(".")
    if owner and part in _PARTS:
        return _PARTS[part].format(_whole(game, Place(owner, keys)))
    if keys and component in game.about.per_seat:
        return f"seat {key}'s {spaced(component)}"
    return f"{spaced(component)} {key}" if keys else f"the {spaced(component)}"
