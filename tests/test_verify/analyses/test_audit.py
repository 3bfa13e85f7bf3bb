import pytest

from rulespec import load, spec, when
from verify import audit

RULEBOOK = """# Ladder

Climb one rung. At the top you win.
If you slip, go down a rung. Have fun!
"""

SPEC = """
from rulespec import spec, when

@spec(players=range(1, 3), rulebook="ladder.md")
def ladder(game):
    slips = game.ambiguity("slips", {"never": "", "may": "", "through": ""}, cites="If you slip")
    floor = game.gap("floor", {"stay": "Stay on the ground."}, cites="go down a rung")
    rung = game.variable("rung", of=range(4))
    falling = game.variable("falling", of=bool)
    if game.parameter("big", False):
        game.deal(range(12), into=game.array("junk", per=range(12), of=range(12)))

    @game.rule(cites="Climb one rung")
    def climb():
        return when(~falling).then(rung.add(1), game.end_turn)

    if slips != "never":

        @game.rule(cites="If you slip")
        def slip():
            return when(~falling).then(falling.set(True))

        @game.rule(cites="go down a rung")
        def fall():
            on_ground = (rung == 0) & (slips == "may")
            return when(falling, ~on_ground | (floor == "stay")).then(
                when(~on_ground).then(rung.add(-1)), falling.set(False), game.end_turn
            )

    game.ending("top", when=rung == 3, winners=game.mover, cites="At the top you win")
"""


@pytest.fixture(scope="module")
def ladder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ladder")
    (folder / "ladder.md").write_text(RULEBOOK)
    (folder / "ladder.py").write_text(SPEC)
    return folder / "ladder.py"


@pytest.fixture(scope="module", params=[False, True], ids=["exhausted", "sampled"])
def audited(request, ladder):
    return audit(ladder, parameters={"big": request.param}, jobs=1).games[0]


def defects(audited):
    return {
        (finding.name, *sorted(f"{a}={r}" for a, r in finding.readings.items())): finding
        for finding in audited.results
        if finding.verdict == "violated"
    }


def test_a_gap_that_opens_only_under_another_reading_is_found_once_for_all_counts(audited):
    gap = defects(audited)["never-stuck", "floor=unruled", "slips=may"]
    assert (gap.witness.moves, sorted(gap.players)) == (("slip",), [1, 2])
    assert (gap.closed_by, gap.cites) == (("floor=stay",), ("go down a rung",))


def test_a_defect_of_one_reading_is_laid_at_its_door(audited):
    assert defects(audited)["in-range", "slips=through"].witness.moves == ("slip", "fall")
    assert all(readings for _, *readings in defects(audited))


def test_defects_come_before_what_holds(audited):
    verdicts = [finding.verdict for finding in audited.results]
    assert verdicts == sorted(verdicts, key=["violated", "unknown", "tested", "proved"].index)


def test_every_pair_of_readings_gets_a_verdict(audited):
    assert {p.readings: p.verdict for c in audited.ambiguities for p in c.pairs} == {
        ("never", "may"): "differ",
        ("never", "through"): "differ",
        ("may", "through"): "differ",
        ("stay", "unruled"): "same",
    }


def test_only_sentences_that_no_reading_cites_are_listed(audited):
    assert audited.uncited == ("Have fun!",)


def test_the_result_does_not_depend_on_the_number_of_jobs(ladder):
    one, two = (audit(ladder, players=2, parameters={"big": True}, jobs=n, seed=5) for n in (1, 2))
    assert one.to_json() == two.to_json()


def test_a_game_defined_in_a_function_can_be_audited_by_workers():
    @spec(players=1)
    def stall(game):
        moved = game.variable("moved", of=bool)

        @game.rule()
        def move():
            return when(~moved).then(moved.set(True))

    [game] = audit(stall, jobs=2).games
    assert defects(game)["never-stuck",].witness.trace.final.legal_moves == ()


def test_a_gap_gets_its_own_witness_even_if_the_game_is_stuck_sooner_elsewhere():
    @spec(players=1)
    def fork(game):
        gate = game.gap("gate", {"opens": "The gate opens."})
        place = game.phases("start", "ditch", "lane", "gate", "porch", "home")

        @game.rule(over={"to": ["ditch", "lane"]})
        def set_off(to):
            return when(place == "start").then(place.set(to))

        @game.rule(over={"way": [("lane", "gate"), ("gate", "porch")]})
        def walk(way):
            return when(place == way[0]).then(place.set(way[1]))

        game.ending("home", when=(place == "gate") & (gate == "opens"))

    found = defects(audit(fork, jobs=1).games[0])
    assert found["never-stuck",].witness.trace.final["phase"] == "ditch"
    assert found["never-stuck", "gate=unruled"].witness.trace.final["phase"] == "porch"


