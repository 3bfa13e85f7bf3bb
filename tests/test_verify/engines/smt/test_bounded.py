from rulespec import load, spec, when
from rulespec._core.nodes import FALSE, TRUE
from verify._engines.smt.bounded import Search, search
from verify._engines.smt.prover import Prover
from verify._results.witness import confirm
from verify._runtime.budget import Budget


def look(system, goal, **limits):
    return search(system, goal, Budget.of(), **limits)


def test_three_discs_take_seven_moves():
    tower = load("hanoi", parameters={"discs": 3})
    solved = tower.goals["solved"]
    assert look(tower, solved, max_moves=6) == Search(None, 6, exhausted=False)
    found = look(tower, solved, max_moves=20)
    assert (len(confirm(found.trace, solved).moves), found.depth) == (7, 6)


def test_the_start_itself_may_be_the_goal():
    found = look(load("pig"), TRUE, max_moves=0)
    assert (found.trace.moves, found.depth) == ((), -1)


def test_a_game_that_always_ends_is_exhausted():
    assert look(load("kuhn-poker"), FALSE, max_moves=30).exhausted
    assert not look(load("pig"), FALSE, max_moves=12).exhausted


def test_the_search_chooses_the_deal():
    @spec(players=1)
    def patience(game):
        deck = game.pile("deck", of=range(12), holds=12)
        built = game.variable("built", of=range(13))
        game.deal(range(12), into=deck, such_that=deck[11] != 11)

        @game.rule()
        def build():
            return when(deck.top.map(int, none=-1) == built).then(deck.remove(), built.add(1))

        game.sometimes("ten", built == 10)
        game.sometimes("eleven", built == 11)

    system = load(patience)
    ten, eleven = (claim.holds for claim in system.properties)
    assert look(system, ten, max_moves=15).trace.deal["deck"] == (*range(10), 11, 10)
    assert look(system, eleven, max_moves=15).exhausted


def test_fewer_turns_may_take_more_moves():
    @spec(players=2)
    def race(game):
        place = game.variable("place", of=range(7))

        @game.rule()
        def leap():
            return when(place <= 3).then(place.add(3), game.end_turn)

        @game.rule()
        def creep():
            return when(place < 6).then(place.add(1))

        game.ending("home", when=place == 6)

    system = load(race)
    quickest = look(system, system.over, max_moves=9).trace
    in_one_turn = look(system, system.over, max_moves=9, max_turns=1).trace
    assert (quickest.moves, quickest.turns) == (("leap", "leap"), 2)
    assert (in_one_turn.moves, in_one_turn.turns) == (("creep", "creep", "creep", "leap"), 1)
    assert look(system, system.over, max_moves=9, max_turns=0).exhausted


def test_nobody_is_empty_handed_at_an_empty_pyramid_before_turn_four():
    system = load("whats-where", players=4, readings={"empty-handed": "unruled"})
    prover = Prover(system, Budget.of())
    prover.prove({})
    limits = {"lemmas": prover.lemmas, "max_moves": 25}
    assert look(system, system.stuck, max_turns=3, **limits).exhausted
    found = look(system, system.stuck, max_turns=4, **limits)
    assert confirm(found.trace, system.stuck).turns == 4


def test_past_the_deadline_nothing_is_claimed():
    found = search(load("pig"), FALSE, Budget(deadline=0, memory=1), max_moves=5)
    assert found == Search(None, -1, exhausted=False)
