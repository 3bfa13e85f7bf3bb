import re
from fractions import Fraction

import pytest

from rulespec import LimitError, load, when
from tests.generated import game_from_seed
from tests.small_games import built
from verify._analyses.odds.odds import odds
from verify._interop.exports.prism import to_prism

AWKWARD = ['say "hi"\nendmodule', "a-b", "a b", "größe"]


@built(players=2)
def awkward(game):
    cells = game.array("module", per=AWKWARD, of=[None, *AWKWARD[:2]])

    @game.rule(over={"name": AWKWARD})
    def init(name):
        marked = cells[name].set(game.mover.map(AWKWARD[:2]))
        return when(cells[name].is_empty).then(marked, game.end_turn)

    game.ending("true", when=~cells["a b"].is_empty, winners=game.mover)
    game.sometimes("größe", ~cells["größe"].is_empty)

    @game.policy("rash")
    def rash(me):
        me.prefer(init, lambda name: me.chance(Fraction(2, 7)) & (name == "a b"))


@pytest.fixture
def storm(tmp_path):
    import stormpy

    def ask(text, *questions):
        (tmp_path / "game.prism").write_text(text)
        program = stormpy.parse_prism_program(str(tmp_path / "game.prism"))
        if not questions:
            return program
        asked = stormpy.parse_properties(";".join(questions), program)
        model = stormpy.build_model[stormpy.Rational](program, asked)
        answers = [stormpy.model_checking(model, question) for question in asked]
        return [Fraction(str(answer.get_value(model.initial_states[0]))) for answer in answers]

    return ask


def chances(*labels):
    return [f'P=? [F "{label}"]' for label in labels]


def test_names_stay_inside_comments():
    text = to_prism(awkward)
    assert text.isascii()
    assert [line.split("//")[0].strip() for line in text.splitlines()].count("endmodule") == 1
    declared = [line.split()[0] for line in text.splitlines() if " init " in line]
    assert len(set(declared)) == len(declared) == len(awkward.variables) + 3


def test_the_players_of_an_smg_share_out_exactly_the_commands_actions():
    @built(players=3)
    def game(game):
        @game.rule(over={"seat": range(3)})
        def act(seat):
            return when(game.mover == seat).then(game.end_turn)

        @game.rule()
        def lead():
            return when(game.mover != 2).then(game.end_turn)

    text = to_prism(game, policy=["uniform", "best", "best"])
    listed = re.findall(r"\[(\w+)\]", "".join(re.findall(r"^player .*", text, re.MULTILINE)))
    assert sorted(listed) == sorted(set(re.findall(r"^  \[(\w+)\]", text, re.MULTILINE)))
    assert "seat2_act_2" in listed
    assert '<<seat1>> Pmax=? [F "wins_1"]' in text


def test_numbers_beyond_32_bits_are_refused():
    @built
    def game(game):
        count = game.variable("count", of=range(2**20))

        @game.rule()
        def square():
            return when(count * count > 5).then(count.set(0))

    with pytest.raises(LimitError, match="32-bit"):
        to_prism(game)


@pytest.mark.system
@pytest.mark.parametrize(
    ("game", "policy"),
    [
        ("kuhn-poker", "uniform"),
        (load("pig", parameters={"goal": 12, "hold": 6}), ["hold-at", "uniform"]),
        (awkward, "rash"),
    ],
)
def test_storm_gets_our_odds_from_the_export(storm, game, policy):
    ours = odds(game, policy=policy, exact=True)
    questions = *chances("wins_0", "wins_1", "tie"), 'R{"turns"}=? [F "over"]'
    theirs = storm(to_prism(game, policy=policy), *questions)
    assert theirs == [*ours.wins, ours.ties, ours.mean_turns]


@pytest.mark.system
def test_storm_agrees_on_generated_games(storm):
    for game in map(game_from_seed, range(40)):
        ours = odds(game, exact=True)
        theirs = storm(to_prism(game), *chances("wins_0", "stuck", "faulty", "sometimes_goal"))
        assert theirs == [ours.wins[0], ours.stuck, ours.faulty, ours.properties["goal"]]


@pytest.mark.system
@pytest.mark.parametrize(
    ("game", "policy"),
    [
        ("first-orchard", "best"),
        (load("pig", parameters={"goal": 15, "hold": 8}), ["best", "hold-at"]),
    ],
)
def test_storm_finds_the_same_best_play(storm, game, policy):
    theirs = storm(to_prism(game, policy=policy), 'Pmax=? [F "wins_0"]')
    assert theirs == [odds(game, policy=policy, exact=True).value]


@pytest.mark.system
@pytest.mark.parametrize(("game", "policy"), [("tic-tac-toe", "best"), ("mummy", "uniform")])
def test_storm_reads_models_that_it_cannot_solve(storm, game, policy):
    assert storm(to_prism(game, policy=policy)).has_label("wins_1")
