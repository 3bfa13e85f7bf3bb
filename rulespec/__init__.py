"""Write a game's rules down once, and play them on the reference interpreter."""

from rulespec._components.chance import Die
from rulespec._components.grid import Field, Grid
from rulespec._components.piles import Hand, Pile
from rulespec._components.secrets import SecretChoices
from rulespec._core.about import Ambiguity
from rulespec._core.system import System
from rulespec._display.picture import Picture
from rulespec._display.tiles import Panel, Tile
from rulespec._display.view import View
from rulespec._errors import FaultError, IllegalMoveError, LimitError, RulespecError, SpecError
from rulespec._game import Game
from rulespec._interpreter import Result, State, start
from rulespec._language.arrays import Array
from rulespec._language.effects import Cell, Effect, Rule, when
from rulespec._language.expr import Expr, choose, every, some, total
from rulespec._language.extremes import largest, smallest
from rulespec._language.policy import Player
from rulespec._language.spec import Spec, spec
from rulespec._loading import load
from rulespec._tables import Column
from rulespec._trace import Trace, random_deal

__all__ = [
    "Ambiguity",
    "Array",
    "Cell",
    "Column",
    "Die",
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
    "Picture",
    "Pile",
    "Player",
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
    "View",
    "choose",
    "every",
    "largest",
    "load",
    "random_deal",
    "smallest",
    "some",
    "spec",
    "start",
    "total",
    "when",
]
