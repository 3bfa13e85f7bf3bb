"""Whether a port's reply is well formed, and how a position differs from the right one."""

import json
import math
from collections import Counter
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Literal, get_args

from rulespec._base.errors import listing
from .outcomes import Kind
from .plays import Play
from .protocol import VERSIONS, Message

Aspect = Literal["result", "mover", "legal moves", "chances", "view", "refusal", "fairness"]
Trouble = Literal["crash", "hang", "protocol"]

_TOLERANCE = Fraction(1, 100_000)
_LONGEST_EXCERPT = 200


class BrokenPortError(Exception):
    """The port did not give an answer that could be compared."""

    def __init__(self, trouble: Trouble, message: str, log: str = "") -> None:
        self.failure = Failure(trouble, message, log=log)


@dataclass(frozen=True)
class Failure:
    """The port went wrong at the last attempt of `play`, or at `hello` if there is no play."""

    kind: Aspect | Trouble
    message: str
    names: tuple[str, ...] = ()  # the moves, or the things in view, that are at issue
    log: str = ""
    play: Play | None = None
    right: Message | None = field(default=None, compare=False)  # the positions, if they differ
    given: Message | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        # JSON can hold half of a surrogate pair, which no file or terminal takes.
        object.__setattr__(self, "message", self.message.encode(errors="backslashreplace").decode())

    @property
    def is_breakdown(self) -> bool:
        return self.kind in ("crash", "hang", "protocol")


def excerpt(value: object) -> str:
    """Something of the port's, short enough for a message."""
    text = json.dumps(value, ensure_ascii=False, default=repr, skipkeys=True)
    return text if len(text) <= _LONGEST_EXCERPT else f"{text[:_LONGEST_EXCERPT]}..."


def check_greeting(reply: Message) -> None:
    version, views = reply.get("protocol"), reply.get("views")
    _require(type(version) is int, reply, 'the answer to hello is {"protocol": 1}, or 2')
    _require(version in VERSIONS, reply, "this rulespec speaks version 1 and version 2 only")
    is_offer = views is None or isinstance(views, bool) or _is_list(views, str)
    _require(is_offer, reply, "`views` must be true or a list of names")
    if version == 1:
        return
    lists = {"players": int, "actions": str, "automatic": str, "own": str}
    for key, kind in lists.items():
        value, what = reply.get(key), "numbers" if kind is int else "names"
        fits = _is_list(value, kind) or (key == "automatic" and isinstance(value, bool))
        _require(value is None or fits, reply, f"`{key}` must be a list of {what}")
    are_kinds = set(reply.get("own") or ()) <= set(get_args(Kind))
    _require(are_kinds, reply, f"the kinds in `own` are {listing(get_args(Kind))}")


def check_weights(reply: Message, outcomes: int) -> None:
    given = reply["weights"]
    fits = _is_list(given, dict) and len(given) == outcomes and all(map(_are_weights, given))
    _require(fits, reply, f"`weights` must list the chances of each of the {outcomes} outcomes")


def check_samples(reply: Message, times: int) -> None:
    samples = reply.get("samples")
    fits = isinstance(samples, list | tuple) and len(samples) == times
    _require(fits, reply, f"`samples` must be a list of {times:,}")


def check_position(reply: Message, viewers: int) -> None:
    """`viewers` is the number of views that the port has promised."""
    for key in ("moves", "mover", "result"):
        _require(key in reply, reply, f"a position needs `{key}`")
    moves, mover, result = reply["moves"], reply["mover"], reply["result"]
    _require(_is_list(moves, str), reply, "`moves` must be a list of names")
    if len(set(moves)) < len(moves):
        _require(False, reply, f"`moves` lists {excerpt(Counter(moves).most_common()[0][0])} twice")
    _require(mover is None or type(mover) is int, reply, "`mover` must be a seat's number or null")
    if result is not None and (flaw := flaw_in_result(result)):
        _require(False, reply, flaw)
    are_weights = _are_weights(reply.get("chances") or {})
    _require(are_weights, reply, "`chances` must give each outcome a number above 0")
    views = reply.get("views")
    if viewers:
        are_views = _is_list(views, dict) and len(reply["views"]) == viewers
        _require(
            are_views, reply, f"`views` must be a list of {viewers} objects, one for each seat"
        )
    else:
        _require(not views, reply, "`views` must be declared in the answer to hello")


