"""Making English of names. These are guesses, which a spec's own phrases overrule."""

import re
from collections.abc import Mapping, Sequence
from string import Formatter

PREPOSITIONS = frozenset(
    {"above", "at", "behind", "below", "by", "from", "in", "into", "on", "onto", "to", "under"}
)
_PARTICIPLE = re.compile(
    r"\w+[^e]ed|aside|out|led|left|held|kept|laid|paid|lost|won|spent|dealt|sold|bought|built"
    r"|drawn|thrown|shown|taken|chosen|hidden|seen"
)


def spaced(name: str) -> str:
    return name.replace("_", " ").replace(".", " ").lstrip("=").strip()


def as_words(name: str) -> str:
    """For the name of a place or a parameter. A value, such as `hearts-2`, keeps its hyphens."""
    return " ".join(spaced(name).replace("-", " ").split()) or name


def is_noun(words: str) -> bool:
    """Whether it can follow `the`, unlike `turned` or `at risk`."""
    parts = words.split()
    return len(words) > 1 and not (parts[0] in PREPOSITIONS or _PARTICIPLE.fullmatch(parts[-1]))


def is_plural(words: str) -> bool:
    return bool(re.search(r"\w[^isu]s$", words))


def ordinal(number: int) -> str:
    last = 0 if number % 100 in (11, 12, 13) else number % 10
    return f"{number}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(last, 'th') }"


def joined(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def series(parts: Sequence[str], most: int) -> str:
    """Such as `a, b and c`, or `a, b and 3 more`."""
    return joined([*parts[:most], *[f"{len(parts) - most} more"] * (len(parts) > most)])


def quoted(words: str) -> str:
    return f"“{words.replace('“', '‘').replace('”', '’')}”"


def fields_of(phrase: str) -> set[str]:
    return {name for _, name, _, _ in Formatter().parse(phrase) if name}


def filled(phrase: str, fields: Mapping[str, str]) -> str:
    parts = Formatter().parse(phrase)
    return "".join(text + (fields[name] if name else "") for text, name, _, _ in parts)
