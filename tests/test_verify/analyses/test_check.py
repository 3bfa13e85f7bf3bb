"""Each checker catches a planted fault, in a game small enough to work out by hand."""

import pytest

from rulespec import RulespecError, Trace, load, some, spec, total, when
from verify import check
from verify._engines.smt import prover


def pot(fault=None):
    """Two players move four coins between their purses and a pot."""

    @spec(players=2)
    def pot(game):
        coins = game.array("coins", per=game.seats, of=range(9), start=2)
        middle = game.variable("pot", of=range(2 if fault == "overflow" else 9))
        mine = coins[game.mover]

        @game.rule()
        def pay():
            return when(fault == "no-guard" or mine > 0).then(
                mine.add(-1), middle.add(1), game.end_turn
            )

        @game.rule()
        def grab():
            enough = middle >= (9 if fault == "dead-rule" else 3)
            return when(enough).then(
                mine.add(middle), middle.set(int(fault == "duplicate")), game.end_turn
            )

        rich = [own >= 4 for own in coins]
        game.ending("rich", when=some(rich), winners=rich)
        game.always("coins-conserved", {"four coins": total(coins) + middle == 4})
        game.sometimes("poor", coins[0] == 0)

    return pot


ENGINES = ["auto", "native", "networkx", "z3"]


@pytest.mark.parametrize("engine", ENGINES)
def test_a_sound_game_has_every_property(engine):
    results = check(pot(), engine=engine).results
    assert {result.verdict for result in results} == {"proved"}


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("fault", "name", "moves"),
    [
        ("duplicate", "coins-conserved", ("pay", "pay", "pay", "grab")),
        ("overflow", "in-range", ("pay", "pay")),
        ("no-guard", "in-range", ("pay",) * 5),
        ("dead-rule", "never-stuck", ("pay",) * 4),
    ],
)
def test_a_planted_fault_gets_its_shortest_witness(engine, fault, name, moves):
    [finding] = check(pot(fault), properties=[name], engine=engine).results
    assert (finding.verdict, finding.witness.moves) == ("violated", moves)
    assert finding.witness.shortest


