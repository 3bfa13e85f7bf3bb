"""A game whose picture is written as its author pleases, with much of Python in it."""

import math
import re
import string
import textwrap
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum
from functools import lru_cache, partial
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import rulespec as rs
from rulespec import Panel, Tile, spec, when


class Ware(IntEnum):
    FISH = 1
    SALT = 2
    SILK = 3

    @property
    def icon(self):
        return "🐟🧂🧵"[self - 1]

    def can_be_sold(self, hand):  # the spec's, which the picture must not take along
        return when(hand.has(self))


class Mood(Enum):
    CALM = "green"
    WILD = "red"


@dataclass(frozen=True, order=True)
class Stall:
    price: int
    ware: Ware
    cry: str = "Fresh from the boats, and none cheaper!"
    tags: tuple[str, ...] = field(default_factory=tuple)

    def tile(self, sold=False):
        return Tile(f"{self.ware.name.title():.<6}{self.price / 3:.2f}", icon=self.ware.icon)


class Booth(Stall):
    def tile(self):
        return replace(super().tile(), shape="chip")


class Corner(NamedTuple):
    row: int
    col: int = 0


STALLS = sorted(Booth(7 - 2 * ware, ware) for ware in Ware)
USUAL = Counter("abbccc")
VOWEL = re.compile("[aeiou]")
card = partial(Tile, shape="card")
SHORT, LONG = (lambda text: text[:2]), (lambda text: text * 2)


@lru_cache
def stars(count):
    return "★" + stars(count - 1) if count else ""


def drawn_for(town):
    def picture(game, view, *, width=14):
        def face(name: str) -> Tile:
            return card(SHORT(name).upper(), colour="blue", icon=Ware[name.upper()].icon)

        coins = [view[f"coins[{seat}]"] for seat in range(game.players)]
        match coins:
            case [a, b] if a == b:
                mood = Mood.CALM
            case _:
                mood = Mood("red")
        yield rs.Panel(town, [[stall.tile() for stall in STALLS], [Tile(mood, colour=mood.value)]])
        by_text = defaultdict(int)
        for seat in range(game.players):
            hand = view.tiles(f"hand[{seat}]", face)
            for text, alike in groupby(hand, attrgetter("text")):
                by_text[text] += len(list(alike))
            share = f"{coins[seat] / max(sum(coins), 1):.0%}"
            yield Panel(
                string.ascii_uppercase[seat], [hand, [stars(math.isqrt(coins[seat])), share]]
            )
        try:
            first = view["hand[0][fish]"]
        except KeyError:
            first = None
        dearer = replace(STALLS[0], price=sum(coins) % -4)
        notes = [dict(by_text), USUAL.most_common(1), Corner(coins[0]), first, dearer.price]
        cry = "\n".join(textwrap.wrap(VOWEL.sub("*", dearer.cry), width))
        yield Panel(LONG("ab"), [map(str, notes), [card(cry, marked=dearer < STALLS[1])]])

    return picture


@spec(players=2, picture=drawn_for("Market"))
def market(game):
    deck = game.deck("deck", [*Ware] * 3)
    hands = game.hands("hand", of=deck, private=True)
    coins = game.array("coins", per=game.seats, of=range(30))
    game.deal(deck, into=[hands], each=3)

    @game.rule(over={"ware": Ware})
    def sell(ware):
        hand = hands[game.mover]
        return ware.can_be_sold(hand).then(
            hand.remove(ware), coins[game.mover].add(int(ware)), game.end_turn
        )

    game.ending("sold-out", when=hands[1].is_empty, winners=[c >= 6 for c in coins])