def test_findings_fail_the_command_only_with_strict(cli, ladder, tmp_path):
    command = ["audit", ladder, "--players", 1, "--jobs", 1]
    run = cli(*command, "--json", "--out", tmp_path / "report")
    assert (run.code, cli(*command, "--strict").code) == (0, 1)
    assert {"name", "results", "ambiguities"} <= set(run.json["games"][0])
    assert (tmp_path / "report" / "index.html").is_file()


def test_a_time_limit_gives_exit_3_and_says_that_the_audit_is_incomplete(cli):
    run = cli("audit", "mummy", "--time-limit", 0.01, "--json", "--jobs", 1)
    assert (run.code, run.json["complete"]) == (3, False)


def test_a_reading_that_no_game_has_is_refused(cli):
    run = cli("audit", "--reading", "tak=optional")
    assert (run.code, run.err) == (2, "There is no ambiguity 'tak'. Did you mean take?\n")


def anyone_can_win(state):
    """Game 2 for two, played generously: anyone may lift any pyramid at any time."""
    kinds = ["mummy", "amulet", "cat", "crown", "scarab", "vase"]
    piles = [[state[f"under[{p}][{depth}]"] for depth in range(3)] for p in range(1, 9)]
    hands = [frozenset(k for k in kinds if state[f"found[{seat}][{k}]"]) for seat in (0, 1)]
    waiting = [(tuple(tuple(filter(None, pile)) for pile in piles), *hands)]
    seen = set()
    while waiting:
        piles, one, other = position = waiting.pop()
        if position in seen:
            continue
        seen.add(position)
        for hand, rival in ((one, other), (other, one)):
            if len(hand) == 6:
                return True
            for i, pile in enumerate(piles):
                takes = [(pile[1:], hand | {pile[0]})] if pile and pile[0] not in hand else []
                for left, held in takes if pile else [((k,), hand - {k}) for k in hand]:
                    waiting.append(((*piles[:i], left, *piles[i + 1 :]), held, rival))
    return False


@pytest.fixture(scope="module")
def found():
    return {game.game.name: game for game in audit().games}


@pytest.mark.slow
class TestTheRulebookGames:
    """What is known to be wrong with them is found from the specs alone."""

    def test_two_player_game_2_can_become_endless(self, found):
        freeze = defects(found["whats-where"])["can-finish",]
        assert freeze.players == (2,)
        assert freeze.witness.turns <= 8
        assert "treasure that you lack" in freeze.cites[0] and "already holds" in freeze.why
        assert freeze.frequency.value == pytest.approx(0.0093, abs=0.003)
        assert not anyone_can_win(freeze.witness.trace.final)
        assert anyone_can_win(next(freeze.witness.trace.states()))

    def test_four_players_can_be_empty_handed_in_turn_4(self, found):
        gap = defects(found["whats-where"])["never-stuck", "empty-handed=unruled"]
        assert (gap.players[0], gap.witness.turns, gap.witness.shortest) == (4, 4, True)

    def test_the_gaps_of_game_3_and_gizeh_open(self, found):
        opened = {
            r for g in ("mummy", "gizeh") for _, *readings in defects(found[g]) for r in readings
        }
        gaps = ["double-mummy", "last-mummy", "tie", "no-discard", "deck-empty"]
        assert {f"{gap}=unruled" for gap in gaps} <= opened

    def test_the_literal_end_never_comes(self, found):
        state = defects(found["mummy"])["never-stuck", "end=literal"].witness.trace.final
        assert [state.view(0)[f"height[{stack}]"] for stack in (1, 2, 3)] == [0, 0, 0]

    def test_lifting_only_the_right_pyramid_peeks(self, found):
        assert ("no-peeking", "unmoved-middle=only-right") in defects(found["clears-up"])

    def test_they_raise_only_questions_that_are_real(self, found):
        kinds = {name: {q.kind for q in game.questions} for name, game in found.items()}
        assert kinds["clears-up"] == kinds["whats-where"] == {"stalling", "unfair-seats"}
        assert "stalling" in kinds["mummy"] <= {"stalling", "unfair-seats", "many-ties"}
        assert not kinds["gizeh"]

    def test_every_pair_of_readings_is_settled(self, found):
        pairs = [
            (c.ambiguity.name, p) for g in found.values() for c in g.ambiguities for p in c.pairs
        ]
        assert [name for name, pair in pairs if pair.verdict == "unknown"] == []
        assert ("distinct", "no-undo") in [p.readings for _, p in pairs if p.verdict == "same"]

    def test_the_invariants_are_proved_for_every_player_count(self, found):
        for name, game in found.items():
            proved = {f.name for f in game.results if f.verdict == "proved" and len(f.players) == 3}
            assert {"in-range", *(claim.name for claim in load(name).properties)} <= proved
