"""The policy `search` in each command that takes a policy."""

import time

import pytest

from rulespec import LimitError, RulespecError, load, when
from tests.small_games import built
from verify import audit, compare, odds, play, simulate
from verify._interop.exports.prism import to_prism
from verify._search.sampling import searched

NIM = """
from rulespec import spec, when

@spec(players=2)
def nim(game):
    last = game.ambiguity("last", {"wins": "Who takes the last one wins.", "loses": "They lose."})
    heap = game.variable("heap", of=range(7), start=6)

    @game.rule(over={"some": [1, 2]})
    def take(some):
        return when(heap >= some).then(heap.add(-some), game.end_turn)

    game.ending("empty", when=heap == 0, winners=game.next_seat if last == "wins" else game.mover)
"""


@pytest.fixture
def nim(tmp_path, monkeypatch):
    """A heap of 6 is lost for seat 0, unless whoever takes the last one loses."""
    few = searched.Searching
    monkeypatch.setattr(searched, "Searching", lambda names, **_: few(names, 10, 10, 1))
    monkeypatch.setattr(searched, "_UNDER_DEEP", searched._UNDER_DEEP._replace(fewest=5, most=5))
    (tmp_path / "nim.py").write_text(NIM)
    return tmp_path / "nim.py"


def test_a_seed_repeats_with_any_number_of_jobs():
    alone, shared = (
        simulate("kuhn-poker", policy=["search:300", "uniform"], games=12, seed=5, jobs=jobs)
        for jobs in (1, 2)
    )
    assert alone._totals == shared._totals
    scores = [shared.trace(number).final.result.scores[0] for number in range(12)]
    assert alone.mean_scores[0].value == pytest.approx(sum(scores) / 12)


def test_the_command_plays_fewer_games_by_default(cli, nim):
    run = cli("simulate", nim, "--policy", "uniform,search:300", "--jobs", 1, "--json").json
    assert (run["games"], run["wins"], run["policies"]) == (100, [0, 1], ["uniform", "search:300"])


def test_it_sits_beside_a_policy_of_the_spec_and_a_function():
    def first(view, legal_moves):
        return legal_moves[0]

    game = load("pig", players=3)
    run = simulate(game, policy=["search:20", "hold-at", first], games=1, max_moves=40)
    assert run.moves == len(run.trace(0).moves) == 40


@pytest.mark.parametrize("name", ["search:", "search:0", "search:x", "search:-1", "search:1000001"])
def test_a_bad_strength_is_refused_everywhere(name, nim):
    for ask in (
        lambda: simulate(nim, policy=name),
        lambda: play(nim, policies={1: name}),
        lambda: compare(nim, "last", policy=name),
        lambda: audit(nim, policy=name),
    ):
        with pytest.raises(RulespecError, match="whole number from 1 to 1000000, as in search:"):
            ask()


def test_a_misspelt_name_is_offered_the_right_one():
    with pytest.raises(RulespecError, match="Did you mean search"):
        simulate("pig", policy="serch")


@pytest.mark.parametrize("ask", [odds, to_prism])
def test_what_is_computed_refuses_it(ask):
    with pytest.raises(RulespecError, match="can only be played"):
        ask("tic-tac-toe", policy=["search:50", "uniform"])


def test_a_specs_own_policy_of_that_name_wins():
    @built
    def doors(game):
        door = game.variable("door", of=[None, "gold", "goat"])

        @game.rule(over={"which": ["gold", "goat"]})
        def enter(which):
            return when().then(door.set(which))

        game.ending("in", when=~door.is_empty, winners=door == "gold")
        game.policy("search")(lambda me: me.prefer(enter, lambda which: which == "goat"))

    assert simulate(doors, policy="search", games=5).wins[0].value == 0
    assert odds(doors, policy="search").wins == (0,)
    assert simulate(doors, policy="search:9", games=5, jobs=1).wins[0].value == 1


def test_a_long_choice_heeds_the_time_limit(monkeypatch):
    # Fusing would outlast the limit, and then the choice would never begin.
    monkeypatch.setattr("verify._analyses.simulation._WORTH_FUSING", 10**9)
    began = time.monotonic()
    with pytest.raises(LimitError):
        simulate(
            "connect-four",
            policy=["search:1000000", lambda _, moves: moves[0]],
            games=1,
            time_limit=1,
        )
    assert time.monotonic() - began < 10


def test_in_a_match_it_punishes_a_mistake(nim):
    match = play(nim, policies={1: "search"}).apply("take(1)")
    assert match.trace.moves == ("take(1)", "take(2)")


def test_taking_back_and_resuming_leave_it_with_the_same_mind():
    def after(match, moves):
        return after(match.apply(match.legal_moves[-1]), moves - 1) if moves else match

    middle = after(play("mummy", policies={1: "search:20"}), 3)
    resumed = play(middle.trace, policies={1: "search:20"})
    first, again, anew = (after(match, 4).trace.moves for match in (middle, middle, resumed))
    assert first == again == anew


@pytest.mark.parametrize(("words", "games"), [(["--policy", "search"], 10), (["--deep"], 5)])
def test_compare_adds_its_figures(cli, nim, words, games):
    [pair] = cli("compare", nim, "last", *words, "--jobs", 1, "--json").json["pairs"]
    [impact] = [impact for impact in pair["impacts"] if impact["policy"] == "search"]
    wins = [impact["changes"][0][reading] for reading in ("first", "second")]
    assert [(won["value"], won["games"]) for won in wins] == [(0, games), (1, games)]


def test_audit_adds_its_figures_only_when_asked(nim):
    [plain], [equal], [unequal] = (
        audit(nim, jobs=1, policy=policy).games
        for policy in (None, "search", ["uniform", "search"])
    )
    assert [figures.policy for figures in plain.figures] == ["uniform", "best"]
    assert (unequal.figures[-1].policy, unequal.figures[-1].wins[1].value) == ("uniform,search", 1)
    assert "uniform,search" not in {question.policy for question in unequal.questions}
    assert equal.figures[-1].wins[1].value == 1


@pytest.mark.parametrize("policy", ["best", ["search", "hold-at"], 3 * ["search", "uniform"]])
def test_compare_refuses_what_it_cannot_add(policy):
    with pytest.raises(RulespecError, match="policy"):
        compare("pig", "first-roll", policy=policy)
