"""Saying a term as a person would. Nothing here changes its value."""

import operator
from collections.abc import Callable

from .explaining import Known, explain
from .terms import (
    NULL,
    Term,
    Truth,
    block,
    call,
    const,
    entries_of,
    joined,
    method,
    parts,
    rewritten,
    term,
    var,
)

_OPPOSITES = {"===": "!==", "!==": "===", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_MIRRORED = {"===": "===", "!==": "!==", "<": ">", ">=": "<=", ">": "<", "<=": ">="}
_BY_KEY = {"withLargest": "largestBy", "withSmallest": "smallestBy"}
_MEANINGS = {
    "===": operator.eq, "!==": operator.ne, "<": operator.lt, "<=": operator.le,
    ">": operator.gt, ">=": operator.ge,
}  # fmt: skip


def tidy(root: Term) -> Term:
    return rewritten(root, _tidied)


def _tidied(found: Term) -> Term:
    rule = _RULES.get(found.op)
    return rule(found) if rule else found


def _make(op: str, *args: Term) -> Term:
    return _tidied(term(op, *args))


def _number(found: Term) -> int | None:
    return found.data if found.op == "const" and type(found.data) is int else None


def _truth(found: Term) -> bool | None:
    return found.data.value if found.op == "const" and isinstance(found.data, Truth) else None


def _connective(found: Term) -> Term:
    decisive = found.op == "||"
    items = [i for i in joined(found.op, found.args).args if _truth(i) is not (not decisive)]
    if any(_truth(item) is decisive for item in items):
        return const(decisive)
    items = list(dict.fromkeys(items))
    return term(found.op, *items) if items[1:] else items[0] if items else const(not decisive)


def _negation(found: Term) -> Term:
    [inner] = found.args
    if _truth(inner) is not None:
        return const(not _truth(inner))
    if inner.op in ("&&", "||") and all(i.op in _OPPOSITES or i.op == "!" for i in inner.args):
        return _make("||" if inner.op == "&&" else "&&", *(_make("!", i) for i in inner.args))
    if inner.op in _OPPOSITES:
        return term(_OPPOSITES[inner.op], *inner.args)
    return inner.args[0] if inner.op == "!" else found


def _comparison(found: Term) -> Term:
    a, b = found.args
    if a.op == b.op == "const" and (found.op in ("===", "!==") or type(a.data) is type(b.data)):
        return const(_MEANINGS[found.op](a.data, b.data))
    if a.op == "const" != b.op:
        return _make(_MIRRORED[found.op], b, a)
    if _truth(b) is not None:
        return a if _truth(b) == (found.op == "===") else _make("!", a)
    return found


def _sum(found: Term) -> Term:
    items = joined("+", found.args).args
    constant = sum(_number(item) or 0 for item in items)
    rest = [item for item in items if _number(item) is None]
    if rest and rest[0].op == "negative":
        rest.sort(key=lambda item: item.op == "negative")
    if constant or not rest:
        leads = constant > 0 and bool(rest) and rest[0].op == "negative"
        rest.insert(0 if leads else len(rest), const(constant))
    return term("+", *rest) if rest[1:] else rest[0]


def _difference(found: Term) -> Term:
    return _make("+", found.args[0], _make("negative", found.args[1]))


def _negative(found: Term) -> Term:
    [inner] = found.args
    if (number := _number(inner)) is not None:
        return const(-number)
    if inner.op == "+" and any(item.op == "negative" for item in inner.args):
        return _make("+", *(_make("negative", item) for item in inner.args))
    return inner.args[0] if inner.op == "negative" else found


def _product(found: Term) -> Term:
    for a, b in (found.args, found.args[::-1]):
        factor, other = _number(a), _number(b)
        if factor is not None and other is not None:
            return const(factor * other)
        if factor in (1, -1):
            return b if factor == 1 else _make("negative", b)
    return found


def _choice(found: Term) -> Term:
    test, yes, no = found.args
    if _truth(test) is not None or yes is no:
        return no if _truth(test) is False else yes
    if _truth(yes) is not None:
        return _make("||", test, no) if _truth(yes) else _make("&&", _make("!", test), no)
    if _truth(no) is not None:
        return _make("||", _make("!", test), yes) if _truth(no) else _make("&&", test, yes)
    if test.op == "===" and test.args[0] is no and test.args[1].shape is NULL.shape:
        return term("??", no, yes) if test.args[1].data is None else found
    return term("?:", test.args[0], no, yes) if test.op == "!" else found


def _lookup(found: Term) -> Term:
    key, entries = found.args
    if entries.op == "const":
        pairs = entries_of(entries.data)
        if key.op == "const" and key.data in pairs:
            return const(pairs[key.data])
        known = [Known(key, dict(enumerate(pairs)))]
        if simpler := explain(dict(enumerate(pairs.values())), entries.noun, known):
            return tidy(simpler)
    return term("index", entries, key)


def _spread(found: Term) -> Term:
    items = (
        part
        for item in found.args
        for part in (
            item.args[0].args if item.op == "..." and item.args[0].op == "array" else [item]
        )
    )
    found = found.with_args(items)
    is_whole = found.op == "array" and [item.op for item in found.args] == ["..."]
    return found.args[0].args[0] if is_whole else found


def _call(found: Term) -> Term:
    found = _spread(found)
    args = found.args
    if found.data == "Number" and _truth(args[0]) is not None:
        return const(int(bool(_truth(args[0]))))
    if found.data in ("Math.max", "Math.min") and args[0].op == "..." and not args[1:]:
        if (numbers := args[0].args[0]).op == "const":
            return const((max if found.data == "Math.max" else min)(numbers.data))
    elif found.data in ("Math.max", "Math.min") and not args[1:]:
        return args[0]
    if found.data == "inOrder":
        return found.with_args(arg for arg in args if arg.op != "arrow" or arg.args[0].args)
    is_by_key = found.data in _BY_KEY and args[1].head == ("method", "map", 2)
    if is_by_key and args[0].op == "const" and args[0].data == args[1].args[0].data:
        return call(_BY_KEY[found.data], *args[1].args)
    if found.data == "sumOf" and (body := args[1].args[0]).head == ("call", "Number", 1):
        return call("countOf", args[0], args[1].with_args(body.args))
    return found


def _method(found: Term) -> Term:
    if found.data in ("some", "every") and not isinstance(found.args[1].data[0], tuple):
        items, each = found.args
        counter, [body] = var(each.data[0]), each.args
        is_search = body.op == ("===" if found.data == "some" else "!==")
        if is_search and body.args[1] is counter and counter not in parts(body.args[0]):
            among = method("includes", items, body.args[0])
            return among if found.data == "some" else term("!", among)
    if found.data == "map" and found.args[1].args[0].data == found.args[1].data[0]:
        return found.args[0]
    return found


def _statements(found: Term) -> Term:
    """Tests read only the old position, so two in a row can be one."""
    done: list[Term] = []
    for new in block(*found.args).args:
        if done and done[-1].op == new.op == "if":
            (test, yes, no), (other, *branches) = done[-1].args, new.args
            if other is test or other is _make("!", test):
                more, less = branches if other is test else branches[::-1]
                done[-1] = _make("if", test, block(yes, more), block(no, less))
                continue
        done.append(new)
    return block(*done)


def _if(found: Term) -> Term:
    test, yes, no = found.args
    if _truth(test) is not None or yes is no:
        return no if _truth(test) is False else yes
    if not yes.args or (no.args and test.op in ("!", "!==")):
        return _make("if", _make("!", test), no, yes)
    if [item.op for item in yes.args] == ["if"] and not no.args and not yes.args[0].args[2].args:
        inner, then, _ = yes.args[0].args
        return term("if", _make("&&", test, inner), then, no)
    return found


def _for(found: Term) -> Term:
    return found if found.args[1].args else block()


def _increase(found: Term) -> Term:
    place, amount = found.args
    if amount.op == "negative" or (_number(amount) or 0) < 0:
        return term("-=", place, _make("negative", amount))
    return block() if _number(amount) == 0 else found


def _refusal(found: Term) -> Term:
    return term("if", _make("!", found.args[0]), block(term("return", const(found.data))), block())


_RULES: dict[str, Callable[[Term], Term]] = {
    "&&": _connective, "||": _connective, "!": _negation, "+": _sum, "-": _difference,
    "negative": _negative, "*": _product, "?:": _choice, "lookup": _lookup, "array": _spread,
    "call": _call, "method": _method, "block": _statements, "sequence": _statements, "if": _if,
    "for": _for, "+=": _increase, "require": lambda found: _if(_refusal(found)),
    **dict.fromkeys(_OPPOSITES, _comparison),
}  # fmt: skip
