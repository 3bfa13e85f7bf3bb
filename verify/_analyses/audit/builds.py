"""One game under the readings that an audit tries, each built once."""

from collections.abc import Mapping

from rulespec import RulespecError, System
from rulespec._language.lowering import lower
from rulespec._loading import redraft
from verify._transforms.playable import Playable
from .evidence import DEFAULTS, Variant


class Builds:
    def __init__(self, bases: Mapping[int, System]) -> None:
        self.systems = {(count, DEFAULTS): base for count, base in bases.items()}
        self.refusals: dict[tuple[int, Variant], str] = {}
        """What the spec said to readings that it would not be built under."""
        self._playables: dict[tuple[int, Variant], Playable] = {}

    def system(self, count: int, variant: Variant) -> System:
        if (count, variant) not in self.systems:
            draft = redraft(self.systems[count, DEFAULTS], dict(variant))
            self.systems[count, variant] = lower(draft)
        return self.systems[count, variant]

    def playable(self, count: int, variant: Variant) -> Playable:
        key, draft = (count, variant), None
        if key not in self.systems:  # one run of the spec then serves a policy too
            draft = redraft(self.systems[count, DEFAULTS], dict(variant))
            self.systems[key] = lower(draft)
        if key not in self._playables:
            self._playables[key] = Playable.of(self.systems[key], draft)
        return self._playables[key]

    def drop_policies(self, count: int, variant: Variant) -> None:
        """They take much memory, and can be built again."""
        self._playables.pop((count, variant), None)

    def allows(self, count: int, variant: Variant, *, played: bool = True) -> bool:
        """Whether it can be built, with its policies if it is to be played."""
        try:
            if (count, variant) not in self.refusals:
                (self.playable if played else self.system)(count, variant)
        except RulespecError as error:
            self.refusals[count, variant] = str(error)
        return (count, variant) not in self.refusals
