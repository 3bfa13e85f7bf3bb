"""Where the tests find files."""

from pathlib import Path

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "rulespec" / "examples"
SAMPLES = ROOT / "tests" / "samples"