def flaw_in_result(result: object) -> str:
    if not (isinstance(result, dict) and _is_list(result.get("winners"), int)):
        return "`result` must be null, or have a list of seats as `winners`"
    are_scores = _is_list(result.get("scores") or [], int)
    return "" if are_scores else "`scores` must be a list of whole numbers"


def _are_weights(chances: object) -> bool:
    return isinstance(chances, dict) and all(
        type(weight) in (int, float) and 0 < weight < math.inf for weight in chances.values()
    )


def _is_list(value: object, kind: type) -> bool:
    return isinstance(value, list | tuple) and all(type(item) is kind for item in value)


def _require(holds: bool, reply: Message, rule: str) -> None:
    if not holds:
        raise BrokenPortError("protocol", f"The port answered {excerpt(reply)}, but {rule}.")


def difference(right: Message, given: Message) -> Failure | None:
    """The most telling way in which the port's position is not the right one."""
    for compare in (_results, _movers, _moves, _chances, _views):
        if found := compare(right, given):
            return replace(found, right=right, given=given)
    return None


def _results(right: Message, given: Message) -> Failure | None:
    ours, theirs = right["result"], given["result"]
    if ours is None or theirs is None:
        if ours is theirs:
            return None
    elif (
        sorted(theirs["winners"]) == ours["winners"]
        and ("scores" not in ours or list(theirs.get("scores") or ()) == ours["scores"])
        and theirs.get("ending") in (None, ours["ending"])
    ):
        return None
    if ours and theirs:  # what agrees would only hide the difference
        told = theirs | {"winners": sorted(theirs["winners"])}
        told["ending"] = told.get("ending") or ours["ending"]
        keys = [key for key in ours if told.get(key) != ours[key]]
        ours, theirs = ({key: result.get(key) for key in keys} for result in (ours, told))
    said = [excerpt(result) if result else "that the game is not over" for result in (theirs, ours)]
    return Failure("result", f"The port says {said[0]}, but the rules say {said[1]}.")


def _movers(right: Message, given: Message) -> Failure | None:
    stuck = not right["result"] and not (right["moves"] and given["moves"])
    if stuck or right["mover"] == given["mover"]:
        return None
    nobody = "nobody" if right["result"] else "chance"
    who = [nobody if p["mover"] is None else f"seat {p['mover']}" for p in (given, right)]
    return Failure("mover", f"The port has {who[0]} to move, but the rules have {who[1]}.")


def _moves(right: Message, given: Message) -> Failure | None:
    ours, theirs = set(right["moves"]), set(given["moves"])
    if ours == theirs:
        return None
    extra = [move[:80] for move in given["moves"] if move not in ours]
    missing = [move for move in right["moves"] if move not in theirs]
    said = [f"The port offers {_names(extra)}, which the rules do not allow."] * bool(extra)
    said += [f"The port lacks {_names(missing)}, which the rules allow."] * bool(missing)
    return Failure("legal moves", " ".join(said), (*extra, *missing))


def _names(moves: list[str]) -> str:
    return listing(moves, most=6)


def _chances(right: Message, given: Message) -> Failure | None:
    ours, theirs = right.get("chances"), given.get("chances")
    if not (ours and theirs) or ours == theirs:
        return None
    exact = all(type(weight) is int for weight in theirs.values())
    our_total, their_total = sum(ours.values()), sum(map(Fraction, theirs.values()))
    for move in ours | theirs:
        wanted = Fraction(ours.get(move, 0), our_total)
        found = Fraction(theirs.get(move, 0)) / their_total
        if abs(found - wanted) > (0 if exact else wanted * _TOLERANCE):
            shown = found if exact else f"{float(found):.6g}"
            message = f"The port gives {move} the chance {shown}, but the rules give it {wanted}."
            return Failure("chances", message, (move,))
    return None


def _views(right: Message, given: Message) -> Failure | None:
    if "views" not in right:
        return None
    for seat, (ours, theirs) in enumerate(zip(right["views"], given["views"], strict=True)):
        if ours != theirs:
            names = [n for n in theirs | ours if ours.get(n, ...) != theirs.get(n, ...)]
            return Failure("view", _misseen(seat, names[0], ours, theirs), tuple(names))
    return None


def _misseen(seat: int, name: str, ours: dict[str, Any], theirs: dict[str, Any]) -> str:
    if name not in theirs:
        return f"The port hides {name} from seat {seat}, but the rules show it."
    shows = f"The port shows seat {seat} that {str(name)[:80]} is {excerpt(theirs[name])}"
    if name not in ours:
        return f"{shows}, but the rules do not show it."
    return f"{shows}, but by the rules it is {excerpt(ours[name])}."
