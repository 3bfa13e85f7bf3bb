"""`compare` against playing both specs in every way."""

from tests.generated.changes import planted, reworded
from tests.generated.declaring import build
from tests.generated.oracles.parting import differ, parting, same_set_ups
from verify import compare
from verify._analyses.compare.parting import AGREE, agreement, follower, settle
from verify._runtime.budget import Budget
from verify._search.inquiry import Effort, Inquiry
from verify._transforms.playable import Playable
from verify._transforms.product import Product
from .case import graph_of, replayed


def rewording(case):
    other = reworded(case.recipe, case.random())
    assert _settled(case.game, build(other)).verdict == "same"


def change(case):
    other = case.recipe.edited(planted(case.recipe, case.random()))
    graph = graph_of(other)
    judge(_settled(case.game, build(other)), case.graph, graph)


def readings(case):
    """The public function, on an ambiguity if there is one, or else on a changed version."""
    recipe = case.recipe
    if recipe.ambiguities:
        name = case.random().choice(list(recipe.ambiguities))
        versions = {r: recipe.under(recipe.players, {name: r}) for r in recipe.ambiguities[name]}
        asked = {"ambiguity": name}
    else:
        versions = {"old": recipe, "new": recipe.edited(planted(recipe, case.random()))}
        asked = {"against": build(versions["new"])}
    graphs = {label: graph_of(version) for label, version in versions.items()}
    pairs = compare(case.game, jobs=1, **asked).pairs
    assert len(pairs) == len(graphs) * (len(graphs) - 1) // 2
    for pair in pairs:
        judge(pair, *map(graphs.get, pair.readings))


def _settled(first, second):
    """The verdict of `compare`, without the playouts that weigh a difference."""
    effort, labels = Effort(0, 1, Budget.of()), ("old", "new")
    product = follower(second, first, labels, effort.budget)
    if not isinstance(product, Product):
        return product
    playable = Playable(second, {"uniform": second}).changed(product.attached_to)
    inquiry = Inquiry(playable, {AGREE: agreement(product)}, effort)
    return settle(product, first, inquiry, labels, polish=True)


def judge(pair, first, second):
    soonest = parting(first, second)
    assert pair.verdict == ("same" if soonest is None else "differ"), pair.summary
    is_plain = first.recipe.parts == second.recipe.parts and first.has_turns == second.has_turns
    if pair.witness and same_set_ups(first, second) and is_plain:
        ours, _ = replayed(first, pair.witness.trace)
        theirs, _ = replayed(second, pair.witness.twin)
        assert differ(ours, theirs), pair.summary
        assert pair.witness.fewest != "moves" or len(pair.witness.moves) == soonest, pair.summary
