"""How long `conform` takes on games of 52 cards, and whether each seed finds some rare faults."""

from harness import MODELS, Row, rulespec, timed
from planting import built, faults

from rulespec import load
from verify import conform, serve

SEEDS = range(3)


def timing(name, game, *options, target=""):
    """The port is the reference in a process of its own, so its time counts too."""
    port = [rulespec()[0], "serve", game, *options]
    run = timed([*rulespec("conform", game), "--", *port])
    counts = [run.json["coverage"], *run.json["other_counts"].values()]
    moves = sum(coverage["steps"] + coverage["refusals"] for coverage in counts)
    cost = f"{run.seconds:.1f} s, {run.peak_bytes / 2**20:,.0f} MB: {moves:,} moves"
    return Row(f"conform {name}", cost, target=target)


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
    yield timing("crazy-eights", "crazy-eights", target="20 s")
    yield timing("hearts.py", MODELS / "hearts.py", target="20 s")
    for fault, game, port in (
        ("a full board outranks a line", "connect-four", full_board_first()),
        ("a score wraps round at 256", "yacht", score_in_a_byte("yacht")),
    ):
        caught = sum(conform(load(game), port, seed=seed).conforms is False for seed in SEEDS)
        yield Row(f"{game}: {fault}", f"caught with {caught} of {len(SEEDS)} seeds", target="all")
