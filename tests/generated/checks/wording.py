"""Everything has words for people, and they are the spec's own where it gives some."""

from rulespec import Trace, random_deal, start
from rulespec._display.steps import standing
from rulespec._display.words import move_in_words, place_in_words, play_in_words, policy_in_words


def phrases(case):
    game, recipe = case.game, case.recipe
    assert place_in_words(game, "a") == "the first thing"
    for name in recipe.policies:
        assert policy_in_words(game, name) == f"players who play {{{name}}}"
    for move in game.moves:
        if move.rule in recipe.rules and recipe.rules[move.rule].kind != "lands":
            assert move_in_words(game, move.name) == f"do {move.rule} with {move.arguments[0]}"
    places = [place_in_words(game, place.name) for place in (*game.variables, *game.sights)]
    moves = [move_in_words(game, move.name) for move in game.moves]
    for words in (*places, *moves, *play_in_words(_some_play(game, case.random()))):
        assert not set(words) & set("[]=_"), words
    assert len(set(places[: len(game.variables)])) == len(game.variables), places


def _some_play(game, random):
    deal, moves = random_deal(game), []
    state = start(game, deal=deal)
    while len(moves) < 20 and standing(state)[0] == "open" and not state._faulty_move:
        moves.append(random.choice(state.legal_moves))
        state = state.apply(moves[-1])
    return Trace(game, moves, deal)
