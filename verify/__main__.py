"""`python -m verify` is the `rulespec` command."""

import sys

from verify._cli import run

if __name__ == "__main__":
    sys.exit(run())
