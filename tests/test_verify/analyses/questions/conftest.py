from dataclasses import replace

import pytest

import verify
from rulespec import load, spec
from verify._analyses.audit.questions.raising import ALL, raise_questions
from verify._runtime.budget import Budget
from verify._search.inquiry import Effort
from verify._transforms.playable import Playable


def with_ballast(game):
    """The same game beside an idle pile, which can be dealt in too many ways to explore."""

    def define(builder):
        builder.deal(range(9), into=builder.pile("ballast", of=range(9), holds=9))
        game.define(builder)

    return replace(game, define=define)


@pytest.fixture(params=["small", "large"])
def sized(request):
    """Makes a spec of a function: as it is, or too large to exhaust."""

    def make(define, players=2, **more):
        game = spec(players=players, **more)(define)
        return with_ballast(game) if request.param == "large" else game

    make.is_large = request.param == "large"
    return make


@pytest.fixture
def raised():
    """The questions of one kind that a spec raises by itself, at its fewest players."""

    def of(game, kind, **parameters):
        playable = Playable.of(load(game, parameters=parameters))
        questions = raise_questions(playable, Effort(0, 1, Budget.of()), ALL, ()).questions
        return [question for question in questions if question.kind == kind]

    return of


@pytest.fixture
def audited():
    return lambda game, **settings: verify.audit(game, jobs=1, **settings).games[0]
