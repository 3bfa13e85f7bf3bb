import pytest
from scipy import stats

from verify._results.figures import Figure, difference, mean, share


@pytest.mark.parametrize(("count", "games"), [(0, 20), (1, 29), (81, 263), (7, 7), (9300, 10**6)])
def test_a_share_has_wilsons_interval(count, games):
    figure = share(count, games)
    expected = stats.binomtest(count, games).proportion_ci(method="wilson")
    assert (figure.value, figure.low, figure.high) == pytest.approx((count / games, *expected))


@pytest.mark.parametrize("histogram", [{1: 1, 4: 1}, {2: 5, 3: 9, 40: 1}, {0: 900, 7: 800}])
def test_a_mean_has_students_interval(histogram):
    values = [value for value, count in histogram.items() for _ in range(count)]
    figure = mean(histogram)
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert (figure.low, figure.high) == pytest.approx(tuple(expected))


def test_nothing_has_no_mean():
    assert mean({}) is None


def test_a_difference_of_shares_has_newcombes_interval():
    # The usual worked example of this method: 56 of 70 against 48 of 80.
    figure = difference(share(48, 80), share(56, 70))
    assert (figure.value, figure.low, figure.high) == pytest.approx((0.2, 0.0524, 0.3339), abs=1e-4)


def test_the_errors_of_computed_figures_add_up():
    figure = difference(Figure(1, 0.5, 1.25, "computed"), Figure(3, 2.75, 3.5, "computed"))
    assert figure == Figure(2, 1.5, 3, "computed")
