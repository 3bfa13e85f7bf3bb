"""The house rules."""

from typing import NamedTuple

from rulespec import Game


class HouseRules(NamedTuple):
    draw_limit: str
    holding_back: str
    empty_deck: str
    action_cards: str
    last_eight: str
    ace: str
    blocked: str


def house_rules(game: Game) -> HouseRules:
    return HouseRules(
        game.ambiguity(
            "draw-limit",
            {
                "one": "A player draws at most one card in a turn.",
                "three": "They draw up to three.",
                "five": "They draw up to five.",
                "none": "They draw for as long as there are cards.",
            },
            cites="draw from the deck",
            why="Nothing says to draw again.",
        ),
        game.ambiguity(
            "holding-back",
            {
                "never": "A player who can play a card has to.",
                "to-draw": "They may draw instead, but not pass.",
                "freely": "They may draw instead, and pass when they may draw no more.",
            },
            cites="Play a card if you can",
            why="It is worded as an order.",
        ),
        game.ambiguity(
            "empty-deck",
            {
                "when-needed": "The discards are shuffled when a card is to be drawn.",
                "at-once": "They are shuffled as soon as the deck is empty.",
                "never": "They are not shuffled, and play goes on without drawing.",
            },
            cites="When the deck runs out",
            why="Nobody misses the deck until they have to draw.",
        ),
        game.ambiguity(
            "action-cards",
            {
                "stacking": "Queens, aces and twos act, and a two may answer a two.",
                "no-stacking": "They act, but a debt is always picked up.",
                "none": "They are ordinary cards.",
            },
            cites=["A queen makes", "An ace turns", "A two makes", "You cannot put", "answer with"],
            why="The rulebook lists them, though many play without.",
        ),
        game.ambiguity(
            "last-eight",
            {"allowed": "A player may go out on an eight.", "forbidden": "They may not."},
            cites="play their last card",
            why="No exception is made.",
        ),
        game.ambiguity(
            "ace",
            {"one": "An ace counts 1.", "ten": "It counts 10, like a king."},
            cites="an ace 1",
            why="The rulebook says so, though many count it high.",
        ),
        game.ambiguity(
            "blocked",
            {
                "all-pass": "The game ends when each player has passed once.",
                "one-more": "The first who passed gets one more turn.",
            },
            cites="everyone passes in turn",
            why="Nothing has changed since that player passed.",
        ),
    )
