import re
import shutil

import pytest

import verify
from rulespec import LimitError, RulespecError, load
from tests.places import EXAMPLES

NAMES = sorted(path.stem for path in (EXAMPLES / "solutions").glob("*.py"))


@pytest.fixture
def answer(tmp_path):
    """The solution, with each text in `edits` replaced by the one after it."""

    def edited(name, *edits):
        text = (EXAMPLES / "solutions" / f"{name}.py").read_text().replace("../exercises/", "")
        for old, new in zip(edits[::2], edits[1::2], strict=True):
            assert old in text
            text = text.replace(old, new)
        shutil.copy(EXAMPLES / "exercises" / f"{name}.md", tmp_path)
        (tmp_path / "answer.py").write_text(text)
        return tmp_path / "answer.py"

    return edited


def told(feedback):
    return "\n".join([feedback.summary, feedback.found, feedback.expected, *feedback.cites])


STARTERS = {
    "auction": "seat 1 has to choose, it can tell something",
    "bridge": "to move.*Game over",
    "doors": "Stuck.*The host then opens",
    "flock": "Legal: double.*Legal: wolf.*the wolf takes",
    "highcard": r"Legal: call\..*Legal: call, swap.*To swap",
    "jugs": "empty.*You may pour",
    "ladder": "pass_turn.*You must play a card if you can",
    "partners": "Scores: 6, 2, 6, 2",
    "pebbles": "Stuck.*nobody wins",
    "pot": "`coins-conserved` is violated",
    "potato": "A lob goes.*A bounce",
    "race": "`square` leaves its range",
    "row": "nobody wins.*seat 0 wins",
    "stairs": r"Legal: climb\(1\)\..*climb\(3\).*one, two or three",
    "standoff": r"take\(2\), wait\..*take\(2\)\.",
    "triples": r"Legal: stand\..*throw all such dice again",
}


@pytest.mark.parametrize("name", NAMES)
def test_a_starter_fails_by_a_play_of_its_own(name):
    starter = EXAMPLES / "exercises" / f"{name}.py"
    feedback = verify.check_exercise(starter)
    assert not feedback.right
    assert re.search(STARTERS[name], told(feedback), re.DOTALL), told(feedback)
    assert feedback.witness.trace.game.about.spec.file == str(starter)
    assert feedback.witness.twin is None


@pytest.mark.parametrize("name", NAMES)
def test_a_solution_passes_and_cites_its_whole_rulebook(name, answer):
    assert verify.check_exercise(answer(name)).right
    about = load(answer(name)).about
    assert about.spec.rulebook.uncited(citation.span for citation in about.citations) == []


@pytest.mark.parametrize(
    ("name", "figure", "expected"),
    [
        ("jugs", lambda game: len(verify.path(game, goal="four-litres").witness.moves), 6),
        ("doors", lambda game: verify.odds(game, policy="switch").wins[0], 2 / 3),
        ("race", lambda game: verify.odds(game).mean_turns, (7 / 6) ** 2),
        ("race", lambda game: verify.odds(load(game, readings={"finish": "exact"})).mean_turns, 6),
    ],
)
def test_the_solutions_give_the_well_known_answers(name, figure, expected, answer):
    assert figure(answer(name)) == pytest.approx(expected)


