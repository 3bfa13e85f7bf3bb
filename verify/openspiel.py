"""Any spec as an OpenSpiel game. Needs the extra: `pip install rulespec[openspiel]`."""

import os
import re
from functools import lru_cache
from itertools import count
from typing import Any

import numpy as np

from rulespec import IllegalMoveError, RulespecError, State, System, load, start
from rulespec._core.system import Values
from rulespec._loading import GameRef
from verify._interop.adapters import learning
from verify._interop.adapters.dealer import Dealer

try:
    import pyspiel
except ImportError as error:
    raise ImportError("This needs OpenSpiel: pip install 'rulespec[openspiel]'") from error

__all__ = ["load_game"]

_registered: dict[bytes, "_Rules"] = {}  # by a key that is the same in every process


def load_game(game: GameRef, *, max_moves: int = learning.MOST_MOVES) -> Any:
    """The game as a `pyspiel.Game`. It is registered with OpenSpiel too, as `rulespec_<name>`.

    A game that is stuck, or not over after `max_moves` moves, ends with nothing for anyone.
    """
    learning.check_most_moves(max_moves)
    built = load(game)
    same = (r.key for r in _registered.values() if (r.game, r.max_moves) == (built, max_moves))
    return _load(built, max_moves, next(same, os.urandom(8)))


def _load(game: System, max_moves: int, key: bytes) -> Any:
    if key not in _registered:
        stem = "rulespec_" + re.sub(r"\W", "_", game.name, flags=re.ASCII)
        names = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
        taken = {rules.name for rules in _registered.values()}
        name = next(name for name in names if name not in taken)
        rules = _registered[key] = _Rules(game, max_moves, name, key)
        pyspiel.register_game(rules.type, type(name, (_Game,), {"rules": rules}))
    return pyspiel.load_game(_registered[key].name)


def _load_state(game: "_Game", serialized: str) -> Any:
    return game.deserialize_state(serialized)


class _Rules:
    """What all of a game's states share. They hold plain data only, to be copied and pickled."""

    def __init__(self, game: System, max_moves: int, name: str, key: bytes) -> None:
        self.game, self.max_moves, self.name, self.key = game, max_moves, name, key
        self.dealer, self.features = Dealer(game), learning.Features(game)
        self.choices = [move.name for move in game.moves if not move.chance]
        self.outcomes = [move.name for move in game.moves if move.chance]
        self.number = {n: i for names in (self.choices, self.outcomes) for i, n in enumerate(names)}
        self.position = lru_cache(maxsize=4096)(lambda values: State(game, values))

        kind = pyspiel.GameType
        by_chance = max(self.dealer.most_outcomes, len(self.outcomes))
        zero_sum = learning.is_zero_sum(game)
        as_one = game.team and game.about.spec.payoff == "win"
        utility = "ZERO_SUM" if zero_sum else "IDENTICAL" if as_one else "GENERAL_SUM"
        self.type = kind(
            short_name=name,
            long_name=game.title,
            dynamics=kind.Dynamics.SEQUENTIAL,
            chance_mode=getattr(
                kind.ChanceMode, "EXPLICIT_STOCHASTIC" if by_chance else "DETERMINISTIC"
            ),
            information=getattr(
                kind.Information, f"{'IM' * (not game.hides_nothing)}PERFECT_INFORMATION"
            ),
            utility=getattr(kind.Utility, utility),
            reward_model=kind.RewardModel.TERMINAL,
            max_num_players=game.players,
            min_num_players=game.players,
            provides_information_state_string=True,
            provides_information_state_tensor=False,
            provides_observation_string=True,
            provides_observation_tensor=True,
        )
        low, high = learning.payoff_range(game)
        self.info = pyspiel.GameInfo(
            num_distinct_actions=max(len(self.choices), 1),
            max_chance_outcomes=by_chance,
            num_players=game.players,
            min_utility=low,
            max_utility=high,
            utility_sum=0.0 if zero_sum else None,
            max_game_length=max_moves + self.dealer.events,
        )
        self.opening = None if self.dealer.events else start(game)._values


class _Game(pyspiel.Game):  # type: ignore[misc]
    rules: _Rules

    def __init__(self, params: Any = None) -> None:
        super().__init__(self.rules.type, self.rules.info, params or {})

    def __reduce__(self) -> tuple[Any, ...]:
        # OpenSpiel would pickle just the name, which a fresh process does not know.
        return _load, (self.rules.game, self.rules.max_moves, self.rules.key)

    def new_initial_state(self) -> "_State":
        return _State(self)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "_Observer":
        if isinstance(iig_obs_type, dict):  # without a type, C++ passes the parameters first
            iig_obs_type, params = None, iig_obs_type
        wanted = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        is_own_view = wanted.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        if params or not (is_own_view and wanted.public_info):
            raise RulespecError("The only observation is what one player sees, with no parameters.")
        return _Observer(self.rules, wanted.perfect_recall)


