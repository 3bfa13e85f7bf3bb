"""Hypothesis strategies that damage valid input, since pure junk seldom gets past a first check."""

import json

from hypothesis import settings
from hypothesis import strategies as st

QUICK = settings(max_examples=100)

_SCRAPS = [
    *"\"',;\t|\n\r\0\x1a\f\u2028\ufeff+-=#>*.:{}[]\\ 019eé²٣。•",
    *("<!--", "-->", "\n\n", "\n- ", "\n> ", "\n1. ", "\n---\n", "    ", "1e99", "9" * 5000),
]
_ODD = [
    None,
    True,
    -1,
    0,
    1,
    2,
    0.5,
    10**400,
    float("nan"),
    float("inf"),
    "",
    "\0",
    "\ud800",
    [],
    {},
]

texts = st.lists(st.sampled_from(_SCRAPS) | st.text(max_size=5), max_size=20).map("".join)
json_values = st.recursive(
    st.sampled_from(_ODD) | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=4,
)


@st.composite
def damaged(draw, data):
    """The bytes with a few stretches cut out, replaced or added."""
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.sampled_from(range(len(data) + 1)))
        end = start + draw(st.sampled_from([0, 0, 1, 2, 9, len(data)]))
        new = draw(st.sampled_from(_SCRAPS).map(str.encode) | st.binary(max_size=2))
        data = data[:start] + new + data[end:]
    return data


@st.composite
def altered(draw, document):
    """A copy of a JSON document, with one part dropped, or replaced by junk or by another part."""
    root = json.loads(json.dumps([document]))
    places = list(_places(root))
    holder, key = draw(st.sampled_from(places))
    if holder is not root and draw(st.integers(0, 5)) == 5:
        del holder[key]
    else:
        parts = st.sampled_from(places).map(lambda p: json.loads(json.dumps(p[0][p[1]])))
        holder[key] = draw(st.sampled_from(_ODD) | json_values | parts)
    return root[0]


def bad_json(document):
    """The bytes of a JSON file that is nearly this document, or nothing like it."""
    changed = altered(document).map(lambda value: json.dumps(value).encode())
    return st.integers(0, 5).flatmap(
        lambda n: (
            changed if n < 4 else damaged(json.dumps(document).encode()) if n < 5 else st.binary()
        )
    )


def _places(holder):
    for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from _places(holder[key])