OTHER_WAYS = {
    "counting down": (
        "stairs", "range(11),", "range(11), start=10,", "pawn + stairs <= 10", "pawn >= stairs",
        "add(stairs)", "add(-stairs)", "pawn == 10", "pawn == 0", "climb", "descend",
    ),
    "readings in another order": (
        "race", '{"or-more": "Any roll that gets there will do.", ', "{",
        'is wasted."}', 'is wasted.", "or-more": "Any will do."}',
    ),
    "no move for rolling": (
        "race", 'die("die")', 'die("die", rolling=True)', "when().then(die", "when(False).then(die",
        "game.end_turn]", "game.end_turn, die.roll]",
    ),
    "a guard for a never": (
        "ladder", "hand.has(card))", "hand.has(card), (card >= top) | (card == 1))",
        "upwards = game", "# game", "game.may", "# game.may",
    ),
    "endings that cannot clash": (
        "row", "marks.count(None) == 0", "(marks.count(None) == 0) & ~some(three)",
        "game.intended", "# game.intended",
    ),
    "one step for two": (
        "flock", "sheep.add(-1)", "sheep.add(sheep - 2)", "sheep.add(sheep), ", "",
    ),
    "a move for each card": (
        "highcard", 'rule(cites="To swap")', 'rule(over={"card": CARDS})', "swap()", "swap(card)",
        "when().then(hand.give_all(", "when(hand.has(card)).then(hand.give(card, ",
    ),
    "to stay or to switch": (
        "doors", 'rule(over={"door": DOORS}, cites="You settle on")', "rule()",
        "settle_on(door: int)", "settle_on(switch: bool)",
        ", opened != door).then(chosen.set(door)",
        ").then(chosen.set(6 - chosen - opened if switch else chosen)",
        "lambda door: chosen != door", "lambda switch: switch",
    ),
    "hidden and revealed": (
        "highcard", "private=True", "hidden=True",
        "    called =", "    [game.reveal(hands[s], to=s) for s in game.seats]\n    called =",
    ),
}  # fmt: skip


@pytest.mark.parametrize("edits", OTHER_WAYS.values(), ids=OTHER_WAYS)
def test_another_way_to_say_the_same_is_right(edits, answer):
    feedback = verify.check_exercise(answer(*edits))
    assert feedback.right, told(feedback)


MISTAKES = [
    ("stairs", "winners=game.mover", "winners=game.next_seat", "top stair loses"),
    ("stairs", "pawn + stairs <= 10", "pawn < 10", "climb"),
    ("stairs", "pawn + stairs <= 10", "pawn + stairs < 10", "climb"),
    ("stairs", "players=2", "players=3", "open to 2 players"),
    ("jugs", "smallest(water[source], SIZE[target] - water[target])", "water[source]", "pour"),
    ("jugs", "water[jug] > 0", "", "empty"),
    ("jugs", "set(0))", "set(0), game.end_turn)", "A turn does not end"),
    ("pot", "middle >= 2", "middle > 2", "You may grab only"),
    ("pebbles", 'no_move == "draw"', "True", "Stuck"),
    ("pebbles", '"no-move"', '"stuck"', "Declare the gap `no-move`"),
    ("pebbles", "heap == 1", "heap == 1, winners=[True, True]", "share the win"),
    ("race", 'finish == "or-more"', "True", "reading `exact`.*the player wins.*Legal: roll"),
    ("race", '"exact":', '"exactly":', "with the reading `exact`"),
    ("doors", "@game.chance", "@game.rule", "`no-peeking` is violated"),
    ("doors", ', behind[door] == "goat"', "", "host_opens"),
    ("doors", '"hosting", chosen != door', '"hosting"', "`other-door` is violated"),
    ("doors", "opened.set(door), ", "", "`other-door` is violated"),
    ("doors", '== "car"', '!= "car"', "you win if the car"),
    ("highcard", "card == largest", "card != largest", "the higher card wins"),
    ("doors", ", hidden=True", "", "can tell something"),
    ("triples", "== 3, 0", "== 2, 0", "three of a kind"),
    ("triples", "roll_again(lambda die: die <= 2)", "roll", "Chance to move.*Game over"),
    ("triples", "some(die", "False & some(die", "throw all such dice again"),
    ("highcard", "private=True, ", "", "can tell something"),
    ("highcard", "private=True", "hidden=True", "cannot see something"),
    ("highcard", "give_all(to=discards)", "give_all(to=deck)", "at 1/3.*at 1/2"),
    ("highcard", "deck.refills_from", "# deck.refills_from", "Fault|Stuck|runs_out"),
    ("highcard", "to=hand), game.end_turn", "to=hand)", "Seat 0 to move|turn does not end"),
    ("ladder", "game.may", "# game.may", "But the 1 may be played"),
    ("ladder", "if_able=True, ", "", "Stuck"),
    ("ladder", "card < top", "card > top", "play"),
    (
        "potato",
        "in_order(order.reverse, game.end_turn)",
        "in_order(game.end_turn, order.reverse)",
        "Seat 1 to move.*Seat 2 to move",
    ),
    ("potato", "out=out, ", "", "Seat"),
    ("partners", "[0, 2], [1, 3]", "[0, 1], [2, 3]", "Scores"),
    ("partners", "scores=points, ", "", "Scores"),
    ("bridge", "board.column(2)", "board.column(1)", "seat 0 wins.*joining the left side"),
    ("row", "game.intended", "# game.intended", "`endings-clash` is still open"),
    ("flock", "game.intended", "# game.intended", "`steps-clash` is still open"),
    ("auction", " - bids[seat])", ")", "Scores"),
    ("standoff", "waited.set(False), ", "", "wait"),
]


