from fractions import Fraction

import pytest

from rulespec import RulespecError, Trace, load, spec, when
from verify import compare
from verify._analyses.compare.differences import differences
from verify._cli.findings import _say_table
from verify._results.figures import computed, difference, share
from verify._results.findings import Change
from verify._results.wording import describe_change, how_often


def twins(big):
    """Each reading of `twist` changes one aspect of the game, or only how it is written."""

    @spec(players=2)
    def twins(game):
        names = [
            "plain",
            "reworded",
            "moves",
            "mover",
            "odds",
            "view",
            "result",
            "fault",
            "more",
            "turn",
            "name",
        ]
        twist = game.ambiguity("twist", dict.fromkeys(names, ""))
        count = game.variable("count", of=range(4))
        coin = game.variable("coin", of=bool, hidden=True)
        tossing = game.variable("tossing", of=bool)
        if big:
            junk = range(12)[:: -1 if twist == "reworded" else 1]
            game.deal(junk, into=game.array("junk", per=range(12), of=range(12)))
        second = count == 1

        @game.rule()
        def step():
            more = (
                1 + (count * 7) % 7
                if twist == "reworded"
                else 1 + 9 * (second & (twist == "fault"))
            )
            same_turn = when(count == 0, twist == "turn").then(game.mover.set(game.next_seat))
            hand_over = same_turn.otherwise(game.end_turn)
            again = second & (twist == "mover")
            return when(~second | (twist != "moves")).then(
                count.add(more),
                tossing.set(count == 0),
                when(again).then(game.go_again).otherwise(hand_over),
            )

        @game.chance()
        def toss(heads: bool):
            weight = {"odds": 1 + heads, "reworded": Fraction(5, 2)}.get(twist, 1)
            return when(tossing).then(coin.set(heads), tossing.set(False)).weighted(weight)

        game.reveal(coin, to=1, when=(count == 2) & (twist == "view"))
        if twist == "more":
            game.show("hint", coin, when=count == 2)
        game.ending(
            "full" if twist == "name" else "three", when=count == 3, winners=int(twist == "result")
        )

    return twins


def against_plain(twist, big):
    game = twins(big)
    [pair] = compare(game, against=load(game, readings={"twist": twist}), jobs=1).pairs
    return pair


@pytest.mark.parametrize("big", [False, True])
@pytest.mark.parametrize(
    ("twist", "aspect", "moves"),
    [
        ("turn", "turn", 0),
        ("odds", "chances", 1),
        ("name", "result", 4),
        ("moves", "legal moves", 2),
        ("fault", "fault", 2),
        ("mover", "mover", 3),
        ("view", "view", 3),
        ("more", "view", 3),
        ("result", "result", 4),
    ],
)
def test_each_kind_of_disagreement_is_found_where_it_first_shows(twist, aspect, moves, big):
    pair = against_plain(twist, big)
    assert (pair.verdict, pair.differences[0].aspect) == ("differ", aspect)
    assert len(pair.witness.moves) == moves
    assert pair.witness.twin.game.readings["twist"] == twist


@pytest.mark.parametrize("big", [False, True])
def test_another_wording_of_one_game_is_proved_the_same(big):
    pair = against_plain("reworded", big)
    assert (pair.verdict, pair.method) == ("same", "induction" if big else "exhaustion")


def test_sampled_changes_are_told_from_noise():
    [flipped], [seen] = (against_plain(twist, big=True).impacts for twist in ("result", "view"))
    assert flipped.reached.kind == "sampled"
    real = {c.measure: c.difference.value for c in flipped.changes if not c.within_noise}
    assert real == {"wins of seat 0": -1, "wins of seat 1": 1}
    assert all(change.within_noise for change in seen.changes)


def test_both_circulating_answers_for_first_orchard_are_shown(cli):
    [pair] = cli("compare", "first-orchard", "raven", "--json", "--jobs", 1).json["pairs"]
    assert (pair["readings"], pair["verdict"]) == (["fifth", "sixth"], "differ")
    assert pair["witness"]["moves"] == ["shows(raven)"] * 5
    [wins, *_] = next(i["changes"] for i in pair["impacts"] if i["policy"] == "best")
    assert wins["first"]["value"] == pytest.approx(0.6313573, abs=1e-7)
    assert wins["second"]["value"] == pytest.approx(0.7684969, abs=1e-7)
    assert wins["first"]["kind"] == "computed"


def test_three_distinct_pyramids_and_no_undo_are_one_game_until_slides_go_diagonally():
    verdicts = {}
    for neighbours in ("orthogonal", "diagonal"):
        game = load("whats-where", readings={"neighbours": neighbours})
        other = load(game, readings={"three-moves": "no-undo"})
        verdicts[neighbours] = compare(game, against=other, jobs=1).pairs[0].verdict
    assert verdicts == {"orthogonal": "same", "diagonal": "differ"}


