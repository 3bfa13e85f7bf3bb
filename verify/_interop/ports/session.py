"""Driving a port beside the interpreter."""

import os
import traceback
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from types import TracebackType
from typing import Self

from rulespec import RulespecError, State, System
from rulespec._core.system import Place
from verify._runtime.budget import Budget
from . import replies
from .plays import Play
from .process import Process
from .protocol import Message, Port, hello, position
from .replies import BrokenPortError, Failure, excerpt

PortRef = Port | Sequence[str | os.PathLike[str]]

Offer = bool | tuple[str, ...]
"""The views that a port reports: all, none, or those of these names."""


@lru_cache(maxsize=1024)
def expected(state: State, offer: Offer) -> Message:
    """The position, with as much of the views as is on offer."""
    right = position(state, views=bool(offer))
    if isinstance(offer, tuple) and offer:
        names = _offered(state.game, offer)
        right["views"] = [{n: v for n, v in view.items() if n in names} for view in right["views"]]
    return right


@lru_cache(maxsize=64)
def _offered(game: System, offer: tuple[str, ...]) -> set[str]:
    places = list(map(Place.called, offer))
    return {s.name for s in game.sights if s.name in offer or any(map(s.place.within, places))}


class Session:
    """A port, which is started when it is needed and again after it has broken down."""

    def __init__(self, game: System, port: PortRef, reply_limit: float, budget: Budget) -> None:
        if not callable(port) and (isinstance(port, str) or not port):
            raise RulespecError('Give the port as a list of words, such as ["node", "port.js"].')
        if not 0 < reply_limit < 1e6:
            raise RulespecError("The reply limit must be more than 0 seconds, and under 1,000,000.")
        self._game, self._given = game, port
        self._reply_limit, self._budget = reply_limit, budget
        self._port: Port | None = None
        self.offer: Offer = False
        self.compares_views = True
        self.gave_chances = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, where: TracebackType | None) -> None:
        self.stop(politely=kind is None)

    def stop(self, *, politely: bool = False) -> str:
        port, self._port = self._port, None
        return port.close(politely=politely) if isinstance(port, Process) else ""

    def greet(self) -> Failure | None:
        """Start the port, unless it is running."""
        try:
            if self._port is None:
                self._port = given if callable(given := self._given) else self._launch(given)
                greeting = self._ask(hello(self._game))
                replies.check_greeting(greeting)
                views = greeting.get("views") or False
                self.offer = views if isinstance(views, bool) else tuple(views)
        except BrokenPortError as broken:
            return self._breakdown(None, broken)
        return None

    def first_failure(self, game: System, plays: Iterable[Play]) -> Failure | None:
        return next(filter(None, (self.check(game, play) for play in plays)), None)

    def check(self, game: System, play: Play) -> Failure | None:
        """Play by the rules of `game`, which may be another reading than the one announced."""
        self._budget.keep_going()
        if failure := self.greet():
            return failure
        for made, (move, legal, state) in enumerate(play.steps(game)):
            try:
                found = self._try(play, move, legal, state)
            except BrokenPortError as broken:
                return self._breakdown(replace(play, attempts=play.attempts[:made]), broken)
            if found:
                return replace(found, play=replace(play, attempts=play.attempts[:made]))
        return None

    def out_of_step(self) -> Failure | None:
        """Whether the port has printed more than it was asked. This stops it."""
        try:
            if isinstance(self._port, Process):
                self._port.check_silence()
        except BrokenPortError as broken:
            return self._breakdown(None, broken)
        self.stop()
        return None

    def _try(self, play: Play, move: str | None, legal: bool, state: State) -> Failure | None:
        if move is None:
            reply = self._ask({"op": "start", "deal": {n: list(c) for n, c in play.deal.items()}})
        else:
            reply = self._ask({"op": "move", "move": move})
            if reply.get("refused") is not None:
                if not legal:
                    return None
                message = f"The port lists {move} but refuses it: {excerpt(reply['refused'])}."
                return Failure("refusal", message, (move,))
        replies.check_position(reply, state.game.players if self.offer else 0)
        if move and not legal:
            return Failure("refusal", f"The port accepts the illegal move {move}.", (move,))
        self.gave_chances |= bool(reply.get("chances"))
        return replies.difference(expected(state, self.compares_views and self.offer), reply)

    def _launch(self, words: Sequence[str | os.PathLike[str]]) -> Process:
        return Process([os.fspath(word) for word in words], self._reply_limit, self._budget)

    def _ask(self, request: Message) -> Message:
        assert self._port
        try:
            reply = self._port(request)
        except Exception as error:
            if isinstance(self._port, Process):
                raise
            where = error.__traceback__ and error.__traceback__.tb_next
            log = "".join(traceback.format_exception(type(error), error, where)).rstrip()
            raise BrokenPortError("crash", f"The port raised {error!r}.", log) from error
        if not isinstance(reply, dict):
            raise BrokenPortError("protocol", f"The port answered {excerpt(reply)}, not an object.")
        if reply.get("error") is not None:
            raise BrokenPortError("crash", f"The port reported an error: {excerpt(reply['error'])}")
        return reply

    def _breakdown(self, play: Play | None, broken: BrokenPortError) -> Failure:
        return replace(broken.failure, play=play, log=self.stop() or broken.failure.log)