@pytest.mark.parametrize("engine", ENGINES)
def test_a_fault_is_not_hidden_by_another_of_the_same_kind(engine):
    @spec(players=1)
    def halves(game):
        falls, stays = (game.variable(name, of=range(3), start=2) for name in ("falls", "stays"))

        @game.rule()
        def first():
            return when(4 // falls > 0).then(falls.add(-1))

        @game.rule()
        def second():
            return when(6 // stays > 0).then(stays.set(1))

    finding = check(halves, properties=["in-range"], engine=engine)["in-range"]
    assert (finding.verdict, finding.witness.moves) == ("violated", ("first", "first"))


def test_a_broken_invariant_names_its_clause():
    assert "four coins" in check(pot("duplicate"))["coins-conserved"].summary


@pytest.mark.parametrize("engine", ["auto", "z3"])
def test_a_rule_that_can_never_apply_is_named(engine):
    finding = check(pot("dead-rule"), properties=["rules-used"], engine=engine)["rules-used"]
    assert (finding.verdict, finding.summary) == ("violated", "The rule grab never applies.")


@spec(players=1)
def evens(game):
    number = game.variable("number", of=range(9))

    @game.rule()
    def step():
        return when(number < 8).then(number.add(2))

    game.ending("top", when=number == 8)
    game.sometimes("odd", number == 5)
    game.sometimes("even", number == 6)


def test_a_goal_is_proved_by_a_play_and_violated_by_exhaustion():
    result = check(evens)
    assert (result["even"].verdict, result["even"].witness.moves) == ("proved", ("step",) * 3)
    assert (result["odd"].verdict, result["odd"].witness) == ("violated", None)
    assert result["rules-used"].verdict == "violated"


def cellar(deal):
    """One in eight walks falls into a cellar with no way out. A big deal rules out exhaustion."""

    @spec(players=1)
    def cellar(game):
        place = game.phases("hall", "stairs", "cellar", "out")
        lamp = game.variable("lamp", of=bool)
        if deal:
            game.deal(range(12), into=game.array("junk", per=range(12), of=range(12)))

        @game.rule()
        def walk():
            return when(place == "hall").then(place.set("stairs"))

        @game.chance(over={"face": range(8)})
        def stumble(face):
            return when(place == "stairs").then(place.set("out" if face else "cellar"))

        @game.rule()
        def flick():
            return when(place == "cellar").then(lamp.set(~lamp))

        game.ending("out", when=place == "out", winners=True)

    return cellar


@pytest.mark.parametrize("deal", [False, True])
def test_a_trap_is_found_at_its_first_position_with_how_often_it_happens(deal):
    finding = check(cellar(deal), properties=["can-finish"])["can-finish"]
    assert finding.verdict == "violated"
    assert finding.method == ("playouts" if deal else "exhaustion")
    assert finding.witness.moves == ("walk", "stumble(0)")
    assert finding.frequency.value == pytest.approx(1 / 8, abs=0.02)
    assert finding.endless_by_choice


def test_a_game_that_is_merely_slow_is_not_called_a_trap():
    @spec(players=1)
    def lottery(game):
        won = game.variable("won", of=bool)
        game.deal(range(12), into=game.array("junk", per=range(12), of=range(12)))

        @game.chance()
        def ticket(wins: bool):
            return when().then(won.set(wins)).weighted(1 if wins else 10**6)

        game.ending("won", when=won, winners=True)

    assert check(lottery, properties=["can-finish"])["can-finish"].verdict == "tested"


def guessing(peeks, cards):
    @spec(players=1)
    def guessing(game):
        deck = game.pile("deck", of=range(cards), holds=cards, hidden=True)
        done = game.variable("done", of=bool)
        game.deal(range(cards), into=deck)
        game.reveal(deck.top, when=not peeks)

        @game.rule()
        def claim():
            return when(deck.top == 0).then(done.set(True))

        @game.rule()
        def give_up():
            return when().then(done.set(True))

        game.ending("done", when=done)

    return guessing


@pytest.mark.parametrize("cards", [3, 12])
def test_peeking_is_shown_by_two_positions_that_look_alike(cards):
    witness = check(guessing(True, cards), properties=["no-peeking"])["no-peeking"].witness
    one, other = witness.trace.final, witness.twin.final
    assert one.view(0) == other.view(0)
    assert {one.legal_moves, other.legal_moves} == {("claim", "give_up"), ("give_up",)}
    assert check(guessing(False, cards))["no-peeking"].verdict == "proved"


def test_a_true_claim_that_induction_misses_is_only_tested(monkeypatch):
    monkeypatch.setattr(prover, "STAGE_WORK", 1_000_000)  # more work would be just as vain

    @spec(players=1)
    def squares(game):
        side = game.variable("side", of=range(1000))
        area = game.variable("area", of=range(2**20))

        @game.rule()
        def grow():
            return when(side < 999).then(area.add(2 * side + 1), side.add(1))

        game.always("no-such-square", area != 500_000)

    verdicts = {e: check(squares, properties=["no-such-square"], engine=e) for e in ("z3", "auto")}
    assert verdicts["z3"].results[0].verdict == "tested"
    assert verdicts["auto"].results[0].verdict == "proved"


def test_the_empty_handed_player_is_found_in_turn_four_and_no_sooner():
    game = load("whats-where", players=4, readings={"empty-handed": "unruled"})
    witness = check(game, properties=["never-stuck"])["never-stuck"].witness
    assert (witness.turns, witness.shortest) == (4, True)
    assert witness.trace.final.legal_moves == ()


def test_three_colours_are_too_many_for_two_explorers_but_not_for_four(tmp_path):
    rooms = tmp_path / "rooms.csv"
    rooms.write_text("test,needs,treasure\nscarabs,red+green+blue,\nscrolls,2,mask\n")
    found = {
        players: check(
            load("gizeh", players=players, parameters={"rooms": rooms}),
            properties=["rooms-passable"],
        )["rooms-passable"]
        for players in (2, 4)
    }
    assert (found[2].verdict, found[4].verdict) == ("violated", "proved")
    assert "room 1 (scarabs red+green+blue)" in found[2].summary


def test_an_unknown_property_is_refused_with_the_nearest_name():
    with pytest.raises(RulespecError, match="Did you mean in-range"):
        check("pig", properties=["in-rang"])


def test_the_command_saves_a_witness_that_replays(cli, tmp_path):
    source = "rulespec/examples/exercises/pot.py"
    run = cli("check", source, "--json", "--out", tmp_path)
    broken = [result for result in run.json["results"] if result["verdict"] == "violated"]
    assert (run.code, [result["name"] for result in broken]) == (1, ["coins-conserved"])
    assert (
        list(Trace.load(tmp_path / "coins-conserved.json").moves) == broken[0]["witness"]["moves"]
    )
    assert cli("check", source, "--out", tmp_path).code == 2
    assert cli("check", source, "--out", tmp_path, "--force").code == 1


def test_a_folder_that_cannot_be_written_is_refused_before_the_work(cli, tmp_path):
    (tmp_path / "file").touch()
    run = cli("check", "tic-tac-toe", "--out", tmp_path / "file" / "folder")
    assert (run.code, run.out) == (2, "")
    assert "Cannot write" in run.err


def test_a_time_limit_gives_exit_3_and_no_claim(cli):
    run = cli("check", "gizeh", "--property", "cards-conserved", "--time-limit", 0.001, "--json")
    assert (run.code, run.json["results"][0]["verdict"]) == (3, "unknown")


def test_a_limit_that_leaves_only_tested_claims_still_gives_exit_3(cli, monkeypatch):
    def out_of_time(inquiry, name, polish):
        list(inquiry.samples())
        return inquiry.out_of_time()

    monkeypatch.setattr("verify._search.inquiry.Inquiry._settle", out_of_time)
    run = cli("check", "tic-tac-toe", "--property", "never-stuck", "--json")
    assert (run.code, run.json["results"][0]["verdict"]) == (3, "tested")
