"""Plain signs, for a terminal or file whose encoding lacks ours."""

import codecs

STAND_INS = "rulespec-stand-ins"
"""A value for a stream's `errors`."""

_PLAIN = {
    "✓": "+", "✗": "X", "≠": "!=", "≈": "~", "→": "->", "−": "-",
    "▲": "^", "×": "x", "·": ".", "…": "...",
}  # fmt: skip


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return _PLAIN.get(error.object[error.start], "?"), error.start + 1


codecs.register_error(STAND_INS, _stand_in)
