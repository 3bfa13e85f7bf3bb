"""The whole audit of the four rulebook games. No peer does this job."""

from tempfile import TemporaryDirectory

from harness import Row, rulespec, timed


def run():
    with TemporaryDirectory() as folder:
        audit = timed(rulespec("audit", "--out", folder))
    yield Row(
        "Audit of the four games, every player count",
        f"{audit.seconds:.0f} s",
        target="about 120 s",
    )