class _State(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: _Game) -> None:
        super().__init__(game)
        self._dealt: Values = ()
        self._values = game.rules.opening
        self._made = 0
        self._recall = tuple(f"seat {seat}" for seat in range(game.rules.game.players))
        if self._position:
            self._remember(None, "")

    def __reduce__(self) -> tuple[Any, ...]:
        return _load_state, (self.get_game(), self.serialize())

    @property
    def _rules(self) -> _Rules:
        rules: _Rules = self.get_game().rules
        return rules

    @property
    def _position(self) -> State | None:
        """None until all is dealt."""
        return None if self._values is None else self._rules.position(self._values)

    def current_player(self) -> Any:
        if self.is_terminal():
            return pyspiel.PlayerId.TERMINAL
        mover = self._position.mover if self._position else None
        return pyspiel.PlayerId.CHANCE if mover is None else mover

    def is_terminal(self) -> bool:
        state = self._position
        return state is not None and (not state.legal_moves or self._made >= self._rules.max_moves)

    def returns(self) -> list[float]:
        state = self._position
        return learning.payoffs(state) if state else [0.0] * len(self._recall)

    def chance_outcomes(self) -> list[tuple[int, float]]:
        rules, state = self._rules, self._position
        if state is None:
            return [(number, float(p)) for number, p in rules.dealer.chances(self._dealt).items()]
        return [(rules.number[name], float(p)) for name, p in state.chances.items()]

    def _legal_actions(self, player: int) -> list[int]:
        assert self._position
        return [self._rules.number[name] for name in self._position.legal_moves]

    def _action_to_string(self, player: int, action: int) -> str:
        rules = self._rules
        try:
            if player != pyspiel.PlayerId.CHANCE:
                return rules.choices[action]
            if self._position is None:
                return rules.dealer.name(self._dealt, action)
            return rules.outcomes[action]
        except IndexError:  # outcomes are numbered afresh for each deal, and again for play
            return f"action {action}"

    def _apply_action(self, action: int) -> None:
        if action not in self.legal_actions():
            raise IllegalMoveError(
                f"Action {action} is not legal. Choose from {self.legal_actions()}."
            )
        rules, before = self._rules, self._position
        if before:
            move = self._action_to_string(self.current_player(), action)
            self._values = before.apply(move)._values
            self._made += 1
            self._remember(before, move)
            return
        self._dealt += (action,)
        if len(self._dealt) == rules.dealer.events:
            self._values = start(rules.game, deal=rules.dealer.dealt(self._dealt))._values
        self._remember(None, "")

    def _remember(self, before: State | None, move: str) -> None:
        """Each seat recalls its own moves, and each change to its view.

        OpenSpiel's players all sense time, so an action that shows a seat nothing adds a line too.
        """
        now, recall = self._position, []
        for seat, so_far in enumerate(self._recall):
            old, new = before.view(seat) if before else {}, now.view(seat) if now else {}
            gone = "".join(f"{name}? " for name in old if name not in new)  # `?` may be a value
            news = {name: value for name, value in new.items() if old.get(name, ...) != value}
            own = f"{move}: " if before and before.mover == seat else ""
            recall.append(f"{so_far}\n{own}{gone}{learning.written(news)}")
        self._recall = tuple(recall)

    def __str__(self) -> str:
        state = self._position
        return learning.written(state.view()) if state else f"dealing {list(self._dealt)}"


class _Observer:
    def __init__(self, rules: _Rules, perfect_recall: bool) -> None:
        self._features, self._recalls = rules.features, perfect_recall
        self.tensor = None if perfect_recall else np.zeros(len(rules.features.names), np.float32)
        self.dict = {} if perfect_recall else {"view": self.tensor}

    def set_from(self, state: _State, player: int) -> None:
        if self.tensor is not None:
            self.tensor[:] = self._features.of(state._position, player)

    def string_from(self, state: _State, player: int) -> str:
        if self._recalls:
            return state._recall[player]
        view = state._position.view(player) if state._position else {}
        return f"seat={player} {learning.written(view)}" if view else f"seat={player}"
