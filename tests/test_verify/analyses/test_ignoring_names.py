"""`compare --ignore-names`, on the ways in which two people's specs of one game differ."""

import shutil
from collections import Counter
from itertools import combinations, product

import pytest

from rulespec import RulespecError, Trace, choose, every, load, smallest, some, spec, when
from tests.places import EXAMPLES
from verify import compare
from verify._analyses.compare.nameless import judging, telling

MATCHES = str(EXAMPLES / "matches.py")
WORDS = {"one": 1, "two": 2, "three": 3}
SUMS = Counter(a + b for a, b in product([1, 2, 3], repeat=2))


def likeness(first, second, **options):
    [pair] = compare(first, against=second, ignore_names=True, **options).pairs
    return pair


def variant(game, **parameters):
    return load(game, parameters=parameters)


def rows(pair, kind):
    return {row.first: row.second for row in pair.matching if row.kind == kind}


@spec(players=2)
def counting(game):
    """The game of `matches`, counted upwards, where a player may overshoot."""
    slip = game.parameter("slip", "none")
    total = game.variable("total", of=range(22 if slip == "range" else 24))
    tidying = game.variable("tidying", of=bool)

    @game.rule(over={"word": list(WORDS)[: 2 if slip == "fewer" else 3]})
    def say(word):
        return when(total < 21).then(total.add(WORDS[word]), tidying.set(True))

    @game.step()
    def hand_over():
        return when(tidying).then(
            tidying.set(False), game.go_again if slip == "mover" else game.end_turn
        )

    if slip != "no ending":
        winner = game.mover if slip == "winner" else game.next_seat
        scores = [1, 1] if slip == "scores" else [0, 0]
        game.ending("twenty-one", when=total >= 21, winners=winner, scores=scores)


@spec(players=1)
def goose(game):
    """A race of two three-sided dice, with nothing to choose."""
    style = game.parameter("style", "sum")
    home = game.parameter("home", 9)
    square = game.variable("square", of=range(home + 1))

    def advance(pips):
        return [square.set(smallest(square + pips, home)), game.end_turn]

    if style == "pool":  # thrown as the turn before ends
        dice = game.dice("dice", 2, faces=[1, 2, 3])
        fresh = game.variable("fresh", of=bool, start=True)
        game.step()(named("begin", lambda: when(fresh).then(dice.roll, fresh.set(False))))
        game.step()(named("go", lambda: when(square < home).then(advance(dice.total), dice.roll)))
    elif style == "asked":  # the player has to ask for the throw
        die = game.die("die", faces=list(SUMS.elements()))
        game.rule()(named("roll", lambda: when(True).then(die.roll)))
        die.lands()(named("shows", lambda face: advance(face)))
    elif style == "late":  # the move that throws also ends the turn
        die = game.die("die", faces=list(SUMS.elements()))
        game.rule()(named("roll", lambda: when(True).then(die.roll, game.end_turn)))
        die.lands()(named("shows", lambda face: square.set(smallest(square + face, home))))
    else:

        @game.chance(over={"pips": list(SUMS)})
        def throw(pips):
            return when(True).then(advance(pips)).weighted(SUMS[pips] if style == "sum" else 1)

    game.ending("home", when=square == home, winners=True)


def named(name, function):
    function.__name__ = name
    return function


@spec(players=1)
def guess(game):
    """Say whether a card is the highest of three. It is chosen at set-up, or by chance."""
    style = game.parameter("style", "dealt")
    card = game.variable("card", of=[None, 1, 2, 3], hidden=game.parameter("hidden", False))
    said = game.variable("said", of=[None, "high", "low"])
    if style in ("dealt", "stacked"):
        game.deal([1, 2, 3] + [3] * (style == "stacked"), into=card)
    else:
        is_due = card.is_empty & (~said.is_empty if style == "late" else True)

        @game.chance(over={"face": range(1, 5 if style == "again" else 4)})
        def draw(face):  # a 4 is put back, for another try
            return when(is_due).then(card.set(face if face < 4 else None))

    @game.rule(over={"word": ["high", "low"]})
    def say(word):
        return when(said.is_empty).then(said.set(word))

    is_over = ~said.is_empty & ~card.is_empty
    scores = [choose(card.is_empty, 0, card)] if game.parameter("scored", False) else [0]
    game.ending("shown", when=is_over, winners=(said == "high") == (card == 3), scores=scores)


