"""Computed odds beside Storm, whole command, on Pig to 100 with both players holding at 20."""

import sys
import tempfile
from fractions import Fraction
from pathlib import Path
from string import Template

from harness import MODELS, Row, best, rulespec

STORM = """
import sys, stormpy
program = stormpy.parse_prism_program(sys.argv[1])
asked = stormpy.parse_properties('P=? [F "first"]', program)
numbers = stormpy.Rational if sys.argv[2] == "exact" else float
model = stormpy.build_model[numbers](program, asked)
result = stormpy.model_checking(model, asked[0], only_initial_states=True)
print(result.get_value(model.initial_states[0]))
"""


def run():
    command = "odds", "pig", "--policy", "hold-at"
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "pig.prism")
        model.write_text(Template((MODELS / model.name).read_text()).substitute(GOAL=100, HOLD=20))
        storm = sys.executable, "-c", STORM, model
        rough = best(rulespec(*command), repeats=7), best([*storm, "floats"], repeats=7)
        exact = best(rulespec(*command, "--exact")), best([*storm, "exact"], repeats=1)

    truth = Fraction(exact[1].output.split()[-1])
    if Fraction(exact[0].json["exact"]["wins"][0]) != truth:
        raise SystemExit("The exact fraction is not Storm's.")
    answers = rough[0].json["wins"][0], float(rough[1].output.split()[-1])
    errors = [float(abs(Fraction(answer) - truth)) for answer in answers]
    if errors[0] > rough[0].json["error"]:
        raise SystemExit("The float is outside its error bound.")
    yield _row("floats", *rough, [f"off by {error:.0e}" for error in errors], "1x")
    yield _row("fractions", *exact, [f"{len(str(truth.denominator)):,} digits", "equal"], "2x")

    solved = best(rulespec("odds", "pig", "--policy", "best"), repeats=1)
    size = f"{solved.json['states']:,} positions, {solved.peak_bytes / 2**20:,.0f} MiB"
    yield Row("Pig to 100, best play", f"{solved.seconds:.1f} s, {size}")


def _row(numbers, ours, storm, remarks, target):
    return Row(
        f"Pig to 100, both hold at 20, {numbers}",
        f"{ours.seconds:.2f} s, {remarks[0]}",
        f"Storm {storm.seconds:.2f} s, {remarks[1]}",
        f"{storm.seconds / ours.seconds:.1f}x",
        target,
    )
