"""On specs that nobody chose, rulespec agrees with the plain model and with brute force."""

from collections import Counter
from functools import cache

import pytest

from tests.generated.__main__ import main
from tests.generated.checks import CHECKS, Case, outcome

SEEDS = range(300)
case = cache(Case)


@pytest.mark.parametrize("name", CHECKS)
def test_rulespec_agrees_with_brute_force(name):
    check, every = CHECKS[name]
    found = {seed: outcome(check, case(seed)) for seed in SEEDS[:: min(every, 60)]}
    assert {seed: why for seed, (status, why) in found.items() if status == "failed"} == {}
    totals = Counter(status for status, _ in found.values())
    print(f"{totals['checked']} cases were checked, and {totals['skipped']} skipped.")
    assert totals["checked"] >= 0.7 * len(found)


def test_the_long_run_names_each_failure_and_gives_totals(monkeypatch, capsys):
    def dislikes_eight(case):
        assert case.seed != 8

    monkeypatch.setitem(CHECKS, "interpreter", (dislikes_eight, 1))
    assert main(["3", "--first", "7", "--jobs", "1", "--check", "interpreter"]) == 1
    failure, _, totals = capsys.readouterr().out.splitlines()[-3:]
    assert failure.startswith("Seed 8 fails interpreter")
    assert totals.split() == ["interpreter", "2", "0", "1"]
