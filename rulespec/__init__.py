"""Write a game's rules down once, and play them on the reference interpreter."""

from rulespec._base.errors import FaultError, IllegalMoveError, LimitError, RulespecError, SpecError
from rulespec._base.tiles import Panel, Tile
from rulespec._core.about import Ambiguity
from rulespec._core.spec import Spec
from rulespec._core.system import System
from rulespec._display.picture import Picture
from rulespec._interpreter.state import Result, State, start
from rulespec._interpreter.view import View
from rulespec._language.arrays import Array
from rulespec._language.components.boards import Board, Field, Grid, Track
from rulespec._language.components.decks import Deck, Discards
from rulespec._language.components.dice import Dice, Die
from rulespec._language.components.piles import Hand, Pile
from rulespec._language.components.secrets import SecretChoices
from rulespec._language.draft import Restriction
from rulespec._language.effects import Cell, Effect, Rule, when
from rulespec._language.expr import Expr, choose, every, some, total
from rulespec._language.extremes import largest, smallest
from rulespec._language.game import Game
from rulespec._language.ordering import in_order, repeat
from rulespec._language.partnerships import Partnerships
from rulespec._language.policy import Player
from rulespec._language.spec import spec
from rulespec._language.tables import Column
from rulespec._language.turns import TurnOrder
from rulespec._loading import load
from rulespec._trace import Trace, random_deal

__all__ = [
    "Ambiguity",
    "Array",
    "Board",
    "Cell",
    "Column",
    "Deck",
    "Dice",
    "Die",
    "Discards",
    "Effect",
    "Expr",
    "FaultError",
    "Field",
    "Game",
    "Grid",
    "Hand",
    "IllegalMoveError",
    "LimitError",
    "Panel",
    "Partnerships",
    "Picture",
    "Pile",
    "Player",
    "Restriction",
    "Result",
    "Rule",
    "RulespecError",
    "SecretChoices",
    "Spec",
    "SpecError",
    "State",
    "System",
    "Tile",
    "Trace",
    "Track",
    "TurnOrder",
    "View",
    "choose",
    "every",
    "in_order",
    "largest",
    "load",
    "random_deal",
    "repeat",
    "smallest",
    "some",
    "spec",
    "start",
    "total",
    "when",
]