@spec(players=2)
def signs(game):
    """Each sign beats the next. Seat 0 may be allowed only some."""
    order, first = game.parameter("order", "abc"), game.parameter("first", "abc")
    shown = game.secret_choices("shown", of=range(3))

    @game.rule(over={"sign": list(order)})
    def show(sign):
        is_allowed = (game.mover == 1) | (sign in first)
        return when(shown.is_pending, is_allowed).then(shown.commit(order.index(sign)))

    beats = [(shown[seat] + 1) % 3 == shown[1 - seat] for seat in game.seats]
    game.ending("shown", when=shown.all_made, winners=beats)


@spec(players=2)
def fifteen(game):
    """Three of the numbers 1 to 9 that make 15 are a line of a magic square."""
    left_out = [] if game.parameter("diagonals", True) else [(2, 5, 8), (4, 5, 6)]
    owner = game.array("owner", per=range(1, 10), of=[None, 0, 1])

    @game.rule(over={"number": range(1, 10)})
    def pick(number):
        return when(owner[number].is_empty).then(owner[number].set(game.mover), game.end_turn)

    triples = [t for t in combinations(range(1, 10), 3) if sum(t) == 15 and t not in left_out]
    won = [some(every(owner[n] == seat for n in t) for t in triples) for seat in game.seats]
    game.ending("fifteen", when=some(won), winners=won)
    game.ending("all-gone", when=every(~cell.is_empty for cell in owner))


@spec(players=1)
def dial(game):
    """Turn a dial as often as you like within one turn, and win by stopping at its mark."""
    size, twice = game.parameter("size", 3), game.parameter("twice", False)
    laps = game.parameter("laps", 1)
    at = game.variable("at", of=range(size * laps))
    phase = game.phases("free", "held", "stopped")
    game.rule()(named("grip", lambda: when(phase == "free").then(phase.set("held"))))

    @game.rule(over={"hand": range(1 + twice)})
    def turn(hand):
        return when(phase == "held").then(at.set((at + 1) % (size * laps)), phase.set("free"))

    @game.rule()
    def stop():
        return when(phase == "free").then(phase.set("stopped"), game.end_turn)

    game.ending("stopped", when=phase == "stopped", winners=at % size == size - 1)


@spec(players=2)
def outcome(game):
    how = game.parameter("how", "draw")
    done = game.variable("done", of=bool)
    game.chance()(named("spin", lambda: when(~done).then(done.set(how != "spins"))))
    game.ending("over", when=done, winners=choose(how == "shared", True, False))


def test_counting_up_is_counting_down_and_each_name_has_its_counterpart():
    pair = likeness(counting, MATCHES)
    assert (pair.verdict, pair.readings, pair.witness) == ("same", ("old", "new"), None)
    assert rows(pair, "move") == {(f"say({word})",): (f"take({n})",) for word, n in WORDS.items()}
    assert rows(pair, "state")[("total",)] == ("left",)
    assert rows(pair, "ending") == {("twenty-one",): ("last-match",)}
    assert "more moves than the other" in pair.summary
    assert "hidden" not in pair.summary


def test_a_move_whose_counterpart_depends_on_the_position_has_them_all():
    @spec(players=2)
    def leaving(game):
        left = game.variable("left", of=range(6), start=5)

        @game.rule(over={"rest": range(5)})
        def leave(rest):
            return when(left > rest, left <= rest + 3).then(left.set(rest), game.end_turn)

        game.ending("none", when=left == 0, winners=game.next_seat)

    pair = likeness(variant(MATCHES, heap=5), load(leaving))
    assert rows(pair, "move")[("take(3)",)] == ("leave(0)", "leave(1)", "leave(2)")


def test_the_wrong_winner_shows_in_the_fewest_turns_in_both_sides_names():
    pair = likeness(variant(counting, slip="winner"), MATCHES)
    assert pair.witness.moves == ("say(three)", "hand_over") * 7  # 21 is 7 times 3
    assert pair.witness.twin.moves == ("take(3)",) * 7
    assert pair.witness.fewest == "turns"
    assert [(row.first, row.second) for row in pair.play] == [
        (("say(three)", "hand_over"), ("take(3)",))
    ] * 7
    [found] = pair.differences
    assert (found.first, found.second) == ("twenty-one: won by seat 1", "last-match: won by seat 0")


