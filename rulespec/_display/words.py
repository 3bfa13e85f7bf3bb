"""Places, moves and policies in words for people."""

from rulespec._core.system import System
from rulespec._interpreter.view import holders
from rulespec._language.policy import BEST, UNIFORM
from rulespec._trace import Trace

_POLICIES = {UNIFORM: "players who choose at random", BEST: "players who play perfectly"}


def place_in_words(game: System, name: str) -> str:
    """A variable, a shown value, a pile or a hand. `under[2][0]` is `the top of under 2`."""
    for holder, (names, kinds) in holders(game).items():
        if name in names:
            place = names.index(name)
            if kinds:
                return f"the count of {kinds[place]} in {_spaced(holder)}"
            return f"{f'place {place + 1}' if place else 'the top'} of {_spaced(holder)}"
    return _spaced(name)


def move_in_words(game: System, name: str) -> str:
    """`put_back(cat)` is `put back cat`."""
    move = game.named[name]
    return f"{_spaced(move.rule)} {', '.join(map(str, move.arguments))}".strip()


def policy_in_words(game: System, name: str) -> str:
    return _POLICIES.get(name, f"players who follow the policy `{name}`")


def play_in_words(trace: Trace) -> list[str]:
    """A sentence for each move."""
    sentences = []
    for state, move in zip(trace._sound_states(), trace.moves, strict=False):
        if not trace.game.named[move].chance:
            actor = f"Seat {state.mover}"
        else:
            actor = "By chance" if len(state._legal) > 1 else "Automatically"
        sentences.append(f"{actor}: {move_in_words(trace.game, move)}.")
    return sentences


def _spaced(name: str) -> str:
    return name.replace("]", "").replace("[", " ").replace("_", " ")
