"""Guided search reaches what blind play does not. The odds in the comments are by hand."""

from itertools import combinations

import pytest

from rulespec import choose, every, largest, load, spec, start, total, when
from rulespec._core.nodes import add, and_, const, eq, not_, sub
from tests.small_games import built, contents, play
from verify import audit, check
from verify._analyses.compare.parting import agreement
from verify._interop.ports.steering.partings import partings
from verify._runtime.budget import Budget
from verify._search.sampling.guiding import Guide
from verify._transforms.distances import Distances
from verify._transforms.product import Product

FACES = range(1, 7)
BOXES = [*FACES, "sum", "alike", "spare"]
HANDFULS = [some for size in range(1, 6) for some in combinations(range(5), size)]


@spec(players=range(1, 3), payoff="score")
def five_dice(game):
    """Random players have about 12 in the upper boxes, and the bonus takes three of each face."""
    bonus = game.ambiguity("bonus", {"from-63": "63 or more.", "over-63": "More than 63."})
    dice = game.dice("dice", 5, rolling=True)
    throws = game.variable("throws", of=range(1, 4), start=1)
    used = game.hands("used", of=BOXES)
    upper = game.array("upper", per=game.seats, of=range(106))
    lower = game.array("lower", per=game.seats, of=range(81))
    worth = {face: face * dice.count(face) for face in FACES}
    worth |= {"sum": dice.total, "alike": 50 * (largest(map(dice.count, FACES)) == 5), "spare": 0}

    @game.rule(over={"some": HANDFULS})
    def reroll(some):
        return when(throws < 3).then(dice.roll_again(some), throws.add(1))

    @game.rule(over={"box": BOXES})
    def score(box):
        column = upper if box in FACES else lower
        return when(~used[game.mover].has(box)).then(
            used[game.mover].put(box),
            column[game.mover].add(worth[box]),
            throws.set(1),
            dice.roll,
            game.end_turn,
        )

    needed = 63 if bonus == "from-63" else 64
    points = [upper[seat] + lower[seat] + 35 * (upper[seat] >= needed) for seat in game.seats]
    game.ending(
        "full",
        when=every(boxes.size == len(BOXES) for boxes in used),
        winners=[own == largest(points) for own in points],
        scores=points,
        at_once=True,
    )


def sixes(game, most=40):
    """A run of sixes, in 60 throws. 25 in a row come in under one game in 10**17."""
    run = game.variable("run", of=range(most + 1))
    throws = game.variable("throws", of=range(61))
    game.deal(range(12), into=game.array("unused", per=range(12), of=range(12)))  # too many to list

    @game.chance(over={"face": FACES})
    def throw(face):
        return when().then(run.add(1) if face == 6 else run.set(0), throws.add(1))

    game.ending("tired", when=throws == 60, winners=[False])
    return run, throws


def guided(game, goal, seed=0):
    return Guide(game, seed, 1, Budget.of()).play_to(goal)


@pytest.mark.parametrize("seed", range(4))
def test_two_readings_part_at_a_total_of_exactly_63(seed):
    pair = Product(
        *(load(five_dice, players=2, readings={"bonus": r}) for r in ("from-63", "over-63"))
    )
    found = guided(pair.system, not_(and_(*(node for _, node in agreement(pair)))), seed)
    first, second = (trace.final for trace in pair.split(found))
    assert 63 in contents(first, "upper")
    assert sum(first.result.scores) - sum(second.result.scores) in (35, 70)


def test_two_readings_part_over_a_rare_payment():
    @spec(players=1)
    def paying(game):
        needed = int(game.ambiguity("double", {"20": "From 20 on.", "21": "From 21 on."}))
        run, _ = sixes(game)
        coins = game.variable("coins", of=range(200))

        @game.chance()
        def pay():
            return when(coins < 190).then(coins.add(choose(run >= needed, 2, 1)))

    pair = Product(*(load(paying, readings={"double": r}) for r in ("20", "21")))
    first, second = (trace.final for trace in pair.split(guided(pair.system, pair.parted)))
    assert (first["run"], first["coins"] - second["coins"]) == (20, 1)


def test_a_port_is_tested_at_a_total_of_exactly_63():
    first, second = (load(five_dice, readings={"bonus": r}) for r in ("from-63", "over-63"))
    [found] = partings(first, second, 0, 1, Budget.of())
    assert 63 in contents(found.final, "upper")


