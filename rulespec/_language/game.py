"""`Game`, which a spec's function is given. This part declares cards, dice and boards."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal

from rulespec._core.system import Place
from rulespec._language.components.boards import Board, Track
from rulespec._language.components.decks import Deck, Discards
from rulespec._language.components.dice import Dice, Die
from rulespec._language.components.holders import alternatives
from rulespec._language.components.looks import Looks
from rulespec._language.components.piles import Pile
from rulespec._language.components.repetition import repetitions
from rulespec._language.components.secrets import SecretChoices
from .arrays import Stored
from .components import dealing, shuffling
from .draft import Cites, Draft
from .effects import Cell, Effect, together
from .expr import Expr, lift
from .mistakes import mistake
from .phrases import give_phrase
from .places import Places, Start
from .types import Finite, values_of


class Game(Places):
    """Everything that a spec can declare.

    `of` and `per` are finite sets: `bool`, a range, an Enum class or a list of plain values.
    `of` may include None, as in `Treasure | None`. A cell starts as None if it can, else as 0,
    False or its first value. What is `hidden` is seen only where :meth:`reveal` says so.
    With a :class:`Deck` for `of`, it is a place for that deck's cards.
    """

    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self._looks = Looks(draft)

    def deck(self, name: str, cards: Iterable[object], *, cites: Cites = ()) -> Deck:
        """Shuffled cards, face down. Everyone sees how many there are. A card may be listed twice.

        The property `NAME-conserved` says that no card is ever lost or made.
        """
        listed = values_of(cards)
        if not listed or None in listed:
            raise mistake(
                "A deck needs cards, and None is no card.", "Give a list of plain values."
            )
        copies = Counter(listed)
        counts = self.hand(
            name, of=list(copies), most=max(copies.values()), start=listed, hidden=True
        )
        self.show(f"{name}.size", counts.size)
        self._draft.cite(cites, "set-up", name)
        return Deck(self, counts, listed, cites)

    def discards(
        self, name: str, *, of: Finite, hidden: bool = False, cites: Cites = ()
    ) -> Discards:
        """A heap on which cards are laid face up. If it is `hidden`, only its top card is seen."""
        self._draft.cite(cites, "set-up", name)
        counts = self._hand(Place.called(name), of, 1, [], hidden)
        self._lay_out(name, "hand", {"": counts}, per=counts._counts)
        heap = Discards(counts, self.variable(f"{name}.top", of=[None, *values_of(of)]))
        # One hint for all cards: a hint for each would be tested against every card's moves.
        self._draft.hints.append((heap.top.is_empty | heap.has(heap.top))._node)
        if isinstance(of, Deck):
            of._add_place(heap)
        return heap

    def dice(
        self,
        name: str,
        count: int,
        *,
        faces: Finite = range(1, 7),
        rolling: bool = False,
        cites: Cites = (),
    ) -> Dice:
        """A pool of dice, which show their first face until they are thrown.

        With `rolling`, the game begins with their throw. A face listed twice is twice as likely.
        """
        listed = values_of(faces)
        if not (isinstance(count, int) and count > 0 and listed) or None in listed:
            raise mistake(
                "A pool needs a number of dice, and faces that are not None.",
                'Write game.dice("dice", 5).',
            )
        cells = self.array(
            name, per=range(count), of=[None, *listed], start=None if rolling else listed[0]
        )
        self._note_meaning(name, "die")
        return Dice(self, cells, listed, cites)

    def board(
        self,
        name: str,
        neighbours: Mapping[Any, Iterable[Any]],
        *,
        of: Finite,
        start: Start = None,
        hidden: bool = False,
        cites: Cites = (),
    ) -> Board:
        """A map of any shape. `neighbours` has each place with those next to it, both ways."""
        self._draft.cite(cites, "set-up", name)
        near: dict[Any, dict[Any, None]] = {place: {} for place in neighbours}
        for place, others in neighbours.items():
            for other in others:
                near[place][other] = near.setdefault(other, {})[place] = None
        cells = self.array(name, per=list(near), of=of, start=start, hidden=hidden)
        self._note_meaning(name, "place")
        return Board(cells, {place: list(others) for place, others in near.items()})

    def track(
        self,
        name: str,
        length: int,
        *,
        of: Finite,
        start: Start = None,
        loop: bool = False,
        hidden: bool = False,
        cites: Cites = (),
    ) -> Track:
        """Places in a line, or in a `loop`, numbered from 0."""
        self._draft.cite(cites, "set-up", name)
        cells = self.array(name, per=range(length), of=of, start=start, hidden=hidden)
        self._note_meaning(name, "place")
        return Track(cells, loop)

    def look(self, what: Stored | Sequence[Stored], *, by: Expr | int | None = None) -> Effect:
        """An effect: a seat, by default the mover, sees what the move leaves in a hidden place.

        They go on seeing it until a move or a shuffle next writes to that cell, pile or hand.
        """
        seat = self.mover if by is None else lift(by)
        return together(self._looks.look(what, seat), Effect((), self._no_seat(seat)))

    def repetitions(self, name: str, *, of: Stored | Sequence[Stored], within: int) -> Expr:
        """How many of the last `within` turns began with the same mover and the same in `of`.

        It is 0 once a player has moved in this turn.
        """
        cells = [cell for found in alternatives(self._draft, of) for cell in found.holder._cells()]
        return repetitions(self._draft, name, cells, within)

    def die(self, name: str, *, faces: Finite = range(1, 7), rolling: bool = False) -> Die:
        """A die. With `rolling`, the game begins with its throw."""
        return Die(
            self,
            name,
            self._draft.internal(Place.called(f"{name}.rolling"), bool, rolling),
            values_of(faces),
        )

    def deal(
        self,
        items: Iterable[object] | Deck,
        *,
        into: Stored | Sequence[Stored],
        each: int | Literal["all"] | None = None,
        such_that: Expr | bool = True,
        cites: Cites = (),
    ) -> None:
        """Shuffle the items and deal them in the set-up. Every deal `such_that` is as likely.

        A cell or discards get one item, and a hand gets `each`. Piles share the rest evenly, as
        far as they have room. Any items left stay in their deck, or else out of play, unseen.
        With `each="all"` the hands share the rest too, and the first ones may get one more.
        """
        self._draft.cite(cites, "set-up", "deal")
        dealing.deal(self._draft, items, into, each, such_that)

    def shuffle(self, name: str, items: Pile | Iterable[Cell], *, cites: Cites = ()) -> Effect:
        """An effect that shuffles a pile or some cells in play, by chance moves of this name.

        They follow the move that has the effect, so they include whatever that move puts there.
        Nothing else happens until the shuffle is done.
        """
        cells = items if isinstance(items, Pile) else list(items)
        left = self._draft.internal(
            Place.called(f"{name}.left"), range(max(len(list(cells)), 1)), 0
        )
        return shuffling.shuffle(self, name, left, cells, cites)

    def secret_choices(self, name: str, *, of: Finite) -> SecretChoices:
        """A simultaneous choice. Seats commit one by one, and see no other's until all have."""
        cells = self.array(name, per=self.seats, of=[None, *values_of(of)], hidden=True)
        choices = SecretChoices(self, cells)
        self.reveal(cells, when=choices.all_made)
        for seat in self.seats:
            self.reveal(cells[seat], to=seat)
        return choices

    def phrase(self, what: str | Callable[..., object] | Expr, text: str) -> None:
        """Give words for people to a place, a rule or a policy, by its name, or to a condition.

        `{key}` stands for a place's key, and `{key[0]}` for the first part of a key that is a
        tuple. A rule's parameters go in braces too.
        """
        give_phrase(self._draft, what, text)
