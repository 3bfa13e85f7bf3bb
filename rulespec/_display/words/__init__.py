"""Places, moves and policies in words for people: the spec's phrase, or else a default."""

from .english import quoted, series, spaced
from .moves import move_in_words, moves_in_words, rule_in_words
from .places import content_in_words, holding_in_words, place_in_words
from .plays import AUTOMATICALLY, BY_CHANCE, actor_in_words, play_in_words, runs_in_words
from .policies import policy_in_words, seating_name

__all__ = [
    "AUTOMATICALLY",
    "BY_CHANCE",
    "actor_in_words",
    "content_in_words",
    "holding_in_words",
    "move_in_words",
    "moves_in_words",
    "place_in_words",
    "play_in_words",
    "policy_in_words",
    "quoted",
    "rule_in_words",
    "runs_in_words",
    "seating_name",
    "series",
    "spaced",
]
