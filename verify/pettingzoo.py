"""Any spec as a PettingZoo environment. Needs the extra: `pip install rulespec[pettingzoo]`."""

from random import Random
from typing import Any

import numpy as np

from rulespec import IllegalMoveError, RulespecError, System, load, start
from rulespec._loading import GameRef
from verify._engines.bots import pick
from verify._interop.adapters import learning

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ImportError as error:
    raise ImportError("This needs PettingZoo: pip install 'rulespec[pettingzoo]'") from error

__all__ = ["env"]

_FINISH = "(finish)"


def env(
    game: GameRef, *, max_moves: int = learning.MOST_MOVES, render_mode: str | None = None
) -> Any:
    """The game as a `pettingzoo.AECEnv`, whose agents are `player_0`, `player_1` and so on.

    It is truncated if it is stuck, or not over after `max_moves` moves. Its `action_names` and
    `feature_names` say what each action and each number of an observation stands for.
    """
    learning.check_most_moves(max_moves)
    if render_mode not in (None, "ansi"):
        raise RulespecError(f'There is no render mode {render_mode!r}. Use "ansi".')
    return OrderEnforcingWrapper(_Environment(load(game), max_moves, render_mode))


class _Environment(AECEnv):  # type: ignore[misc]
    def __init__(self, game: System, max_moves: int, render_mode: str | None) -> None:
        super().__init__()
        self._game, self._max_moves, self.render_mode = game, max_moves, render_mode
        self._features, self._random = learning.Features(game), Random()
        self.metadata = {"name": game.name, "render_modes": ["ansi"], "is_parallelizable": False}
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]

        # An episode may not be over at `reset`, but chance alone can finish a game. Dealing again
        # would bend the odds, so then there is one action, which just collects the result.
        has_chance = bool(game.deals) or any(move.chance for move in game.moves)
        may_need_finish = has_chance or not start(game).legal_moves
        choices = [move.name for move in game.moves if not move.chance]
        self.action_names = (*choices, *[_FINISH] * may_need_finish)
        self.feature_names = self._features.names
        self._number = {name: number for number, name in enumerate(self.action_names)}
        self._open: tuple[str, ...] = ()

        actions, features = len(self.action_names), len(self.feature_names)
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                {
                    "observation": spaces.Box(0, 1, (features,), np.float32),
                    "action_mask": spaces.Box(0, 1, (actions,), np.int8),
                }
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> None:
        if seed is not None:
            self._random = Random(int(seed))
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._state, self._made = start(self._game, seed=self._random.getrandbits(64)), 0
        self._let_chance_move()
        self._open = self._open or (_FINISH,)

    def step(self, action: Any) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        if action is None or not 0 <= action < len(self.action_names):
            raise IllegalMoveError(f"There is no action {action}.")
        move = self.action_names[action]
        if move not in self._open:
            raise IllegalMoveError(f"Action {action}, {move}, is not legal. Heed the action mask.")
        if move != _FINISH:
            self._play(move)
        self._let_chance_move()
        self._cumulative_rewards[agent] = 0.0
        if not self._open:
            over = self._state.result is not None
            self.terminations = dict.fromkeys(self.agents, over)
            self.truncations = dict.fromkeys(self.agents, not over)
            self.rewards = dict(zip(self.agents, learning.payoffs(self._state), strict=True))
            self._accumulate_rewards()

    def observe(self, agent: str) -> dict[str, Any]:
        mask = np.zeros(len(self.action_names), np.int8)
        if agent == self.agent_selection:  # another's legal moves could give their cards away
            mask[[self._number[move] for move in self._open]] = 1
        seat = self.possible_agents.index(agent)
        return {"observation": self._features.of(self._state, seat), "action_mask": mask}

    def render(self) -> str | None:
        """What the agent to move sees."""
        seat = self.possible_agents.index(self.agent_selection)
        return learning.written(self._state.view(seat)) if self.render_mode else None

    def close(self) -> None:
        pass

    def _play(self, move: str) -> None:
        self._state = self._state.apply(move)
        self._made += 1

    def _let_chance_move(self) -> None:
        while self._made < self._max_moves and self._state.chances:
            self._play(pick(self._state, self._random))
        self._open = self._state.legal_moves if self._made < self._max_moves else ()
        self.agent_selection = self.possible_agents[self._state.mover or 0]