@pytest.mark.parametrize(
    ("slip", "aspect", "turns", "told"),
    [
        ("fewer", "legal moves", 0, "seat 0 has say(one), say(two)"),
        ("mover", "mover", 1, "seat 0"),
        ("scores", "result", 7, "scores 1, 1"),
        ("no ending", "result", 7, "no move is legal"),
    ],
)
def test_a_slip_is_named(slip, aspect, turns, told):
    pair = likeness(variant(counting, slip=slip), MATCHES)
    [found] = pair.differences
    assert (pair.verdict, found.aspect, pair.witness.turns) == ("differ", aspect, turns)
    assert told in found.first
    assert likeness(MATCHES, variant(counting, slip=slip)).differences[0].second == found.first


def test_a_fault_is_a_result_of_its_own():
    pair = likeness(variant(counting, slip="range"), load(counting))
    [found] = pair.differences
    assert (found.aspect, found.second) == ("fault", "none")
    assert "`total` leaves its range" in found.first


@pytest.mark.parametrize("styles", list(combinations(["sum", "pool", "asked", "late"], 2)))
def test_two_dice_are_their_sum_with_weights_whenever_they_are_thrown(styles):
    assert likeness(*(variant(goose, style=style) for style in styles)).verdict == "same"


def test_a_sum_without_weights_differs_over_the_chances():
    pair = likeness(variant(goose, style="even", home=6), variant(goose, style="pool", home=6))
    [found] = pair.differences
    assert found.aspect == "chances"
    assert found.first.startswith("1/5 for throw(6)")
    assert found.second.startswith("1/9 for dice_show(3) then dice_show(3)")


def test_a_longer_race_differs_though_it_is_won_as_surely():
    assert likeness(variant(goose, home=8), variant(goose, home=9)).verdict == "differ"


@pytest.mark.parametrize("style", ["drawn", "again"])
def test_a_deal_is_the_same_as_chance_moves_even_with_a_loop(style):
    assert likeness(guess, variant(guess, style=style)).verdict == "same"


def test_a_deal_with_other_chances_differs_from_the_start():
    pair = likeness(variant(guess, style="stacked", scored=True), variant(guess, scored=True))
    [found] = pair.differences
    assert (found.first[:14], found.second[:14]) == ("1/4 for card: ", "1/3 for card: ")
    assert pair.witness.moves == ()


def test_the_chances_of_a_guess_count_only_if_the_card_is_hidden():
    assert likeness(variant(guess, style="stacked"), load(guess)).verdict == "same"
    pair = likeness(*(variant(guess, style=style, hidden=True) for style in ("stacked", "dealt")))
    assert pair.verdict == "unknown"
    assert "a player who has to guess" in pair.summary


def test_a_secret_choice_is_matched_as_a_whole_and_none_of_its_moves_is_spare():
    pair = likeness(variant(signs, order="cab"), load(signs))
    assert pair.verdict == "same"
    assert all(len(ours) == len(theirs) == 1 for ours, theirs in rows(pair, "move").items())
    assert likeness(variant(signs, first="a"), load(signs)).verdict == "unknown"


def test_a_card_game_is_matched_whatever_the_order_of_its_cards(tmp_path):
    text = (EXAMPLES / "whist.py").read_text().replace("(1, 2, 3)]", "(1, 2)]")
    order = "for suit in SUITS for rank in (1, 2)", "for rank in (2, 1) for suit in SUITS"
    shutil.copy(EXAMPLES / "whist.md", tmp_path)
    (tmp_path / "a.py").write_text(text)
    (tmp_path / "b.py").write_text(
        text.replace(*order).replace("lead", "open").replace("opens", "leads")
    )
    pair = likeness(tmp_path / "a.py", tmp_path / "b.py")
    assert pair.verdict == "same"
    leads = [(a, b) for (a, *_), (b, *_) in rows(pair, "move").items() if a.startswith("lead")]
    assert len(leads) == 6
    assert all(b.startswith("open") and a[-2] == b[-2] for a, b in leads)  # the same rank


