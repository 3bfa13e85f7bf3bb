"""Where the sentences of a paragraph begin and end."""

import re
from collections.abc import Iterator

from .blocks import Span

_CLOSERS = "\"')*_\u2019\u201c\u201d\u00ab\u00bb"
_END = re.compile(
    rf"(?P<stop>[.!?\u061f\u0964]+)[{_CLOSERS}]*(?:\s+(?=(?P<next>\S)))?"
    r"|[\u3002\uff01\uff1f\uff61]+[\u300d\u300f\uff09\u2019\u201d]*"
)
_LETTER = r"[^\W\d_]"
_ABBREVIATION = re.compile(
    r"(?<![\w.])(?:Capt|Col|Dr|Hr|Lt|Mlle|Mme|Mrs?|Ms|Mt|Prof|Rev|Sgt|Sra?|St"
    r"|(?i:approx|bzw|ca|cf|evtl|ggf|incl|inkl|sog|vgl|vs|zzgl)"
    rf"|(?:{_LETTER}\. ?)+{_LETTER})\.$"
)
_BEFORE_A_NUMBER = re.compile(r"\b(?i:abb|fig|max|min|no|nr|pp?|(?-i:S))\.$")
_BEFORE_AN_INITIAL = re.compile(rf"(?<![\w.]){_LETTER}\. {_LETTER}\.")
_LOOK_BACK = 12


def split(text: str, start: int, end: int) -> Iterator[Span]:
    """The sentences between two places, without the space around them."""
    stops = [stop.end() for stop in _END.finditer(text, start, end) if _ends_a_sentence(stop)]
    for stop in [*stops, end]:
        sentence = text[start:stop]
        if any(letter.isalpha() for letter in sentence):
            yield stop - len(sentence.lstrip()), start + len(sentence.rstrip())
        start = stop


def _ends_a_sentence(stop: re.Match[str]) -> bool:
    if not stop["stop"]:  # Chinese and Japanese leave no space
        return True
    if not stop["next"] or stop["next"].islower():
        return False
    text, dot = stop.string, stop.end("stop")
    near = max(stop.pos, dot - _LOOK_BACK)
    return not (
        _ABBREVIATION.search(text, near, dot)
        or (stop["next"].isdigit() and _BEFORE_A_NUMBER.search(text, near, dot))
        or _BEFORE_AN_INITIAL.match(text, dot - 2)
    )
