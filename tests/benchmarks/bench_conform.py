"""How long `conform` takes on games of 52 cards, and whether each seed finds some rare faults."""

import os

from harness import MODELS, Row, rulespec, timed
from planting import built, faults

from rulespec import load
from verify import conform, serve

SEEDS = range(3)


def timing(name, game):
    """The port is the reference in a process of its own, so its time counts too."""
    port = [rulespec()[0], "serve", game]
    before = os.times()
    run = timed([*rulespec("conform", game), "--", *port])
    work = sum(os.times()[2:4]) - sum(before[2:4])
    moves = run.json["coverage"]["steps"] + run.json["coverage"]["refusals"]
    cost = f"{run.seconds:.1f} s ({work:.1f} s of CPU), {run.peak_bytes / 2**20:,.0f} MB"
    return Row(f"conform {name}", f"{cost}: {moves:,} moves tried", target="20 s")


def full_board_first():
    swaps = (fault for fault in faults("connect-four") if fault.change.startswith("the order"))
    return serve(built("connect-four", next(swaps)))


def score_in_a_byte(game):
    reference = serve(game)

    def port(request):
        reply = reference(request) | {"views": None}
        if result := reply.get("result"):
            result["scores"] = [score % 256 for score in result["scores"]]
        return reply

    return port


def run():
    yield timing("crazy-eights", "crazy-eights")
    yield timing("hearts.py", MODELS / "hearts.py")
    for fault, game, port in (
        ("a full board outranks a line", "connect-four", full_board_first()),
        ("a score wraps round at 256", "yacht", score_in_a_byte("yacht")),
    ):
        caught = sum(conform(load(game), port, seed=seed).conforms is False for seed in SEEDS)
        yield Row(f"{game}: {fault}", f"caught with {caught} of {len(SEEDS)} seeds", target="all")
