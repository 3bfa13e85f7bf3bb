import pickle
from random import Random
from xml.etree import ElementTree

import pytest

from rulespec import Game, Panel, SpecError, State, Tile, Trace, load, spec, start, when
from rulespec.games import RULEBOOK_GAMES, SHIPPED

MARKUP = '<b>&"</script>'


def positions(game, moves=40):
    state, random = start(game, seed=1), Random(1)
    for _ in range(moves):
        yield state
        if not state.legal_moves:
            return
        state = state.apply(random.choice(state.legal_moves))


def written(picture):
    root = ElementTree.fromstring(picture.to_svg())
    return [element.text for element in root.iter("{http://www.w3.org/2000/svg}text")]


def with_picture(picture):
    @spec(players=2, picture=picture)
    def table(game: Game):
        game.pile("deck", of=["ace", "two", MARKUP], holds=3, start=["ace", MARKUP], hidden=True)
        game.hands("hand", of=[7, 8], most=2, start=[8, 8])
        game.hand("bank", of=["gold"], most=50, start=["gold"] * 20)

        @game.rule()
        def wait():
            return when().then()

    return load(table)


def test_a_grid_is_drawn_with_its_coordinates():
    state = Trace(load("tic-tac-toe"), ["mark(b2)", "mark(c1)"]).final
    assert str(state.draw()).splitlines() == ["board", "  a b c", "1 · · o", "2 · x ·", "3 · · ·"]


def test_each_row_of_a_hexagonal_grid_is_drawn_half_a_field_further_right():
    @spec(players=1)
    def comb(game: Game):
        game.grid("comb", rows=2, cols=2, of=["x"], hexagonal=True)

        @game.rule()
        def wait():
            return when().then()

    picture = start(load(comb)).draw()
    assert str(picture).splitlines() == ["comb", "  a b", " 1 x x", "  2 x x"]
    root = ElementTree.fromstring(picture.to_svg())
    tiles = [group for group in root if group.find("{*}rect") is not None]
    a1, b1, a2, b2 = (int(t.get("transform").removeprefix("translate(").split()[0]) for t in tiles)
    assert a2 == pytest.approx((a1 + b1) / 2, abs=1)
    assert b2 + (b1 - a1) / 2 <= int(root.get("width"))


def test_piles_and_hands_get_a_default_picture():
    assert str(start(with_picture(None)).draw(0)).splitlines() == [
        "deck    hand         bank",
        "{?}     0 [8] [8]     gold",
        "        1 [8] [8]     20",
    ]


def test_the_all_seeing_picture_marks_what_is_hidden():
    state = start(load("kuhn-poker"), deal={"card": ["king", "jack"]})
    assert "{king} {jack}" in str(state.draw())
    assert state.draw().to_svg().count("stroke-dasharray") == 2
    assert "king jack" in str(state.apply("check").apply("check").draw())


@pytest.mark.parametrize("name", SHIPPED)
def test_every_shipped_game_is_drawn_as_valid_svg(name):
    game = load(name, players=load(name).about.spec.players[-1])
    pictures = [state.draw(seat) for state in positions(game) for seat in (None, 0)]
    assert all(written(picture) for picture in pictures[::7])
    assert len(set(map(str, pictures))) > 2


@pytest.mark.parametrize("name", RULEBOOK_GAMES)
def test_other_readings_can_be_drawn_too(name):
    readings = {ambiguity.name: list(ambiguity.readings)[1] for ambiguity in load(name).ambiguities}
    pictures = {str(state.draw()) for state in positions(load(name, readings=readings))}
    assert len(pictures) > 2


