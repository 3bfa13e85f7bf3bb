"""`compare --ignore-names`, whole command, on a game against itself."""

from harness import Row, best, rulespec

GAMES = ("tic-tac-toe",), ("pig", "--set", "goal=50")


def run():
    for game, *options in GAMES:
        command = rulespec("compare", game, "--against", game, "--ignore-names", *options)
        timing = best(command, repeats=1)
        [pair] = timing.json["pairs"]
        if pair["verdict"] != "same":
            raise SystemExit(pair["summary"])
        positions = best(rulespec("explore", game, *options), repeats=1).json["states"]
        work = f"{' '.join([game, *options])} against itself, {positions:,} positions each"
        yield Row(work, f"{timing.seconds:.1f} s, {timing.peak_bytes / 2**20:,.0f} MiB")
