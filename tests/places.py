"""Where the tests find files."""

from pathlib import Path

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "docs" / "examples"
SAMPLES = ROOT / "tests" / "samples"