@pytest.mark.parametrize("name", [*RULEBOOK_GAMES, "kuhn-poker"])
def test_positions_that_a_seat_cannot_tell_apart_have_one_picture(name):
    game, compared = load(name), 0
    for state in positions(game, 25):
        view = state.view(0)
        unseen = [i for i, v in enumerate(game.variables) if v.name not in view]
        for place in unseen[:: len(unseen) // 4 + 1]:
            values = list(state._values)
            domain = game.variables[place].domain
            values[place] = domain.high - (values[place] == domain.high)
            other = State(game, tuple(values))
            if other.view(0) == view:
                compared += 1
                assert other.draw(0) == state.draw(0)
    assert compared


def test_gizeh_draws_the_faces_of_the_tables_that_it_is_given():
    rooms = [{"test": "scarabs", "needs": "red+blue", "treasure": "lamp"}] * 32
    game = load("gizeh", parameters={"rooms": rooms})
    state = next(state for state in positions(game) if state["path[0]"])
    assert "[red blue ◆ lamp]*" in str(state.draw(0))
    assert "{red sun 0 scrolls}" in str(start(game).apply("choose_character(first)").draw())


def test_a_declared_picture_is_used_for_text_and_svg():
    def picture(game, view):
        yield Panel("Mine", [["top", Tile("A", "chip", marked=True), None, *view.tiles("deck")]])

    drawn = start(with_picture(picture)).draw()
    assert str(drawn) == f"Mine\ntop (A)*  {{ace}} {{{MARKUP}}}"
    assert written(drawn) == ["Mine", "top", "A", "ace", MARKUP]


def test_control_characters_reach_neither_a_terminal_nor_svg():
    drawn = start(with_picture(lambda game, view: [Panel("\x1b[2J", [[Tile("\0")]])])).draw()
    assert str(drawn) == "?[2J\n?"
    assert written(drawn) == ["?[2J", "?"]


def test_a_spec_pickles_without_its_picture():
    game = with_picture(lambda game, view: [])
    assert pickle.loads(pickle.dumps(game)).about.spec is game.about.spec


@pytest.mark.parametrize(
    ("picture", "message"),
    [
        (lambda game, view: [Panel("", [view.tiles("dek")])], "Did you mean deck"),
        (lambda game, view: [Panel("", [[view.tile("nothing")]])], "no variable 'nothing'"),
        (lambda game, view: [Panel("", [[Tile("a", colour="rde")]])], "Did you mean red"),
    ],
)
def test_a_mistake_in_a_picture_is_reported_at_its_line(picture, message):
    line = picture.__code__.co_firstlineno
    with pytest.raises(SpecError, match=rf"test_pictures.py:{line}: .*{message}"):
        start(with_picture(picture)).draw()


def test_a_picture_must_give_panels():
    with pytest.raises(SpecError, match="list of Panel"):
        start(with_picture(lambda game, view: ["board"])).draw()


def test_games_states_and_traces_show_in_a_notebook_with_markup_as_text():
    game = with_picture(None)
    for thing in (game, game.about.spec, start(game), Trace(game, ["wait"])):
        html = thing._repr_html_()
        assert "<svg" in html
        assert "&lt;b&gt;&amp;" in html
        assert MARKUP not in html


@pytest.mark.parametrize("holder", ["hand", "pile", "array"])
def test_the_default_picture_puts_fewer_long_names_on_a_line(holder):
    cards = [f"{rank}-diamonds" for rank in (*range(2, 11), "jack", "queen", "king")]

    @spec(players=1)
    def table(game: Game):
        if holder == "hand":
            game.deal(cards, into=game.hand("cards", of=cards), each=12)
        elif holder == "pile":
            game.deal(cards, into=game.pile("cards", of=cards, holds=12))
        else:
            game.deal(cards, into=game.array("cards", per=range(12), of=cards))

    drawn = str(start(load(table)).draw())
    assert all(card in drawn for card in cards)
    assert max(map(len, drawn.splitlines())) <= 80


def test_the_default_picture_tells_how_many_cards_are_unseen_where_they_lie():
    @spec(players=2)
    def dealt(game):
        deck = game.deck("deck", 3 * ["a"])
        game.deal(deck, into=game.hands("hand", of=deck, private=True), each="all")
        game.ending("never", when=deck.size > 0)

    picture = start(load(dealt), seed=1).draw(0)
    texts = {p.title: [[tile.text for tile in row] for row in p.rows] for p in picture.panels}
    assert texts == {"deck": [[""]], "hand": [["0", "a", "a"], ["1", "? \u00d71"]]}
