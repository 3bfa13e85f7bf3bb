import operator
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulespec import load
from rulespec._core import nodes
from rulespec._core.evaluate import Program
from rulespec._core.system import Domain, Variable
from tests.z3_values import evaluate

PIG = load("pig")


def through_z3(roots, values):
    variables = tuple(Variable(v, Domain("int", v.low, v.high), nodes.const(v.low)) for v in values)
    return evaluate(replace(PIG, variables=variables), roots, list(values.values()))


@pytest.mark.parametrize("bound", [7, 1000, 10**30], ids=["narrow", "wide", "huge"])
@pytest.mark.parametrize("a, b", [(7, 2), (-7, 2), (7, -2), (-7, -2), (6, -3), (-7, -1)])
def test_division_and_remainder_follow_python(a, b, bound):
    x, y = nodes.var("x", -bound, bound), nodes.var("y", -7, 7)
    roots = [make(x, by) for by in (y, nodes.const(b)) for make in (nodes.div, nodes.mod)]
    assert through_z3(roots, {x: a, y: b}) == [a // b, a % b] * 2


@pytest.mark.parametrize("bound", [3, 1000])
def test_dividing_by_zero_gives_zero(bound):
    x, y = nodes.var("x", -bound, bound), nodes.var("y", -bound, bound)
    assert through_z3([nodes.div(x, y), nodes.mod(x, y)], {x: -3, y: 0}) == [0, 0]


@pytest.mark.parametrize("index, picked", [(0, 10), (1, 500), (2, -4), (3, -4), (-1, -4)])
def test_a_bad_index_picks_the_last_option(index, picked):
    i = nodes.var("i", -1, 3)
    assert through_z3([nodes.pick(i, *map(nodes.const, (10, 500, -4)))], {i: index}) == [picked]


RANGES = [(0, 1), (-1, 4), (3, 4), (-40, 25), (-130, 127), (0, 4096)]
VARIABLES = [nodes.var(f"x{n}", *bounds) for n, bounds in enumerate(RANGES)]


def compound(numbers):
    tests = st.builds(operator.call, st.sampled_from([nodes.eq, nodes.lt]), numbers, numbers)
    arithmetic = st.sampled_from([nodes.sub, nodes.mul, nodes.div, nodes.mod])
    return st.one_of(
        st.builds(operator.call, st.sampled_from([nodes.and_, nodes.implies]), tests, tests),
        st.builds(operator.call, arithmetic, numbers, numbers),
        st.builds(nodes.add, numbers, numbers, numbers),
        st.builds(nodes.ite, tests, numbers, numbers),
        st.builds(nodes.pick, numbers, numbers, numbers, numbers),
    )


LEAVES = st.sampled_from(VARIABLES) | st.integers(-9, 9).map(nodes.const)


@settings(max_examples=120)
@given(
    st.recursive(LEAVES, compound, max_leaves=10),
    st.tuples(*(st.integers(*bounds) for bounds in RANGES)),
)
def test_any_expression_means_what_it_does_to_the_interpreter(root, values):
    state = dict(zip(VARIABLES, values, strict=True))
    assert through_z3([root], state) == Program([root], VARIABLES)(values)
