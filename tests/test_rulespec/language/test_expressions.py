"""Expressions mean what the same text means in plain Python."""

import math
import pickle
from itertools import product
from random import Random
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulespec import FaultError, choose, load, total, when
from rulespec._core import nodes
from rulespec._core.evaluate import Program
from rulespec._loading import with_policies
from tests.small_games import built, play

X, Y, Z = nodes.var("x", -3, 3), nodes.var("y", 0, 3), nodes.var("z", 0, 1)
POINTS = list(product(range(-3, 4), range(4), range(2)))

# Each maker, the kinds of its operands and of its result, and its meaning.
OPERATORS = [
    (nodes.add, "nn", "n", lambda a, b: a + b),
    (nodes.add, "nnn", "n", lambda a, b, c: a + b + c),
    (nodes.sub, "nn", "n", lambda a, b: a - b),
    (nodes.mul, "nn", "n", lambda a, b: a * b),
    (nodes.div, "nn", "n", lambda a, b: a // b if b else 0),
    (nodes.mod, "nn", "n", lambda a, b: a % b if b else 0),
    (nodes.ite, "cnn", "n", lambda c, a, b: a if c else b),
    (lambda a, b: nodes.ite(nodes.lt(a, b), a, b), "nn", "n", min),
    (lambda a, b: nodes.ite(nodes.lt(a, b), b, a), "nn", "n", max),
    (
        lambda a, b, c: nodes.ite(nodes.eq(a, b), c, a),
        "nnn",
        "n",
        lambda a, b, c: c if a == b else a,
    ),
    (nodes.pick, "nn", "n", lambda i, a: a),
    (nodes.pick, "nnn", "n", lambda i, a, b: a if i == 0 else b),
    (nodes.pick, "nnnnn", "n", lambda i, *o: o[i] if 0 <= i < 4 else o[-1]),
    (nodes.pick, "ncccc", "c", lambda i, *o: o[i] if 0 <= i < 4 else o[-1]),
    (nodes.ite, "ccc", "c", lambda c, a, b: a if c else b),
    (nodes.eq, "nn", "c", lambda a, b: a == b),
    (nodes.lt, "nn", "c", lambda a, b: a < b),
    (nodes.le, "nn", "c", lambda a, b: a <= b),
    (nodes.not_, "c", "c", lambda a: not a),
    (nodes.and_, "cc", "c", lambda a, b: a and b),
    (nodes.and_, "ccc", "c", lambda a, b, c: a and b and c),
    (nodes.or_, "cc", "c", lambda a, b: a or b),
]


def grown(random, steps):
    """Nodes built from earlier ones, each with its value at every point by plain Python."""
    numbers = [(v, [point[i] for point in POINTS]) for i, v in enumerate([X, Y, Z])]
    constants = [(nodes.const(n), [n] * len(POINTS)) for n in (0, 1, -2, -1, 2, 3)]
    pools = {"n": numbers, "c": [numbers[2]]}
    for _ in range(steps):
        make, kinds, kind, meaning = random.choice(OPERATORS)
        operands = [
            random.choice(pools[k] if random.random() < 0.6 else constants[: 2 if k == "c" else 6])
            for k in kinds
        ]
        node = make(*(operand for operand, _ in operands))
        values = [int(meaning(*row)) for row in zip(*(v for _, v in operands), strict=True)]
        yield node, values
        for pool in {kind, "n"} if node.args else ():
            pools[pool].append((node, values))


def test_simplified_nodes_keep_their_value_and_stay_in_their_interval():
    for seed in range(150):
        made, expected = zip(*grown(Random(seed), 60), strict=True)
        program = Program(made, [X, Y, Z])
        assert [program(point) for point in POINTS] == [
            list(r) for r in zip(*expected, strict=True)
        ]
        for node, values in zip(made, expected, strict=True):
            assert node.low <= min(values) and max(values) <= node.high


def test_substituting_constants_folds_a_node_to_its_value():
    for seed in range(100):
        made, expected = zip(*grown(Random(seed), 40), strict=True)
        at = seed % len(POINTS)
        folded = nodes.substitute(
            made, dict(zip([X, Y, Z], map(nodes.const, POINTS[at]), strict=True))
        )
        assert folded == [nodes.const(values[at]) for values in expected]


def stored(expression, x, y):
    """The value of an expression of two numbers, as a rule works it out."""

    @built
    def game(game):
        a = game.variable("a", of=range(-9, 10), start=x)
        b = game.variable("b", of=range(-9, 10), start=y)
        out = game.variable("out", of=range(-99, 100))
        game.rule()(lambda: when().then(out.set(total(expression(a, b)))))

    return play(game, "<lambda>")["out"]


@given(st.integers(-9, 9), st.integers(-9, 9).filter(bool))
def test_division_rounds_down_and_the_remainder_takes_the_divisors_sign(x, y):
    assert stored(lambda a, b: a // b, x, y) == math.floor(x / y)
    assert stored(lambda a, b: a % b, x, y) == x - y * math.floor(x / y)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        (lambda a, b: (b != 0) & (a // b > 1), 0),
        (lambda a, b: (b == 0) | (a % b > 1), 1),
        (lambda a, b: (b != 0).implies(a // b > 1), 1),
        (lambda a, b: choose(b == 0, 7, a // b), 7),
        (lambda a, b: (b > 0) & ((b - 1).map([4, 5]) == 4), 0),
    ],
)
def test_an_operand_that_is_ruled_out_does_not_fault(expression, expected):
    assert stored(expression, 5, 0) == expected


@pytest.mark.parametrize(
    ("expression", "problem"),
    [
        (lambda a, b: (a // b > 1) & (b != 0), "division by zero"),
        (lambda a, b: 0 * (a % b), "division by zero"),
        (lambda a, b: a * 20, "`out` leaves its range"),
        (lambda a, b: (b - 1).map([4, 5]), "the list has no such index"),
        (lambda a, b: choose(b == 0, None, 3) + 1, "an empty value is used"),
    ],
)
def test_a_fault_names_its_place_and_cause(expression, problem):
    with pytest.raises(FaultError, match=rf"test_expressions.py:\d+: {problem}"):
        stored(expression, 5, 0)


def test_enumerations_that_overlap_compare_and_convert_by_member():
    @built
    def game(game):
        wide = game.variable("wide", of=[None, "a", "b", "c"])
        narrow = game.variable("narrow", of=["c", "a"])
        same = game.variable("same", of=bool | None)

        @game.rule()
        def put(letter: "Literal['a', 'b', 'c']"):
            return when().then(wide.set(letter))

        @game.rule()
        def copy():
            return when().then(same.set(wide == narrow), narrow.set(wide))

    assert play(game, "put(c)", "copy")["same"] == "true"
    assert play(game, "put(a)", "copy").view().items() >= {("narrow", "a"), ("same", "false")}
    for opening in (["put(b)"], []):
        with pytest.raises(FaultError, match="`narrow` leaves its range"):
            play(game, *opening, "copy")


def test_two_writes_that_meet_only_in_play_are_a_fault_there():
    @built
    def game(game):
        row = game.array("row", per=range(2), of=range(3))
        at = game.variable("at", of=range(2))

        @game.rule()
        def both():
            return when().then(row[at].set(1), row[1].set(2), at.set(1))

    with pytest.raises(FaultError, match=r"`row\[1\]` is written twice"):
        play(game, "both", "both")


def test_a_deep_expression_needs_no_recursion_and_pickles_to_the_same_node():
    node, expected = X, 2
    for step in range(1500):
        node = nodes.mod(nodes.add(node, nodes.const(step + 5)), nodes.add(Y, nodes.const(2)))
        expected = (expected + step + 5) % 5
    assert Program([node], [X, Y])([2, 3]) == [expected]
    assert pickle.loads(pickle.dumps(node)) is node


def test_a_pickled_game_plays_on_and_keeps_its_nodes():
    game = with_policies(load("pig", parameters={"goal": 9}), "hold-at")
    copy = pickle.loads(pickle.dumps(game))
    assert [move.guard for move in copy.moves] == [move.guard for move in game.moves]
    assert play(copy, "roll", "shows(6)", "roll", "shows(3)").result.winners == (0,)


def test_a_number_substituted_for_a_flag_becomes_a_condition():
    flag, other, n = nodes.var("flag", 0, 1), nodes.var("other", 0, 1), nodes.var("n", -1, 2)
    uses = [nodes.not_(flag), nodes.and_(flag, other), nodes.ite(flag, n, other)]
    is_set = nodes.ne(n, nodes.FALSE)
    assert nodes.substitute(uses, {flag: n}) == nodes.substitute(uses, {flag: is_set})
