"""The shipped games. Get one by name with `rulespec.load`."""

from rulespec._base.shipped import RULEBOOK_GAMES as RULEBOOK_GAMES
from rulespec._base.shipped import SHIPPED as SHIPPED

__all__: list[str] = []