def test_hidden_things_are_played_face_up_and_the_verdict_says_so():
    hiding = variant(guess, hidden=True)
    pair = likeness(guess, hiding)
    assert (pair.verdict, pair.hidden) == ("same", (False, True))
    assert "Only the second has hidden information, and who sees what was not" in pair.summary
    pair = likeness(hiding, variant(guess, hidden=True, style="late"))
    assert (pair.verdict, pair.hidden) == ("differ", (True, True))
    assert "Both have hidden information" in pair.summary


def test_the_matching_of_a_symmetric_board_is_one_of_its_symmetries():
    pair = likeness(fifteen, "tic-tac-toe")
    number = {field[5:7]: int(pick[5]) for (pick,), (field,) in rows(pair, "move").items()}
    lines = [[column + row for row in "123"] for column in "abc"]
    lines += [*zip(*lines, strict=True), ["a1", "b2", "c3"], ["a3", "b2", "c1"]]
    assert {sum(number[field] for field in line) for line in lines} == {15}
    assert rows(pair, "state")[("owner[5]",)] == ("board[b2]",)


def test_forgotten_diagonals_are_shown_by_a_result():
    pair = likeness(variant(fifteen, diagonals=False), "tic-tac-toe")
    assert pair.witness.trace.final.result != pair.witness.twin.final.result
    assert pair.differences[0].aspect == "result"


def test_choices_that_circle_within_a_turn():
    assert likeness(dial, variant(dial, laps=2, twice=True)).verdict == "same"
    assert likeness(dial, variant(dial, size=4)).verdict == "differ"


@pytest.mark.parametrize(("how", "told"), [("shared", "won by"), ("spins", "never ends")])
def test_a_draw_is_neither_a_shared_win_nor_play_for_ever(how, told):
    pair = likeness(variant(outcome, how=how), load(outcome))
    assert pair.verdict == "differ"
    assert told in pair.differences[0].first


def test_a_game_that_is_too_large_is_unknown_and_says_which(monkeypatch):
    monkeypatch.setattr(judging, "MOST_POSITIONS", 50)
    pair = likeness(MATCHES, counting)
    assert pair.verdict == "unknown"
    assert "The second spec could not be explored" in pair.summary
    assert "limit of 50 positions" in pair.summary
    assert likeness(MATCHES, counting, deep=True).verdict == "same"


def test_a_play_that_the_interpreter_does_not_confirm_is_never_shown(monkeypatch):
    monkeypatch.setattr(telling, "Trace", lambda game, moves, deal: Trace(game, moves[:-1], deal))
    with pytest.raises(AssertionError, match="interpreter disagree"):
        likeness(variant(counting, slip="winner"), MATCHES)


def test_the_other_spec_gets_only_the_settings_that_it_has():
    assert likeness(variant(MATCHES, heap=5), MATCHES).verdict == "same"
    pair = likeness(variant(MATCHES, heap=5), counting)
    assert pair.verdict == "differ"
    assert pair.summary.endswith("They do not have the same setting of heap.")
    assert "setting" not in likeness("kuhn-poker", MATCHES).summary


@pytest.mark.parametrize(
    ("asked", "told"),
    [({"ambiguity": "raven"}, "another spec"), ({"against": "pig", "policy": "search"}, "policy")],
)
def test_what_cannot_go_with_it_is_refused(asked, told):
    with pytest.raises(RulespecError, match=told):
        compare("first-orchard", ignore_names=True, **asked)


def test_the_command_gives_both_plays_and_saves_them(cli, tmp_path):
    words = "compare", f"{__file__}:counting", "--against", MATCHES, "--ignore-names", "--strict"
    assert cli(*words).code == 0
    run = cli(*words, "--set", "slip=winner", "--json", "--out", tmp_path)
    [pair] = run.json["pairs"]
    assert (run.code, pair["verdict"]) == (1, "differ")
    assert pair["witness"]["other"]["moves"] == ["take(3)"] * 7
    saved = [Trace.load(tmp_path / f"old-or-new{end}.json") for end in ("", ".twin")]
    assert [trace.final.result.winners for trace in saved] == [(1,), (0,)]
    assert "take(3)" in cli(*words, "--set", "slip=winner").out


def test_a_notebook_shows_both_sides_names():
    for slip in ("none", "winner"):
        result = compare(variant(counting, slip=slip), against=MATCHES, ignore_names=True)
        assert "<td>take(3)</td>" in result._repr_html_()
