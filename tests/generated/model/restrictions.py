"""Which of a player's moves are left by each never and must."""

from tests.generated.recipe import bound
from .values import value


def allowed(recipe, at, moves):
    def is_meant(sentence, move):
        rule, k = move.removesuffix(")").split("(")
        return rule == sentence.rule and value(bound(sentence.where, k=int(k)), at)

    sentences = recipe.restrictions
    for kind in ("never", "must"):
        for name, sentence in sentences.items():
            if sentence.kind != kind or not value(sentence.when, at):
                continue
            meant = {move for move in moves if is_meant(sentence, move)}
            if kind == "must" and sentence.if_able and not meant:
                continue
            exceptions = [other for other in sentences.values() if other.despite == name]
            moves = [
                move
                for move in moves
                if (move in meant) == (kind == "must") or any(is_meant(e, move) for e in exceptions)
            ]
    return moves