def test_strict_fails_only_when_readings_differ(cli):
    command = ["compare", "rulespec/examples/solutions/race.py", "finish", "--jobs", 1]
    assert (cli(*command).code, cli(*command, "--strict").code) == (0, 1)


def test_an_unknown_ambiguity_is_refused_with_the_nearest_name():
    with pytest.raises(RulespecError, match="Did you mean raven"):
        compare("first-orchard", "ravens")


def pair_of(rules, **options):
    [pair] = compare(spec(**{"players": 1} | options)(rules), "way", jobs=1).pairs
    return pair


WAYS = {"one": "", "other": ""}


def test_one_faulty_move_does_not_hide_another():
    def rules(game):
        way, x = game.ambiguity("way", WAYS), game.variable("x", of=range(2))

        @game.rule(over={"n": [5, 1]})
        def add(n):
            return when(x == 0).then(x.add(n + (way == "other")))

    [found] = pair_of(rules).differences
    assert (found.aspect, found.first) == ("fault", "none in “add 1”")


def test_a_position_with_a_fault_under_both_is_no_difference():
    def rules(game):
        way = game.ambiguity("way", WAYS)
        game.show("way", game.mover + (way == "one"))
        game.ending("over", when=1 // game.mover == 1)

    assert pair_of(rules).verdict == "same"


def test_a_team_may_win_by_other_seats():
    def rules(game):
        game.ending("over", when=True, winners=game.ambiguity("way", WAYS) == "one" or 1)

    [found] = pair_of(rules, players=2, team=True).differences
    assert (found.first, found.second) == ("over: won", "over: won, by seat 1")


def test_no_name_of_an_authors_clashes_with_ours():
    def rules(game):
        way, x = game.ambiguity("way", WAYS), game.variable("x", of=bool)
        others = [game.variable(name, of=bool) for name in ("second.x", "in-step", "twin.x")]

        @game.rule()
        def go():
            return when(~others[0]).then(x.set(way == "one"), [o.set(True) for o in others])

    assert pair_of(rules).witness.moves == ("go",)


def long_walk(steps):
    """Always won. One game in four walks so many steps first, among too many positions to solve."""

    def rules(game):
        way = game.ambiguity("way", WAYS)
        left, noise = (
            game.variable("left", of=range(-1, 10**6), start=-1),
            game.variable("noise", of=range(2**20)),
        )

        @game.chance(over={"n": range(4)})
        def begin(n):
            return when(left < 0).then(left.set(0 if n else 9 if way == "one" else steps))

        @game.chance()
        def walk(bit: bool):
            return when(left > 0).then(left.add(-1), noise.set((2 * noise + bit) % 2**20))

        game.ending("home", when=left == 0, winners=noise != 3 + (left == 0) * 2**20)

    return {c.measure: c for c in pair_of(rules).impacts[0].changes}


def test_long_games_are_played_to_their_end():
    wins = long_walk(3000)["wins"]
    assert (wins.first.value, wins.second.value) == (1, 1)


def test_games_that_are_cut_off_are_named_and_are_no_change_in_wins():
    changes = long_walk(900_000)
    assert "wins" not in changes
    assert describe_change(changes["unfinished"]).startswith(
        "unfinished, with games cut off at 1,0"
    )
    assert describe_change(changes["mean turns"]).startswith(
        "mean turns, without the games cut off at 1,0"
    )


def test_a_rare_parting_is_not_rounded_to_nothing():
    rare, never = computed(1e-8, 1e-16), computed(0, 0)
    change = Change("wins", rare, never, difference(rare, never))
    assert describe_change(change) == "wins: 0.000001% → 0.000000% (computed)"
    assert "none of 20,000 games of 2 players" in how_often(share(0, 20_000), "2 players")


def test_differences_are_told_in_phrases_and_a_phrase_is_no_difference():
    def version(prize, phrase):
        @spec(players=1)
        def chest(game):
            coins = game.array("coins", per=["left"], of=range(3))
            game.phrase("coins", phrase)

            @game.rule()
            def loot():
                return when().then(coins["left"].set(prize))

        return load(chest)

    old = version(1, "the gold in the {key} chest")
    [found] = (
        compare(old, against=version(2, "the gold in the {key} chest"), jobs=1).pairs[0].differences
    )
    assert found.first == "for seat 0, the gold in the left chest is 1"
    reworded = [Trace(game, ["loot"]) for game in (old, version(1, "the {key} hoard"))]
    assert differences(*reworded, ["coins[left]"]) == ()


def test_long_differences_get_a_line_for_each_reading(capsys):
    _say_table([("", "old", "new"), ("view", "a" * 60, "b" * 60)])
    lines = [line.strip() for line in capsys.readouterr().out.splitlines()]
    assert lines == ["view", f"old: {'a' * 60}", f"new: {'b' * 60}"]
