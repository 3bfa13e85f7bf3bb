"""Neither the document nor the computer has what a seat has not seen."""

from pathlib import Path

import pytest

from rulespec import Trace, load, spec, when
from tests.places import EXAMPLES

pytestmark = pytest.mark.system

CUPS = f"{Path(__file__).parent / 'specs' / 'cups.py'}:cups"
HOT_SEAT = ("person", "person")


def document(screen):
    """All of it that is not the same in every play."""
    parts = "[...document.querySelectorAll('body > :not(script)')]"
    return screen.page.evaluate(f"{parts}.map((part) => part.outerHTML).join('')")


def test_a_hidden_card_is_nowhere_in_the_document(screen_of):
    screen = screen_of("kuhn-poker")
    documents = {}
    for seed in range(4):
        screen.begin(*HOT_SEAT, seed=seed)
        screen.press("I am seat 0")
        screen.press("Check")
        own = document(screen)
        screen.press("Hide this, and pass to seat 1")
        cover = document(screen)
        screen.press("I am seat 1")
        documents[screen.trace().deal["card"]] = own, cover, document(screen)
    assert any(len(set(cards)) < len(documents) for cards in zip(*documents, strict=True))
    for (first, second), (own, cover, other) in documents.items():
        assert (first in own, second in own) == (True, False)
        assert (first in cover, second in cover) == (False, False)
        assert (first in other, second in other) == (False, True)
        for (a, b), alike in documents.items():
            assert (alike[0] == own, alike[2] == other) == (a == first, b == second)
    screen.press("Undo")
    assert "Pass the device to seat 0" in screen.text()


def test_a_secret_choice_and_a_look_reach_only_their_seat(screen_of):
    screen = screen_of(CUPS)
    documents = set()
    for cup in ("left", "right"):
        screen.begin(*HOT_SEAT)
        screen.press("I am seat 0")
        screen.press("Show")
        screen.press(f"Hide decoy {cup}")
        assert "You see" not in screen.text()
        screen.press("Hide this, and pass to seat 1")
        screen.press("I am seat 1")
        documents.add(document(screen))
    [pea] = screen.trace().deal["pea"]
    assert (
        screen.text(".log") == f"Seat 0: show. You see that the pea is {pea}. Seat 0: hide decoy ?."
    )
    assert len(documents) == 1

    screen.press("Undo")
    screen.press("I am seat 0")
    screen.page.locator("select").select_option("wager")
    assert "the pea is not left, or the decoy is not left" in screen.text(".refusal")

    choices = screen.run(
        """
        const choices = {};
        const cups = ["left", "middle", "right"];
        for (const way of ["blind", "shown", "peeking"]) for (const pea of cups) {
          const game = new match.Match([0], { pea: [pea] });
          if (way === "shown") game.play(facts.moves.get("show"));
          game.play(facts.moves.get("hide_decoy(left)"));
          facts.facts.hidesNothing = way === "peeking";
          seed(1);
          const move = await new computer.Computer(1).choose(game, (steps) => steps < 200);
          (choices[way] ??= []).push(move.args[0]);
        }
        return choices;
        """
    )
    assert len(set(choices["blind"])) == 1
    assert choices["shown"] == choices["peeking"] == ["left", "middle", "right"]


@pytest.mark.pages
@pytest.mark.parametrize(
    "game", ["crazy-eights", EXAMPLES / "last_mask.py"], ids=["hands", "looks"]
)
def test_the_computers_guesses_look_to_its_seat_as_the_play_does(screen_of, game):
    screen = screen_of(load(game, players=3))
    trace, are_true_moves_suspected, views = screen.run(
        """
        seed(2);
        const game = new match.Match([0, 2]);
        for (let n = 0; n < 9 && !game.now.result; n++) game.play(game.now.legal.at(n % 2 - 1));
        const seen = game.seenBy(1);
        const guesses = await new computer.Computer(1).guess(seen, (steps) => steps < 800);
        const isSuspected = ({ move }, n) => !move || seen[n].suspects.includes(move);
        const views = guesses.map((state) => [rules.view(state, 1), rules.view(state)]);
        return [game.trace(), game.positions.every(isSuspected), views];
        """
    )
    final = Trace(screen.game, trace["moves"], trace["deal"]).final
    assert are_true_moves_suspected
    assert all(own == final.view(1) for own, _ in views)
    assert len({str(whole) for _, whole in views}) > 1


@pytest.mark.pages
def test_the_computer_does_not_lose_tic_tac_toe_to_random_play(screen_of):
    winners = screen_of("tic-tac-toe").run(
        """
        seed(0);
        const winners = [];
        for (let n = 0; n < 10; n++) {
          const [game, player] = [new match.Match([n % 2]), new computer.Computer(1 - n % 2)];
          for (let now = game.now; !now.result; now = game.now) {
            const random = now.legal[Math.floor(Math.random() * now.legal.length)];
            game.play(now.mover === n % 2 ? random : await player.choose(game, (k) => k < 300));
          }
          const who = (seat) => (seat === n % 2 ? "random" : "computer");
          winners.push(...game.now.result.winners.map(who));
        }
        return winners;
        """
    )
    assert set(winners) == {"computer"}
    assert len(winners) >= 8  # random play wins 44% of its games against its like


def test_steps_share_their_moves_line_and_are_told_apart_by_the_sizes_of_hands(screen_of):
    @spec(players=3)
    def shedding(game):
        hands = game.hands("hand", of=["cat"], start=["cat"], private=True)
        due = game.variable("due", of=bool)

        @game.rule()
        def knock():
            return when().then(due.set(True))

        @game.step(over={"seat": [1, 2]})
        def shed(seat):
            return when(due, hands[seat].has("cat")).then(hands[seat].remove("cat"))

    body = """
        const play = new match.Match([0]);
        play.play(facts.moves.get("knock"));
        return story.sentences(play.seenBy(0), 1);
    """
    told = screen_of(load(shedding)).run(body)
    assert told == ["Seat 0: knock. Automatically: shed seat 1; shed seat 2."]
