"""The phrases that a spec gives to its places, moves, policies and conditions."""

from collections.abc import Collection
from string import Formatter

from rulespec._base.errors import listing, unknown
from rulespec._core.about import Keys, PhraseKey
from rulespec._core.system import Place
from .draft import Draft
from .expr import Expr, condition
from .mistakes import mistake


def give_phrase(draft: Draft, what: object, text: str) -> None:
    key, fields = _meant(draft, what)
    if not (isinstance(text, str) and text.strip()):
        raise mistake("A phrase is some words.", 'Write game.phrase("pot", "the pot").')
    if key in draft.phrases and not isinstance(what, Expr):  # two conditions may come out equal
        raise mistake("This has a phrase already.", "Keep one of the two.")
    mend = f"It may have {listing(f'{{{name}}}' for name in fields) or 'no fields'}."
    try:
        parts = list(Formatter().parse(text))
    except ValueError:
        raise mistake("A brace in the phrase has no partner.", "Write {{ for a brace.") from None
    for _, name, form, conversion in parts:
        if name is not None and name not in fields:
            raise mistake(f"The phrase cannot fill in {{{name}}}.", mend)
        if form or conversion:
            raise mistake("A field of a phrase is a bare name.", mend)
    draft.phrases.setdefault(key, " ".join(text.split()))


def _meant(draft: Draft, what: object) -> tuple[PhraseKey, Collection[str]]:
    """What is given a phrase, and the fields that it may have."""
    if isinstance(what, Expr):
        return condition(what)._node, ()
    known: dict[str, tuple[PhraseKey, Collection[str]]] = {
        rule.name: (("rule", rule.name), rule.parameters) for rule in draft.rules
    }
    if not callable(what):
        known |= {name: (("policy", name), ()) for name in draft.policies}
        for name, keyed in _places(draft).items():
            known[name] = ("place", name), ["key", *_parts_of_keys(draft, name)] * keyed
    called: object = getattr(what, "__name__", None) or what
    if not isinstance(called, str):
        raise mistake("A phrase is for a name, a rule or a condition.", "Put the name in quotes.")
    if called not in known:
        raise mistake(unknown("place, rule or policy", called, known), "Declare it first.")
    return known[called]


def _places(draft: Draft) -> dict[str, bool]:
    """Whether each has keys. A pile's top can have a phrase of its own."""
    places = {sight.place.component: bool(sight.place.keys) for sight in draft.shown}
    for component in draft.components:
        name, keys = Place.called(component.name)
        places[name] = bool(keys or component.rows[0][0] or component.kind == "array")
        if component.kind == "pile":
            places[f"{name}.top"] = places[name]
    return places


def _parts_of_keys(draft: Draft, place: str) -> list[str]:
    """The fields that every key has, if all are tuples."""
    keys = draft.keys.get(place) or draft.keys.get(place.removesuffix(".top"), Keys())
    return [f"key[{number}]" for number in range(min(map(len, keys.parts.values()), default=0))]
