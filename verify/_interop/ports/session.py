"""Driving a port beside the interpreter."""

import os
import traceback
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from types import TracebackType
from typing import Any, Self

from rulespec import RulespecError, State, System
from rulespec._base.errors import listing
from rulespec._core.system import Move, Place
from verify._runtime.budget import Budget
from . import replies
from .exchanges import Exchange, Grain, by_decision, move_by_move
from .plays import Play
from .process import Process
from .protocol import Message, Port, hello, position, spelt_out
from .replies import BrokenPortError, Failure, excerpt
from .spelling import in_full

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


def _key(game: System, play: Play) -> tuple[System, str]:
    return game, repr((play.deal, play.attempts))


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
        self._grain: Grain | None = None  # for version 2
        self._wants_catalogue = False
        self._catalogued: System | None = None
        self._uncut: dict[tuple[System, str], Play] = {}
        self.version = 1
        self.player_counts: tuple[int, ...] = ()  # if the port says which it plays
        self.own: tuple[str, ...] = ()  # the kinds of chance that it will sample for itself
        self.offer: Offer = False
        self.compares_views = True
        self.gave_chances = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, where: TracebackType | None) -> None:
        self.stop(politely=kind is None)

    def for_game(self, game: System) -> "Session":
        """Another session with the same port."""
        return Session(game, self._given, self._reply_limit, self._budget)

    def stop(self, *, politely: bool = False) -> str:
        port, self._port = self._port, None
        return port.close(politely=politely) if isinstance(port, Process) else ""

    def greet(self) -> Failure | None:
        """Start the port, unless it is running."""
        try:
            if self._port is None:
                self._port = given if callable(given := self._given) else self._launch(given)
                self._take_greeting(self._ask(hello(self._game)))
        except BrokenPortError as broken:
            return self._breakdown(None, broken)
        return None

    def rests(self, state: State) -> bool:
        """Whether this position is compared, and illegal attempts are sent in it."""
        return self._grain is None or self._grain.rests(state)

    def sends(self, move: Move) -> bool:
        """Whether the port is ever asked to make this move."""
        return self._grain is None or self._grain.sends(move)

    def first_failure(self, game: System, plays: Iterable[Play]) -> Failure | None:
        return next(filter(None, (self.check(game, play) for play in plays)), None)

    def check(self, game: System, play: Play) -> Failure | None:
        """Play by the rules of `game`, which may be another reading than the one announced."""
        self._budget.keep_going()
        if failure := self.greet():
            return failure
        if self._grain is None:
            return self._converse(play, move_by_move(game, play))
        if self.player_counts and game.players not in self.player_counts:
            counts = listing(self.player_counts)
            return Failure("protocol", f"The port plays with {counts} players, not {game.players}.")
        # A deck's order depends on the draws to come, so a failure repeats only in its whole play.
        play = self._uncut.get(_key(game, play), play)
        attempts, exchanges = by_decision(game, play, self._grain)
        if exchanges and self._wants_catalogue and self._catalogued is not game:
            moves = [spelt_out(move) for move in game.named.values() if not move.chance]
            exchanges[0].request["catalogue"], self._catalogued = moves, game
        failure = self._converse(replace(play, attempts=attempts), exchanges)
        if failure and failure.play:
            self._uncut[_key(game, failure.play)] = play
        return failure

    def sample(self, request: Message) -> Sequence[Any] | Failure | None:
        """What the port's own chance gives, or None if it does not offer this."""
        try:
            reply = self._ask({"op": "sample", **request})
            if reply.get("refused") is not None:
                return None
            replies.check_samples(reply, request["times"])
        except BrokenPortError as broken:
            return self._breakdown(None, broken)
        return list(reply["samples"])

    def out_of_step(self) -> Failure | None:
        """Whether the port has printed more than it was asked. This stops it."""
        try:
            if isinstance(self._port, Process):
                self._port.check_silence()
        except BrokenPortError as broken:
            return self._breakdown(None, broken)
        self.stop()
        return None

    def _take_greeting(self, greeting: Message) -> None:
        replies.check_greeting(greeting)
        views = greeting.get("views") or False
        self.offer = views if isinstance(views, bool) else tuple(views)
        self.version, self._grain = greeting["protocol"], None
        if self.version == 2:
            self._grain = Grain(greeting.get("actions"), greeting.get("automatic") or False)
            self._wants_catalogue, self._catalogued = bool(greeting.get("catalogue")), None
            self.player_counts = tuple(sorted(set(greeting.get("players") or ())))
            self.own = tuple(greeting.get("own") or ())

    def _converse(self, play: Play, exchanges: Iterable[Exchange]) -> Failure | None:
        for exchange in exchanges:
            made = exchange.made
            try:
                reply = self._ask(exchange.request)
                found = self._judge(exchange, reply)
                if not found and self._grain and reply.get("weights"):
                    made, found = self._weigh(exchange, reply)
            except BrokenPortError as broken:
                return self._breakdown(replace(play, attempts=play.attempts[:made]), broken)
            if found:
                return replace(found, play=replace(play, attempts=play.attempts[:made]))
        return None

    def _judge(self, exchange: Exchange, reply: Message) -> Failure | None:
        move, state = exchange.request.get("move"), exchange.state
        if move and reply.get("refused") is not None:
            message = f"The port lists {move} but refuses it: {excerpt(reply['refused'])}."
            return Failure("refusal", message, (move,)) if exchange.legal else None
        misfit = reply.get("misfit") if self._grain else None
        if misfit is None:
            reply = in_full(state.game, reply) if self._grain else reply
            replies.check_position(reply, state.game.players if self.offer else 0)
        if move and not exchange.legal:
            return Failure("refusal", f"The port accepts the illegal move {move}.", (move,))
        if misfit is not None:
            said = f"The port does not meet chance as the rules do: {excerpt(misfit)}"
            return Failure("chances", said)
        self.gave_chances |= bool(reply.get("chances")) and not self._grain
        return replies.difference(expected(state, self.compares_views and self.offer), reply)

    def _weigh(self, exchange: Exchange, reply: Message) -> tuple[int, Failure | None]:
        """The first outcome that had other chances in the port, and the attempts before it."""
        told = [name for outcome in exchange.request["chance"] for name in outcome["moves"]]
        replies.check_weights(reply, len(told))
        if told == [name for _, name in exchange.chances.values()]:  # no two shuffles took turns
            self.gave_chances = True
            pairs = zip(exchange.chances.items(), reply["weights"], strict=True)
            for (made, (state, _)), chances in pairs:
                right = expected(state, False)
                if found := replies.difference(right, right | {"chances": chances}):
                    return made, found
        return exchange.made, None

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
