"""Forgetting, for the policies called `memory`."""

from fractions import Fraction

from rulespec import Array, Cell, Effect, Game, Player, when


def forget_parameter(game: Game) -> Fraction:
    meaning = "For the policy `memory`: the chance of forgetting each fact at each new turn."
    return game.parameter("forget", Fraction(0), meaning=meaning)


def fading(me: Player, memory: Array[Cell], forget: Fraction) -> list[Effect]:
    return [when(me.new_turn, me.chance(forget)).then(fact.set(None)) for fact in memory]