def test_one_player_takes_all_sixteen_chips_and_a_seed_repeats_it():
    game = load("mummy", players=2)
    chips = add(*(node for node in game.nodes if node.name.startswith("kept[0]")))
    first, again, other = (guided(game, eq(chips, const(16)), seed) for seed in (1, 1, 2))
    assert first.final.result.scores == other.final.result.scores == (16, 0)
    assert (first.moves, first.deal) == (again.moves, again.deal)
    assert first.deal != other.deal


def test_a_violation_that_blind_play_misses_is_cut_short_and_has_no_frequency():
    @built
    def game(game):
        run, _ = sixes(game, most=60)
        game.always("short-runs", run < 25)

    [found] = check(game, properties=["short-runs"]).results
    assert (found.verdict, found.method, found.basis) == ("violated", "playouts", "guided search")
    assert found.witness.moves == ("throw(6)",) * 25
    assert found.frequency is None


def test_a_fault_is_found_behind_a_nearer_one_that_cannot_happen():
    @built
    def game(game):
        sixes(game, most=25)
        lit = game.variable("lit", of=range(2))
        dark = game.variable("dark", of=range(2), start=1)
        game.show("lamps", 6 // (lit + dark))

    [found] = check(game, properties=["in-range"]).results
    assert (found.verdict, found.basis) == ("violated", "guided search")
    assert found.witness.moves == ("throw(6)",) * 26


def test_a_phase_borrows_the_distance_of_the_move_that_sets_it():
    @built
    def game(game):
        run = game.variable("run", of=range(41))
        phase = game.phases("throwing", "lucky", "crowned")

        @game.rule()
        def throw():
            return when(run < 40).then(run.add(1))

        @game.rule()
        def cheer():
            return when().then(when(run == 25).then(phase.set("lucky")))

        @game.rule()
        def crown():
            return when(phase == "lucky").then(phase.set("crowned"))

        game.sometimes("crowned", phase == "crowned")

    distance = Distances(game).to(game.goals["crowned"])
    moves = ["throw"] * 25 + ["cheer", "crown"]
    assert [play(game, *moves[:n])._evaluate(distance)[0] for n in range(28)] == [
        *range(27, -1, -1)
    ]


def test_a_sum_that_should_be_kept_borrows_the_distance_of_the_move_that_leaks():
    @built
    def game(game):
        run, _ = sixes(game)
        purse, bank = (game.variable(name, of=range(201), start=100) for name in ("purse", "bank"))

        @game.chance()
        def pay():
            return when(purse > 0).then(purse.add(-1), when(run != 25).then(bank.add(1)))

        game.always("coins-conserved", purse + bank == 200)

    found = guided(game, not_(game.properties[0].holds))
    assert (found.final["run"], found.moves[-1]) == (25, "pay")


def test_names_are_not_near_each_other_and_numbers_are():
    @built
    def game(game):
        colour = game.variable("colour", of=["red", "green", "blue", "white", "black"])
        a, b = (game.variable(name, of=range(50), start=10) for name in "ab")
        game.sometimes("both", (colour == "black") & (a == 3) & (total([a, b]) > 24))
        game.sometimes("either", (a == 3) | (b >= 14))

    both, either = start(game)._evaluate(*map(Distances(game).to, game.goals.values()))
    assert (both, either) == (1 + 7 + 5, 4)


def test_a_distance_that_cannot_fall_to_0_gives_the_nearest_play():
    @built
    def game(game):
        run, _ = sixes(game, most=60)
        game.ending("lucky", when=run == 25)

    [run] = [node for node in game.nodes if node.name == "run"]
    found = Guide(game, 0, 1, Budget.of()).play_towards(sub(const(60), run), 0.01, 100)
    assert found.final["run"] == 25


def test_the_audit_asks_about_a_clash_that_blind_play_misses():
    @built
    def game(game):
        run, throws = sixes(game)
        game.ending("lucky", when=run == 25, winners=[True])
        game.ending("cheat", when=(run > 24) & (throws < 50), winners=[False])

    [audited] = audit(game, jobs=1).games
    [clash] = [question for question in audited.questions if question.kind == "endings-clash"]
    assert clash.witness.moves == ("throw(6)",) * 25
    assert clash.frequency is None
