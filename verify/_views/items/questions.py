"""A question that the audit raised, as an item."""

import json

from rulespec import System
from verify._results.questions import Question
from verify._results.wording import how_often, players_of, share_of_games, who_plays
from .conditions import conditions, own_readings, spelled
from .item import Answer, Item
from .quotes import quotes_of


def question(game: System, raised: Question, *, settled: bool = False) -> Item:
    played = raised.witness.trace.game if raised.witness else game
    who, share = who_plays(played, raised.policy, raised.players[0]), raised.frequency
    if share and share.kind == "computed" and not share.value:  # the summary says "never"
        share = None
    often = [how_often(share, who, interval=True)] if share else []
    margin = []
    if share and raised.kind == "unfair-seats":  # its figure is of the wins, and no frequency
        spread = f"Its 95% interval is {share.low:.1%} to {share.high:.1%}."
        margin = [f"Only games with one winner count. {spread * (share.kind == 'sampled')}".strip()]
        share, often = None, []
    gist = f"With {players_of(raised.players)}"
    if share and raised.kind != "many-ties":  # whose summary gives the figure
        gist = f"In {share_of_games(share, who)}"
    names = ", ".join(json.dumps(name, ensure_ascii=False) for name in (raised.kind, *raised.about))
    settling = f'If it is meant, say so in the spec: `game.intended({names}, why="...")`.'
    answers = (
        Answer(text, remark="as it is now" * (place == 0))
        for place, text in enumerate(raised.answers)
    )
    return Item(
        raised,
        "intended" if settled else "question",
        raised.kind,
        raised.summary,
        gist,
        when=(conditions(played, raised.players, raised.readings),),
        often=tuple(often),
        also=(*margin, *raised.details, _how_sure(raised)),
        quotes=quotes_of(game, raised.cites),
        ask=raised.ask,
        answers=() if settled else tuple(answers),
        settling=f"The spec says that it is meant: {raised.reason}" if settled else settling,
        witness=raised.witness,
        readings=spelled(own_readings(game, raised.readings)),
    )


def _how_sure(raised: Question) -> str:
    basis = f" ({raised.basis})" if raised.basis else ""
    return f"This is {'proved' if raised.verdict == 'proved' else 'tested, not proved'}{basis}."
