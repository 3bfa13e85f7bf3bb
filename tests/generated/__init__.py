"""Random small games, written through the public language, and what is true of them.

| Where | Job |
| --- | --- |
| `recipe` | A spec as plain data |
| `terms`, `sketch`, `features`, `flow`, `inventing` | Make a recipe from a seed |
| `changes` | Rewrite a recipe, or plant a change in it |
| `declaring` | Say a recipe in the rule language |
| `model/` | What a recipe means, in plain Python, with nothing from rulespec |
| `oracles/` | Answers by brute force, on the model alone |
| `checks/` | Hold rulespec against both. `python -m tests.generated` runs them |

To add a word of the language, offer it in `features`, say it in `declaring`, and give its meaning
in `model/`. A game may have stuck positions, endless play and, unless `faults=False`, faults.
"""

from hypothesis import strategies as st

from .declaring import build
from .inventing import invent


def game_from_seed(seed, *, faults=True):
    return build(invent(seed, faults=faults).recipe)


def games():
    # Drawing each choice through Hypothesis would favour games in which nothing can happen.
    return st.integers(0, 2**32).map(game_from_seed)
