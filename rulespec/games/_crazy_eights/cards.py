"""The pack."""

from typing import NamedTuple


class Card(NamedTuple):
    suit: str
    rank: str


SUITS = ("clubs", "diamonds", "hearts", "spades")
RANKS = (*map(str, range(2, 11)), "jack", "queen", "king", "ace")
CARDS = [Card(suit, rank) for suit in SUITS for rank in RANKS]