@pytest.mark.parametrize(("name", "right", "wrong", "words"), MISTAKES)
def test_a_typical_mistake_is_caught(name, right, wrong, words, answer):
    feedback = verify.check_exercise(answer(name, right, wrong))
    assert not feedback.right
    assert re.search(words, told(feedback), re.DOTALL), told(feedback)


@pytest.mark.parametrize(
    "edits",
    [
        ("range(1, 4)", "range(1, 5)", '["goat", "goat",', '["goat", "goat", "goat",'),
        ("host_opens", "opens", '"deciding")\n        )', '"deciding")\n        ).weighted(door)'),
    ],
    ids=["four doors", "a host with a habit"],
)
def test_other_chances_of_a_guess_are_caught_whatever_the_names(edits, answer):
    feedback = verify.check_exercise(answer("doors", *edits))
    assert not feedback.right
    assert "other chances of guessing" in feedback.summary


def test_a_mistake_is_shown_in_the_students_own_names(answer):
    *renaming, _ = OTHER_WAYS["counting down"]
    feedback = verify.check_exercise(answer(*renaming, "go", "game.mover,", "game.next_seat,"))
    assert all(move.startswith("go(") for move in feedback.witness.moves)
    assert re.search(r"seat 1 wins.*nearest play is climb.*seat 0 wins", told(feedback), re.DOTALL)


@pytest.mark.parametrize(("name", "kind"), [("auction", "leak"), ("row", "endings-clash")])
def test_calling_a_flaw_intended_does_not_mend_it(name, kind, tmp_path):
    verify.examples(tmp_path)
    starter = tmp_path / "exercises" / f"{name}.py"
    starter.write_text(f"{starter.read_text()}    game.intended({kind!r}, why='I like it.')\n")
    assert not verify.check_exercise(starter).right


def test_the_copied_folder_holds_no_solution(tmp_path):
    verify.examples(tmp_path)
    specs = [p for p in tmp_path.rglob("*.py") if re.search(r"^@spec", p.read_text(), re.MULTILINE)]
    named = sorted(p.relative_to(tmp_path).as_posix() for p in specs if load(p).name in NAMES)
    assert named == [f"exercises/{name}.py" for name in NAMES]


def test_a_spec_that_is_no_exercise_is_refused(answer):
    with pytest.raises(RulespecError, match="Did you mean stairs"):
        verify.check_exercise(answer("stairs", "def stairs", "def stair"))


def test_an_answer_too_large_to_explore_is_not_called_wrong(answer):
    junk = '    game.deal(range(9), into=game.array("junk", per=range(9), of=range(9)))\n    pawn ='
    with pytest.raises(LimitError, match="could not be checked"):
        verify.check_exercise(answer("stairs", "    pawn =", junk))


def test_the_exit_code_and_the_json_say_whether_it_is_right(cli, answer):
    right, wrong = answer("pot"), EXAMPLES / "exercises" / "pot.py"
    runs = [cli("exercise", file, "--json") for file in (right, wrong)]
    assert [(run.code, run.json["right"]) for run in runs] == [(0, True), (1, False)]
    assert runs[1].json["witness"]["moves"] == ["pay", "pay", "grab"]
