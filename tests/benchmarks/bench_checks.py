"""The whole `check` of each shipped game and of the manual's card games, at default settings."""

from collections import Counter

from harness import MODELS, Row, rulespec, timed

from rulespec._base.shipped import SHIPPED

EXAMPLES = MODELS.parents[2] / "rulespec" / "examples"
CARD_GAMES = [
    *(EXAMPLES / f"{name}.py" for name in ("whist", "crossways", "last_mask")),
    MODELS / "hearts.py",
]
RUNS_OUT = {"reversi", "hex", "yacht", "kalah", "connect-four", "whist.py", "hearts.py"}


def run():
    for game in [*SHIPPED, *CARD_GAMES]:
        timing = timed(rulespec("check", game), codes=(0, 1, 3))
        verdicts = Counter(result["verdict"] for result in timing.json["results"])
        counts = ", ".join(f"{count} {verdict}" for verdict, count in sorted(verdicts.items()))
        cost = f"{timing.seconds:.1f} s, {timing.peak_bytes / 2**20:,.0f} MB"
        name = getattr(game, "name", game)
        found = {result["name"]: result["verdict"] for result in timing.json["results"]}
        if name in RUNS_OUT and found["can-finish"] != "proved":
            raise SystemExit(f"can-finish is no longer proved for {name}.")
        yield Row(f"check {name}", f"{cost}: {counts}", target="30 s, 1 GB, none unknown")
